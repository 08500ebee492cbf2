#include "analyses/waits/wait-selection.h"

#include "analyses/waits/timers.h"
#include "analyses/waits/unfinished.h"
#include "base/ordering.h"
#include "query/needs.h"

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
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, schedule, FALSE);
    g_autoptr(GArray) waits = TS_ARRAY_OF(TsWait);
    for (guint i = ts_schedule_seek_wakeup(schedule, query->range.begin);
         i < schedule->n_wakeups && ts_query_has_time(query, schedule->wakeups[i].time); i++) {
        if (ts_is_cancelled_at(i, cancellable))
            return NULL;
        TsWait wait = ts_wait_of_wakeup(&schedule->wakeups[i]);
        if (!ts_task_set_has(tasks, wait.wakeup->task) || !ts_query_has_cpu(query, wait.wakeup->cpu))
            continue;
        if (timers) {
            const TsTimer *timer = ts_timers_find(timers, wait.wakeup);
            if (!timer || timer->deadline == TS_NO_TIME)
                continue;
            wait.range.begin = timer->deadline;
        }
        g_array_append_val(waits, wait);
    }
    return g_steal_pointer(&waits);
}

GArray *ts_select_all_waits(TsTrace *trace, const TsQuery *query, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsWaits *all = ts_waits(trace, cancellable);
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, schedule, FALSE);
    g_autoptr(GArray) own = TS_ARRAY_OF(TsWait);
    g_autoptr(GArray) waits = TS_ARRAY_OF(TsWait);
    for (guint task = 0; task < schedule->n_tasks; task++) {
        if (g_cancellable_is_cancelled(cancellable))
            return NULL;
        if (!ts_task_set_has(tasks, task))
            continue;
        ts_waits_list(all, task, query->range, g_array_set_size(own, 0));
        TS_FOR_EACH (const TsWait, wait, own)
            if (ts_query_has_wait(query, wait))
                g_array_append_vals(waits, wait, 1);
    }
    return g_steal_pointer(&waits);
}

typedef struct {
    gint64 ns;
    const TsWait *wait;
} Rank;

TS_DEFINE_ORDER(compare_ranks, Rank, TS_COMPARE(b->ns, a->ns))

GArray *ts_rank_waits(const GArray *waits, gint64 min, gint64 max)
{
    /* There may be millions, and small keys sort much faster than the waits themselves. */
    g_autoptr(GArray) ranks = g_array_sized_new(FALSE, FALSE, sizeof(Rank), waits->len);
    TS_FOR_EACH (const TsWait, wait, waits) {
        const Rank rank = {ts_range_length(wait->range), wait};
        if (rank.ns >= min && rank.ns <= max)
            g_array_append_val(ranks, rank);
    }
    g_array_sort(ranks, compare_ranks);
    GArray *ranked = g_array_set_size(TS_ARRAY_OF(TsWait), ranks->len);
    for (guint i = 0; i < ranks->len; i++)
        g_array_index(ranked, TsWait, i) = *g_array_index(ranks, Rank, i).wait;
    return ranked;
}

gboolean ts_table_note_waits(TsTable *table, const TsQuery *query)
{
    TsTrace *trace = ts_table_trace(table);
    if (!ts_need_is_met(trace, &ts_need_switches) || !ts_need_is_met(trace, &ts_need_wakeups))
        return FALSE;
    ts_table_note_unfinished(table, query);
    if (!ts_query_is_from_timer(query) || ts_timers_have_deadlines(ts_timers(trace, NULL)))
        return TRUE;
    if (ts_table_require(table, &ts_need_timers))
        ts_table_add_note(table,
                          _("No wake-up comes from a timer whose start and expiry are both in the trace."));
    return FALSE;
}

const char *ts_describe_inferred_wakers(void)
{
    return _(
        "The trace does not show every interrupt, so a task named as waker may only have been interrupted.");
}

void ts_table_note_inferred_wakers(TsTable *table)
{
    ts_table_add_note(table, "%s", ts_describe_inferred_wakers());
}
