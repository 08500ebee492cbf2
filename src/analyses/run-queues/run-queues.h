/* How many tasks each CPU had, and who waited for it. */
#pragma once

#include "analyses/run-queues/queue-waits.h"

/* The value of `surplus` while a CPU is idle. */
#define TS_IDLE_SURPLUS (-1.0)

typedef struct {
    TsCounter *surplus; /* the tasks that wait while the CPU is busy, or TS_IDLE_SURPLUS; NaN if not known */
    TsBulkArray *waits; /* TsQueueWait, by begin */
} TsRunQueue;

typedef struct {
    guint n_cpus;
    TsRunQueue *cpus;
    gboolean is_recorded;
    gboolean counts_sleepers; /* the recorded lengths may, so only tasks known to wait are taken from them */
    gboolean has_waits;       /* the trace has the wake-ups that they start with */
    double compared_ns;       /* summed over the CPUs: both a recorded and a derived length are known */
    double agreeing_ns;       /* and they are equal */
} TsRunQueues;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsRunQueues *ts_run_queues(TsTrace *trace, GCancellable *cancellable);

/* The running task and those that wait: nr_running where it is recorded, else derived; NaN if not known. */
typedef struct {
    GPtrArray *cpus; /* TsCounter */
    double longest;
} TsQueueLengths;

/* A layer as above, kept apart since only lanes need it. */
const TsQueueLengths *ts_queue_lengths(TsTrace *trace, GCancellable *cancellable);

/* Whether the trace has nr_running. It reads the recorded signals: call it in a worker. */
gboolean ts_has_recorded_lengths(TsTrace *trace, GCancellable *cancellable);

/* Whether a CPU that the trace did not always see may have woken tasks that derived lengths miss. Quick. */
gboolean ts_derived_lengths_are_bounds(TsTrace *trace);

static inline TsWaitIter ts_run_queue_waits(const TsRunQueue *queue, gint64 begin, gint64 end)
{
    return ts_queue_waits_in(queue->waits, begin, end);
}
