/* Paints rows: what all kinds have in common, and which painter each kind gets. */
#include "base/parallel.h"
#include "draw/plot.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MOST_STRIPES 8
#define DOT_SPACING 4

static void clear_plot(TsPlot *plot)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        ts_columns_clear(&plot->sides[side]);
    g_free(plot->span_sums);
    g_free(plot->counter_sums);
    g_array_unref(plot->captions);
    g_ptr_array_unref(plot->kept);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsPlot, clear_plot)

static TsPlot new_plot(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    return (TsPlot){
        painter, ts_painter_theme(painter),          cr,
        frame,   .captions = ts_plot_new_captions(), .kept = g_ptr_array_new_with_free_func(g_free)};
}

static void begin_row(TsPlot *plot, const TsRow *row)
{
    const TsTheme *theme = plot->theme;
    plot->row = row;
    plot->side = &plot->frame->view->sides[row->side];
    plot->schedule = ts_trace_schedule(plot->side->trace);
    plot->background = ts_row_is_heading(row) ? theme->heading : theme->background;
    if (row->kind == TS_ROW_PATH || (row->owner.task != TS_NO_TASK && row->owner.task == plot->side->picked))
        plot->background = ts_colour_mix(theme->background, theme->accent, 0.06);
    ts_fill_rectangle(plot->cr, plot->background, 0, 0, plot->frame->width, row->height);

    ts_boxes_begin(&plot->boxes, plot->cr, plot->frame->label_width, ts_frame_plot_width(plot->frame));
    const int width = plot->boxes.width;
    if (!plot->span_sums) {
        plot->span_sums = g_new(TsSpanColumn, width);
        plot->counter_sums = g_new(TsCounterColumn, width);
    }
    if (!plot->sides[row->side].edges)
        plot->sides[row->side] = ts_columns_new(plot->side->range, width, width);
    plot->columns = &plot->sides[row->side];
}

static int device_x(const TsPlot *plot, TsSide side, gint64 time)
{
    const double x = (ts_frame_x_of(plot->frame, side, time) - plot->boxes.left) * plot->boxes.scale;
    return (int)round(CLAMP(x, 0, plot->boxes.width));
}

/* The grid, and a shade where a shorter trace has nothing. */
static void paint_backdrop(TsPlot *plot)
{
    const TsSide ruler_side = ts_frame_side(plot->frame);
    const TsTicks ticks = ts_frame_ticks(plot->frame);
    const TsRange extent = ts_trace_extent(plot->side->trace);
    const int thickness = MAX((int)plot->boxes.scale, 1);
    const double height = plot->row->height;
    for (gint64 time = ticks.first; time < ts_view_get_range(plot->frame->view, ruler_side).end;
         time += ticks.step) {
        const int x = device_x(plot, ruler_side, time);
        ts_boxes_add(&plot->boxes, plot->theme->grid, x, x + thickness, 0, height);
    }
    ts_boxes_flush(&plot->boxes);
    ts_boxes_add(&plot->boxes, plot->theme->heading, 0, device_x(plot, plot->row->side, extent.begin), 0,
                 height);
    ts_boxes_add(&plot->boxes, plot->theme->heading, device_x(plot, plot->row->side, extent.end),
                 plot->boxes.width, 0, height);
    ts_boxes_flush(&plot->boxes);
}

static void write_note(const TsPlot *plot, const char *text, TsFont font, double y)
{
    ts_paint_text(
        plot->painter, plot->cr, text, plot->frame->label_width + 6, y,
        (TsTextStyle){font, plot->theme->dim_text, .room = MAX(ts_frame_plot_width(plot->frame) - 12, 1)});
}

static const char *describe_lack(const TsPlot *plot)
{
    return plot->frame->view->failure ? plot->frame->view->failure : _("Loading…");
}

static void paint_request(const TsPlot *plot, const TsLane *lane)
{
    const TsOptionSpec *option = lane->wanted_option;
    const double middle = plot->row->height / 2.0;
    const gboolean has_two_lines = plot->row->height >= 30;
    g_autofree char *way = plot->frame->is_still
                               ? g_strdup_printf(_("Give them with --%s, or as “%s” in the window."),
                                                 option->name, _(option->title))
                               : g_strdup_printf(_("Click to enter: %s"), _(option->description));
    if (has_two_lines)
        write_note(plot, lane->request, TS_FONT_SMALL, middle - 7);
    ts_paint_text(
        plot->painter, plot->cr, way, plot->frame->label_width + 6, has_two_lines ? middle + 8 : middle,
        (TsTextStyle){TS_FONT_SMALL, plot->frame->is_still ? plot->theme->dim_text : plot->theme->accent,
                      .room = MAX(ts_frame_plot_width(plot->frame) - 12, 1)});
}

static void paint_notice(const TsPlot *plot, const TsLane *lane)
{
    const double middle = plot->row->height / 2.0;
    const gboolean has_command = lane->missing_command && plot->row->height >= 30;
    if (lane->missing_events) {
        g_autofree char *text = g_strdup_printf(_("This trace lacks %s."), lane->missing_events);
        write_note(plot, text, TS_FONT_SMALL, has_command ? middle - 7 : middle);
    }
    if (has_command) {
        g_autofree char *text = g_strdup_printf(_("Record with: %s"), lane->missing_command);
        write_note(plot, text, TS_FONT_TINY, middle + 8);
    }
}

static void paint_signals(TsPlot *plot)
{
    const TsBand body = ts_row_body(plot->row);
    if (plot->row->lane->curves->len == 0)
        write_note(plot, _("No signal was recorded, and none can be simulated."), TS_FONT_SMALL,
                   (body.top + body.bottom) / 2);
    ts_plot_curves(plot);
    ts_plot_footer(plot);
}

static void paint_lane(TsPlot *plot)
{
    const TsLane *lane = ts_row_loaded_lane(plot->row);
    if (!lane) {
        write_note(plot, describe_lack(plot), TS_FONT_TINY, plot->row->height / 2.0);
        return;
    }
    switch (lane->kind) {
    case TS_LANE_SLICES:
    case TS_LANE_OVERLAY:
        ts_plot_slices(plot);
        break;
    case TS_LANE_BAND:
        (lane->curves && lane->curves->len > 0 ? ts_plot_band : ts_plot_slices)(plot);
        break;
    case TS_LANE_CURVES:
        (ts_lane_is_signals(lane) ? paint_signals : ts_plot_curves)(plot);
        break;
    case TS_LANE_HEAT_MAP:
        ts_plot_heat_map(plot);
        break;
    case TS_LANE_INSTANTS:
        ts_plot_instants(plot);
        break;
    case TS_LANE_NOTICE:
        (lane->wanted_option ? paint_request : paint_notice)(plot, lane);
        break;
    }
}

static void paint_path(TsPlot *plot)
{
    const TsRange own = plot->side->path.range;
    if (!plot->side->path_lane)
        write_note(plot, describe_lack(plot), TS_FONT_TINY, plot->row->height / 2.0);
    else if (own.end <= plot->side->range.begin || own.begin >= plot->side->range.end)
        write_note(plot, _("The path is outside the visible range."), TS_FONT_SMALL, plot->row->height / 2.0);
    else
        ts_plot_path(plot);
    ts_boxes_flush(&plot->boxes);
    ts_fill_rectangle(plot->cr, plot->theme->border, 0, plot->row->height - 1, plot->frame->width, 1);
}

/* A strip is too thin for words, so a dotted line keeps its place. */
static void paint_awaited_strip(TsPlot *plot)
{
    const TsBand strip = ts_row_strip(plot->row);
    const double top = floor((strip.top + strip.bottom) / 2);
    const int dot = MAX((int)plot->boxes.scale, 1);
    for (int x = 0; x + dot <= plot->boxes.width; x += DOT_SPACING * dot)
        ts_boxes_add(&plot->boxes, plot->theme->neutral, x, x + dot, top, top + 1);
    ts_boxes_flush(&plot->boxes);
}

/* The activity of a group, or the strip of a CPU or a task. */
static void paint_own_lane(TsPlot *plot)
{
    const gboolean is_activity = ts_row_has_activity(plot->row);
    if (ts_row_loaded_lane(plot->row))
        (is_activity ? ts_plot_activity : ts_plot_strip)(plot);
    else if (is_activity)
        write_note(plot, describe_lack(plot), TS_FONT_TINY, plot->row->height / 2.0);
    else
        paint_awaited_strip(plot);
}

static void paint_row(TsPlot *plot, const TsRow *row)
{
    begin_row(plot, row);
    if (!ts_row_is_heading(row))
        paint_backdrop(plot);
    if (row->kind == TS_ROW_LANE)
        paint_lane(plot);
    else if (row->kind == TS_ROW_CPU)
        ts_plot_cpu(plot);
    else if (row->kind == TS_ROW_TASK)
        ts_plot_task(plot);
    else if (row->kind == TS_ROW_PATH)
        paint_path(plot);
    if (row->kind != TS_ROW_LANE && row->lane)
        paint_own_lane(plot);
    ts_plot_paint_captions(plot);
    ts_boxes_end(&plot->boxes);
    const gboolean follows_its_match = row->side != ts_frame_side(plot->frame);
    if (row->y > 0 && (row->kind != TS_ROW_LANE || row->depth == 0))
        ts_fill_rectangle(plot->cr, follows_its_match ? plot->theme->grid : plot->theme->border, 0, 0,
                          plot->frame->width, 1);
    ts_plot_label(plot);
}

void ts_paint_row(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const TsRow *row)
{
    g_auto(TsPlot) plot = new_plot(painter, cr, frame);
    paint_row(&plot, row);
}

static void paint_row_between(TsPlot *plot, const TsRow *row, int top, int bottom)
{
    const int y = ts_frame_top_of(plot->frame, row);
    if (y + row->height <= top || y >= bottom)
        return;
    cairo_save(plot->cr);
    cairo_translate(plot->cr, 0, y);
    paint_row(plot, row);
    cairo_restore(plot->cr);
}

/* Paints the rows from `top` to `bottom` of the frame, and nothing beyond. */
static void paint_between(TsPainter *painter, cairo_t *cr, const TsFrame *frame, int top, int bottom)
{
    g_auto(TsPlot) plot = new_plot(painter, cr, frame);
    const int end = MAX(ts_view_get_height(frame->view, frame->pane) - frame->scroll, 0);
    cairo_save(cr);
    cairo_rectangle(cr, 0, top, frame->width, bottom - top);
    cairo_clip(cr);
    const TsRow *row;
    for (guint index = TS_NO_ROW; (row = ts_frame_next_row(frame, &index));)
        paint_row_between(&plot, row, top, bottom);
    if (end < bottom) {
        ts_fill_rectangle(cr, plot.theme->background, 0, end, frame->width, frame->height - end);
        ts_fill_rectangle(cr, plot.theme->border, 0, end, frame->width, end > 0);
    }
    for (guint i = 0; (row = ts_view_get_row(frame->view, frame->pane, i)) && row->kind == TS_ROW_PATH; i++)
        paint_row_between(&plot, row, top, bottom);
    if (end == 0 && (ts_view_is_loading(frame->view) || frame->view->failure))
        write_note(&plot, describe_lack(&plot), TS_FONT_SMALL, frame->height / 2.0);
    cairo_restore(cr);
}

void ts_paint_rows(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    ts_painter_begin_labels(painter);
    paint_between(painter, cr, frame, 0, frame->height);
    ts_painter_end_labels(painter);
}

typedef struct {
    TsPainter *painter;
    cairo_surface_t *image;
    const TsFrame *frame;
    guint n_stripes;
} Stripes;

/* On the top of a row, so that no row is painted twice. */
static int stripe_top(const Stripes *stripes, guint stripe)
{
    const TsFrame *frame = stripes->frame;
    const int y = frame->height * (int)stripe / (int)stripes->n_stripes;
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, ts_frame_row_at(frame, y));
    if (!row || stripe == stripes->n_stripes)
        return y;
    return row->kind == TS_ROW_PATH
               ? row->y
               : MAX(ts_frame_top_of(frame, row), ts_view_get_fixed_height(frame->view, frame->pane));
}

/* A Cairo surface belongs to one thread, so each stripe has its own over the same pixels. */
static void paint_stripe(guint stripe, gpointer data)
{
    const Stripes *stripes = data;
    cairo_surface_t *image = stripes->image;
    cairo_surface_t *own = cairo_image_surface_create_for_data(
        cairo_image_surface_get_data(image), cairo_image_surface_get_format(image),
        cairo_image_surface_get_width(image), cairo_image_surface_get_height(image),
        cairo_image_surface_get_stride(image));
    double scale_x, scale_y;
    cairo_surface_get_device_scale(image, &scale_x, &scale_y);
    cairo_surface_set_device_scale(own, scale_x, scale_y);
    cairo_t *cr = cairo_create(own);
    paint_between(stripes->painter, cr, stripes->frame, stripe_top(stripes, stripe),
                  stripe_top(stripes, stripe + 1));
    cairo_destroy(cr);
    cairo_surface_destroy(own);
}

void ts_paint_rows_in_parallel(TsPainter *painter, cairo_t *cr, const TsFrame *frame)
{
    Stripes stripes = {painter, cairo_get_target(cr), frame, MIN(2 * ts_parallel_width(), MOST_STRIPES)};
    /* The layout is made at first need, which must not be in several threads at once. */
    ts_view_layout(frame->view);
    cairo_surface_flush(stripes.image);
    ts_painter_begin_labels(painter);
    ts_parallel_for(stripes.n_stripes, paint_stripe, &stripes);
    ts_painter_end_labels(painter);
    cairo_surface_mark_dirty(stripes.image);
}
