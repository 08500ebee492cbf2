/* A plugin's analysis and its conclusion, as layers of the trace. */
#include "analyses/cycles/releases.h"
#include "analyses/throttling/throttles.h"
#include "analyses/waits/lock-waits.h"
#include "plugins/host/hosting.h"

static void clear_finding(gpointer finding)
{
    g_free(((TsFinding *)finding)->text);
}

static void free_analysis(gpointer data)
{
    TsAnalysis *analysis = data;
    if (analysis->state && analysis->plugin->free_analysis)
        analysis->plugin->free_analysis(analysis->state);
    ts_bulk_array_free(analysis->timers);
    ts_bulk_array_free(analysis->throttles);
    ts_bulk_array_free(analysis->lock_waits);
    ts_bulk_array_free(analysis->releases);
    g_hash_table_unref(analysis->runs);
    g_array_unref(analysis->findings);
    g_hash_table_unref(analysis->tracks);
    ts_labels_free(analysis->labels);
    g_free(analysis);
}

void ts_plugin_trace_clear(TsPluginTrace *trace)
{
    g_clear_pointer(&trace->printer, ts_printer_free);
    g_clear_pointer(&trace->coverage, ts_coverage_free);
    g_clear_pointer(&trace->printed, g_strfreev);
}

static TsPluginTrace begin_stage(TsTrace *trace, const TsPlugin *plugin, GCancellable *cancellable)
{
    TsPluginTrace handle = ts_plugin_trace_of(ts_trace_store(trace), cancellable);
    handle.trace = trace;
    handle.analysis =
        TS_NEW(TsAnalysis, .plugin = plugin, .timers = TS_BULK_ARRAY_OF(TsPluginTimer),
               .throttles = TS_BULK_ARRAY_OF(TsThrottle), .lock_waits = TS_BULK_ARRAY_OF(TsLockWait),
               .releases = TS_BULK_ARRAY_OF(TsRelease),
               .runs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ts_bulk_array_free),
               .findings = TS_ARRAY_OF(TsFinding), .labels = ts_labels_new(), .tracks = ts_plugin_tracks_new());
    g_array_set_clear_func(handle.analysis->findings, clear_finding);
    return handle;
}

static TsAnalysis *end_stage(TsPluginTrace *handle)
{
    ts_plugin_trace_clear(handle);
    ts_plugin_tracks_close(handle->analysis->tracks, handle->facts.end);
    return handle->analysis;
}

static gpointer build_analysis(TsTrace *trace, gconstpointer data, GCancellable *cancellable)
{
    const TsPlugin *plugin = data;
    TsPluginTrace handle = begin_stage(trace, plugin, cancellable);
    if (plugin->analyse)
        handle.analysis->state = plugin->analyse(&handle);
    return end_stage(&handle);
}

const TsAnalysis *ts_analysis(const TsPlugin *plugin, TsTrace *trace, GCancellable *cancellable)
{
    static const TsKeyedLayerType layer = {build_analysis, free_analysis, .is_permanent = TRUE};
    if (!ts_store_has_event(ts_trace_store(trace), plugin->events))
        return NULL;
    g_autofree char *key = g_strdup_printf("%p", (gconstpointer)plugin);
    return ts_trace_keyed_layer(trace, &layer, key, plugin, cancellable);
}

static gpointer build_conclusion(TsTrace *trace, gconstpointer data, GCancellable *cancellable)
{
    const TsPlugin *plugin = data;
    const TsAnalysis *analysis = ts_analysis(plugin, trace, cancellable);
    TsPluginTrace handle = begin_stage(trace, plugin, cancellable);
    handle.is_analysed = TRUE;
    if (analysis)
        plugin->conclude(analysis->state, &handle);
    return end_stage(&handle);
}

const TsAnalysis *ts_conclusion(const TsPlugin *plugin, TsTrace *trace, GCancellable *cancellable)
{
    static const TsKeyedLayerType layer = {build_conclusion, free_analysis, .is_permanent = TRUE};
    /* An older module's TsPlugin ends before that member. */
    if (plugin->revision < 2 || !plugin->conclude || !ts_store_has_event(ts_trace_store(trace), plugin->events))
        return NULL;
    g_autofree char *key = g_strdup_printf("%p", (gconstpointer)plugin);
    return ts_trace_keyed_layer(trace, &layer, key, plugin, cancellable);
}

TsTarget ts_target_of_place(TsTrace *trace, TsPluginPlace place)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsTask *task = place.tid > 0 ? ts_schedule_find_task(schedule, place.tid, place.begin) : NULL;
    TsTarget target = TS_NO_TARGET;
    if (place.begin != TS_PLUGIN_NO_TIME) {
        target.range.begin = CLAMP(place.begin, schedule->begin, schedule->end);
        target.range.end = place.end == TS_PLUGIN_NO_TIME ? schedule->end
                                                          : CLAMP(place.end, target.range.begin, schedule->end);
    }
    if (task)
        target.task = task->index;
    if (place.cpu >= 0 && (guint)place.cpu < schedule->n_cpus)
        target.cpu = place.cpu;
    return target;
}

const TsTask *ts_plugin_find_task(const TsPluginTrace *trace, gint32 tid, gint64 time)
{
    return trace->trace ? ts_schedule_find_task(ts_trace_schedule(trace->trace), tid, time) : NULL;
}

static const char *task_name(TsPluginTrace *trace, int32_t tid, int64_t time)
{
    const TsTask *task = ts_plugin_find_task(trace, tid, time);
    return task ? task->name : NULL;
}

static bool has_loss(TsPluginTrace *trace, int32_t cpu, int64_t begin, int64_t end)
{
    if (!trace->trace)
        return false;
    if (!trace->coverage)
        trace->coverage = ts_trace_coverage(trace->trace, NULL);
    const gboolean is_cpu = cpu >= 0 && cpu < trace->facts.n_cpus;
    return ts_coverage_first_gap(trace->coverage, is_cpu ? (guint)cpu : TS_NO_CPU, begin, end) != TS_NO_TIME;
}

static const char *event_text(TsPluginTrace *trace, uint32_t index)
{
    if (!trace->trace || index >= trace->store->n_events)
        return "";
    if (!trace->printer)
        trace->printer = ts_printer_new(trace->store);
    g_strfreev(trace->printed);
    trace->printed = ts_printer_print(trace->printer, &index, 1);
    return trace->printed[0];
}

static void add_finding(TsPluginTrace *trace, const TsPluginReport *report, TsPluginPlace place, double weight,
                        const char *text)
{
    if (!trace->analysis)
        return;
    const TsFinding finding = {weight > 0 ? MIN(weight, TS_WEIGHT_OF_STOP) : 0, g_utf8_make_valid(text, -1),
                               report->name, ts_target_of_place(trace->trace, place)};
    g_array_append_val(trace->analysis->findings, finding);
}

void ts_host_fill_analysis(TsPluginHost *host)
{
    host->task_name = task_name;
    host->has_loss = has_loss;
    host->event_text = event_text;
    host->add_finding = add_finding;
}
