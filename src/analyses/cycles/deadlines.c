#include "analyses/cycles/deadlines.h"

#include "analyses/waits/yields.h"
#include "base/error.h"
#include "base/units.h"

gboolean ts_parse_deadline(TsOptions *options, gint64 *deadline, GError **error)
{
    const char *text = ts_options_get(options, "deadline", "");
    *deadline = 0;
    if (!*text)
        return TRUE;
    return ts_parse_duration(text, deadline, error) &&
           (*deadline > 0 || ts_fail(error, TS_ERROR_USAGE, _("The deadline must be more than zero.")));
}

gboolean ts_cycle_is_real_time(TsTrace *trace, const TsPeriodicThread *thread, const TsCycle *cycle)
{
    return thread->released_by == TS_RELEASED_BY_SOURCE ||
           ts_is_real_time(ts_task_prio_at(ts_trace_schedule(trace)->tasks[thread->task], cycle->woken));
}

TsTarget ts_cycle_target(const TsPeriodicThread *thread, const TsCycle *cycle)
{
    TsTarget target = {ts_cycle_range(cycle), cycle->cpu, cycle->task, TS_NO_EVENT, TS_CYCLES_LANE};
    if (cycle != (const TsCycle *)thread->cycles->data)
        target.range.begin = CLAMP(ts_cycle_range(cycle - 1).end, target.range.begin, target.range.end);
    return target;
}

void ts_table_note_cycles(TsTable *table, const GPtrArray *threads, gint64 given_deadline)
{
    guint n_by_wakeup = 0;
    gboolean has_yielder = FALSE;
    TS_FOR_EACH_POINTER (const TsPeriodicThread, thread, threads) {
        n_by_wakeup += !g_array_index(thread->cycles, TsCycle, thread->cycles->len / 2).is_due_known;
        has_yielder |= thread->released_by == TS_RELEASED_BY_BUDGET;
    }
    if (threads->len == 0)
        ts_table_add_note(table, _("No thread is set going at regular intervals."));
    else if (given_deadline == 0)
        ts_table_add_note(table, _("No deadline was given, so each thread’s period stands for it."));
    if (has_yielder && !ts_has_yield_calls(ts_trace_store(ts_table_trace(table))))
        ts_table_add_note(table, _("The trace lacks sys_enter_sched_yield, so whether a deadline thread "
                                   "yielded or used up its budget is inferred from how it left its CPU."));
    if (n_by_wakeup > 0)
        ts_table_add_note(
            table,
            ngettext(
                "The cycles of %u thread count from its wake-ups, since the trace shows no timer for them. "
                "A timer that fired late is not in their figures.",
                "The cycles of %u threads count from their wake-ups, since the trace shows no timer for "
                "them. A timer that fired late is not in their figures.",
                n_by_wakeup),
            n_by_wakeup);
}

GPtrArray *ts_select_periodic_threads(TsTrace *trace, const TsQuery *query, GCancellable *cancellable)
{
    const TsCycles *cycles = ts_cycles(trace, cancellable);
    if (!cycles)
        return NULL;
    GPtrArray *threads = g_ptr_array_new();
    const GArray *all = ts_cycles_threads(cycles);
    TS_FOR_EACH (const TsPeriodicThread, thread, all)
        if (ts_query_has_task(query, ts_trace_schedule(trace)->tasks[thread->task]))
            g_ptr_array_add(threads, (gpointer)thread);
    return threads;
}
