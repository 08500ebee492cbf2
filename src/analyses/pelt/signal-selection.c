#include "analyses/pelt/signal-selection.h"

#include "analyses/pelt/decay.h"
#include "analyses/pelt/families.h"

#include <math.h>

gboolean ts_query_has_signal(const TsQuery *query, TsTrace *trace, const TsSignal *signal)
{
    const TsSubject *subject = &signal->subject;
    const gboolean filters_tasks = ts_query_filters_tasks(query);
    const gboolean is_chosen_cgroup = query->cgroup && !query->tids && !query->pids && !query->comm &&
                                      ts_cgroup_matches(query->cgroup, subject->cgroup);
    if (subject->tid == TS_NO_PID)
        return (!filters_tasks || is_chosen_cgroup) &&
               (subject->cpu == TS_NO_CPU ? !query->cpus : ts_query_has_cpu(query, subject->cpu));
    const TsTask bare = ts_bare_task(subject->tid, signal->comm);
    const TsTask *task = subject->task == TS_NO_TASK ? &bare : ts_trace_schedule(trace)->tasks[subject->task];
    return (filters_tasks || !query->cpus) && ts_query_has_task(query, task);
}

void ts_selection_init(TsSelection *selection, TsTrace *trace, const TsQuery *query, TsSubject subject,
                       TsShape samples, TsShape shape)
{
    *selection = (TsSelection){.whole = samples,
                               .shape = shape,
                               .begin = query->range.begin,
                               .last = query->range.end - !query->includes_end,
                               .end = query->range.end};
    if (!ts_options_get(query->options, "running", NULL))
        return;
    selection->running = ts_subject_spans(ts_trace_schedule(trace), subject);
    selection->masked = ts_shape_mask(shape, selection->running, ts_span_is_running);
    selection->shape.counter = selection->masked;
}

void ts_selection_init_signal(TsSelection *selection, TsTrace *trace, const TsQuery *query,
                              const TsSignal *signal)
{
    TsCounter *decayed;
    const TsShape shape =
        ts_signal_shape(signal, ts_trace_schedule(trace), ts_signal_half_life(query->options), &decayed);
    ts_selection_init(selection, trace, query, signal->subject,
                      (TsShape){signal->counter, signal->is_simulated}, shape);
    selection->decayed = decayed;
}

void ts_selection_clear(TsSelection *selection)
{
    g_clear_pointer(&selection->masked, ts_counter_free);
    g_clear_pointer(&selection->decayed, ts_counter_free);
}

static gboolean is_running_at(const TsSpans *spans, gint64 time)
{
    const guint span = ts_spans_at(spans, time);
    return span != TS_NO_SPAN && ts_span_is_running(spans->values[span]);
}

TsBulkArray *ts_selection_samples(const TsSelection *selection)
{
    const TsCounter *counter = selection->whole.counter;
    TsBulkArray *indexes = TS_BULK_ARRAY_OF(guint);
    for (guint i = ts_counter_seek(counter, selection->begin);
         i < counter->n && counter->times[i] <= selection->last; i++) {
        if (!isnan(counter->values[i]) &&
            (!selection->running || is_running_at(selection->running, counter->times[i])))
            ts_bulk_array_append(indexes, i);
    }
    return indexes;
}

TsTarget ts_signal_target(TsTrace *trace, const TsSignal *signal)
{
    const char *lane = ts_signal_family(signal).lane;
    g_autofree char *prefix = ts_stray_lane_prefix(trace, signal->subject);
    if (!prefix)
        return TS_ROW_TARGET(signal->subject.cpu, signal->subject.task, lane);
    g_autofree char *name = g_strconcat(prefix, lane, NULL);
    return TS_ROW_TARGET(TS_NO_CPU, TS_NO_TASK, g_intern_string(name));
}

void ts_table_add_signal_notes(TsTable *table, const TsSignalSet *set)
{
    for (guint i = 0; i < set->notes->len; i++)
        ts_table_add_note(table, "%s", (const char *)set->notes->pdata[i]);
}

TsCell ts_signal_cell(double value, gboolean is_computed)
{
    return ts_cell_real(is_computed ? round(value * 10) / 10 + 0.0 : value);
}
