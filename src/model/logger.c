#include "model/logger.h"

gint32 ts_event_tid(const TsSchedule *schedule, const TsEvent *event)
{
    const gint32 pid = ts_event_pid(event);
    if (ts_is_global_pid(schedule->local_pids, pid))
        return pid;
    if (event->cpu >= schedule->n_cpus)
        return TS_NO_PID;
    /* A switch is logged by the task that leaves, so take the span that ends with it. */
    const TsSpans *spans = &schedule->cpus[event->cpu];
    guint span = ts_spans_seek(spans, event->time);
    if (spans->values[span].kind == TS_SPAN_UNKNOWN && span + 1 < spans->n &&
        !spans->values[span + 1].switched_in && spans->times[span + 1] == event->time)
        span++;
    const TsSpanValue value = spans->values[span];
    return ts_span_is_running(value)    ? schedule->tasks[value.ref]->tid
           : value.kind == TS_SPAN_NONE ? 0
                                        : TS_NO_PID;
}

const TsTask *ts_schedule_logger(const TsSchedule *schedule, const TsEvent *event)
{
    return ts_schedule_find_task(schedule, ts_event_tid(schedule, event), event->time);
}

static gpointer build_noted_names(TsTrace *trace, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(trace);
    GHashTable *names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (const TsTaskNote *note = store->task_notes; note && note < store->task_notes + store->n_task_notes;
         note++)
        if (*note->name && ts_is_global_pid(ts_trace_schedule(trace)->local_pids, note->tid))
            g_hash_table_insert(names, GINT_TO_POINTER(note->tid), ts_text_dup(ts_text_of(note->name)));
    return names;
}

/* For a thread that no scheduling event knows. */
static const char *find_noted_name(TsTrace *trace, gint32 tid)
{
    static const TsLayerType layer = {
        .build = build_noted_names, .free = (GDestroyNotify)g_hash_table_unref, .is_permanent = TRUE};
    return g_hash_table_lookup((GHashTable *)ts_trace_layer(trace, &layer, NULL), GINT_TO_POINTER(tid));
}

const char *ts_event_task_name(TsTrace *trace, const TsEvent *event)
{
    const gint32 tid = ts_event_tid(ts_trace_schedule(trace), event);
    const TsTask *task = ts_schedule_find_task(ts_trace_schedule(trace), tid, event->time);
    return task ? task->name : tid == 0 ? TS_IDLE_LOGGER : find_noted_name(trace, tid);
}
