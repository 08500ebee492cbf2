/* Flags and a few words beside the slices of a lane that has remarks, such as "moved bystander". */
#include "draw/plot-notes.h"

#include "base/ordering.h"

#include <math.h>

#define FLAG_WIDTH 10
#define FLAG_GAP 2  /* after its slice */
#define FLAG_STEP 5 /* flags nearer than this are drawn as one */
#define MARK_ROOM 11
#define RING_RADIUS 3
#define NARROWEST_REMARK 64

static TsColour flag_colour(const TsPlot *plot)
{
    return plot->row->lane->alarm_label ? plot->theme->warning : plot->theme->series[2];
}

static const TsSlice *slice_at(const TsPlot *plot, const TsBulkArray *items, guint i)
{
    return &plot->row->lane->slices->items[g_array_index(items, guint, i)];
}

/* In user space, from the plot's left edge. */
static double x_of(const TsPlot *plot, gint64 time)
{
    return fmin(ts_range_share_of(plot->side->range, time), 1) * ts_frame_plot_width(plot->frame);
}

static guint first_ending_from(const TsLane *lane, const TsBulkArray *items, guint low, gint64 time)
{
    return TS_BISECT(i, low, items->len, lane->slices->items[g_array_index(items, guint, i)].end < time);
}

/* The first of `items` from `low` on that ends at or right of `x`. */
static guint seek(const TsPlot *plot, const TsBulkArray *items, guint low, double x)
{
    const gint64 time = ts_range_at(plot->side->range, x / ts_frame_plot_width(plot->frame));
    return first_ending_from(plot->row->lane, items, low, time);
}

/* Where the mark of a slice that ends at `x` has its middle. */
static double mark_x(const TsPlot *plot, double x)
{
    return plot->boxes.left +
           round(fmin(x + FLAG_GAP + FLAG_WIDTH / 2.0, ts_frame_plot_width(plot->frame) - FLAG_WIDTH / 2.0));
}

static gboolean is_in_sight(const TsPlot *plot, const TsBulkArray *items, guint i)
{
    return i < items->len && slice_at(plot, items, i)->end <= plot->side->range.end;
}

static void paint_flags(TsPlot *plot, double y)
{
    const TsBulkArray *flagged = plot->row->lane->flagged;
    for (guint i = seek(plot, flagged, 0, 0); is_in_sight(plot, flagged, i);) {
        const double x = x_of(plot, slice_at(plot, flagged, i)->end);
        cairo_move_to(plot->cr, mark_x(plot, x), y - FLAG_WIDTH / 2.0);
        cairo_rel_line_to(plot->cr, FLAG_WIDTH / 2.0, FLAG_WIDTH - 1);
        cairo_rel_line_to(plot->cr, -FLAG_WIDTH, 0);
        cairo_close_path(plot->cr);
        ts_plot_note_shape(plot, plot->row->lane->flag_title, TS_SHAPE_TRIANGLE, flag_colour(plot));
        i = seek(plot, flagged, i + 1, x + FLAG_STEP);
    }
    ts_set_colour(plot->cr, flag_colour(plot), 1);
    cairo_fill(plot->cr);
}

static gboolean is_flagged(const TsLane *lane, guint item)
{
    const guint place = TS_BISECT(i, 0, lane->flagged->len, g_array_index(lane->flagged, guint, i) < item);
    return place < lane->flagged->len && g_array_index(lane->flagged, guint, place) == item;
}

/* A cut remark could mislead, so it is whole or absent. */
static void paint_remark(TsPlot *plot, guint item, double x, double limit, double y)
{
    const TsLane *lane = plot->row->lane;
    g_autofree char *remark = lane->remark(lane, item);
    g_autofree char *text = remark ? ts_text_printable(remark) : NULL;
    if (!text || x + MARK_ROOM + ts_measure_text(plot->painter, text, TS_FONT_TINY) + 8 > limit)
        return;
    const gboolean has_flag = is_flagged(lane, item);
    ts_paint_text(plot->painter, plot->cr, text, plot->boxes.left + round(x) + MARK_ROOM + 4, y,
                  (TsTextStyle){TS_FONT_TINY, has_flag ? plot->theme->text : plot->theme->dim_text});
    if (has_flag)
        return;
    cairo_new_path(plot->cr);
    cairo_arc(plot->cr, mark_x(plot, x), y, RING_RADIUS, 0, 2 * G_PI);
    cairo_set_line_width(plot->cr, 1);
    ts_set_colour(plot->cr, plot->theme->dim_text, 1);
    cairo_stroke(plot->cr);
}

/* Of the slices that end within a remark's width of each other, only the last can have room. */
static void paint_remarks(TsPlot *plot, double y)
{
    const TsBulkArray *items = plot->row->lane->remarked;
    for (guint i = seek(plot, items, 0, 0); is_in_sight(plot, items, i);) {
        const double x = x_of(plot, slice_at(plot, items, i)->end);
        const double limit =
            x_of(plot, i + 1 < items->len ? slice_at(plot, items, i + 1)->begin : plot->side->range.end);
        if (limit - x >= NARROWEST_REMARK)
            paint_remark(plot, g_array_index(items, guint, i), x, limit, y);
        i = MAX(seek(plot, items, i + 1, x + NARROWEST_REMARK) - 1, i + 1);
    }
}

/* They go along the bottom, where only the deepest slices reach. */
void ts_plot_remarks(TsPlot *plot)
{
    const TsBand body = ts_row_body(plot->row);
    const double y = body.bottom - TS_LOWEST_CAPTION / 2.0;
    ts_plot_paint_captions(plot);
    paint_flags(plot, y);
    if (body.bottom - body.top >= TS_LOWEST_CAPTION)
        paint_remarks(plot, y);
}

guint ts_row_flag_at(const TsFrame *frame, const TsRow *row, double x, double y)
{
    const TsLane *lane = row->lane;
    if (!lane->flagged || y < ts_row_body(row).bottom - FLAG_WIDTH)
        return TS_NO_SPAN;
    const guint place = first_ending_from(lane, lane->flagged, 0,
                                          ts_frame_time_at(frame, row->side, x - FLAG_GAP - FLAG_WIDTH));
    const guint item = place < lane->flagged->len ? g_array_index(lane->flagged, guint, place) : TS_NO_SPAN;
    return item != TS_NO_SPAN && lane->slices->items[item].end <= ts_frame_time_at(frame, row->side, x)
               ? item
               : TS_NO_SPAN;
}
