/* Under each CPU: the latencies of timerlat as curves and its samples as boxes, and the same for noise. Above
 * many CPUs, the worst of them all. */
#include "analyses/tracers/tracer-causes.h"
#include "analyses/tracers/tracer-details.h"
#include "base/ordering.h"
#include "base/units.h"
#include "model/latency-tracers.h"
#include "query/durations.h"

#include <math.h>

#define TOPIC N_("Latency tracers")

/* A sample stands out if it is this many times the CPU's median. */
#define LATE_FACTOR 4
#define MOST_CPUS_IN_SIGHT 2

static void free_counters(gpointer counters)
{
    g_ptr_array_unref(counters);
}

/* The lane owns it. */
static TsCounter *add_curve(TsLane *lane, const char *label, TsCurveStyle style, guint colour)
{
    TsCounter *counter = ts_counter_new();
    if (!lane->data) {
        lane->data = g_ptr_array_new_with_free_func((GDestroyNotify)ts_counter_free);
        lane->free_data = free_counters;
    }
    g_ptr_array_add(lane->data, counter);
    ts_lane_add_curve(lane, counter, label, style)->colour = colour;
    return counter;
}

static gboolean load_latencies(TsLane *lane, GCancellable *cancellable)
{
    const TsTimerSamples *all = ts_timer_samples(lane->trace, cancellable);
    if (!all)
        return FALSE;
    for (TsSampleStage stage = TS_N_STAGES; stage-- > 0;) {
        TsCounter *counter = NULL;
        gint64 end = TS_NO_TIME;
        TS_FOR_EACH (const TsTimerSample, sample, all->cpus[lane->owner.cpu]) {
            const gint64 latency = sample->latencies[stage];
            if (!counter && latency >= 0)
                counter = add_curve(lane, ts_sample_stage_title(stage),
                                    stage == TS_STAGE_THREAD ? TS_CURVE_FILLED : TS_CURVE_LINE,
                                    (stage + TS_N_STAGES - TS_STAGE_THREAD) % TS_N_STAGES);
            if (counter)
                ts_counter_append(counter, sample->due, latency >= 0 ? (double)latency : NAN);
            end = MAX(end, ts_sample_range(sample).end);
        }
        if (counter)
            ts_counter_close(counter, end);
    }
    return TRUE;
}

typedef struct {
    TsLabels *labels;
    TsSlices *slices; /* one for each sample */
    TsBulkArray *late;
    const char *quiet_labels[2];
} Boxes;

static void free_boxes(gpointer data)
{
    Boxes *boxes = data;
    ts_slices_free(boxes->slices);
    ts_labels_free(boxes->labels);
    ts_bulk_array_free(boxes->late);
    g_free(boxes);
}

static gint64 find_median(const TsBulkArray *samples)
{
    g_autoptr(TsBulkArray) latencies = ts_durations_new();
    TS_FOR_EACH (const TsTimerSample, sample, samples)
        ts_bulk_array_append_many(latencies, &(gint64){ts_sample_latency(sample)}, 1);
    return ts_durations_summarise(latencies).p50;
}

static gboolean load_samples(TsLane *lane, GCancellable *cancellable)
{
    if (!ts_tracer_causes_prepare(lane->trace, cancellable))
        return FALSE;
    const TsBulkArray *samples = ts_timer_samples(lane->trace, NULL)->cpus[lane->owner.cpu];
    Boxes *boxes = TS_NEW(Boxes, .labels = ts_labels_new(), .late = TS_BULK_ARRAY_OF(guint),
                          .quiet_labels = {_("Sample")});
    boxes->slices = ts_slices_new(boxes->labels);
    lane->alarm_label = _("Slow sample");
    const guint usual = ts_labels_add(boxes->labels, ts_text_of(boxes->quiet_labels[0]));
    const guint late = ts_labels_add(boxes->labels, ts_text_of(lane->alarm_label));
    const gint64 median = find_median(samples);
    gint64 time = TS_NO_TIME;
    for (guint i = 0; i < samples->len; i++) {
        const TsTimerSample *sample = &g_array_index(samples, TsTimerSample, i);
        const TsTarget target = ts_sample_target(sample);
        const gboolean is_late = ts_sample_latency(sample) / LATE_FACTOR > median;
        ts_slices_enter(boxes->slices, MAX(time, target.range.begin), is_late ? late : usual, target.event, 0);
        time = MAX(time, target.range.end);
        ts_slices_leave(boxes->slices, time, FALSE);
        ts_bulk_array_append_many(boxes->late, &i, is_late);
    }
    ts_slices_close(boxes->slices, time);
    lane->data = boxes;
    lane->free_data = free_boxes;
    lane->slices = boxes->slices;
    lane->quiet_labels = boxes->quiet_labels;
    lane->remarked = lane->flagged = boxes->late;
    lane->flag_title = _("Over four times the CPU’s median sample");
    return TRUE;
}

static char *remark_on_sample(const TsLane *lane, guint item)
{
    return ts_format_duration(lane->slices->items[item].end - lane->slices->items[item].begin);
}

static void list_timerlat(TsTrace *trace, TsSubject owner, GPtrArray *lanes)
{
    TsLane *curves =
        ts_list_lane(lanes, trace, owner, TS_LANE_CURVES, "timer_latency", _("Timer latency"), TOPIC);
    curves->is_default = TRUE;
    curves->unit = TS_UNIT_NS;
    curves->load = load_latencies;

    TsLane *boxes =
        ts_list_lane(lanes, trace, owner, TS_LANE_SLICES, TS_TIMERLAT_LANE, _("Timer samples"), TOPIC);
    boxes->is_default = TRUE;
    boxes->load = load_samples;
    boxes->describe = ts_sample_describe;
    boxes->detail = ts_sample_detail;
    boxes->remark = remark_on_sample;
}

static gboolean has_detours(const TsCpuNoise *noise)
{
    TS_FOR_EACH (const TsNoise, item, noise->noises)
        if (ts_noise_is_detour(item))
            return TRUE;
    return FALSE;
}

/* A detour is as high as it is long, so that it shows at any zoom. */
static gboolean load_detours(TsLane *lane, GCancellable *cancellable)
{
    const TsCpuNoise *noise = &ts_noise_log(lane->trace, NULL)->cpus[lane->owner.cpu];
    const gint64 end = ts_trace_schedule(lane->trace)->end;
    if (has_detours(noise)) {
        TsCounter *counter = add_curve(lane, _("Each detour"), TS_CURVE_FILLED, 0);
        TS_FOR_EACH (const TsNoise, item, noise->noises)
            if (ts_noise_is_detour(item)) {
                ts_counter_append(counter, item->range.begin, (double)item->duration);
                ts_counter_append(counter, item->range.end, 0);
            }
        ts_counter_close(counter, end);
    }
    if (noise->periods->len > 0) {
        TsCounter *counter = add_curve(lane, _("Noise of the period"), TS_CURVE_LINE, 1);
        gint64 last_end = ts_trace_schedule(lane->trace)->begin;
        TS_FOR_EACH (const TsNoisePeriod, period, noise->periods) {
            const gint64 begin = period->runtime < 0 ? last_end : ts_period_target(0, period).range.begin;
            ts_counter_append(counter, MAX(begin, last_end), (double)period->noise);
            ts_counter_append(counter, period->end, NAN);
            last_end = period->end;
        }
        ts_counter_close(counter, end);
    }
    return TRUE;
}

static gboolean load_noises(TsLane *lane, GCancellable *cancellable)
{
    return ts_tracer_causes_prepare(lane->trace, cancellable);
}

static void list_noise(TsTrace *trace, TsSubject owner, const TsCpuNoise *noise, GPtrArray *lanes)
{
    if (noise->periods->len > 0 || has_detours(noise)) {
        TsLane *curves =
            ts_list_lane(lanes, trace, owner, TS_LANE_CURVES, TS_DETOURS_LANE, _("Detours"), TOPIC);
        curves->is_default = TRUE;
        curves->unit = TS_UNIT_NS;
        curves->load = load_detours;
    }
    if (noise->noises->len == 0)
        return;
    TsLane *boxes = ts_list_lane(lanes, trace, owner, TS_LANE_SLICES, TS_NOISE_LANE, _("Noise"), TOPIC);
    boxes->is_default = TRUE;
    boxes->slices = noise->slices;
    boxes->load = load_noises;
    boxes->describe = ts_noise_describe;
    boxes->detail = ts_noise_detail;
}

TS_DEFINE_ORDER(compare_begins, TsRange, TS_COMPARE(a->begin, b->begin))

/* A sample or a detour holds the curve until it ends or a longer one begins. */
static gboolean load_worst(TsLane *lane, GCancellable *cancellable)
{
    const TsTimerSamples *samples = ts_timer_samples(lane->trace, cancellable);
    if (!samples)
        return FALSE;
    g_autoptr(TsBulkArray) ranges = TS_BULK_ARRAY_OF(TsRange);
    for (guint cpu = 0; cpu < samples->n_cpus; cpu++) {
        TS_FOR_EACH (const TsTimerSample, sample, samples->cpus[cpu])
            ts_bulk_array_append_many(ranges, (TsRange[]){ts_sample_range(sample)}, 1);
        TS_FOR_EACH (const TsNoise, noise, ts_noise_log(lane->trace, NULL)->cpus[cpu].noises)
            ts_bulk_array_append_many(ranges, &noise->range, ts_noise_is_detour(noise));
    }
    ts_bulk_array_sort(ranges, compare_begins);
    TsCounter *counter = add_curve(lane, lane->title, TS_CURVE_FILLED, 0);
    const TsRange *shown = NULL;
    TS_FOR_EACH (const TsRange, range, ranges) {
        if (shown && range->begin < shown->end && ts_range_length(*range) <= ts_range_length(*shown))
            continue;
        if (shown && range->begin > shown->end)
            ts_counter_append(counter, shown->end, 0);
        ts_counter_append(counter, range->begin, (double)ts_range_length(*range));
        shown = range;
    }
    ts_counter_close(counter, shown ? shown->end : ts_trace_schedule(lane->trace)->end);
    return TRUE;
}

static void list_worst(TsTrace *trace, GPtrArray *lanes)
{
    if (ts_trace_schedule(trace)->n_cpus < 2 ||
        !ts_store_has_event(ts_trace_store(trace), TS_TIMERLAT_EVENTS "|sample_threshold"))
        return;
    TsLane *lane = ts_list_lane(lanes, trace, TS_TRACE_SUBJECT, TS_LANE_CURVES, "worst_latency",
                                _("Worst latency"), TOPIC);
    lane->is_default = ts_trace_schedule(trace)->n_cpus > MOST_CPUS_IN_SIGHT;
    lane->unit = TS_UNIT_NS;
    lane->load = load_worst;
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    if (ts_subject_kind(owner) == TS_SUBJECT_TRACE)
        list_worst(trace, lanes);
    const TsTimerSamples *samples =
        ts_subject_kind(owner) == TS_SUBJECT_CPU ? ts_timer_samples(trace, cancellable) : NULL;
    if (!samples || owner.cpu >= samples->n_cpus)
        return;
    if (samples->cpus[owner.cpu]->len > 0)
        list_timerlat(trace, owner, lanes);
    list_noise(trace, owner, &ts_noise_log(trace, NULL)->cpus[owner.cpu], lanes);
}

static const TsLaneProvider tracer_lanes = {.order = TS_LANES_TRACERS, .list = list};
TS_REGISTER(ts_lane_provider_register, tracer_lanes)
