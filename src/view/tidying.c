/* A lane is never unloaded, since workers may be reading it. The view takes a new catalogue instead, in which
 * only the lanes in use are loaded. */
#include "view/tidying.h"

#include "base/work.h"
#include "view/view-private.h"

typedef struct {
    TsSide side;
    TsCatalogue *catalogue;
    GHashTable *kept; /* a set of its lanes */
    TsCatalogue *renewed;
} Renewal;

static void run_renewal(gpointer data, GCancellable *cancellable)
{
    Renewal *renewal = data;
    renewal->renewed = ts_catalogue_renew(renewal->catalogue, renewal->kept, cancellable);
}

static void finish_renewal(gpointer owner, gpointer data)
{
    TsView *view = owner;
    Renewal *renewal = data;
    TsViewSide *side = &view->sides[renewal->side];
    ts_work_discard(side->catalogue, (GDestroyNotify)ts_catalogue_unref);
    side->catalogue = g_steal_pointer(&renewal->renewed);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static void clear_renewal(gpointer data)
{
    Renewal *renewal = data;
    g_clear_pointer(&renewal->renewed, ts_catalogue_unref);
    g_hash_table_unref(renewal->kept);
    ts_catalogue_unref(renewal->catalogue);
}

/* The lanes that have rows, and those whose height or emptiness decides which rows there are. */
static GHashTable *find_lanes_in_use(TsView *view, const GPtrArray *lanes)
{
    GHashTable *in_use = g_hash_table_new(NULL, NULL);
    for (guint pane = 0; pane < TS_N_SIDES; pane++) {
        TS_FOR_EACH (const TsRow, row, ts_view_layout(view)->panes[pane]) {
            g_hash_table_add(in_use, row->lane);
            g_hash_table_add(in_use, row->twin);
        }
    }
    TS_FOR_EACH_POINTER (TsLane, lane, lanes)
        if (ts_lane_is_known_empty(lane) || (lane->owner.task == TS_NO_TASK && ts_view_lane_is_on(view, lane)))
            g_hash_table_add(in_use, lane);
    return in_use;
}

static gboolean start_renewal(TsView *view, TsSide side)
{
    static const TsWorkType work = {run_renewal, finish_renewal, clear_renewal, sizeof(Renewal),
                                    .failed = ts_view_fail};
    TsCatalogue *catalogue = view->sides[side].catalogue;
    g_autoptr(GPtrArray) lanes = ts_catalogue_all(catalogue);
    g_autoptr(GHashTable) in_use = find_lanes_in_use(view, lanes);
    TS_FOR_EACH_POINTER (TsLane, lane, lanes) {
        if (lane->load && ts_lane_is_loaded(lane) && !g_hash_table_contains(in_use, lane)) {
            const Renewal renewal = {
                .side = side, .catalogue = ts_catalogue_ref(catalogue), .kept = g_steal_pointer(&in_use)};
            ts_work_start(&view->loading, &work, &renewal, view);
            return TRUE;
        }
    }
    return FALSE;
}

static void run_dropping(gpointer trace, GCancellable *cancellable)
{
    ts_trace_drop_idle_layers(*(TsTrace **)trace);
}

static void finish_dropping(gpointer view, gpointer trace)
{
}

static void clear_dropping(gpointer trace)
{
    g_object_unref(*(TsTrace **)trace);
}

static gboolean start_dropping(TsView *view, TsSide side)
{
    static const TsWorkType work = {run_dropping, finish_dropping, clear_dropping, sizeof(TsTrace *),
                                    .failed = ts_view_fail};
    TsTrace *trace = view->sides[side].trace;
    if (!ts_trace_has_idle_layers(trace))
        return FALSE;
    g_object_ref(trace);
    ts_work_start(&view->dropping, &work, (gconstpointer)&trace, view);
    return TRUE;
}

/* After a shortage, a new catalogue would only need more. */
void ts_view_tidy(TsView *view)
{
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        if ((!view->failure && start_renewal(view, side)) || start_dropping(view, side))
            return;
}
