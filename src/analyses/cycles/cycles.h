/* The periodic threads of every scheduler, and their cycles. A cycle lasts from a release until the thread
 * waits for the next one. */
#pragma once

#include "analyses/cycles/releases.h"
#include "base/range.h"

#define TS_CYCLES_REPORT "cycles"
#define TS_CYCLES_LANE "cycles"

typedef struct {
    gint64 release; /* its timer's deadline if `is_due_known`, else its wake-up */
    gint64 woken;
    gint64 start; /* when the thread first ran for it, or TS_NO_TIME */
    gint64 end;   /* TS_NO_TIME if the trace does not tell */
    guint32 task;
    guint16 cpu; /* where it started, or TS_NO_CPU */
    guint8 is_due_known;
    guint8 is_open; /* the trace ends within it, so `end` is a lower bound */
} TsCycle;

typedef struct {
    guint task;
    TsReleaseKind released_by;
    gint64 period;
    gint64 usual_response; /* the median, or -1 if no cycle has an end */
    TsBulkArray *cycles;   /* TsCycle, by time */
} TsPeriodicThread;

typedef struct TsCycles TsCycles;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. All calls on it are quick. */
const TsCycles *ts_cycles(TsTrace *trace, GCancellable *cancellable);

/* Every TsPeriodicThread, by task. */
const GArray *ts_cycles_threads(const TsCycles *cycles);

/* NULL if the task is not periodic. */
const TsPeriodicThread *ts_cycles_of(const TsCycles *cycles, guint task);

/* From the release to the end, or -1 if that is not known. */
static inline gint64 ts_cycle_response(const TsCycle *cycle)
{
    return cycle->end == TS_NO_TIME ? -1 : cycle->end - cycle->release;
}

/* From the release to the start, or -1 if that is not known. */
static inline gint64 ts_cycle_start_latency(const TsCycle *cycle)
{
    return cycle->start == TS_NO_TIME ? -1 : cycle->start - cycle->release;
}

/* As much of it as is known. */
static inline TsRange ts_cycle_range(const TsCycle *cycle)
{
    return (TsRange){cycle->release, MAX(MAX(cycle->woken, cycle->start), cycle->end)};
}

static inline gint64 ts_cycle_length(const TsCycle *cycle)
{
    return ts_range_length(ts_cycle_range(cycle));
}
