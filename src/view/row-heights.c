#include "view/row-heights.h"

#include "view/view-private.h"

#define SLICE_ROW_HEIGHT 11
#define SHADES_HEIGHT 32
#define STEPS_HEIGHT 40
#define CURVES_HEIGHT 76
#define SIGNALS_HEIGHT 240
#define NOTICE_HEIGHT 36
#define BAND_HEIGHT 26
#define INSTANTS_HEIGHT 22

/* An axis that ends here or lower has only a few steps. */
#define LOW_AXIS 4

#define TASKS_IN_SIGHT 3
#define GREATEST_GROWTH 4.0

int ts_natural_cpu_height(guint n_cpus)
{
    return n_cpus <= TS_MOST_OPEN_CPUS / 2 ? 28 : n_cpus <= TS_MOST_OPEN_CPUS ? 26 : 20;
}

static int natural_curves_height(const TsLane *lane)
{
    if (ts_lane_is_signals(lane))
        return SIGNALS_HEIGHT;
    if (!ts_lane_is_loaded(lane))
        return lane->load ? CURVES_HEIGHT : STEPS_HEIGHT;
    const gboolean has_few_steps = lane->unit == TS_UNIT_KHZ || lane->unit == TS_UNIT_PRIORITY ||
                                   (lane->axis_max > lane->axis_min && lane->axis_max <= LOW_AXIS);
    return MAX(has_few_steps ? STEPS_HEIGHT : CURVES_HEIGHT, 20 + TS_KEY_LINE * (int)MIN(lane->curves->len, 8));
}

int ts_natural_lane_height(const TsLane *lane)
{
    const gboolean is_loaded = ts_lane_is_loaded(lane);
    switch (lane->kind) {
    case TS_LANE_SLICES:
    case TS_LANE_OVERLAY:
        if (is_loaded && lane->shades) /* they come under every CPU, so they stay low */
            return SHADES_HEIGHT;
        return 2 + SLICE_ROW_HEIGHT * (is_loaded && lane->slices ? (int)CLAMP(lane->slices->n_rows, 2, 10) : 2);
    case TS_LANE_CURVES:
        return natural_curves_height(lane);
    case TS_LANE_HEAT_MAP: {
        const guint n_curves = is_loaded ? lane->curves->len : ts_trace_schedule(lane->trace)->n_cpus;
        const int n = (int)CLAMP(n_curves, 1, 512);
        return MAX(6 + n * CLAMP(200 / n, 1, 10), 46);
    }
    case TS_LANE_NOTICE:
        return NOTICE_HEIGHT;
    case TS_LANE_BAND:
        return BAND_HEIGHT;
    case TS_LANE_INSTANTS:
        break;
    }
    return INSTANTS_HEIGHT;
}

/* The key of the setting that the rows of one kind share, or NULL for a row that is the only one of its kind.
 * Free with g_free(). */
static char *dup_kind_key(const TsRow *row)
{
    if (row->kind == TS_ROW_CPU)
        return g_strdup("cpus");
    if (row->kind != TS_ROW_LANE || ts_subject_kind(row->owner) == TS_SUBJECT_TRACE)
        return NULL;
    return g_strconcat(row->owner.task == TS_NO_TASK ? "cpus/" : "tasks/", row->lane->name, NULL);
}

int ts_view_chosen_height(TsView *view, const TsRow *row)
{
    const int own = ts_row_settings_get(view->settings, row->key)->height;
    g_autofree char *kind = own ? NULL : dup_kind_key(row);
    return kind ? ts_row_settings_get(view->settings, kind)->height : own;
}

void ts_view_set_row_height(TsView *view, const char *key, int height)
{
    ts_row_settings_edit(view->settings, key)->height =
        height ? CLAMP(height, TS_MIN_ROW_HEIGHT, TS_MAX_ROW_HEIGHT) : 0;
    ts_view_emit(view, TS_CHANGED_ROWS);
}

void ts_view_resize_kind(TsView *view, const TsRow *row, int height)
{
    g_autofree char *kind = dup_kind_key(row);
    for (guint pane = 0; kind && pane < TS_N_SIDES; pane++) {
        TS_FOR_EACH (const TsRow, other, ts_view_layout(view)->panes[pane]) {
            g_autofree char *other_kind = dup_kind_key(other);
            if (g_strcmp0(kind, other_kind) == 0)
                ts_row_settings_edit(view->settings, other->key)->height = 0;
        }
    }
    ts_view_set_row_height(view, kind ? kind : row->key, height);
}

void ts_view_set_room(TsView *view, int height)
{
    if (view->room == height)
        return;
    view->room = height;
    ts_view_emit(view, TS_CHANGED_ROWS);
}

/* By nature only, so that resizing a lane opens or closes no CPU. */
static int measure_lanes(TsView *view, TsSide side, TsSubject owner)
{
    const GPtrArray *lanes = ts_catalogue_peek(view->sides[side].catalogue, owner);
    int height = 0;
    for (guint i = 0; lanes && i < lanes->len; i++) {
        const TsLane *lane = lanes->pdata[i];
        if (lane->kind != TS_LANE_OVERLAY && ts_view_lane_is_on(view, lane))
            height += ts_natural_lane_height(lane);
    }
    return height;
}

static int measure_cpus(TsView *view, TsSide side, guint n_open)
{
    const guint n_cpus = ts_trace_schedule(view->sides[side].trace)->n_cpus;
    const TsOutline *outline = ts_trace_peek_layer(view->sides[side].trace, &ts_outline_layer);
    if (!outline)
        return 0;
    int height = measure_lanes(view, side, TS_TRACE_SUBJECT) + (int)outline->clusters->len * TS_HEADING_HEIGHT;
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        if (ts_row_settings_get(view->settings, outline->cpus[cpu].key)->shown != TS_CHOICE_NO)
            height += ts_natural_cpu_height(n_cpus) +
                      (cpu < n_open ? measure_lanes(view, side, ts_cpu_subject(cpu)) : 0);
    }
    return height;
}

static gboolean has_room_for(TsView *view, guint n_open)
{
    int heights[TS_N_SIDES] = {0};
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        heights[MIN(side, ts_view_count_panes(view) - 1)] += measure_cpus(view, side, n_open);
    /* The first curves are worth more than a few more tasks. */
    const int n_tasks = n_open == 1 ? 1 : TASKS_IN_SIGHT;
    return MAX(heights[0], heights[1]) + TS_HEADING_HEIGHT + n_tasks * TS_TASK_HEIGHT <= view->room;
}

guint ts_view_count_open_cpus(TsView *view)
{
    guint count = view->room ? 0 : TS_MOST_OPEN_CPUS;
    while (count < TS_MOST_OPEN_CPUS && has_room_for(view, count + 1))
        count++;
    return count;
}

/* A taller bar would tell no more. */
static gboolean may_grow(TsView *view, const TsRow *row)
{
    return ts_row_has_axis(row) && !ts_view_chosen_height(view, row);
}

static double find_growth(TsView *view, const GArray *rows)
{
    int spare = view->room;
    int growing = 0;
    for (guint i = 0; i < rows->len && spare > 0; i++) {
        const TsRow *row = &g_array_index(rows, TsRow, i);
        spare -= row->height;
        growing += may_grow(view, row) ? row->height : 0;
    }
    return spare <= 0 ? 1 : growing ? 1 + (double)spare / growing : GREATEST_GROWTH;
}

/* Both panes grow alike, so that their rows stay level. */
void ts_view_grow_rows(TsView *view, GArray *const panes[TS_N_SIDES])
{
    double growth = GREATEST_GROWTH;
    for (guint pane = 0; pane < TS_N_SIDES; pane++) {
        const double own = find_growth(view, panes[pane]);
        growth = MIN(growth, own);
    }
    for (guint pane = 0; growth > 1 && pane < TS_N_SIDES; pane++)
        TS_FOR_EACH (TsRow, row, panes[pane])
            if (may_grow(view, row))
                row->height = (int)(row->height * growth);
}
