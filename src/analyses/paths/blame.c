#include "analyses/paths/blame.h"

#include "analyses/waits/lock-waits.h"
#include "analyses/waits/walk.h"
#include "model/housekeeping.h"

/* Whoever lets go of a lock wakes its waiter. */
static guint find_waker(TsTrace *trace, guint waiter, gint64 time)
{
    const TsSpans *states = &ts_trace_schedule(trace)->tasks[waiter]->states;
    const guint span = ts_spans_at(states, time);
    const TsWakeup *wakeup =
        span == TS_NO_SPAN ? NULL : ts_waits_wakeup_at(ts_waits(trace, NULL), waiter, states->times[span + 1]);
    return wakeup ? ts_walk_waker(ts_walk(trace, NULL), wakeup).task : TS_NO_TASK;
}

TsBlame ts_blame(TsTrace *trace, guint waiter, const TsPart *part)
{
    const gboolean is_asleep = part->task != waiter || part->kind == TS_CAUSE_ASLEEP;
    const TsLockWait *lock =
        is_asleep ? ts_lock_waits_at(ts_lock_waits(trace, NULL), waiter, part->range.begin) : NULL;
    return (TsBlame){
        .is_on_lock = lock != NULL,
        .holder = !lock                        ? TS_NO_TASK
                  : lock->holder != TS_NO_TASK ? lock->holder
                                               : find_waker(trace, waiter, part->range.begin),
        .is_inversion = part->task != waiter && ts_part_keeps_out(trace, part, waiter),
    };
}

char *ts_blame_narrate(TsTrace *trace, guint waiter, const TsPart *part)
{
    TsTask *const *tasks = ts_trace_schedule(trace)->tasks;
    const TsBlame blame = ts_blame(trace, waiter, part);
    g_autofree char *story = ts_part_narrate(trace, part);
    if (blame.holder != TS_NO_TASK)
        return g_strdup_printf(blame.is_inversion ? _("Priority inversion on a lock held by %s: %s")
                                                  : _("On a lock held by %s: %s"),
                               tasks[blame.holder]->name, story);
    if (blame.is_on_lock)
        return g_strdup_printf(_("On a lock: %s"), story);
    if (blame.is_inversion && ts_task_runs_softirqs(tasks[part->task]))
        return g_strdup_printf(_("Priority inversion in the thread that runs its timer or softirq: %s"), story);
    return blame.is_inversion ? g_strdup_printf(_("Priority inversion: %s"), story) : g_steal_pointer(&story);
}
