#include "draw/paint-dots.h"

#include "base/containers.h"
#include "draw/paint-text.h"

#include <math.h>

#define RADIUS 4.5
#define REACH 9
#define AXIS_HEIGHT 20
#define ROW_HEIGHT 64
#define TICK_SPACING 76

/* The axis spans at least this share of its values, so that its labels differ and noise looks small. */
#define MIN_SPAN 0.1

typedef struct {
    double x;
    double y;
    guint index;
} Dot;

typedef struct {
    const TsChart *chart;
    cairo_rectangle_t plot;
    double low;
    double high;
} Scale;

static char *label_row(const TsChart *chart, guint row)
{
    g_autofree char *centre = ts_format_unit(chart->centres[row], chart->value_unit);
    return g_strdup_printf("%s: %s", chart->row_labels[row], centre);
}

static Scale find_scale(TsPainter *painter, const TsChart *chart, cairo_rectangle_t area)
{
    double low = NAN;
    double high = NAN;
    for (guint i = 0; i < chart->n_rows * chart->n_columns; i++) {
        low = fmin(low, chart->values[i]);
        high = fmax(high, chart->values[i]);
    }
    const double size = fmax(fabs(low), fabs(high));
    const double span = fmax(1.15 * (high - low), size > 0 ? MIN_SPAN * size : 1);
    const double start = (low + high - span) / 2;
    double label_width = 0;
    for (guint row = 0; row < chart->n_rows; row++) {
        g_autofree char *label = label_row(chart, row);
        label_width = fmax(label_width, ts_measure_text(painter, label, TS_FONT_SMALL) + 14);
    }
    return (Scale){
        .chart = chart,
        .plot = {area.x + label_width, area.y, MAX(area.width - label_width - RADIUS, 1),
                 MAX(area.height - AXIS_HEIGHT, 1)},
        .low = low >= 0 ? fmax(start, 0) : start,
        .high = start + span,
    };
}

static double x_of(const Scale *scale, double value)
{
    return scale->plot.x + scale->plot.width * (value - scale->low) / (scale->high - scale->low);
}

static double row_height(const Scale *scale)
{
    return scale->plot.height / scale->chart->n_rows;
}

static double middle_of(const Scale *scale, guint row)
{
    return round(scale->plot.y + (row + 0.5) * row_height(scale));
}

static double nearest_distance(const GArray *dots, double x, double y, int *index)
{
    double least = INFINITY;
    TS_FOR_EACH (const Dot, dot, dots) {
        if (hypot(dot->x - x, dot->y - y) < least) {
            least = hypot(dot->x - x, dot->y - y);
            *index = (int)dot->index;
        }
    }
    return least;
}

/* A dot steps aside from its row's middle until it covers no other, or else to where it covers least. */
static GArray *place_dots(const Scale *scale)
{
    const TsChart *chart = scale->chart;
    const int n_steps = 2 * (int)MAX((row_height(scale) / 2 - RADIUS - 1) / RADIUS, 0) + 1;
    GArray *dots = TS_ARRAY_OF(Dot);
    for (guint i = 0; i < chart->n_rows * chart->n_columns; i++) {
        if (!isfinite(chart->values[i]))
            continue;
        Dot dot = {.x = x_of(scale, chart->values[i]), .index = i};
        double most_room = -1;
        for (int step = 0, other; step < n_steps && most_room < 2 * RADIUS; step++) {
            const double y =
                middle_of(scale, i / chart->n_columns) + (step % 2 ? -RADIUS : RADIUS) * ceil(step / 2.0);
            const double room = nearest_distance(dots, dot.x, y, &other);
            dot.y = room > most_room ? y : dot.y;
            most_room = fmax(most_room, room);
        }
        g_array_append_val(dots, dot);
    }
    return dots;
}

static void paint_axis(TsPainter *painter, cairo_t *cr, const Scale *scale)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const cairo_rectangle_t plot = scale->plot;
    const double bottom = round(plot.y + plot.height);
    const double span = scale->high - scale->low;
    const double step =
        ts_round_step(fmax(span / CLAMP(plot.width / TICK_SPACING, 4, 8), fabs(scale->high) / 100));
    ts_fill_rectangle(cr, theme->neutral, plot.x, bottom, plot.width, 1);
    for (int i = (int)ceil(scale->low / step); i * step <= scale->high; i++) {
        g_autofree char *text = i ? ts_format_round(i * step, scale->chart->value_unit) : g_strdup("0");
        const double x = round(x_of(scale, i * step));
        const double half = ts_measure_text(painter, text, TS_FONT_TINY) / 2;
        ts_fill_rectangle(cr, theme->border, x, plot.y, 0.5, bottom - plot.y);
        ts_paint_text(painter, cr, text, MIN(x, plot.x + plot.width + REACH - half), bottom + 11,
                      (TsTextStyle){TS_FONT_TINY, theme->dim_text, 0.5});
    }
}

void ts_paint_dots(TsPainter *painter, cairo_t *cr, const TsChart *chart, cairo_rectangle_t area)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const Scale scale = find_scale(painter, chart, area);
    if (!(scale.high > scale.low))
        return;
    paint_axis(painter, cr, &scale);
    for (guint row = 0; row < chart->n_rows; row++) {
        g_autofree char *label = label_row(chart, row);
        const double y = middle_of(&scale, row);
        const double half = CLAMP(row_height(&scale) / 2 - 2, RADIUS, 18);
        ts_paint_text(painter, cr, label, area.x, y, (TsTextStyle){TS_FONT_SMALL, theme->text});
        if (isfinite(chart->centres[row]))
            ts_fill_rectangle(cr, theme->text, round(x_of(&scale, chart->centres[row])) - 1, y - half, 2,
                              2 * half);
    }
    g_autoptr(GArray) dots = place_dots(&scale);
    cairo_set_line_width(cr, 1);
    TS_FOR_EACH (const Dot, dot, dots) {
        cairo_new_path(cr);
        cairo_arc(cr, dot->x, dot->y, RADIUS, 0, 2 * G_PI);
        ts_set_colour(cr, theme->series[dot->index / chart->n_columns % TS_N_SERIES], 1);
        cairo_fill_preserve(cr);
        ts_set_colour(cr, theme->background, 1);
        cairo_stroke(cr);
    }
}

int ts_find_dot(TsPainter *painter, const TsChart *chart, cairo_rectangle_t area, double x, double y)
{
    const Scale scale = find_scale(painter, chart, area);
    g_autoptr(GArray) dots = place_dots(&scale);
    int index = -1;
    return nearest_distance(dots, x, y, &index) <= REACH ? index : -1;
}

int ts_dots_natural_height(const TsChart *chart)
{
    return AXIS_HEIGHT + ROW_HEIGHT * (int)chart->n_rows;
}
