/* The band of wasted cores, the heat map of run-queue lengths, and each CPU's derived length. */
#include "analyses/wasted/episode-details.h"
#include "query/lane.h"

/* One task is a CPU well used. The scale ends soon after, so that a single waiting task stands out. */
#define HOTTEST_LENGTH 3

static gboolean load_band(TsLane *lane, GCancellable *cancellable)
{
    const TsWasted *wasted = ts_wasted(lane->trace, cancellable);
    if (!wasted)
        return FALSE;
    lane->data = (gpointer)wasted;
    lane->slices = wasted->episodes;
    ts_lane_add_curve(lane, wasted->cores, _("Wasted cores"), TS_CURVE_FILLED);
    return TRUE;
}

static void describe_episode(const TsLane *lane, guint item, GString *out)
{
    ts_episode_describe(lane->data, lane->slices->items[item].begin, lane->slices->items[item].end, out);
}

static void detail_episode(const TsLane *lane, guint item, TsDetails *details, GCancellable *cancellable)
{
    const TsSlice *episode = &lane->slices->items[item];
    ts_episode_detail(lane->trace, lane->data, (TsRange){episode->begin, episode->end}, details, cancellable);
}

static gboolean load_heat_map(TsLane *lane, GCancellable *cancellable)
{
    const TsQueueLengths *lengths = ts_queue_lengths(lane->trace, cancellable);
    for (guint cpu = 0; lengths && cpu < lengths->cpus->len; cpu++) {
        g_autofree char *label = g_strdup_printf(_("CPU %u"), cpu);
        ts_lane_add_curve(lane, lengths->cpus->pdata[cpu], label, TS_CURVE_FILLED);
    }
    lane->axis_max = HOTTEST_LENGTH;
    return lengths != NULL;
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    if (ts_subject_kind(owner) != TS_SUBJECT_TRACE)
        return;
    const gboolean is_recorded = ts_has_recorded_lengths(trace, cancellable);
    if (!is_recorded && !(ts_trace_schedule(trace)->evidence & TS_HAS_SWITCHES))
        return;
    const guint n_cpus = ts_trace_schedule(trace)->n_cpus;
    const char *derived =
        ts_derived_lengths_are_bounds(trace) ? _("Run queues, at least") : _("Derived run queues");
    TsLane *band =
        ts_list_lane(lanes, trace, owner, TS_LANE_BAND, "wasted", _("Wasted cores"), TS_TOPIC_RUN_QUEUES);
    band->is_default = n_cpus != 1;
    band->load = load_band;
    band->describe = describe_episode;
    band->detail = detail_episode;
    TsLane *map = ts_list_lane(lanes, trace, owner, TS_LANE_HEAT_MAP, "run_queues",
                               is_recorded ? _("Run-queue length") : derived, TS_TOPIC_RUN_QUEUES);
    map->is_default = n_cpus > TS_FEW_CPUS;
    map->load = load_heat_map;
}

static const TsLaneProvider wasted_lanes = {.order = TS_LANES_WASTED, .list = list};
TS_REGISTER(ts_lane_provider_register, wasted_lanes)

static gboolean load_derived_length(TsLane *lane, GCancellable *cancellable)
{
    const TsQueueLengths *lengths = ts_queue_lengths(lane->trace, cancellable);
    if (!lengths)
        return FALSE;
    const char *label = ts_derived_lengths_are_bounds(lane->trace) ? _("derived, at least") : _("derived");
    ts_lane_add_curve(lane, lengths->cpus->pdata[lane->owner.cpu], label, TS_CURVE_FILLED);
    lane->axis_max = MAX(lengths->longest, 1);
    return TRUE;
}

static gboolean is_named(gconstpointer lane, gconstpointer name)
{
    return g_str_equal(((const TsLane *)lane)->name, name);
}

/* A recorded length is a signal, whose lane has been listed by now. */
static void list_derived_length(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                                GCancellable *cancellable)
{
    static const char name[] = "nr_running";
    if (ts_subject_kind(owner) != TS_SUBJECT_CPU || !(ts_trace_schedule(trace)->evidence & TS_HAS_SWITCHES) ||
        g_ptr_array_find_with_equal_func(lanes, name, is_named, NULL))
        return;
    g_autofree char *title = g_strdup_printf(_("%s, derived"), name);
    ts_list_lane(lanes, trace, owner, TS_LANE_CURVES, name, title, TS_TOPIC_RUN_QUEUES)->load =
        load_derived_length;
}

static const TsLaneProvider length_lanes = {.order = TS_LANES_DERIVED_LENGTH, .list = list_derived_length};
TS_REGISTER(ts_lane_provider_register, length_lanes)
