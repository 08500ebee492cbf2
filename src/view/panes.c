/* Puts the rows of both sides into panes, and gives their curves common scales. */
#include "view/row-heights.h"
#include "view/view-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define PATH_HEIGHT 46

typedef struct {
    double min;
    double max;
} Axis;

static GArray *new_rows(void)
{
    return TS_ARRAY_OF(TsRow);
}

/* From each key to its first TsRow. */
static GHashTable *index_rows(GArray *rows)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = rows->len; i-- > 0;) {
        TsRow *row = &g_array_index(rows, TsRow, i);
        g_hash_table_insert(index, (gpointer)row->key, row);
    }
    return index;
}

/* To two digits, away from zero. A priority has a name, which its neighbour may lack. */
static double round_outwards(const TsLane *lane, double value)
{
    if (value == 0 || lane->unit == TS_UNIT_PRIORITY)
        return value;
    const double unit = pow(10, floor(log10(fabs(value))) - 1);
    return copysign(ceil(fabs(value) / unit) * unit, value);
}

/* The lane's own axis, widened where a curve would leave it. */
static Axis axis_of(const TsLane *lane)
{
    const gboolean is_fixed = lane->axis_max > lane->axis_min;
    Axis axis = is_fixed ? (Axis){lane->axis_min, lane->axis_max} : (Axis){0, 0};
    if (axis.max > 10 && axis.max != floor(axis.max))
        axis.max = round_outwards(lane, axis.max);
    if (is_fixed && (lane->kind != TS_LANE_CURVES || lane->cuts_spikes))
        return axis;
    const TsRange extent = ts_trace_extent(lane->trace);
    const gint64 edges[] = {extent.begin, extent.end + 1};
    for (guint i = 0; lane->curves && i < lane->curves->len; i++) {
        TsCounterColumn all;
        ts_counter_columns(g_array_index(lane->curves, TsCurve, i).counter, edges, 1, &all);
        if (all.min < axis.min && isfinite(round_outwards(lane, all.min)))
            axis.min = round_outwards(lane, all.min);
        if (all.max > axis.max && isfinite(round_outwards(lane, all.max)))
            axis.max = round_outwards(lane, all.max);
    }
    return axis;
}

/* Lanes share an axis if they have one name and one kind of owner. */
static Axis *shared_axis(GHashTable *axes, const TsRow *row)
{
    char *name = g_strdup_printf("%d %s", ts_subject_kind(row->owner), row->lane->name);
    Axis *axis = g_hash_table_lookup(axes, name);
    if (axis) {
        g_free(name);
        return axis;
    }
    axis = g_new(Axis, 1);
    *axis = (Axis){INFINITY, -INFINITY};
    g_hash_table_insert(axes, name, axis);
    return axis;
}

static void widen_axis(GHashTable *axes, TsRow *row)
{
    if (!ts_lane_is_loaded(row->lane))
        return;
    const Axis own = axis_of(row->lane);
    Axis *axis = shared_axis(axes, row);
    *axis = (Axis){MIN(axis->min, own.min), MAX(axis->max, own.max)};
}

static void take_axis(GHashTable *axes, TsRow *row)
{
    const Axis *axis = shared_axis(axes, row);
    row->axis_min = axis->max > axis->min ? axis->min : 0;
    row->axis_max = axis->max > axis->min ? axis->max : 1;
}

static void for_each_axis(GArray *const *sides, void (*visit)(GHashTable *axes, TsRow *row), GHashTable *axes)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        for (guint i = 0; i < sides[side]->len; i++)
            if (ts_row_has_axis(&g_array_index(sides[side], TsRow, i)))
                visit(axes, &g_array_index(sides[side], TsRow, i));
}

static void pair_curves(GArray *first, GArray *second, TsView *view)
{
    g_autoptr(GHashTable) index = index_rows(first);
    TS_FOR_EACH (TsRow, row, second) {
        TsRow *match = g_hash_table_lookup(index, row->key);
        if (match && ts_row_has_axis(row) && ts_row_has_axis(match) && row->lane->kind == TS_LANE_CURVES &&
            !ts_row_is_signals(row)) {
            row->twin = match->lane;
            match->twin = row->lane;
            row->height = match->height = match->height + (ts_view_chosen_height(view, row) ? 0 : TS_KEY_LINE);
        }
    }
}

/* A row of B goes after its match in A; one without a match stays after the row of B before it. Headings and
 * overlaid curves are needed only once. */
static GArray *interleave(GArray *first, GArray *second)
{
    g_autoptr(GHashTable) index = index_rows(first);
    g_autofree GSList **followers = g_new0(GSList *, first->len + 1);
    guint place = 0;
    TS_FOR_EACH (TsRow, row, second) {
        const TsRow *match = g_hash_table_lookup(index, row->key);
        if (match)
            place = match - (const TsRow *)first->data + 1;
        /* It must not come between a row of A and that row's lanes. */
        while (!match && place < first->len && g_array_index(first, TsRow, place).depth > row->depth)
            place++;
        if (!match || (!ts_row_is_heading(row) && !row->twin))
            followers[place] = g_slist_prepend(followers[place], row);
    }
    GArray *rows = new_rows();
    for (guint i = 0; i <= first->len; i++) {
        g_autoptr(GSList) after = g_slist_reverse(followers[i]);
        if (i > 0)
            g_array_append_val(rows, g_array_index(first, TsRow, i - 1));
        for (const GSList *link = after; link; link = link->next)
            g_array_append_vals(rows, link->data, 1);
    }
    return rows;
}

static void prepend_path(GArray *rows, const TsView *view, TsSide side)
{
    const int height = ts_row_settings_get(view->settings, TS_PATH_KEY)->height;
    const TsRow row = {.kind = TS_ROW_PATH,
                       .side = side,
                       .key = TS_PATH_KEY,
                       .parent_key = "",
                       .title = _("Critical path"),
                       .owner = TS_TRACE_SUBJECT,
                       .height = height ? height : PATH_HEIGHT};
    g_array_prepend_val(rows, row);
}

static void place_rows(GArray *rows)
{
    int y = 0;
    TS_FOR_EACH (TsRow, row, rows) {
        row->y = y;
        y = MIN(y + row->height, G_MAXINT / 2);
    }
}

TsLayout *ts_layout_new(TsView *view)
{
    TsLayout *layout = g_new0(TsLayout, 1);
    GArray **panes = layout->panes;
    layout->strings = g_string_chunk_new(1024);
    layout->lane_uses = g_hash_table_new(g_str_hash, g_str_equal);
    layout->n_open_cpus = ts_view_count_open_cpus(view);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        TsTrace *trace = view->sides[side].trace;
        panes[side] = new_rows();
        layout->unlisted[side] = TS_ARRAY_OF(TsSubject);
        layout->outlines[side] = trace ? ts_trace_peek_layer(trace, &ts_outline_layer) : NULL;
        if (layout->outlines[side])
            ts_layout_add_side(layout, view, side, panes[side]);
    }
    g_autoptr(GHashTable) axes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for_each_axis(panes, widen_axis, axes);
    for_each_axis(panes, take_axis, axes);
    if (view->is_overlaid && panes[TS_SIDE_B]->len > 0)
        pair_curves(panes[TS_SIDE_A], panes[TS_SIDE_B], view);
    if (view->arrangement == TS_ARRANGE_INTERLEAVED && panes[TS_SIDE_B]->len > 0) {
        g_autoptr(GArray) first = panes[TS_SIDE_A];
        panes[TS_SIDE_A] = interleave(first, panes[TS_SIDE_B]);
        g_array_set_size(panes[TS_SIDE_B], 0);
    }
    for (guint side = TS_N_SIDES; side-- > 0;)
        if (layout->outlines[side] && view->sides[side].path.task != TS_NO_TASK)
            prepend_path(panes[MIN(side, ts_view_count_panes(view) - 1)], view, side);
    ts_view_grow_rows(view, panes);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        place_rows(panes[side]);
    return layout;
}

void ts_layout_free(TsLayout *layout)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_array_unref(layout->panes[side]);
        g_array_unref(layout->unlisted[side]);
    }
    g_hash_table_unref(layout->lane_uses);
    g_string_chunk_free(layout->strings);
    g_free(layout);
}

const TsLayout *ts_view_layout(TsView *view)
{
    if (!view->layout)
        view->layout = ts_layout_new(view);
    return view->layout;
}
