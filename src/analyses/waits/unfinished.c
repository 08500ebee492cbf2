#include "analyses/waits/unfinished.h"

#include "base/units.h"

void ts_unfinished_add(TsUnfinished *unfinished, const TsWakeup *wakeup)
{
    unfinished->count++;
    unfinished->n_still_waiting += (wakeup->flags & TS_WAKEUP_STILL_WAITING) != 0;
    if (wakeup->latency > (unfinished->longest ? unfinished->longest->latency : 0))
        unfinished->longest = wakeup;
}

GPtrArray *ts_select_unfinished(const TsSchedule *schedule, const TsQuery *query)
{
    GPtrArray *selected = g_ptr_array_new();
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, schedule, FALSE);
    for (guint i = 0; i < schedule->n_unfinished; i++) {
        TsWakeup *wakeup = &schedule->unfinished[i];
        if (ts_task_set_has(tasks, wakeup->task) && ts_query_has_time(query, wakeup->time) &&
            (wakeup->cpu == TS_NO_CPU || ts_query_has_cpu(query, wakeup->cpu)))
            g_ptr_array_add(selected, wakeup);
    }
    return selected;
}

void ts_table_note_unfinished(TsTable *table, const TsQuery *query)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_table_trace(table));
    g_autoptr(GPtrArray) selected = ts_select_unfinished(schedule, query);
    TsUnfinished unfinished = {0};
    for (guint i = 0; i < selected->len; i++)
        ts_unfinished_add(&unfinished, selected->pdata[i]);

    if (unfinished.count == 0)
        return;
    g_autofree char *count = ts_format_count(unfinished.count);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    unfinished.n_still_waiting == unfinished.count
                        ? ngettext("%s wake-up is left out: the trace ends before its wait does.",
                                   "%s wake-ups are left out: the trace ends before their waits do.",
                                   unfinished.count)
                        : ngettext("%s wake-up is left out: the trace does not show when its wait ended.",
                                   "%s wake-ups are left out: the trace does not show when their waits ended.",
                                   unfinished.count),
                    count);
    if (unfinished.longest) {
        g_autofree char *name = ts_text_printable(schedule->tasks[unfinished.longest->task]->name);
        g_autofree char *length = ts_format_duration(unfinished.longest->latency);
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("%s waited at least %s."), name, length);
    }
    ts_table_add_note(table, "%s", text->str);
}
