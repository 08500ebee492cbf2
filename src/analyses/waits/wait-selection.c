#include "analyses/waits/wait-selection.h"

#include "analyses/waits/timers.h"
#include "analyses/waits/unfinished.h"
#include "base/units.h"
#include "query/needs.h"

guint *ts_select_tasks(const TsSchedule *schedule, const TsQuery *query, gboolean by_name)
{
    guint *standing = g_new(guint, schedule->n_tasks);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsTask *task = schedule->tasks[i];
        standing[i] = ts_query_has_task(query, task) ? i : TS_NO_TASK;
        if (!by_name || standing[i] == TS_NO_TASK)
            continue;
        const TsTask *first = g_hash_table_lookup(firsts, task->name);
        if (first)
            standing[i] = first->index;
        else
            g_hash_table_insert(firsts, (gpointer)task->name, task);
    }
    return standing;
}

gboolean ts_select_durations(const TsQuery *query, gint64 *min, gint64 *max, GError **error)
{
    const char *min_text = ts_options_get(query->options, "min", "");
    const char *max_text = ts_options_get(query->options, "max", "");
    *min = 0;
    *max = G_MAXINT64;
    if ((*min_text && !ts_parse_duration(min_text, min, error)) ||
        (*max_text && !ts_parse_duration(max_text, max, error)))
        return FALSE;
    return *min <= *max || ts_fail(error, TS_ERROR_USAGE, _("The minimum is above the maximum"));
}

gboolean ts_query_is_from_timer(const TsQuery *query)
{
    return g_str_equal(ts_options_get(query->options, "from", "wakeup"), "timer");
}

GArray *ts_select_waits(TsTrace *trace, const TsQuery *query, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsTimers *timers = NULL;
    if (ts_query_is_from_timer(query)) {
        timers = ts_timers(trace, cancellable);
        if (!timers)
            return NULL;
    }
    g_autofree guint *tasks = ts_select_tasks(schedule, query, FALSE);
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(TsWait));
    for (guint i = ts_schedule_seek_wakeup(schedule, query->range.begin);
         i < schedule->n_wakeups && ts_query_has_time(query, schedule->wakeups[i].time); i++) {
        if (ts_is_cancelled_at(i, cancellable))
            return NULL;
        TsWait wait = {schedule->wakeups[i].latency, &schedule->wakeups[i]};
        if (tasks[wait.wakeup->task] == TS_NO_TASK || !ts_query_has_cpu(query, wait.wakeup->cpu))
            continue;
        if (timers) {
            const TsTimer *timer = ts_timers_find(timers, wait.wakeup);
            if (!timer || timer->deadline == TS_NO_TIME)
                continue;
            wait.ns += wait.wakeup->time - timer->deadline;
        }
        g_array_append_val(waits, wait);
    }
    return g_steal_pointer(&waits);
}

gboolean ts_table_require_waits(TsTable *table, const TsQuery *query)
{
    if (!ts_table_require(table, TS_NEED_SWITCHES) || !ts_table_require(table, TS_NEED_WAKEUPS))
        return FALSE;
    ts_table_note_unfinished(table, query);
    TsTrace *trace = ts_table_trace(table);
    if (!ts_query_is_from_timer(query) || ts_timers_have_deadlines(ts_timers(trace, NULL)))
        return TRUE;
    if (ts_table_require(table, TS_NEED_TIMERS))
        ts_table_add_note(table,
                          _("No wake-up comes from a timer whose start and expiry are both in the trace."));
    return FALSE;
}

void ts_table_note_inferred_wakers(TsTable *table)
{
    ts_table_add_note(
        table,
        _("The trace does not show every interrupt, so a task named as waker may only have been interrupted."));
}

TsTarget ts_wait_target(const TsWait *wait)
{
    const TsWakeup *wakeup = wait->wakeup;
    const gint64 end = wakeup->time + wakeup->latency;
    return (TsTarget){{end - wait->ns, end}, wakeup->cpu, wakeup->task, wakeup->event};
}
