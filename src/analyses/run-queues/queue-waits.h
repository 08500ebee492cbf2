/* The tasks that waited for one CPU, found by time. */
#pragma once

#include "analyses/throttling/throttles.h"
#include "base/bulk-array.h"

/* A task that is runnable, and neither running nor throttled. */
typedef struct {
    gint64 begin;
    gint64 end;
    guint32 task;
    guint32 outlasted_by; /* the last earlier wait that ends later, or G_MAXUINT32 */
} TsQueueWait;

/* Waits come by begin. */
void ts_queue_waits_add(TsBulkArray *waits, gint64 begin, gint64 end, guint task);

/* Adds every wait to the array of its CPU, if that is below `n_cpus`. FALSE if cancelled. */
gboolean ts_queue_waits_gather(const TsSchedule *schedule, const TsThrottles *throttles,
                               TsBulkArray *const *cpus, guint n_cpus, GCancellable *cancellable);

/* The waits that reach into a range, latest first. */
typedef struct {
    const TsBulkArray *waits;
    gint64 begin;
    guint32 next;
} TsWaitIter;

TsWaitIter ts_queue_waits_in(const TsBulkArray *waits, gint64 begin, gint64 end);

/* NULL after the last. */
const TsQueueWait *ts_wait_iter_next(TsWaitIter *iter);
