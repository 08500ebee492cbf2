#include "draw/paint-chart.h"

#include "base/text.h"
#include "draw/paint-dots.h"
#include "draw/paint-stack.h"
#include "draw/paint-text.h"
#include "draw/task-colours.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#define MARGIN 12
#define TITLE_HEIGHT 34
#define LINE_HEIGHT 24
#define MOST_LINES 40
#define LOWEST_BAR 4
#define WIDEST_LINEAR_RATIO 100 /* between a histogram's highest and lowest bar */

/* One walk serves painting, and with a NULL `cr` finding what is at a point. */
typedef struct {
    TsPainter *painter;
    const TsTheme *theme;
    cairo_t *cr;
    const TsChart *chart;
    cairo_rectangle_t area; /* between the title and the note */
    double x;
    double y;
    int found; /* the index of the value at the point, or -1 */
} Figure;

static void write_text(const Figure *figure, const char *text, double x, double y, TsTextStyle style)
{
    if (figure->cr && text)
        ts_paint_text(figure->painter, figure->cr, text, x, y, style);
}

static void fill(const Figure *figure, TsColour colour, cairo_rectangle_t area, double radius)
{
    if (figure->cr && radius > 0)
        ts_fill_rounded(figure->cr, colour, area, radius);
    else if (figure->cr)
        ts_fill_rectangle(figure->cr, colour, area.x, area.y, area.width, area.height);
}

static void claim(Figure *figure, guint index, cairo_rectangle_t area)
{
    if (figure->x >= area.x && figure->x < area.x + area.width && figure->y >= area.y &&
        figure->y < area.y + area.height)
        figure->found = (int)index;
}

static TsTextStyle dim(const Figure *figure, double anchor)
{
    return (TsTextStyle){TS_FONT_TINY, figure->theme->dim_text, anchor};
}

static double value_at(const TsChart *chart, guint index)
{
    return isfinite(chart->values[index]) ? MAX(chart->values[index], 0) : 0;
}

static double greatest(const TsChart *chart)
{
    double most = 0;
    for (guint i = 0; i < chart->n_rows * chart->n_columns; i++)
        most = MAX(most, value_at(chart, i));
    return most > 0 ? most : 1;
}

static double widest(const Figure *figure, char *const *labels, guint n, TsFont font)
{
    double most = 0;
    for (guint i = 0; i < n; i++)
        most = fmax(most, labels[i] ? ts_measure_text(figure->painter, labels[i], font) : 0);
    return most;
}

static void paint_series_key(Figure *figure)
{
    const TsChart *chart = figure->chart;
    double x = figure->area.x;
    for (guint series = 0; series < chart->n_rows; series++) {
        const char *label = chart->row_labels[series] ? chart->row_labels[series] : "";
        const double room = MAX(figure->area.width / chart->n_rows - 24, 1);
        fill(figure, figure->theme->series[series % TS_N_SERIES],
             (cairo_rectangle_t){x, figure->area.y, 10, 10}, 3);
        write_text(figure, label, x + 14, figure->area.y + 5,
                   (TsTextStyle){TS_FONT_SMALL, figure->theme->text, .room = room});
        x += fmin(ts_measure_text(figure->painter, label, TS_FONT_SMALL), room) + 26;
    }
    figure->area.y += 20;
    figure->area.height -= 20;
}

/* The vertical axis of a histogram, with a line at each of `n_steps` + 1 values from `first` on. */
typedef struct {
    gboolean is_logarithmic;
    double bottom;
    double top;
    double first;
    double step; /* a factor, if it is logarithmic */
    int n_steps;
} Axis;

static double least_above_zero(const TsChart *chart)
{
    double least = INFINITY;
    for (guint i = 0; i < chart->n_rows * chart->n_columns; i++)
        least = value_at(chart, i) > 0 ? MIN(least, value_at(chart, i)) : least;
    return least;
}

/* Counts and durations get decades where their smallest bar would vanish. It then has a tenth of the height. */
static Axis choose_axis(const TsChart *chart, double height)
{
    const double most = greatest(chart);
    const double least = least_above_zero(chart);
    const gboolean counts = chart->value_unit == TS_UNIT_NUMBER;
    if ((counts || chart->is_logarithmic) && most > WIDEST_LINEAR_RATIO * least) {
        const double lowest = floor(log10(least) + 1e-9);
        const double n_decades = log10(most) - lowest;
        const double stride = ceil(n_decades / CLAMP(height / 18, 1, 8));
        return (Axis){.is_logarithmic = TRUE,
                      .bottom = pow(10, lowest - MAX(n_decades / 9, 0.4)),
                      .top = most,
                      .first = pow(10, lowest),
                      .step = pow(10, stride),
                      .n_steps = (int)(n_decades / stride + 1e-9)};
    }
    double step = ts_round_step(most / CLAMP(height / 36, 1, 6));
    step = counts && most >= 1 ? MAX(step, 1) : step;
    const int n_steps = (int)ceil(most / step);
    return (Axis){.top = n_steps * step, .step = step, .n_steps = n_steps};
}

static double share_of(const Axis *axis, double value)
{
    return axis->is_logarithmic ? log(value / axis->bottom) / log(axis->top / axis->bottom) : value / axis->top;
}

static double step_value(const Axis *axis, int i)
{
    return axis->is_logarithmic ? axis->first * pow(axis->step, i) : i * axis->step;
}

static char *format_step(const Axis *axis, int i, TsUnit unit)
{
    return step_value(axis, i) > 0 ? ts_format_round(step_value(axis, i), unit) : g_strdup("0");
}

/* Takes its room from the left of `plot`. */
static void paint_value_axis(const Figure *figure, const Axis *axis, cairo_rectangle_t *plot)
{
    double room = 0;
    for (int i = 0; i <= axis->n_steps; i++) {
        g_autofree char *text = format_step(axis, i, figure->chart->value_unit);
        room = fmax(room, ts_measure_text(figure->painter, text, TS_FONT_TINY) + 8);
    }
    plot->x += room;
    plot->width -= room;
    for (int i = 0; i <= axis->n_steps; i++) {
        const double y = round(plot->y + plot->height * (1 - share_of(axis, step_value(axis, i))));
        g_autofree char *text = format_step(axis, i, figure->chart->value_unit);
        fill(figure, figure->theme->border, (cairo_rectangle_t){plot->x, y, plot->width, 0.5}, 0);
        write_text(figure, text, plot->x - 5, y, dim(figure, 1));
    }
    fill(figure, figure->theme->neutral,
         (cairo_rectangle_t){plot->x, round(plot->y + plot->height), plot->width, 1}, 0);
}

/* How far along the bins a value lies, from 0 to 1. */
static double place_of(const TsChart *chart, double value)
{
    guint bin = 0;
    while (bin + 1 < chart->n_columns && chart->edges[bin + 1] <= value)
        bin++;
    const double low = chart->edges[bin];
    const double high = chart->edges[bin + 1];
    const double within =
        chart->is_logarithmic && low > 0 ? log(value / low) / log(high / low) : (value - low) / (high - low);
    return (bin + within) / chart->n_columns;
}

static void paint_edge_axis(const Figure *figure, cairo_rectangle_t plot)
{
    static const double decade[] = {1, 2, 5};
    const TsChart *chart = figure->chart;
    const double low = chart->edges[0];
    const double high = chart->edges[chart->n_columns];
    if (!(high > low))
        return;
    const gboolean is_logarithmic = chart->is_logarithmic && high > 1;
    const gboolean has_fractions = is_logarithmic && plot.width / log10(high / MAX(low, 1)) > 135;
    const double step = ts_round_step((high - low) / MAX(plot.width / 70, 1));
    double free_from = -INFINITY;
    for (int i = 0; i < 100; i++) {
        const int power = has_fractions ? i / 3 : i;
        const double value =
            is_logarithmic ? pow(10, power) * decade[has_fractions ? i % 3 : 0] : (ceil(low / step) + i) * step;
        if (value < low || value > high)
            continue;
        g_autofree char *text = ts_format_round(value, chart->edge_unit);
        const double half = ts_measure_text(figure->painter, text, TS_FONT_TINY) / 2;
        const double x = round(plot.x + plot.width * place_of(chart, value));
        const double middle = MIN(x, plot.x + plot.width + MARGIN - 2 - half);
        fill(figure, figure->theme->neutral, (cairo_rectangle_t){x, plot.y + plot.height, 1, 4}, 0);
        if (middle - half >= free_from) {
            write_text(figure, text, middle, plot.y + plot.height + 12, dim(figure, 0.5));
            free_from = middle + half + 8;
        }
    }
}

static void walk_histogram(Figure *figure)
{
    const TsChart *chart = figure->chart;
    if (chart->n_rows > 1)
        paint_series_key(figure);
    cairo_rectangle_t plot = {figure->area.x, figure->area.y + 4, figure->area.width,
                              MAX(figure->area.height - 22, 1)};
    const Axis axis = choose_axis(chart, plot.height);
    paint_value_axis(figure, &axis, &plot);
    const double bin_width = plot.width / chart->n_columns;
    const double gap = bin_width >= 5 ? 1 + (chart->n_rows > 1) : 0;
    const double bar_width = (bin_width - gap) / chart->n_rows;
    for (guint series = 0; series < chart->n_rows; series++) {
        for (guint bin = 0; bin < chart->n_columns; bin++) {
            const guint index = series * chart->n_columns + bin;
            const double x = plot.x + bin * bin_width + series * bar_width;
            const double value = value_at(chart, index);
            const double height = value > 0 ? fmax(round(share_of(&axis, value) * plot.height), LOWEST_BAR) : 0;
            const double width = fmax(round(x + bar_width) - round(x), 1);
            fill(figure, figure->theme->series[series % TS_N_SERIES],
                 (cairo_rectangle_t){round(x), round(plot.y + plot.height) - height, width, height}, 0);
            claim(figure, index, (cairo_rectangle_t){x, plot.y, bar_width + gap, plot.height});
        }
    }
    if (chart->edges)
        paint_edge_axis(figure, plot);
}

static TsColour column_colour(const Figure *figure, guint column)
{
    const TsChart *chart = figure->chart;
    if (chart->colour_names[column])
        return ts_tint_colour(
            ts_name_tint(&chart->colouring, chart->colour_names[column], chart->colour_shades[column]));
    if (chart->tones[column] != TS_TONE_NONE)
        return ts_tone_colour(figure->theme, chart->tones[column]);
    guint n_before = 0;
    gboolean has_tasks = FALSE;
    for (guint i = 0; i < chart->n_columns; i++) {
        has_tasks |= chart->colour_names[i] != NULL;
        n_before += i < column && !chart->colour_names[i];
    }
    if (chart->kind == TS_CHART_BARS)
        return has_tasks ? figure->theme->neutral : figure->theme->series[0];
    /* Beside tasks, the other parts are greys, so that none is taken for a task. */
    return has_tasks
               ? ts_colour_mix(figure->theme->text, figure->theme->background, 0.3 + 0.17 * (n_before % 4))
               : figure->theme->series[column % TS_N_SERIES];
}

/* How many of the columns get a line, and how high one is. The last line says how many do not. */
static guint fit_lines(const Figure *figure, double *line_height)
{
    const guint n = figure->chart->n_columns;
    *line_height = floor(CLAMP(figure->area.height / n, 16, LINE_HEIGHT));
    const guint n_lines = (guint)MAX(figure->area.height / *line_height, 1);
    if (n <= n_lines)
        return n;
    g_autofree char *rest =
        g_strdup_printf(ngettext("and %u more", "and %u more", n - n_lines + 1), n - n_lines + 1);
    write_text(figure, rest, figure->area.x, figure->area.y + (n_lines - 0.5) * *line_height, dim(figure, 0));
    return n_lines - 1;
}

static void paint_shares(Figure *figure)
{
    const TsChart *chart = figure->chart;
    const cairo_rectangle_t area = figure->area;
    double total = 0;
    for (guint i = 0; i < chart->n_columns; i++)
        total += value_at(chart, i);
    double before = 0;
    for (guint i = 0; total > 0 && i < chart->n_columns; i++) {
        const double left = round(area.x + area.width * before / total);
        before += value_at(chart, i);
        const double width = round(area.x + area.width * before / total) - left;
        const cairo_rectangle_t part = {left, area.y, width > 3 && before < total ? width - 1 : width, 22};
        if (width > 0)
            fill(figure, column_colour(figure, i), part, 0);
        claim(figure, i, part);
    }
    figure->area.y += 30;
    figure->area.height -= 30;
}

static void walk_breakdown(Figure *figure)
{
    const TsChart *chart = figure->chart;
    paint_shares(figure);
    const cairo_rectangle_t area = figure->area;
    double line;
    const guint n = fit_lines(figure, &line);
    for (guint i = 0; i < n; i++) {
        const double y = round(area.y + (i + 0.5) * line);
        g_autofree char *value = ts_format_unit(chart->values[i], chart->value_unit);
        const double room = MAX(area.width - ts_measure_text(figure->painter, value, TS_FONT_SMALL) - 28, 1);
        fill(figure, column_colour(figure, i), (cairo_rectangle_t){area.x, y - 5, 11, 11}, 3);
        write_text(figure, chart->column_labels[i], area.x + 18, y,
                   (TsTextStyle){TS_FONT_SMALL, figure->theme->text, .room = room});
        write_text(figure, value, area.x + area.width, y, (TsTextStyle){TS_FONT_SMALL, figure->theme->text, 1});
        claim(figure, i, (cairo_rectangle_t){area.x, y - line / 2, area.width, line});
    }
}

static void walk_bars(Figure *figure)
{
    const TsChart *chart = figure->chart;
    const cairo_rectangle_t area = figure->area;
    double line;
    const guint n = fit_lines(figure, &line);
    const double label_width =
        MAX(MIN(widest(figure, chart->column_labels, n, TS_FONT_SMALL), area.width * 0.45), 1);
    const double left = round(area.x + label_width + 8);
    const double longest = MAX(area.x + area.width - left - 62, 1);
    const double most = greatest(chart);
    for (guint i = 0; i < n; i++) {
        const double y = round(area.y + (i + 0.5) * line);
        const double width = value_at(chart, i) > 0 ? fmax(round(value_at(chart, i) / most * longest), 1) : 0;
        g_autofree char *value = ts_format_unit(chart->values[i], chart->value_unit);
        write_text(figure, chart->column_labels[i], area.x, y,
                   (TsTextStyle){TS_FONT_SMALL, figure->theme->text, .room = label_width});
        fill(figure, column_colour(figure, i),
             (cairo_rectangle_t){left, y - floor(line / 2) + 3, width, line - 6}, 0);
        write_text(figure, value, left + width + 6, y, (TsTextStyle){TS_FONT_SMALL, figure->theme->dim_text});
        claim(figure, i, (cairo_rectangle_t){area.x, y - line / 2, area.width, line});
    }
}

/* Square roots, so that small figures still show beside a large one. */
static void paint_cell(Figure *figure, guint index, double most, cairo_rectangle_t cell)
{
    const TsChart *chart = figure->chart;
    const double value = value_at(chart, index);
    const TsColour colour =
        ts_colour_mix(figure->theme->heading, figure->theme->series[0], 0.1 + 0.9 * sqrt(value / most));
    claim(figure, index, cell);
    if (value <= 0 || !figure->cr)
        return;
    fill(figure, colour, cell, 0);
    g_autofree char *text = cell.height >= 12 ? ts_format_unit(value, chart->value_unit) : NULL;
    const TsFont font = cell.height >= 24 ? TS_FONT_SMALL : TS_FONT_TINY;
    if (text && ts_measure_text(figure->painter, text, font) < cell.width - 2)
        write_text(figure, text, cell.x + cell.width / 2, cell.y + cell.height / 2,
                   (TsTextStyle){font, ts_colour_ink(colour), 0.5});
}

static void paint_matrix_titles(Figure *figure)
{
    const TsChart *chart = figure->chart;
    g_autofree char *most = ts_format_unit(greatest(chart), chart->value_unit);
    g_autofree char *text =
        g_strdup_printf(_("↓ %s   → %s   strongest: %s"), chart->row_title ? chart->row_title : "",
                        chart->column_title ? chart->column_title : "", most);
    write_text(figure, text, figure->area.x, figure->area.y + 3,
               (TsTextStyle){TS_FONT_TINY, figure->theme->dim_text, .room = figure->area.width});
}

static void walk_matrix(Figure *figure)
{
    const TsChart *chart = figure->chart;
    const cairo_rectangle_t area = figure->area;
    const double label_width =
        MIN(widest(figure, chart->row_labels, chart->n_rows, TS_FONT_TINY), area.width / 3) + 6;
    const double left = area.x + label_width;
    const double top = area.y + 28;
    const double width = CLAMP((area.width - label_width) / chart->n_columns, 0.01, 110);
    const double height = CLAMP((area.height - 28) / chart->n_rows, 0.01, 56);
    const double gap = MIN(width, height) >= 8;
    const double most = greatest(chart);
    paint_matrix_titles(figure);
    fill(figure, figure->theme->heading,
         (cairo_rectangle_t){round(left), round(top), round(width * chart->n_columns) - gap,
                             round(height * chart->n_rows) - gap},
         0);
    const guint every =
        (guint)ceil((widest(figure, chart->column_labels, chart->n_columns, TS_FONT_TINY) + 6) / width);
    for (guint column = 0; column < chart->n_columns; column += every)
        write_text(figure, chart->column_labels[column], left + (column + 0.5) * width, top - 8,
                   dim(figure, 0.5));
    for (guint row = 0; row < chart->n_rows; row++) {
        const double y = round(top + row * height);
        if (row % (guint)ceil(12 / height) == 0)
            write_text(figure, chart->row_labels[row], left - 5, y + height / 2,
                       (TsTextStyle){TS_FONT_TINY, figure->theme->dim_text, 1, label_width});
        for (guint column = 0; column < chart->n_columns; column++) {
            const double x = round(left + column * width);
            paint_cell(figure, row * chart->n_columns + column, most,
                       (cairo_rectangle_t){x, y, fmax(round(left + (column + 1) * width) - x - gap, 1),
                                           fmax(round(top + (row + 1) * height) - y - gap, 1)});
        }
    }
}

static void walk_dots(Figure *figure)
{
    if (figure->cr)
        ts_paint_dots(figure->painter, figure->cr, figure->chart, figure->area);
    else
        figure->found = ts_find_dot(figure->painter, figure->chart, figure->area, figure->x, figure->y);
}

static void walk_stack(Figure *figure)
{
    const TsChart *chart = figure->chart;
    g_autofree TsColour *colours = g_new(TsColour, chart->n_columns);
    for (guint column = 0; column < chart->n_columns; column++)
        colours[column] = column_colour(figure, column);
    if (figure->cr)
        ts_paint_stack(figure->painter, figure->cr, chart, colours, figure->area);
    else
        figure->found = ts_find_in_stack(chart, figure->area, figure->x, figure->y);
}

static void walk_chart(Figure *figure, int width, int height)
{
    static void (*const walks[])(Figure * figure) = {
        [TS_CHART_HISTOGRAM] = walk_histogram, [TS_CHART_BREAKDOWN] = walk_breakdown,
        [TS_CHART_BARS] = walk_bars,           [TS_CHART_MATRIX] = walk_matrix,
        [TS_CHART_DOTS] = walk_dots,           [TS_CHART_STACK] = walk_stack};
    const TsChart *chart = figure->chart;
    const double room = MAX(width - 2 * MARGIN, 1);
    figure->area = (cairo_rectangle_t){MARGIN, TITLE_HEIGHT, room, MAX(height - TITLE_HEIGHT - MARGIN / 2, 1)};
    write_text(figure, chart->title, MARGIN, 17,
               (TsTextStyle){TS_FONT_BOLD, figure->theme->text, .room = room});
    if (chart->note) {
        const TsTextStyle style = {TS_FONT_TINY, figure->theme->dim_text, .room = room};
        figure->area.height = MAX(
            figure->area.height - ts_paint_paragraph(figure->painter, NULL, chart->note, 0, 0, style) - 4, 1);
        ts_paint_paragraph(figure->painter, figure->cr, chart->note, MARGIN,
                           TITLE_HEIGHT + figure->area.height + 4, style);
    }
    if (chart->n_rows > 0 && chart->n_columns > 0)
        walks[chart->kind](figure);
}

void ts_paint_chart(TsPainter *painter, cairo_t *cr, const TsChart *chart, int width, int height)
{
    Figure figure = {painter, ts_painter_theme(painter), cr, chart};
    walk_chart(&figure, width, height);
}

int ts_chart_natural_height(const TsChart *chart, int width)
{
    const int character_width = 5;
    const int note =
        chart->note ? 6 + 14 * (1 + (int)strlen(chart->note) * character_width / MAX(width - 2 * MARGIN, 1))
                    : 0;
    const int lines = LINE_HEIGHT * (int)MIN(chart->n_columns, MOST_LINES);
    const int bodies[] = {
        [TS_CHART_HISTOGRAM] = CLAMP(width * 2 / 5, 130, 420),
        [TS_CHART_BREAKDOWN] = 30 + lines,
        [TS_CHART_BARS] = lines,
        [TS_CHART_DOTS] = ts_dots_natural_height(chart),
        [TS_CHART_STACK] = ts_stack_natural_height(chart, width),
        [TS_CHART_MATRIX] = 28 + (int)MIN(chart->n_rows * 40, (guint)width),
    };
    return TITLE_HEIGHT + bodies[chart->kind] + note + MARGIN;
}

char *ts_chart_describe(TsPainter *painter, const TsChart *chart, int width, int height, double x, double y)
{
    Figure figure = {painter, ts_painter_theme(painter), NULL, chart, .x = x, .y = y, .found = -1};
    walk_chart(&figure, width, height);
    if (figure.found < 0)
        return NULL;
    const guint column = figure.found % chart->n_columns;
    const char *row_label = chart->row_labels[figure.found / chart->n_columns];
    g_autoptr(GString) out = g_string_new("");
    if (row_label && chart->n_rows > 1)
        g_string_append_printf(out, chart->kind == TS_CHART_MATRIX ? "%s → " : "%s, ", row_label);
    if (chart->kind == TS_CHART_HISTOGRAM && chart->edges) {
        g_autofree char *low = ts_format_unit(chart->edges[column], chart->edge_unit);
        g_autofree char *high = ts_format_unit(chart->edges[column + 1], chart->edge_unit);
        g_string_append_printf(out, _("%s to %s"), low, high);
    } else if (chart->column_labels[column]) {
        g_string_append(out, chart->column_labels[column]);
    }
    g_autofree char *value = ts_format_unit(chart->values[figure.found], chart->value_unit);
    g_string_append_printf(out, ": %s", value);
    return ts_text_printable(out->str);
}
