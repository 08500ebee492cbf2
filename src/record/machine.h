/* What sysfs tells of the CPUs. */
#pragma once

#include <glib.h>

#define TS_SYSFS_CPUS "/sys/devices/system/cpu"

typedef struct {
    guint capacity; /* 1024 where the kernel takes all CPUs as equal */
    guint cluster;  /* CPUs of one package and one capacity form a cluster */
    guint top_khz;  /* 0 without a cpufreq driver */
    guint node;
    guint package;
} TsMachineCpu;

typedef struct {
    char *folder;
    guint n_cpus; /* the highest present one, plus one */
    TsMachineCpu *cpus;
} TsMachine;

/* `folder` is laid out as TS_SYSFS_CPUS. */
TsMachine *ts_machine_read(const char *folder, GError **error);
void ts_machine_free(TsMachine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsMachine, ts_machine_free)

/* At this moment; 0 without a cpufreq driver. */
guint ts_machine_frequency_khz(const TsMachine *machine, guint cpu);
