/* The tracks that plugins mark, as lanes. */
#include "base/ordering.h"
#include "plugins/host/hosting.h"

/* It has one of the three. */
typedef struct {
    const TsPluginLane *lane;
    TsSlices *slices;
    TsInstants *instants;
    TsCounter *counter;
    gint64 reached;
} Track;

static gpointer key_of(TsSubject owner)
{
    return GUINT_TO_POINTER(owner.task != TS_NO_TASK ? TS_NO_CPU + 1 + owner.task : owner.cpu);
}

static void free_track(gpointer data)
{
    Track *track = data;
    g_clear_pointer(&track->slices, ts_slices_free);
    g_clear_pointer(&track->instants, ts_instants_free);
    g_clear_pointer(&track->counter, ts_counter_free);
    g_free(track);
}

GHashTable *ts_plugin_tracks_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

TS_DEFINE_POINTER_ORDER(compare_tracks, Track, strcmp(a->lane->name, b->lane->name))

void ts_plugin_tracks_close(GHashTable *tracks, gint64 end)
{
    GHashTableIter owners;
    g_hash_table_iter_init(&owners, tracks);
    for (GPtrArray *own; g_hash_table_iter_next(&owners, NULL, (gpointer *)&own);) {
        g_ptr_array_sort(own, compare_tracks);
        TS_FOR_EACH_POINTER (const Track, track, own) {
            if (track->slices)
                ts_slices_close(track->slices, end);
            if (track->counter)
                ts_counter_close(track->counter, end);
        }
    }
}

static Track *find_track(TsAnalysis *analysis, TsSubject owner, const TsPluginLane *lane)
{
    GPtrArray *own = g_hash_table_lookup(analysis->tracks, key_of(owner));
    if (!own) {
        own = g_ptr_array_new_with_free_func(free_track);
        g_hash_table_insert(analysis->tracks, key_of(owner), own);
    }
    for (guint i = 0; i < own->len; i++)
        if (((Track *)own->pdata[i])->lane == lane)
            return own->pdata[i];

    Track *track = TS_NEW(Track, lane, .reached = TS_NO_TIME);
    if (lane->kind == TS_PLUGIN_LANE_SLICES)
        track->slices = ts_slices_new(analysis->labels);
    else if (lane->kind == TS_PLUGIN_LANE_INSTANTS)
        track->instants = ts_instants_new(analysis->labels);
    else
        track->counter = ts_counter_new();
    g_ptr_array_add(own, track);
    return track;
}

static void add_mark(TsPluginTrace *trace, const TsPluginLane *lane, TsPluginPlace place, const char *label,
                     double value)
{
    if (!trace->analysis || !lane->name || !lane->title || place.begin == TS_PLUGIN_NO_TIME)
        return;
    const TsTarget target = ts_target_of_place(trace->trace, place);
    if (place.tid > 0 && target.task == TS_NO_TASK)
        return;
    const TsSubject owner =
        target.task == TS_NO_TASK ? ts_cpu_subject(target.cpu) : ts_tid_subject(place.tid, target.task);
    Track *track = find_track(trace->analysis, owner, lane);
    track->reached = MAX(track->reached, target.range.begin);
    if (track->counter) {
        ts_counter_append(track->counter, track->reached, value);
        return;
    }
    const guint name = ts_labels_add(trace->analysis->labels, ts_text_of(label ? label : ""));
    if (track->instants) {
        ts_instants_append(track->instants, &(TsInstant){track->reached, name, TS_NO_EVENT, TS_NO_LINK});
        return;
    }
    ts_slices_enter(track->slices, track->reached, name, TS_NO_EVENT, 0);
    track->reached = MAX(track->reached, target.range.end);
    ts_slices_leave(track->slices, track->reached, place.end == TS_PLUGIN_NO_TIME);
}

void ts_host_fill_lanes(TsPluginHost *host)
{
    host->add_mark = add_mark;
}

static GStrv translate_all(const TsPlugin *plugin, const char *const *texts)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; texts && *texts; texts++)
        g_strv_builder_add(builder, ts_plugin_translate(plugin, *texts));
    return g_strv_builder_end(builder);
}

static void list_track(GPtrArray *lanes, TsTrace *trace, TsSubject owner, const TsPlugin *plugin,
                       const Track *track)
{
    const TsLaneKind kind = track->slices     ? TS_LANE_SLICES
                            : track->instants ? TS_LANE_INSTANTS
                                              : TS_LANE_CURVES;
    TsLane *lane = ts_list_lane(lanes, trace, owner, kind, track->lane->name,
                                ts_plugin_translate(plugin, track->lane->title),
                                ts_plugin_translate(plugin, plugin->title));
    lane->is_default = TRUE;
    lane->quiet_labels = lane->data = translate_all(plugin, track->lane->usual_labels);
    lane->free_data = (GDestroyNotify)g_strfreev;
    lane->slices = track->slices;
    lane->instants = track->instants;
    if (track->counter)
        ts_lane_add_curve(lane, track->counter, lane->title, TS_CURVE_FILLED);
}

static void list_tracks(GPtrArray *lanes, TsTrace *trace, TsSubject owner, const TsAnalysis *analysis)
{
    const GPtrArray *own = analysis ? g_hash_table_lookup(analysis->tracks, key_of(owner)) : NULL;
    for (guint i = 0; own && i < own->len; i++)
        list_track(lanes, trace, owner, analysis->plugin, own->pdata[i]);
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        list_tracks(lanes, trace, owner, ts_analysis(link->data, trace, cancellable));
        list_tracks(lanes, trace, owner, ts_conclusion(link->data, trace, cancellable));
    }
}

const TsLaneProvider ts_plugin_lanes = {.order = TS_LANES_PLUGINS, .list = list};
