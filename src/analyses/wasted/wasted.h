/* Wasted cores: CPUs idled while tasks waited on other, busy CPUs. */
#pragma once

#include "analyses/run-queues/affinity.h"
#include "analyses/run-queues/run-queues.h"
#include "model/tracks/slices.h"

typedef struct {
    const TsSchedule *schedule;
    const TsRunQueues *queues;
    const TsAffinities *affinities; /* NULL if the trace has none */
    TsCounter *cores;               /* the idle CPUs or the waiting tasks, whichever are fewer */
    TsSlices *episodes;             /* the stretches in which `cores` is not 0 */
    TsLabels *labels;
    GArray *only_cpus; /* guint: for each task, the one CPU that it was ever seen on, or TS_NO_CPU */
} TsWasted;

/* The time that a CPU or a task had in some range. */
typedef struct {
    guint index;
    double ns;
} TsShare;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsWasted *ts_wasted(TsTrace *trace, GCancellable *cancellable);

/* The CPU time that went unused in a range. */
double ts_wasted_ns(const TsWasted *wasted, gint64 begin, gint64 end);

/* These give an array of TsShare, by index, for a range within an episode. The CPUs that were idle, and the
 * CPUs that had tasks waiting (with the sum of their waits). */
GArray *ts_wasted_idle_cpus(const TsWasted *wasted, gint64 begin, gint64 end);
GArray *ts_wasted_crowded_cpus(const TsWasted *wasted, gint64 begin, gint64 end);
