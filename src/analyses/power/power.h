/* The frequency and the idle state of each CPU, from cpu_frequency and cpu_idle. */
#pragma once

#include "query/needs.h"

#define TS_FREQUENCY_EVENTS "cpu_frequency|power_cpu_frequency"
#define TS_IDLE_EVENTS "cpu_idle|power_cpu_idle"

/* The value of an idle-state counter while the CPU is in none. */
#define TS_NOT_IDLE (-1.0)

/* A counter is NaN before its first sample, and from a gap in the trace to the next sample. */
typedef struct {
    guint n_cpus;      /* at least the trace's */
    TsCounter **cpus;  /* NULL for a CPU whose changes are not traced */
    double highest;    /* of all samples; 0 without any */
    guint n_only_read; /* the CPUs whose frequency was read, with nothing to show that it then held */
} TsPower;

/* Layers, in kHz and in cpuidle's state numbers. Slow at first: call them in a worker. NULL only if cancelled.
 */
const TsPower *ts_frequencies(TsTrace *trace, GCancellable *cancellable);
const TsPower *ts_idle_states(TsTrace *trace, GCancellable *cancellable);

extern const TsNeed ts_need_idle_states;
extern const TsNeed ts_need_frequencies;
