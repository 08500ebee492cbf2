/* Priority inheritance, from sched_pi_setprio. */
#pragma once

#include "base/bulk-array.h"
#include "model/schedule/setprio.h"

/* A stretch in which a task ran at one priority that was not its own. */
typedef struct {
    gint64 begin;
    gint64 end;
    guint32 event;
    guint32 waiter; /* the task that blocked on its lock, or TS_NO_TASK */
    gint16 own_prio;
    gint16 prio;
    gboolean is_unfinished; /* its end is not in the trace: `end` is a bound */
} TsBoost;

typedef struct TsInheritance TsInheritance;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsInheritance *ts_inheritance(TsTrace *trace, GCancellable *cancellable);

/* The task's TsBoosts by time, or NULL if it has none. */
const TsBulkArray *ts_inheritance_boosts(const TsInheritance *inheritance, guint task);
