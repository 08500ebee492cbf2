/* Curves and heat maps. Each column of a curve spans its least and greatest value, so no spike is lost. */
#include "draw/axis.h"
#include "draw/plot-notes.h"

#include <math.h>

#define DASH_PITCH 7
#define DASH_LENGTH 4

/* A heat map's cells grow until there are about this many. */
#define MOST_CELLS 25000
#define HEAT_STEPS 12

/* Whether it shows the lane's first signal, which is the one that is overlaid on the other trace's. */
static gboolean is_principal(const TsLane *lane, const TsCurve *curve)
{
    return curve->style != TS_CURVE_LIMIT && curve->colour == g_array_index(lane->curves, TsCurve, 0).colour;
}

TsColour ts_curve_colour(const TsTheme *theme, const TsRow *row, const TsCurve *curve, gboolean is_twin)
{
    if (curve->style == TS_CURVE_LIMIT)
        return theme->neutral;
    /* Overlaid, a curve has the colour of its trace. */
    if (is_twin || (row->twin && is_principal(row->lane, curve)))
        return theme->series[is_twin ? ts_other_side(row->side) : row->side];
    /* Dashes alone are lost in a busy curve, so a simulation takes the next colour too. */
    return theme->series[(curve->colour + (curve->style == TS_CURVE_SIMULATED) + (row->twin ? TS_N_SIDES : 0)) %
                         TS_N_SERIES];
}

/* On the line from the sample before `next` to `next`. */
static double value_between(const TsCounter *counter, guint next, gint64 time)
{
    if (next == 0 || time > counter->end)
        return NAN;
    const double before = counter->values[next - 1];
    if (next == counter->n || isnan(counter->values[next]))
        return before;
    const double share =
        (double)(time - counter->times[next - 1]) / (double)(counter->times[next] - counter->times[next - 1]);
    return before + share * (counter->values[next] - before);
}

double ts_curve_value_at(const TsCurve *curve, gint64 time)
{
    return curve->is_sloped ? value_between(curve->counter, ts_counter_seek(curve->counter, time + 1), time)
                            : ts_counter_at(curve->counter, time);
}

/* Turns steps into slopes. */
static void join_samples(const TsCounter *counter, const gint64 *edges, guint n, TsCounterColumn *sums)
{
    guint next = ts_counter_seek(counter, edges[0]);
    double entry = value_between(counter, next, edges[0]);
    for (guint i = 0; i < n; i++) {
        const guint first = next;
        next = MIN(first + sums[i].n_samples, counter->n);
        TsCounterColumn inside = {NAN, NAN};
        if (next - first == 1) {
            inside.min = inside.max = counter->values[first];
        } else if (next > first && i > 0 && sums[i - 1].n_samples > 0) {
            inside = sums[i];
        } else if (next > first) { /* the value that held on entry is from far back, so leave it out */
            const gint64 from_first[] = {counter->times[first] + 1, edges[i + 1]};
            ts_counter_columns(counter, from_first, 1, &inside);
        }
        const double leaving = value_between(counter, next, edges[i + 1]);
        sums[i].min = fmin(inside.min, fmin(entry, leaving));
        sums[i].max = fmax(inside.max, fmax(entry, leaving));
        entry = leaving;
    }
}

static const TsCounterColumn *sum_up(TsPlot *plot, const TsCurve *curve, const TsColumns *columns)
{
    ts_counter_columns(curve->counter, columns->edges, columns->n, plot->counter_sums);
    if (curve->is_sloped)
        join_samples(curve->counter, columns->edges, columns->n, plot->counter_sums);
    return plot->counter_sums;
}

static void paint_fill(TsPlot *plot, const TsCurve *curve, const TsCounterColumn *sums,
                       const TsColumns *columns)
{
    const TsAxis axis = ts_row_axis(plot->row);
    const TsColour tint =
        ts_colour_mix(ts_curve_colour(plot->theme, plot->row, curve, FALSE), plot->background, TS_FILL_FADE);
    for (guint i = 0; i < columns->n; i++)
        if (!isnan(sums[i].min))
            ts_boxes_add(&plot->boxes, tint, columns->xs[i], columns->xs[i + 1],
                         round(ts_axis_y(&axis, sums[i].min)), axis.band.bottom + 1);
    ts_boxes_flush(&plot->boxes);
}

static void paint_line(TsPlot *plot, const TsCurve *curve, const TsCounterColumn *sums,
                       const TsColumns *columns, gboolean is_twin)
{
    const TsAxis axis = ts_row_axis(plot->row);
    const TsColour colour = ts_curve_colour(plot->theme, plot->row, curve, is_twin);
    const double reach = curve->style == TS_CURVE_LIMIT ? 0.5 : 0.75;
    gboolean is_drawn = FALSE;
    for (guint i = 0; i < columns->n; i++) {
        if (isnan(sums[i].min))
            continue;
        is_drawn = TRUE;
        const double top = ts_axis_y(&axis, sums[i].max) - reach;
        const double bottom = ts_axis_y(&axis, sums[i].min) + reach;
        const gboolean is_gap = curve->style == TS_CURVE_SIMULATED &&
                                (int)(columns->xs[i] / plot->boxes.scale) % DASH_PITCH >= DASH_LENGTH;
        if (!is_gap)
            ts_boxes_add(&plot->boxes, colour, columns->xs[i], columns->xs[i + 1], top, bottom);
        else if (bottom - top > 5) /* a spike that falls between two dashes */
            ts_boxes_add(&plot->boxes, ts_colour_mix(colour, plot->background, 0.6), columns->xs[i],
                         columns->xs[i + 1], top, bottom);
    }
    ts_boxes_flush(&plot->boxes);
    if (is_drawn)
        ts_plot_note_curve(plot, curve, is_twin);
}

static inline gboolean is_cut(const TsLane *lane, const TsCounterColumn *sums)
{
    return sums->max > lane->axis_min + (lane->axis_max - lane->axis_min) * TS_AXIS_HEADROOM;
}

static void mark_cuts(TsPlot *plot, const TsCounterColumn *sums, const TsColumns *columns)
{
    const TsRow *row = plot->row;
    const double top = ts_row_axis(row).band.top;
    const int reach = (int)ceil(plot->boxes.scale);
    for (guint i = 0; i < columns->n; i++)
        if (is_cut(row->lane, &sums[i])) {
            ts_boxes_add(&plot->boxes, plot->theme->text, MAX(columns->xs[i] - reach, 0),
                         MIN(columns->xs[i + 1] + reach, plot->boxes.width), top - 2, top);
            ts_frame_note_mark(plot->frame, TS_MARK_OFF_SCALE, plot->theme->text);
        }
    ts_boxes_flush(&plot->boxes);
}

/* Zero stands out where the axis goes below it. */
static void paint_grid(TsPlot *plot)
{
    const TsAxis axis = ts_row_axis(plot->row);
    const TsAxisTicks ticks = ts_row_axis_ticks(plot->row);
    const TsColour colour = ts_colour_mix(plot->theme->border, plot->background, 0.25);
    for (guint i = 0; i < ticks.n; i++) {
        const double y = floor(ts_axis_y(&axis, ticks.values[i]));
        ts_boxes_add(&plot->boxes, colour, 0, plot->boxes.width, y, y + 1);
    }
    ts_boxes_flush(&plot->boxes);
    const double zero = floor(ts_axis_y(&axis, 0));
    if (axis.min < 0)
        ts_boxes_add(&plot->boxes, plot->theme->neutral, 0, plot->boxes.width, zero, zero + 1);
    ts_boxes_flush(&plot->boxes);
}

/* One fill goes first, then the grid, and simulations last, so that nothing hides a line. */
static void paint_lane(TsPlot *plot, const TsLane *lane, const TsColumns *columns, gboolean is_twin)
{
    static const TsCurveStyle order[] = {TS_CURVE_FILLED, TS_CURVE_LIMIT, TS_CURVE_LINE, TS_CURVE_SIMULATED};
    gboolean lacks_grid = !is_twin;
    for (guint pass = 0; lane->curves && pass < G_N_ELEMENTS(order); pass++) {
        TS_FOR_EACH (const TsCurve, curve, lane->curves) {
            if (curve->style != order[pass] || (is_twin && !is_principal(lane, curve)))
                continue;
            const TsCounterColumn *sums = sum_up(plot, curve, columns);
            if (lacks_grid && curve->style == TS_CURVE_FILLED)
                paint_fill(plot, curve, sums, columns);
            if (lacks_grid)
                paint_grid(plot);
            lacks_grid = FALSE;
            paint_line(plot, curve, sums, columns, is_twin);
            if (lane->cuts_spikes)
                mark_cuts(plot, sums, columns);
        }
    }
}

void ts_plot_curves(TsPlot *plot)
{
    const TsRow *row = plot->row;
    paint_lane(plot, row->lane, plot->columns, FALSE);
    if (row->twin && ts_lane_is_loaded(row->twin)) {
        const TsRange range =
            ts_range_shift(plot->side->range, ts_view_shift_from(plot->frame->view, row->side));
        g_auto(TsColumns) columns = ts_columns_new(range, plot->boxes.width, plot->columns->n);
        paint_lane(plot, row->twin, &columns, TRUE);
    }
}

TsColour ts_heat_colour(const TsTheme *theme, const TsRow *row, double value)
{
    return ts_theme_heat_colour(theme, (value - row->axis_min) / (row->axis_max - row->axis_min));
}

static void paint_heat_row(TsPlot *plot, const TsColumns *columns, const double *values, TsBand band)
{
    for (guint first = 0, next = 1; first < columns->n; next++) {
        if (next < columns->n && values[next] == values[first])
            continue;
        if (!isnan(values[first]))
            ts_boxes_add(&plot->boxes, ts_heat_colour(plot->theme, plot->row, values[first]),
                         columns->xs[first], columns->xs[next], band.top, band.bottom);
        first = next;
    }
    ts_boxes_flush(&plot->boxes);
}

/* The area follows the mean, so that a long, wide episode outweighs a flicker. Any at all leaves a trace. */
void ts_plot_band(TsPlot *plot)
{
    const TsLane *lane = plot->row->lane;
    const TsCounter *counter = g_array_index(lane->curves, TsCurve, 0).counter;
    const TsColumns *columns = plot->columns;
    const TsAxis axis = ts_row_axis(plot->row);
    const TsBand band = axis.band;
    const TsColour colour = ts_slice_colour(plot->theme, lane, 0);
    g_autofree double *means = g_new(double, columns->n);
    ts_counter_means(counter, columns->edges, columns->n, means);
    for (guint i = 0; i < columns->n; i++) {
        if (means[i] > 0) {
            ts_boxes_add(&plot->boxes, colour, columns->xs[i], columns->xs[i + 1],
                         fmin(round(ts_axis_y(&axis, means[i])), band.bottom - 1), band.bottom);
            ts_plot_note_label(plot, lane->title, colour, 1);
        }
    }
}

/* Raises each of `values` to the counter's mean over its column, to the nearest `step`. */
static void raise_to_means(const TsCounter *counter, const TsColumns *columns, double step, double *values)
{
    g_autofree double *means = g_new(double, columns->n);
    ts_counter_means(counter, columns->edges, columns->n, means);
    for (guint i = 0; i < columns->n; i++) {
        const double mean = round(means[i] / step) * step;
        values[i] = isnan(values[i]) || mean > values[i] ? mean : values[i];
    }
}

/* A cell shows its mean, as a brief wake-up on every CPU would hide a lasting imbalance. Curves that must share
 * a line of pixels show the greatest of theirs. */
void ts_plot_heat_map(TsPlot *plot)
{
    const GArray *curves = plot->row->lane->curves;
    if (!curves || curves->len == 0)
        return;
    const TsBand body = ts_row_body(plot->row);
    ts_plot_note_heat(plot);
    const guint n_lines = MIN(curves->len, (guint)(body.bottom - body.top));
    const guint n_cells = MIN(plot->columns->n, MAX(MOST_CELLS / curves->len, 100));
    g_auto(TsColumns) columns = ts_columns_new(plot->side->range, plot->boxes.width, n_cells);
    g_autofree double *values = g_new(double, columns.n);
    for (guint line = 0; line < n_lines; line++) {
        for (guint i = 0; i < columns.n; i++)
            values[i] = NAN;
        for (guint curve = line * curves->len / n_lines; curve < (line + 1) * curves->len / n_lines; curve++)
            raise_to_means(g_array_index(curves, TsCurve, curve).counter, &columns,
                           (plot->row->axis_max - plot->row->axis_min) / HEAT_STEPS, values);
        paint_heat_row(plot, &columns, values, ts_band_part(body, line, n_lines));
    }
}
