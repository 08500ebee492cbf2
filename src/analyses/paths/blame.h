/* What a part of a critical path means for the task whose path it is. */
#pragma once

#include "analyses/waits/causes.h"

typedef struct {
    gboolean is_on_lock;
    guint holder;          /* of that lock, or TS_NO_TASK */
    gboolean is_inversion; /* a less urgent task than the waiter kept what it waited for from running */
} TsBlame;

/* Slow at first: call it in a worker. */
TsBlame ts_blame(TsTrace *trace, guint waiter, const TsPart *part);

/* "Priority inversion on a lock held by logger: logger was preempted by vision (real-time 50)". Free with
 * g_free(). */
char *ts_blame_narrate(TsTrace *trace, guint waiter, const TsPart *part);
