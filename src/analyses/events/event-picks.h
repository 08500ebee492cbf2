/* The events, tasks and CPUs that the event list is narrowed to, beside its filter. Each goes by a key that
 * holds in any trace: "sched_switch", "165 duty10" for a tid and its name, or "3". */
#pragma once

#include "model/trace.h"

typedef enum {
    TS_PICK_EVENT,
    TS_PICK_TASK,
    TS_PICK_CPU,
    TS_N_PICK_KINDS,
} TsPickKind;

/* The keys that a trace offers, in the order to list them in. Call it in a worker. Free with g_strfreev(). */
GStrv ts_pick_keys(TsTrace *trace, TsPickKind kind);

/* A key for people, such as "duty10 (165)". Free with g_free(). */
char *ts_pick_label(TsPickKind kind, const char *key);

/* The tids, as TsNumberRanges, that keys of tasks stand for. If no task has both the tid and the name, as in
 * another run, the key stands for all tasks of that name. */
GArray *ts_pick_tids(TsTrace *trace, const char *const *keys);

/* Likewise the CPUs. */
GArray *ts_pick_cpus(const char *const *keys);
