#include "query/lane.h"

#include "base/ordering.h"

static GSList *providers;

TS_DEFINE_ORDER(compare_providers, TsLaneProvider, TS_COMPARE(a->order, b->order))

void ts_lane_provider_register(const TsLaneProvider *provider)
{
    providers = g_slist_insert_sorted(providers, (gpointer)provider, compare_providers);
}

const GSList *ts_lane_providers(void)
{
    return providers;
}

static gboolean has_option(const TsOptionSpec *specs, const char *name)
{
    while (specs->name && !g_str_equal(specs->name, name))
        specs++;
    return specs->name != NULL;
}

static gpointer gather_options(gpointer data)
{
    GArray *all = g_array_sized_new(TRUE, FALSE, sizeof(TsOptionSpec), 1);
    for (const GSList *link = providers; link; link = link->next)
        for (const TsOptionSpec *spec = ((const TsLaneProvider *)link->data)->options; spec && spec->name;
             spec++)
            if (!has_option((const TsOptionSpec *)all->data, spec->name))
                g_array_append_val(all, *spec);
    return g_array_free(all, FALSE);
}

const TsOptionSpec *ts_lane_options(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, gather_options, NULL);
}

gboolean ts_is_lane_option(const char *name)
{
    return has_option(ts_lane_options(), name);
}

static void clear_curve(gpointer curve)
{
    g_free(((TsCurve *)curve)->label);
}

TsLane *ts_list_lane(GPtrArray *lanes, TsTrace *trace, TsSubject owner, TsLaneKind kind, const char *name,
                     const char *title, const char *topic)
{
    TsLane *lane = TS_NEW(TsLane, trace, owner, kind, g_strdup(name), g_strdup(title), topic);
    lane->curves = TS_ARRAY_OF(TsCurve);
    g_array_set_clear_func(lane->curves, clear_curve);
    g_mutex_init(&lane->loading);
    g_ptr_array_add(lanes, lane);
    return lane;
}

void ts_list_notice(GPtrArray *lanes, TsTrace *trace, const char *name, const char *title, const char *topic,
                    const TsNeed *need)
{
    if (!ts_need_is_missing(trace, need))
        return;
    TsLane *lane = ts_list_lane(lanes, trace, TS_TRACE_SUBJECT, TS_LANE_NOTICE, name, title, topic);
    lane->missing_events = g_strdup(need->events);
    lane->missing_command = ts_need_command(trace, need);
}

static void free_lane(gpointer data)
{
    TsLane *lane = data;
    if (lane->free_data && lane->data)
        lane->free_data(lane->data);
    g_array_unref(lane->curves);
    g_mutex_clear(&lane->loading);
    g_free(lane->name);
    g_free(lane->title);
    g_free(lane->missing_events);
    g_free(lane->missing_command);
    g_free(lane);
}

GPtrArray *ts_lanes_new(void)
{
    return g_ptr_array_new_with_free_func(free_lane);
}

TsCurve *ts_lane_add_curve(TsLane *lane, const TsCounter *counter, const char *label, TsCurveStyle style)
{
    g_array_append_vals(lane->curves, &(TsCurve){counter, g_strdup(label), style}, 1);
    return &g_array_index(lane->curves, TsCurve, lane->curves->len - 1);
}

GPtrArray *ts_lanes_list(TsTrace *trace, TsSubject owner, TsOptions *options, GCancellable *cancellable)
{
    GPtrArray *lanes = ts_lanes_new();
    for (const GSList *link = providers; link && !g_cancellable_is_cancelled(cancellable); link = link->next)
        ((const TsLaneProvider *)link->data)->list(trace, owner, options, lanes, cancellable);
    return lanes;
}

gboolean ts_lane_load(TsLane *lane, GCancellable *cancellable)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lane->loading);
    if (ts_lane_is_loaded(lane))
        return TRUE;
    if (lane->load && !lane->load(lane, cancellable))
        return FALSE;
    for (guint depth = 0; lane->slices && depth < lane->slices->n_rows; depth++)
        ts_spans_prepare(ts_slices_row(lane->slices, depth));
    for (guint i = 0; i < lane->curves->len; i++)
        ts_counter_prepare(g_array_index(lane->curves, TsCurve, i).counter);
    g_atomic_int_set(&lane->is_loaded, TRUE);
    return TRUE;
}

gboolean ts_lane_is_loaded(const TsLane *lane)
{
    return g_atomic_int_get(&lane->is_loaded);
}
