/* The releases and deadlines of a lane of cycles. */
#include "draw/plot-notes.h"

#include "base/ordering.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* With less room than this for each cycle, the marks would hide the cycles. */
#define NARROWEST_CYCLE 12
#define HEAD 3.5

void ts_trace_upright_arrow(cairo_t *cr, double x, double tail, double tip)
{
    const double middle = floor(x) + 0.5;
    const double back = tip < tail ? HEAD + 1 : -HEAD - 1;
    cairo_move_to(cr, middle, tail);
    cairo_line_to(cr, middle, tip);
    cairo_move_to(cr, middle - HEAD, tip + back);
    cairo_line_to(cr, middle, tip);
    cairo_line_to(cr, middle + HEAD, tip + back);
}

/* As in the textbooks, a release points up and a deadline down. */
static void add_arrow(const TsPlot *plot, gint64 time, double tail, double tip)
{
    if (time >= plot->side->range.begin && time <= plot->side->range.end)
        ts_trace_upright_arrow(plot->cr, ts_frame_x_of(plot->frame, plot->row->side, time), tail, tip);
}

static void stroke(const TsPlot *plot, TsColour colour, const char *name, TsSwatchShape shape)
{
    if (cairo_has_current_point(plot->cr))
        ts_plot_note_shape(plot, name, shape, colour);
    cairo_set_line_width(plot->cr, 1.3);
    ts_set_colour(plot->cr, colour, 1);
    cairo_stroke(plot->cr);
}

void ts_plot_releases(TsPlot *plot)
{
    const TsLane *lane = plot->row->lane;
    const gint64 *releases = (const gint64 *)lane->releases->data;
    const TsRange range = plot->side->range;
    const guint n = lane->releases->len;
    const guint first = TS_BISECT(i, 0, n, releases[i] < range.begin);
    const guint end = TS_BISECT(i, first, n, releases[i] <= range.end);
    if ((end - first) * (double)NARROWEST_CYCLE > ts_frame_plot_width(plot->frame))
        return;
    const TsBand body = ts_row_body(plot->row);
    ts_boxes_flush(&plot->boxes);
    cairo_new_path(plot->cr);
    for (guint i = TS_BISECT(k, 0, n, ts_time_add(releases[k], lane->deadline) < range.begin), n_drawn = 0;
         i < end && n_drawn++ < (guint)plot->boxes.width; i++)
        add_arrow(plot, ts_time_add(releases[i], lane->deadline), body.top, body.bottom);
    stroke(plot, plot->theme->text, _("Deadline"), TS_SHAPE_DOWN_ARROW);
    for (guint i = first; i < end; i++)
        add_arrow(plot, releases[i], body.bottom, body.top);
    stroke(plot, plot->theme->accent, _("Release"), TS_SHAPE_UP_ARROW);
}
