/* A plugin's analysis as a layer of the trace, with the timers, throttles and findings that it tells. */
#include "analyses/throttling/throttles.h"
#include "analyses/waits/timers.h"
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
    g_array_unref(analysis->timers);
    g_array_unref(analysis->throttles);
    g_array_unref(analysis->findings);
    g_hash_table_unref(analysis->tracks);
    ts_labels_free(analysis->labels);
    g_free(analysis);
}

static gpointer build_analysis(TsTrace *trace, gconstpointer plugin, GCancellable *cancellable)
{
    TsAnalysis *analysis = TS_NEW(TsAnalysis, .plugin = plugin, .timers = TS_ARRAY_OF(TsPluginTimer),
                                  .throttles = TS_ARRAY_OF(TsThrottle), .findings = TS_ARRAY_OF(TsFinding),
                                  .labels = ts_labels_new(), .tracks = ts_plugin_tracks_new());
    g_array_set_clear_func(analysis->findings, clear_finding);
    TsPluginTrace handle = ts_plugin_trace_of(ts_trace_store(trace), cancellable);
    handle.trace = trace;
    handle.analysis = analysis;
    if (analysis->plugin->analyse)
        analysis->state = analysis->plugin->analyse(&handle);
    g_clear_pointer(&handle.printer, ts_printer_free);
    g_clear_pointer(&handle.coverage, ts_coverage_free);
    g_strfreev(handle.printed);
    ts_plugin_tracks_close(analysis->tracks, handle.facts.end);
    return analysis;
}

const TsAnalysis *ts_analysis(const TsPlugin *plugin, TsTrace *trace, GCancellable *cancellable)
{
    static const TsKeyedLayerType layer = {build_analysis, free_analysis};
    if (!ts_store_has_event(ts_trace_store(trace), plugin->events))
        return NULL;
    g_autofree char *key = g_strdup_printf("%p", (gconstpointer)plugin);
    return ts_trace_keyed_layer(trace, &layer, key, plugin, NULL, cancellable);
}

static void collect_timers(const TsTimerSource *source, TsTrace *trace, TsTimers *timers,
                           GCancellable *cancellable)
{
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        const TsAnalysis *analysis = ts_analysis(link->data, trace, cancellable);
        for (guint i = 0; analysis && i < analysis->timers->len; i++) {
            const TsPluginTimer *timer = &g_array_index(analysis->timers, TsPluginTimer, i);
            ts_timers_add(timers, &(TsTimerExpiry){timer->deadline, timer->interrupt, timer->handler_event,
                                                   timer->wake_event});
        }
    }
}

static void collect_throttles(TsTrace *trace, GArray *found, GCancellable *cancellable)
{
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        const TsAnalysis *analysis = ts_analysis(link->data, trace, cancellable);
        if (analysis)
            g_array_append_vals(found, analysis->throttles->data, analysis->throttles->len);
    }
}

void ts_register_plugin_sources(void)
{
    static const TsTimerSource timers = {collect_timers};
    static const TsThrottleSource throttles = {collect_throttles};
    ts_timer_source_register(&timers);
    ts_throttle_source_register(&throttles);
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

static const char *task_name(TsPluginTrace *trace, int32_t tid, int64_t time)
{
    const TsTask *task =
        trace->trace ? ts_schedule_find_task(ts_trace_schedule(trace->trace), tid, time) : NULL;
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

static void add_timer(TsPluginTrace *trace, TsPluginTimer timer)
{
    if (trace->analysis)
        g_array_append_val(trace->analysis->timers, timer);
}

static void add_throttle(TsPluginTrace *trace, TsPluginPlace place, const char *kind, bool is_inferred)
{
    const TsTarget target = trace->analysis ? ts_target_of_place(trace->trace, place) : TS_NO_TARGET;
    if (!kind || target.task == TS_NO_TASK || target.range.begin == TS_NO_TIME)
        return;
    g_autofree char *name = g_utf8_make_valid(kind, -1);
    const TsThrottle throttle = {
        .range = target.range,
        .task = target.task,
        .cpu = target.cpu,
        .kind = TS_THROTTLE_PLUGIN,
        .kind_name = g_intern_string(name),
        .is_inferred = is_inferred,
        .is_open = place.end == TS_PLUGIN_NO_TIME,
        .evidence = TS_THROTTLE_BY_PLUGIN,
    };
    g_array_append_val(trace->analysis->throttles, throttle);
}

static void add_finding(TsPluginTrace *trace, const TsPluginReport *report, TsPluginPlace place, double weight,
                        const char *text)
{
    if (!trace->analysis)
        return;
    const TsFinding finding = {weight > 0 ? MIN(weight, 1) : 0, g_utf8_make_valid(text, -1), report->name,
                               ts_target_of_place(trace->trace, place)};
    g_array_append_val(trace->analysis->findings, finding);
}

void ts_host_fill_analysis(TsPluginHost *host)
{
    host->task_name = task_name;
    host->has_loss = has_loss;
    host->event_text = event_text;
    host->add_timer = add_timer;
    host->add_throttle = add_throttle;
    host->add_finding = add_finding;
}
