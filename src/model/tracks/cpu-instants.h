/* A track of instants for each CPU, and the two layers of that shape. */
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

/* The layers are slow at first: call them in a worker. NULL only if cancelled. */

/* On the sender, linked to the target. The label is the callback, or TS_PLAIN_IPI; the argument is the label of
 * the callsite, or TS_NO_LABEL. */
const TsCpuInstants *ts_ipis(TsTrace *trace, GCancellable *cancellable);

enum {
    TS_PLAIN_IPI,   /* no callback: the target is to reschedule */
    TS_UNNAMED_IPI, /* the trace does not tell */
};

/* Idle states that the governor chose wrongly. The label is one of those below; the argument is the state. */
const TsCpuInstants *ts_idle_misses(TsTrace *trace, GCancellable *cancellable);

enum {
    TS_MISS_TOO_DEEP,
    TS_MISS_TOO_SHALLOW
};
