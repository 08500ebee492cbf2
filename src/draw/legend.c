/* The key under a picture: the tasks and slices that cover most pixels, and each kind of mark that appears. */
#include "draw/plot.h"

#include "base/ordering.h"
#include "view/throttle-tracks.h"

#include <glib/gi18n-lib.h>

#define LINE_HEIGHT 20
#define SWATCH 12
#define MOST_TASKS 12
#define MOST_SLICES 10

typedef struct {
    const char *name;
    TsColour colour;
    double weight;
    gboolean is_hatched;
    int thickness;   /* of a line, or 0 */
    TsColour hollow; /* what lies between two rails of `colour`, or 0 */
} Entry;

typedef struct {
    const TsTheme *theme;
    const TsFrame *frame;
    GHashTable *tasks; /* from name to Entry */
    GHashTable *slices;
    gint64 ns[TS_N_SPAN_KINDS];
    gboolean has_foreign;
    gboolean has_activity;
    const TsLane *overlay;
    const char *limit; /* the label of a reference line */
    gboolean has_cuts;
    gboolean has_throttles;
    GHashTable *causes; /* the set of the TsColours in the paths' lower tracks */
} Census;

static void weigh(GHashTable *entries, const char *name, TsColour colour, double weight)
{
    Entry *entry = g_hash_table_lookup(entries, name);
    if (!entry) {
        entry = TS_NEW(Entry, name, colour);
        g_hash_table_insert(entries, (gpointer)name, entry);
    }
    entry->weight += weight;
}

/* `lane` is NULL for a track of tasks. */
static void weigh_track(Census *census, TsSide side, const TsSpans *spans, const TsLane *lane)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_view_get_trace(census->frame->view, side));
    const int width = ts_frame_plot_width(census->frame);
    g_auto(TsColumns) columns = ts_columns_new(ts_view_get_range(census->frame->view, side), width, width);
    g_autofree TsSpanColumn *sums = g_new(TsSpanColumn, columns.n);
    ts_spans_columns(spans, columns.edges, columns.n, sums);
    for (guint i = 0; i < columns.n; i++) {
        if (sums[i].longest == TS_NO_SPAN)
            continue;
        const guint ref = spans->values[sums[i].longest].ref;
        const double weight = (double)(sums[i].totals.ns[TS_SPAN_RUN] + sums[i].totals.ns[TS_SPAN_OPEN_RUN]);
        if (lane) {
            const guint label = lane->slices->items[ref].label;
            weigh(census->slices, ts_labels_name(lane->slices->labels, label),
                  ts_slice_colour(census->theme, lane, label), weight);
        } else if (ref < schedule->n_tasks) {
            const char *name = schedule->tasks[ref]->name;
            weigh(census->tasks, name,
                  ts_tint_colour(ts_name_tint(ts_view_get_colouring(census->frame->view), name, 0)), weight);
        }
    }
}

static void count_path(Census *census, TsSide side)
{
    const TsViewSide *own = &census->frame->view->sides[side];
    const int width = ts_frame_plot_width(census->frame);
    g_auto(TsColumns) columns = ts_columns_new(own->range, width, width);
    g_autofree TsSpanColumn *sums = g_new(TsSpanColumn, columns.n);
    ts_spans_columns(&own->path_lane->causes, columns.edges, columns.n, sums);
    for (guint i = 0; i < columns.n; i++) {
        const TsPathStretch *stretch =
            sums[i].longest == TS_NO_SPAN ? NULL : ts_path_lane_stretch(own->path_lane, sums[i].longest);
        if (stretch)
            g_hash_table_add(census->causes, GUINT_TO_POINTER(ts_cause_colour(census->theme, &stretch->part)));
    }
    weigh_track(census, side, &own->path_lane->owners, NULL);
}

static gboolean is_throttled_in(TsTrace *trace, guint task, TsRange range)
{
    const TsSpans *track = ts_throttle_track_peek(trace, task);
    return track && ts_spans_totals(track, range.begin, range.end).ns[TS_SPAN_RUN] > 0;
}

static void count_row(Census *census, const TsRow *row)
{
    if (row->kind == TS_ROW_PATH && census->frame->view->sides[row->side].path_lane)
        count_path(census, row->side);
    const TsLane *lane = ts_row_loaded_lane(row);
    if (row->kind == TS_ROW_LANE && lane && lane->kind == TS_LANE_SLICES)
        for (guint depth = 0; depth < ts_row_count_depths(census->frame->view, row); depth++)
            weigh_track(census, row->side, ts_slices_row(lane->slices, depth), lane);
    for (guint i = 0; lane && lane->curves && i < lane->curves->len; i++)
        if (g_array_index(lane->curves, TsCurve, i).style == TS_CURVE_LIMIT)
            census->limit = g_array_index(lane->curves, TsCurve, i).label;
    census->has_cuts |= lane && ts_lane_is_cut(lane, ts_view_get_range(census->frame->view, row->side));
    census->has_activity |= ts_row_has_activity(row);
    if (row->kind != TS_ROW_CPU && row->kind != TS_ROW_TASK)
        return;
    const TsSpans *spans = ts_row_spans(census->frame->view, row);
    const TsRange range = ts_view_get_range(census->frame->view, row->side);
    const TsSpanTotals totals = ts_spans_totals(spans, range.begin, range.end);
    for (TsSpanKind kind = 0; kind < TS_N_SPAN_KINDS; kind++)
        census->ns[kind] |= totals.ns[kind];
    census->has_throttles |=
        row->kind == TS_ROW_TASK &&
        is_throttled_in(ts_view_get_trace(census->frame->view, row->side), row->owner.task, range);
    census->has_foreign |= totals.foreign_run_ns > 0;
    if (lane && lane->slices && lane->slices->n > 0)
        census->overlay = lane;
    if (row->kind == TS_ROW_CPU)
        weigh_track(census, row->side, spans, NULL);
}

static gint compare_weights(gconstpointer a, gconstpointer b)
{
    const Entry *first = a;
    const Entry *second = b;
    return first->weight == second->weight ? strcmp(first->name, second->name)
                                           : TS_COMPARE(second->weight, first->weight);
}

static GArray *heaviest(GHashTable *table, guint most, double least_share)
{
    GArray *entries = TS_ARRAY_OF(Entry);
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(table), compare_weights);
    for (const GList *link = sorted; link && entries->len < most; link = link->next)
        if (((const Entry *)link->data)->weight >= least_share * ((const Entry *)sorted->data)->weight)
            g_array_append_vals(entries, link->data, 1);
    return entries;
}

static GArray *list_marks(const Census *census)
{
    const TsTheme *theme = census->theme;
    const struct {
        gboolean appears;
        Entry entry;
    } marks[] = {
        {census->ns[TS_SPAN_WAKING] != 0, {_("Woken, waiting"), theme->waking}},
        {census->ns[TS_SPAN_PREEMPTED] != 0, {_("Preempted"), theme->preempted}},
        {census->has_throttles,
         {_("Throttled"), theme->throttled,
          .hollow = ts_colour_mix(theme->throttled, theme->background, TS_THROTTLE_FADE)}},
        {census->ns[TS_SPAN_BLOCKED] != 0, {_("Uninterruptible"), theme->blocked}},
        {census->has_activity, {_("Members running"), ts_activity_colour(theme)}},
        {census->limit != NULL, {census->limit, theme->neutral, .thickness = 1}},
        {census->has_cuts, {_("Off the scale"), theme->text, .thickness = 2}},
        {census->has_foreign, {_("Out of band"), theme->foreign}},
        {census->overlay != NULL, {census->overlay ? census->overlay->title : NULL, theme->interrupt}},
        {census->ns[TS_SPAN_OPEN_RUN] != 0,
         {_("Fainter: inferred"), ts_colour_mix(theme->neutral, theme->background, TS_OPEN_RUN_FADE)}},
        {census->ns[TS_SPAN_UNKNOWN] != 0, {_("Unknown"), theme->neutral, .is_hatched = TRUE}},
    };
    GArray *entries = TS_ARRAY_OF(Entry);
    for (guint i = 0; i < G_N_ELEMENTS(marks); i++)
        g_array_append_vals(entries, &marks[i].entry, marks[i].appears);
    return entries;
}

static GArray *list_causes(const Census *census)
{
    const struct {
        const char *name;
        TsPart part;
    } causes[] = {
        {_("Woken, waiting"), {.kind = TS_CAUSE_TASK}},
        {_("Preempted"), {.kind = TS_CAUSE_TASK, .is_preempted = TRUE}},
        {_("Throttled"), {.kind = TS_CAUSE_THROTTLED}},
        {_("Interrupts"), {.kind = TS_CAUSE_INTERRUPT}},
        {_("Disk"), {.kind = TS_CAUSE_DISK}},
        {_("Asleep"), {.kind = TS_CAUSE_ASLEEP}},
        {_("Unknown"), {.kind = TS_CAUSE_UNKNOWN}},
    };
    GArray *entries = TS_ARRAY_OF(Entry);
    for (guint i = 0; i < G_N_ELEMENTS(causes); i++) {
        const Entry entry = {causes[i].name, ts_cause_colour(census->theme, &causes[i].part),
                             .is_hatched = causes[i].part.kind == TS_CAUSE_UNKNOWN};
        g_array_append_vals(entries, &entry,
                            g_hash_table_contains(census->causes, GUINT_TO_POINTER(entry.colour)));
    }
    return entries;
}

static void paint_swatch(cairo_t *cr, const Entry *entry, double x, double y)
{
    if (entry->hollow) {
        ts_fill_rectangle(cr, entry->colour, x, y - SWATCH / 2.0, SWATCH, SWATCH);
        ts_fill_rectangle(cr, entry->hollow, x, y - SWATCH / 2.0 + 2, SWATCH, SWATCH - 4);
        return;
    }
    if (entry->thickness) {
        ts_fill_rectangle(cr, entry->colour, x, y - 1, SWATCH, entry->thickness);
        return;
    }
    if (!entry->is_hatched) {
        ts_fill_rounded(cr, entry->colour, (cairo_rectangle_t){x, y - SWATCH / 2.0, SWATCH, SWATCH}, 3);
        return;
    }
    TsBoxes boxes;
    ts_boxes_begin(&boxes, cr, x, SWATCH);
    ts_boxes_hatch(&boxes, entry->colour, 0, boxes.width, y - SWATCH / 2.0, y + SWATCH / 2.0);
    ts_boxes_end(&boxes);
}

/* Returns where the next group starts. */
static int paint_group(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const char *title,
                       const GArray *entries, int top)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const double room = MAX(MIN(ts_frame_plot_width(frame) - SWATCH - 12, 260), 1);
    if (entries->len == 0)
        return top;
    if (cr)
        ts_paint_text(painter, cr, title, TS_EXPANDER_WIDTH, top + LINE_HEIGHT / 2.0,
                      (TsTextStyle){TS_FONT_SMALL, theme->dim_text});
    double x = frame->label_width;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const double width = SWATCH + 5 + MIN(ts_measure_text(painter, entry->name, TS_FONT_SMALL), room);
        if (i > 0 && x + width > frame->width - 4) {
            x = frame->label_width;
            top += LINE_HEIGHT;
        }
        if (cr) {
            paint_swatch(cr, entry, x, top + LINE_HEIGHT / 2.0);
            ts_paint_text(painter, cr, entry->name, x + SWATCH + 5, top + LINE_HEIGHT / 2.0,
                          (TsTextStyle){TS_FONT_SMALL, theme->text, .room = room});
        }
        x += width + 16;
    }
    return top + LINE_HEIGHT;
}

int ts_paint_legend(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    g_autoptr(GHashTable) task_weights = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) slice_weights = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) cause_colours = g_hash_table_new(NULL, NULL);
    Census census = {ts_painter_theme(painter), frame, task_weights, slice_weights, .causes = cause_colours};
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(frame->view); pane++)
        for (guint i = 0; (row = ts_view_get_row(frame->view, pane, i)); i++)
            count_row(&census, row);
    g_autoptr(GArray) tasks = heaviest(task_weights, MOST_TASKS, 0.005);
    g_autoptr(GArray) slices = heaviest(slice_weights, MOST_SLICES, 0);
    g_autoptr(GArray) marks = list_marks(&census);
    g_autoptr(GArray) causes = list_causes(&census);
    int y = paint_group(painter, cr, frame, _("Busiest tasks"), tasks, 8);
    y = paint_group(painter, cr, frame, _("Slices"), slices, y);
    y = paint_group(painter, cr, frame, _("Critical path"), causes, y);
    return paint_group(painter, cr, frame, _("Marks"), marks, y) + 8;
}
