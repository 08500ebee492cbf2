#include "analyses/tracers/timerlat.h"

#include "model/latency-tracers.h"
#include "query/durations.h"

enum {
    NUMBER,
    STAGE,
    LATENCY,
};

static void on_sample(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const TsTimerSamples *samples = state;
    const guint32 number = (guint32)ts_event_int(event, fields[NUMBER], 0);
    const gint64 stage = ts_event_int(event, fields[STAGE], -1);
    const gint64 latency = ts_event_int(event, fields[LATENCY], -1);
    if (event->cpu >= samples->n_cpus || stage < 0 || stage >= TS_N_STAGES || latency < 0 ||
        latency > TS_TIME_LIMIT)
        return;
    TsBulkArray *list = samples->cpus[event->cpu];
    if (list->len == 0 || g_array_index(list, TsTimerSample, list->len - 1).number != number) {
        const TsTimerSample first = {.due = ts_time_add(event->time, -latency),
                                     .latencies = {-1, -1, -1},
                                     .events = {TS_NO_EVENT, TS_NO_EVENT, TS_NO_EVENT},
                                     .number = number,
                                     .cpu = event->cpu};
        ts_bulk_array_append(list, first);
    }
    /* Each instance of the tracer logs it. */
    TsTimerSample *sample = &g_array_index(list, TsTimerSample, list->len - 1);
    if (sample->events[stage] == TS_NO_EVENT) {
        sample->latencies[stage] = latency;
        sample->events[stage] = index;
    }
}

/* An event is logged a little after its measurement, and text rounds its time. The noise of the thread that was
 * interrupted starts at the measurement itself. */
static void refine_due(TsTimerSample *sample, const TsCpuNoise *noise)
{
    const gint64 rounding = 1000;
    const gint64 latency = sample->latencies[TS_STAGE_IRQ];
    if (latency < 0)
        return;
    const gint64 logged = ts_time_add(sample->due, latency);
    const guint first = ts_slices_seek(noise->slices, ts_time_add(logged, -rounding));
    /* The end of the timer's interrupt may lie as close, and a softirq may come first. */
    for (guint i = first; i < noise->noises->len && i - first <= TS_NOISE_NMI; i++) {
        const TsNoise *thread = ts_noise_at(noise, i);
        if (thread->source->kind == TS_NOISE_THREAD && thread->event > sample->events[TS_STAGE_IRQ]) {
            const TsNoise *interrupt = ts_noise_around(noise, thread->start, TS_NOISE_IRQ);
            if (interrupt && thread->start <= ts_time_add(logged, rounding))
                sample->due = ts_time_add(thread->start, -latency);
            return;
        }
    }
}

static gpointer build_samples(TsTrace *trace, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(trace);
    const TsEventRule rule = {ts_timerlat_events(store), on_sample, {"seqnum", "context", "timer_latency"}};
    const TsNoiseLog *noise = ts_noise_log(trace, cancellable);
    if (!noise)
        return NULL;
    TsTimerSamples *samples =
        TS_NEW(TsTimerSamples, .n_cpus = noise->n_cpus, .cpus = g_new(TsBulkArray *, noise->n_cpus));
    for (guint cpu = 0; cpu < samples->n_cpus; cpu++)
        samples->cpus[cpu] = TS_BULK_ARRAY_OF(TsTimerSample);
    g_autoptr(TsScan) scan = ts_scan_new(store);
    ts_scan_add_rules(scan, &rule, 1, samples);
    samples->coverage = ts_trace_coverage(trace, scan);
    ts_scan_run(scan, cancellable);
    for (guint cpu = 0; cpu < samples->n_cpus; cpu++)
        TS_FOR_EACH (TsTimerSample, sample, samples->cpus[cpu])
            refine_due(sample, &noise->cpus[cpu]);
    return samples;
}

static void free_samples(gpointer data)
{
    TsTimerSamples *samples = data;
    for (guint cpu = 0; cpu < samples->n_cpus; cpu++)
        ts_bulk_array_free(samples->cpus[cpu]);
    g_free(samples->cpus);
    ts_coverage_free(samples->coverage);
    g_free(samples);
}

const TsTimerSamples *ts_timer_samples(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {.build = build_samples, .free = free_samples};
    return ts_trace_layer(trace, &layer, cancellable);
}

TsSampleStage ts_sample_last_stage(const TsTimerSample *sample)
{
    return sample->latencies[TS_STAGE_USER] >= 0     ? TS_STAGE_USER
           : sample->latencies[TS_STAGE_THREAD] >= 0 ? TS_STAGE_THREAD
                                                     : TS_STAGE_IRQ;
}

gboolean ts_query_has_sample(const TsQuery *query, const TsTimerSample *sample)
{
    const TsRange range = ts_sample_range(sample);
    /* The trace may begin with the event that ends a sample. */
    return ts_query_has_cpu(query, sample->cpu) &&
           (ts_query_meets(query, range.begin, range.end) || range.end == query->range.begin);
}

TsTarget ts_sample_target(const TsTimerSample *sample)
{
    return (TsTarget){ts_sample_range(sample), sample->cpu, TS_NO_TASK,
                      sample->events[ts_sample_last_stage(sample)], TS_TIMERLAT_LANE};
}

const char *ts_sample_stage_title(TsSampleStage stage)
{
    static const char *const titles[TS_N_STAGES] = {N_("Interrupt"), N_("Thread"), N_("User space")};
    return _(titles[stage]);
}

TsBulkArray *ts_samples_list_latencies(const TsBulkArray *samples, TsSampleStage stage)
{
    TsBulkArray *latencies = ts_durations_new();
    for (guint i = 0; i < samples->len; i++) {
        const gint64 latency = ts_samples_at(samples, i)->latencies[stage];
        if (latency >= 0)
            ts_bulk_array_append(latencies, latency);
    }
    return latencies;
}

void ts_samples_add_charts(const TsBulkArray *samples, GPtrArray *charts)
{
    g_autoptr(TsBulkArray) threads = ts_samples_list_latencies(samples, TS_STAGE_THREAD);
    g_autoptr(TsBulkArray) interrupts = ts_samples_list_latencies(samples, TS_STAGE_IRQ);
    ts_durations_add_chart(threads, _("Latency of the thread"), charts);
    ts_durations_add_chart(interrupts, _("Latency of the interrupt"), charts);
}

const TsNeed ts_need_timerlat = {
    .title = N_("Samples of timerlat"),
    .events = "timerlat",
    .spellings = TS_TIMERLAT_EVENTS,
    .command = TS_TIMERLAT_COMMAND,
};
