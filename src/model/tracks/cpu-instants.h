/* A track of instants for each CPU. */
#pragma once

#include "model/trace.h"
#include "model/tracks/instants.h"

#define TS_NO_LABEL (-1)

typedef struct {
    GPtrArray *cpus; /* TsInstants; it ends with the last CPU that has any */
    TsLabels *labels;
    gboolean is_from_analyzer;
} TsCpuInstants;

TsCpuInstants *ts_cpu_instants_new(void);
void ts_cpu_instants_free(gpointer instants);

/* Passes over a CPU number that cannot be one. */
void ts_cpu_instants_append(TsCpuInstants *instants, gint64 cpu, const TsInstant *instant);

/* NULL if the CPU has none. */
const TsInstants *ts_cpu_instants_of(const TsCpuInstants *instants, guint cpu);
