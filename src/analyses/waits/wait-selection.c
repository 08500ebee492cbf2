#include "analyses/waits/wait-selection.h"

#include "analyses/waits/timers.h"
#include "analyses/waits/unfinished.h"
#include "base/ordering.h"
#include "query/needs.h"

gboolean ts_query_is_from_timer(const TsQuery *query)
{
    return g_str_equal(ts_options_get(query->options, "from", "wakeup"), "timer");
}

gboolean ts_select_wakeup_waits(TsTrace *trace, const TsQuery *query, TsWaitSink sink,
                                GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsTimers *timers = NULL;
    if (ts_query_is_from_timer(query)) {
        timers = ts_timers(trace, cancellable);
        if (!timers)
            return FALSE;
    }
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, schedule, FALSE);
    for (guint i = ts_schedule_seek_wakeup(schedule, query->range.begin);
         i < schedule->n_wakeups && ts_query_has_time(query, schedule->wakeups[i].time); i++) {
        if (ts_is_cancelled_at(i, cancellable))
            return FALSE;
        TsWait wait = ts_wait_of_wakeup(&schedule->wakeups[i]);
        if (!ts_task_set_has(tasks, wait.wakeup->task) || !ts_query_has_cpu(query, wait.wakeup->cpu))
            continue;
        if (timers) {
            const TsTimer *timer = ts_timers_find(timers, wait.wakeup);
            if (!timer || timer->deadline == TS_NO_TIME)
                continue;
            wait.range.begin = timer->deadline;
        }
        sink.add(sink.state, &wait);
    }
    return TRUE;
}

typedef struct {
    const TsQuery *query;
    TsWaitSink sink;
} Filter;

static void pass_wanted(gpointer state, const TsWait *wait)
{
    const Filter *filter = state;
    if (ts_query_has_wait(filter->query, wait))
        filter->sink.add(filter->sink.state, wait);
}

gboolean ts_select_every_wait(TsTrace *trace, const TsQuery *query, TsWaitSink sink, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsWaits *all = ts_waits(trace, cancellable);
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, schedule, FALSE);
    Filter filter = {.query = query, .sink = sink};
    for (guint task = 0; task < schedule->n_tasks && !g_cancellable_is_cancelled(cancellable); task++)
        if (ts_task_set_has(tasks, task))
            ts_waits_visit(all, task, query->range, (TsWaitSink){.add = pass_wanted, .state = &filter});
    return !g_cancellable_is_cancelled(cancellable);
}

typedef struct {
    gint64 ns;
    const TsWait *wait;
} Rank;

TS_DEFINE_ORDER(compare_ranks, Rank, TS_COMPARE(b->ns, a->ns))

typedef struct {
    gint64 min;
    gint64 max;
    TsBulkArray *waits;
} Collection;

static void collect_wait(gpointer state, const TsWait *wait)
{
    const Collection *collection = state;
    if (ts_range_length(wait->range) >= collection->min && ts_range_length(wait->range) <= collection->max)
        ts_bulk_array_append(collection->waits, *wait);
}

TsBulkArray *ts_longest_waits(TsWaitSelector select, TsTrace *trace, const TsQuery *query, gint64 min,
                              gint64 max, GCancellable *cancellable)
{
    g_autoptr(TsBulkArray) waits = TS_BULK_ARRAY_OF(TsWait);
    Collection collection = {.min = min, .max = max, .waits = waits};
    if (!select(trace, query, (TsWaitSink){.add = collect_wait, .state = &collection}, cancellable))
        return NULL;
    /* There may be millions, and small keys sort much faster than the waits themselves. */
    g_autoptr(TsBulkArray) ranks = TS_BULK_ARRAY_OF(Rank);
    ts_bulk_array_reserve(ranks, waits->len);
    TS_FOR_EACH (const TsWait, wait, waits) {
        const Rank rank = {.ns = ts_range_length(wait->range), .wait = wait};
        ts_bulk_array_append(ranks, rank);
    }
    ts_bulk_array_sort(ranks, compare_ranks);
    if (g_cancellable_is_cancelled(cancellable))
        return NULL;
    TsBulkArray *ranked = TS_BULK_ARRAY_OF(TsWait);
    ts_bulk_array_reserve(ranked, ranks->len);
    TS_FOR_EACH (const Rank, rank, ranks)
        ts_bulk_array_append(ranked, *rank->wait);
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
