/* The schedule as it is given back to the plugin that told it. */
#include "analyses/waits/waits.h"
#include "plugins/host/hosting.h"

/* The wake-up whose wait ends with the switch-in at the start of span `i`. */
static gint64 find_woken(const TsWaits *waits, const TsTask *task, guint i)
{
    const gint64 time = task->foreign->states.times[i];
    const TsWakeup *wakeup = ts_waits_wakeup_before(waits, task->index, time, G_MAXUINT32);
    const gboolean is_waiting = ts_span_is_runnable(task->foreign->states.values[i - 1]);
    return is_waiting && wakeup && (wakeup->flags & TS_WAKEUP_FOREIGN) && wakeup->time + wakeup->latency == time
               ? wakeup->time
               : TS_PLUGIN_NO_TIME;
}

static TsBulkArray *list_runs(const TsWaits *waits, const TsTask *task)
{
    const TsSpans *states = &task->foreign->states;
    TsBulkArray *runs = TS_BULK_ARRAY_OF(TsPluginRun);
    for (guint i = 0; i < states->n; i++) {
        const TsSpanValue value = states->values[i];
        const TsSpanKind next = i + 1 < states->n ? states->values[i + 1].kind : TS_SPAN_UNKNOWN;
        if (!value.switched_in && !ts_span_is_running(value) && next != TS_SPAN_PREEMPTED)
            continue;
        if (!value.switched_in && ts_span_is_runnable(value))
            continue;
        const gboolean has_left = next != TS_SPAN_UNKNOWN || value.kind == TS_SPAN_RUN;
        const TsPluginRun run = {
            .begin = value.switched_in ? states->times[i] : TS_PLUGIN_NO_TIME,
            .end = has_left && ts_span_is_running(value) ? states->times[i + 1] : TS_PLUGIN_NO_TIME,
            .woken = value.switched_in && i > 0 ? find_woken(waits, task, i) : TS_PLUGIN_NO_TIME,
            .left = has_left ? states->times[i + 1] : TS_PLUGIN_NO_TIME,
            .cpu = value.ref == TS_NO_REF ? TS_PLUGIN_NO_ID : (gint32)value.ref,
            .is_left_ready = next == TS_SPAN_PREEMPTED,
        };
        ts_bulk_array_append_many(runs, &run, value.switched_in || has_left);
    }
    return runs;
}

static const TsPluginRun *runs(TsPluginTrace *trace, int32_t tid, int64_t time, size_t *n_runs)
{
    const TsTask *task = trace->analysis ? ts_plugin_find_task(trace, tid, time) : NULL;
    *n_runs = 0;
    if (!task || !task->foreign)
        return NULL;
    TsBulkArray *list = g_hash_table_lookup(trace->analysis->runs, task);
    if (!list) {
        list = list_runs(ts_waits(trace->trace, NULL), task);
        g_hash_table_insert(trace->analysis->runs, (gpointer)task, list);
    }
    *n_runs = list->len;
    return (const TsPluginRun *)list->data;
}

void ts_host_fill_runs(TsPluginHost *host)
{
    host->runs = runs;
}
