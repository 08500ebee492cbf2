/* A stay is the part of a wait that a task spends on one of Linux's run queues. Limits act on a run queue, so a
 * throttle never outlasts a stay. */
#pragma once

#include "analyses/throttling/throttles.h"

typedef enum {
    TS_ARRIVED_PREEMPTED,
    TS_ARRIVED_WOKEN,
    TS_ARRIVED_MIGRATED,
} TsArrival;

typedef struct {
    TsRange range;
    const TsTask *task;
    guint span; /* of the task's states */
    guint cpu;
    TsThrottleKind limit; /* the one that applies to its priority */
    TsArrival arrival;
    gboolean is_open;
} TsStay;

/* Whether that span of the task's states is a stay. It is cut where the trace stops seeing its CPU. */
gboolean ts_stay_at(const TsSchedule *schedule, const TsTask *task, guint span, TsStay *stay);

/* The limit that applies to a task at a time. One of unknown priority counts as fair. */
TsThrottleKind ts_limit_at(const TsTask *task, gint64 time);

/* A part of the stay as a throttle, with no cgroup. */
TsThrottle ts_stay_throttle(const TsStay *stay, TsRange range, TsThrottleEvidence evidence);

static inline gboolean ts_are_of_one_process(const TsTask *a, const TsTask *b)
{
    return a == b || (a->tgid > 0 && a->tgid == b->tgid);
}
