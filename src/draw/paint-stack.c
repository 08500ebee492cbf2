#include "draw/paint-stack.h"

#include "base/containers.h"
#include "draw/paint-text.h"

#include <math.h>

#define AXIS_HEIGHT 18
#define KEY_LINE 15
#define TICK_SPACING 76
#define THICKEST_ROW 14
#define LATE_ROW 3 /* at least */
#define LOWEST_PLOT 50
#define GUTTER 8 /* for the mark of the picked row */
#define REACH 3

/* A limit that is further out than this many times the longest row would leave the rows no room. */
#define FURTHEST_LIMIT 3

typedef struct {
    const TsChart *chart;
    cairo_rectangle_t plot;
    double span;
    guint n_key_lines;
} Layout;

static double length_of_row(const TsChart *chart, guint row)
{
    double length = 0;
    for (guint column = 0; column < chart->n_columns; column++)
        length += chart->values[row * chart->n_columns + column];
    return length;
}

static Layout lay_out(const TsChart *chart, cairo_rectangle_t area)
{
    double longest = 1;
    for (guint row = 0; row < chart->n_rows; row++)
        longest = fmax(longest, length_of_row(chart, row));
    /* The last column, which has the other causes, is grey and needs no line. */
    const guint n_key_lines =
        MIN(chart->n_columns - 1, (guint)fmax((area.height - AXIS_HEIGHT - LOWEST_PLOT) / KEY_LINE, 0));
    return (Layout){
        .chart = chart,
        .plot = {area.x + GUTTER, area.y, fmax(area.width - GUTTER, 1),
                 fmax(area.height - AXIS_HEIGHT - n_key_lines * KEY_LINE, 1)},
        .span = 1.03 * (chart->limit <= FURTHEST_LIMIT * longest ? fmax(longest, chart->limit) : longest),
        .n_key_lines = n_key_lines,
    };
}

static double x_of(const Layout *layout, double value)
{
    return round(layout->plot.x + layout->plot.width * value / layout->span);
}

static gboolean is_late(const TsChart *chart, guint row)
{
    return length_of_row(chart, row) > chart->limit;
}

static gboolean stands_out(const TsChart *chart, guint row)
{
    return row == chart->picked_row || is_late(chart, row);
}

static cairo_rectangle_t box_of(const Layout *layout, const TsChartSegment *segment)
{
    const double pitch =
        fmin(fmax(layout->plot.height - 2 * LATE_ROW, 1) / layout->chart->n_rows, THICKEST_ROW);
    const double top = floor(segment->row * pitch);
    const double own = floor((segment->row + 1) * pitch) - top - (pitch >= 2 * LATE_ROW);
    const double height = fmax(own, stands_out(layout->chart, segment->row) ? LATE_ROW : 1);
    const double left = x_of(layout, segment->begin);
    return (cairo_rectangle_t){left, layout->plot.y + top,
                               fmax(x_of(layout, segment->end) - left, segment->begin == 0), height};
}

static void paint_axis(TsPainter *painter, cairo_t *cr, const Layout *layout)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const cairo_rectangle_t plot = layout->plot;
    const double bottom = round(plot.y + plot.height);
    const double step = ts_round_step(fmax(layout->span / CLAMP(plot.width / TICK_SPACING, 3, 8), 1));
    ts_fill_rectangle(cr, theme->neutral, plot.x, bottom, plot.width, 1);
    for (int i = 0; i * step <= layout->span; i++) {
        g_autofree char *text = i ? ts_format_round(i * step, layout->chart->value_unit) : g_strdup("0");
        const double x = x_of(layout, i * step);
        const double half = ts_measure_text(painter, text, TS_FONT_TINY) / 2;
        ts_fill_rectangle(cr, theme->border, x, plot.y, 0.5, bottom - plot.y);
        ts_paint_text(painter, cr, text, fmin(x, plot.x + plot.width + GUTTER - half), bottom + 9,
                      (TsTextStyle){TS_FONT_TINY, theme->dim_text, 0.5});
    }
}

static void paint_limit(TsPainter *painter, cairo_t *cr, const Layout *layout)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const cairo_rectangle_t plot = layout->plot;
    if (layout->chart->limit > layout->span)
        return;
    const double x = x_of(layout, layout->chart->limit);
    for (int y = 0; y < plot.height; y += 6)
        ts_fill_rectangle(cr, theme->text, x, plot.y + y, 1, fmin(4, plot.height - y));
    const char *name = layout->chart->column_title;
    const gboolean fits_right = x + 4 + ts_measure_text(painter, name, TS_FONT_TINY) <= plot.x + plot.width;
    ts_paint_text(painter, cr, name, fits_right ? x + 4 : x - 4, plot.y + 1,
                  (TsTextStyle){TS_FONT_TINY, theme->dim_text, !fits_right});
}

static void paint_picked(cairo_t *cr, const TsTheme *theme, const Layout *layout)
{
    if (layout->chart->picked_row >= layout->chart->n_rows)
        return;
    const cairo_rectangle_t box = box_of(layout, &(TsChartSegment){.row = layout->chart->picked_row});
    cairo_new_path(cr);
    cairo_move_to(cr, box.x - 2, box.y + box.height / 2);
    cairo_rel_line_to(cr, 2 - GUTTER, -4);
    cairo_rel_line_to(cr, 0, 8);
    ts_set_colour(cr, theme->text, 1);
    cairo_fill(cr);
}

void ts_paint_stack(TsPainter *painter, cairo_t *cr, const TsChart *chart, const TsColour *colours,
                    cairo_rectangle_t area)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const Layout layout = lay_out(chart, area);
    paint_axis(painter, cr, &layout);
    /* Several rows may share a line of pixels, so those that stand out go on top. */
    for (int on_top = 0; on_top < 2; on_top++) {
        TS_FOR_EACH (const TsChartSegment, segment, chart->segments) {
            const cairo_rectangle_t box = box_of(&layout, segment);
            if (stands_out(chart, segment->row) == on_top)
                ts_fill_rectangle(cr, colours[segment->column], box.x, box.y, box.width, box.height);
        }
    }
    paint_limit(painter, cr, &layout);
    paint_picked(cr, theme, &layout);
    for (guint i = 0; i < layout.n_key_lines; i++) {
        const double y = round(area.y + layout.plot.height + AXIS_HEIGHT + (i + 0.5) * KEY_LINE);
        ts_fill_rounded(cr, colours[i], (cairo_rectangle_t){area.x, y - 5, 10, 10}, 3);
        ts_paint_text(painter, cr, chart->column_labels[i], area.x + 16, y,
                      (TsTextStyle){TS_FONT_SMALL, theme->text, .room = fmax(area.width - 16, 1)});
    }
}

int ts_find_in_stack(const TsChart *chart, cairo_rectangle_t area, double x, double y)
{
    const Layout layout = lay_out(chart, area);
    double nearest = REACH;
    int found = -1;
    TS_FOR_EACH (const TsChartSegment, segment, chart->segments) {
        const cairo_rectangle_t box = box_of(&layout, segment);
        const double distance = fmax(fmax(box.y - y, y - box.y - box.height), 0);
        if (x >= box.x && x < box.x + box.width &&
            (distance < nearest || (distance == nearest && stands_out(chart, segment->row)))) {
            nearest = distance;
            found = (int)(segment->row * chart->n_columns + segment->column);
        }
    }
    return found;
}

int ts_stack_natural_height(const TsChart *chart, int width)
{
    const int rows = MIN((int)chart->n_rows * THICKEST_ROW, CLAMP(width * 2 / 5, 130, 420));
    return MAX(rows, LOWEST_PLOT) + AXIS_HEIGHT + (int)(chart->n_columns - 1) * KEY_LINE;
}
