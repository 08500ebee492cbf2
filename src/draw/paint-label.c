/* What stands left of a row: its title, usage, axis and key. */
#include "draw/axis.h"
#include "draw/plot.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define RIGHT_MARGIN 8
#define TITLE_Y 10
#define TWO_LINES 31 /* the least height for them */
#define TALL_AXIS 60
#define NARROWEST_INDENT 6
#define SAMPLE_WIDTH 15
#define LARGE_KEY_LINE 16

typedef struct {
    TsPlot *plot;
    double x;
    double right;
    double y; /* of the title's middle */
} Label;

static double write_right(const Label *label, const char *text, TsFont font, double y)
{
    const TsPlot *plot = label->plot;
    return ts_paint_text(plot->painter, plot->cr, text, label->right, y,
                         (TsTextStyle){font, plot->theme->dim_text, 1}) +
           6;
}

static double write_left(const Label *label, const char *text, TsFont font, TsColour colour, double y)
{
    return ts_paint_text(label->plot->painter, label->plot->cr, text, label->x, y,
                         (TsTextStyle){font, colour, .room = MAX(label->right - label->x, 1)});
}

static void paint_expander(const Label *label, gboolean is_expanded)
{
    cairo_t *cr = label->plot->cr;
    const double x = label->x - 10;
    const double y = round(label->y);
    cairo_move_to(cr, x - (is_expanded ? 3.5 : 1.5), y - (is_expanded ? 1.5 : 3.5));
    cairo_rel_line_to(cr, 3.5, 3.5);
    cairo_rel_line_to(cr, is_expanded ? 3.5 : -3.5, is_expanded ? -3.5 : 3.5);
    ts_set_colour(cr, label->plot->theme->dim_text, 1);
    cairo_set_line_width(cr, 1.4);
    cairo_stroke(cr);
}

static void paint_side_tag(Label *label)
{
    const TsPlot *plot = label->plot;
    const TsColour colour = plot->theme->series[plot->row->side];
    ts_fill_rounded(plot->cr, colour, (cairo_rectangle_t){label->x, round(label->y) - 7, 14, 14}, 3);
    ts_paint_text(plot->painter, plot->cr, plot->row->side == TS_SIDE_A ? "A" : "B", label->x + 7,
                  round(label->y), (TsTextStyle){TS_FONT_TINY, ts_colour_ink(colour), 0.5});
    label->x += 19;
}

/* Only if there is room for all of it. */
static void write_id(const Label *label, gint32 id)
{
    g_autofree char *text = g_strdup_printf("%d", id);
    if (ts_measure_text(label->plot->painter, text, TS_FONT_TINY) <= label->right - label->x)
        write_left(label, text, TS_FONT_TINY, label->plot->theme->dim_text, label->y + 1);
}

static void paint_owner(Label *label)
{
    const TsPlot *plot = label->plot;
    const TsRow *row = plot->row;
    const gboolean is_thin = row->height < 16;
    const double usage = ts_row_usage(plot->frame->view, row) * 100;
    if (!isnan(usage)) {
        g_autofree char *text =
            usage > 0 && usage < 0.5 ? g_strdup(_("<1 %")) : g_strdup_printf(_("%.0f %%"), usage);
        label->right -= write_right(label, text, is_thin ? TS_FONT_TINY : TS_FONT_SMALL, label->y);
    }
    const TsTask *task = row->kind == TS_ROW_TASK ? plot->schedule->tasks[row->owner.task] : NULL;
    const gboolean is_bold = !task || row->depth == 0 || task->index == plot->side->picked;
    label->x += write_left(label, row->title,
                           is_thin   ? TS_FONT_TINY
                           : is_bold ? TS_FONT_BOLD
                                     : TS_FONT_BODY,
                           plot->theme->text, label->y) +
                5;
    if (task)
        write_id(label, task->tid);
}

static void paint_group(Label *label)
{
    const TsPlot *plot = label->plot;
    const TsRow *row = plot->row;
    if (row->height >= TWO_LINES) {
        g_autofree char *summary = ts_activity_summarise(plot->frame->view, row);
        write_left(label, summary, TS_FONT_TINY, plot->theme->dim_text, label->y + 14);
    }
    const TsFont font = row->height < 16 ? TS_FONT_TINY : TS_FONT_BOLD;
    const char *title = row->lane->title;
    /* Long paths start alike, so their last part is what tells them apart. */
    const char *last_part = row->owner.cgroup ? strrchr(title, '/') : title;
    const gboolean is_cut =
        last_part != title && ts_measure_text(plot->painter, title, font) > label->right - label->x;
    g_autofree char *text = g_strconcat(is_cut ? "…" : "", is_cut ? last_part : title, NULL);
    label->x += write_left(label, text, font, plot->theme->text, label->y) + 5;
    if (row->owner.tgid != TS_NO_PID)
        write_id(label, row->owner.tgid);
}

static void paint_sample(const Label *label, const TsCurve *curve, gboolean is_twin, double y)
{
    const TsPlot *plot = label->plot;
    const TsColour colour = ts_curve_colour(plot->theme, plot->row, curve, is_twin);
    const gboolean is_dashed = curve->style == TS_CURVE_SIMULATED;
    const double thickness = curve->style == TS_CURVE_LIMIT ? 1 : 2;
    if (curve->style == TS_CURVE_FILLED && !is_twin) {
        ts_fill_rectangle(plot->cr, ts_colour_mix(colour, plot->background, TS_FILL_FADE - 0.1), label->x,
                          round(y) - 3, 11, 7);
        ts_fill_rectangle(plot->cr, colour, label->x, round(y) - 3, 11, thickness);
    } else {
        ts_fill_rectangle(plot->cr, colour, label->x, round(y) - 1, is_dashed ? 4 : 11, thickness);
    }
    if (is_dashed)
        ts_fill_rectangle(plot->cr, colour, label->x + 7, round(y) - 1, 4, thickness);
}

static void paint_key_line(Label label, const TsCurve *curve, const char *text, gboolean is_twin, double y)
{
    paint_sample(&label, curve, is_twin, y);
    label.x += SAMPLE_WIDTH;
    write_left(&label, text, TS_FONT_TINY, label.plot->theme->dim_text, y);
}

/* In a narrow gutter the key gives up its indent before its words. */
static Label widen_for_key(Label label, const TsLane *lane)
{
    TS_FOR_EACH (const TsCurve, curve, lane->curves)
        if (curve->label)
            label.x = MIN(label.x, floor(label.right - SAMPLE_WIDTH -
                                         ts_measure_text(label.plot->painter, curve->label, TS_FONT_TINY)));
    label.x = MAX(label.x, NARROWEST_INDENT);
    return label;
}

static void paint_curve_key(const Label *label, const TsLane *lane, double title_y)
{
    const TsRow *row = label->plot->row;
    const double last_y = ts_row_body(row).bottom - 2;
    const Label key = widen_for_key(*label, lane);
    double y = title_y + 2;
    TS_FOR_EACH (const TsCurve, curve, lane->curves) {
        const gboolean needs_key =
            lane->curves->len > 1 || curve->style == TS_CURVE_SIMULATED || ts_lane_is_signals(lane);
        if (needs_key && curve->label && (!row->twin || curve->style != TS_CURVE_LIMIT) &&
            (y += TS_KEY_LINE) < last_y)
            paint_key_line(key, curve, curve->label, FALSE, y);
    }
    if (row->twin && ts_lane_is_loaded(row->twin) && row->twin->curves && row->twin->curves->len > 0 &&
        y + TS_KEY_LINE < last_y)
        paint_key_line(key, &g_array_index(row->twin->curves, TsCurve, 0), ts_trace_title(row->twin->trace),
                       TRUE, y + TS_KEY_LINE);
}

/* In larger type, and wrapped. Returns where it ends; unless `paints`, it only measures. */
static double lay_out_large_key(const Label *label, const TsLane *lane, gboolean paints)
{
    const TsPlot *plot = label->plot;
    const TsTextStyle style = {TS_FONT_SMALL, plot->theme->text,
                               .room = MAX(label->right - label->x - SAMPLE_WIDTH, 1)};
    double y = ts_row_header(plot->row).bottom;
    TS_FOR_EACH (const TsCurve, curve, lane->curves) {
        const double x = label->x + SAMPLE_WIDTH;
        if (paints)
            paint_sample(label, curve, FALSE, y + LARGE_KEY_LINE / 2.0);
        if (ts_measure_text(plot->painter, curve->label, style.font) > style.room) {
            y += ts_paint_paragraph(plot->painter, paints ? plot->cr : NULL, curve->label, x, y, style);
            continue;
        }
        if (paints)
            ts_paint_text(plot->painter, plot->cr, curve->label, x, y + LARGE_KEY_LINE / 2.0, style);
        y += LARGE_KEY_LINE;
    }
    return y;
}

static char *format_axis(double value, TsUnit unit)
{
    return value == 0 && unit != TS_UNIT_PRIORITY        ? g_strdup("0")
           : unit == TS_UNIT_NUMBER && fabs(value) < 1e6 ? g_strdup_printf("%g", value)
                                                         : ts_format_unit(value, unit);
}

/* Returns the room that its labels take. */
static double paint_axis(const Label *label, const TsLane *lane)
{
    const TsRow *row = label->plot->row;
    const TsAxis axis = ts_row_axis(row);
    const TsAxisTicks ticks = ts_row_axis_ticks(row);
    const TsFont font = row->height >= TALL_AXIS ? TS_FONT_SMALL : TS_FONT_TINY;
    double widest = 0;
    for (guint i = 0; i < ticks.n; i++) {
        g_autofree char *text = format_axis(ticks.values[i], lane->unit);
        const double y = ts_axis_y(&axis, ticks.values[i]);
        widest = fmax(widest, write_right(label, text, font, CLAMP(y, 7, row->height - 6)));
    }
    return widest;
}

/* Names as many of `n` thin lines as there is room for. Returns the room that this takes. */
static double name_lines(const Label *label, TsBand band, guint n,
                         const char *(*name_of)(const TsPlot *plot, guint line))
{
    const guint every = (guint)ceil(TS_KEY_LINE * n / fmax(band.bottom - band.top, 1));
    double widest = 0;
    for (guint i = 0; i < n; i += every <= 2 ? every : 1U << g_bit_storage(every - 1)) {
        const TsBand line = ts_band_part(band, i, n);
        const char *name = name_of(label->plot, i);
        if (name && line.top + 10 < label->plot->row->height)
            widest = fmax(widest, write_right(label, name, TS_FONT_TINY, MAX((line.top + line.bottom) / 2, 6)));
    }
    return widest;
}

static const char *name_curve(const TsPlot *plot, guint line)
{
    return g_array_index(plot->row->lane->curves, TsCurve, line).label;
}

static const char *name_cpu(const TsPlot *plot, guint line)
{
    return ts_view_layout(plot->frame->view)->outlines[plot->row->side]->cpus[line].title;
}

static void paint_heat_key(Label *label, const TsLane *lane)
{
    const TsPlot *plot = label->plot;
    const TsRow *row = plot->row;
    label->right -= name_lines(label, ts_row_body(row), lane->curves->len, name_curve);
    const double span = row->axis_max - row->axis_min;
    const int n_steps = span == floor(span) && span <= 5 ? (int)span + 1 : 4;
    const int step = 68 / n_steps;
    for (int i = 0; i < n_steps && row->height >= 46 && label->x + n_steps * step <= label->right + 6; i++) {
        const double value = row->axis_min + span * i / (n_steps - 1);
        g_autofree char *number = format_axis(value, lane->unit);
        g_autofree char *text = g_strconcat(number, i == n_steps - 1 ? "+" : "", NULL);
        ts_fill_rectangle(plot->cr, ts_heat_colour(plot->theme, row, value), label->x + i * step, 24, step, 7);
        if (strlen(text) <= 2 || i % (n_steps - 1) == 0)
            ts_paint_text(plot->painter, plot->cr, text, label->x + (i + 0.5) * step, 38,
                          (TsTextStyle){TS_FONT_TINY, plot->theme->dim_text, 0.5});
    }
}

static void paint_lane(Label *label)
{
    const TsRow *row = label->plot->row;
    const TsLane *lane = ts_row_loaded_lane(row);
    const gboolean has_curves = lane && lane->curves && lane->curves->len > 0;
    if (has_curves && lane->kind == TS_LANE_HEAT_MAP) {
        paint_heat_key(label, lane);
    } else if (has_curves && row->height >= 24) {
        label->right -= paint_axis(label, lane);
        paint_curve_key(label, lane, label->y);
    }
    write_left(label, row->title, row->height < 16 ? TS_FONT_TINY : TS_FONT_SMALL, label->plot->theme->text,
               label->y);
}

static void paint_closer(const Label *label, double x, double y)
{
    cairo_t *cr = label->plot->cr;
    for (int slant = -1; slant <= 1; slant += 2) {
        cairo_move_to(cr, x - 4, y - 4 * slant);
        cairo_line_to(cr, x + 4, y + 4 * slant);
    }
    ts_set_colour(cr, label->plot->theme->dim_text, 1);
    cairo_set_line_width(cr, 1.4);
    cairo_stroke(cr);
}

static void paint_signals_title(Label label, const TsLane *lane)
{
    const TsPlot *plot = label.plot;
    const gboolean is_thin = ts_row_header(plot->row).bottom < 16;
    if (!plot->frame->is_still)
        paint_closer(&label, TS_EXPANDER_WIDTH / 2.0 + 1, round(label.y));
    label.right = plot->frame->width - RIGHT_MARGIN;
    label.x += write_left(&label, plot->row->title, is_thin ? TS_FONT_TINY : TS_FONT_BOLD, plot->theme->text,
                          label.y) +
               12;
    label.x = MAX(label.x, plot->frame->label_width + 6);
    if (lane && lane->subtitle)
        write_left(&label, lane->subtitle, is_thin ? TS_FONT_TINY : TS_FONT_SMALL, plot->theme->dim_text,
                   label.y);
}

static void paint_signals(Label *label)
{
    const TsPlot *plot = label->plot;
    const TsLane *lane = ts_row_loaded_lane(plot->row);
    const TsBand footer = ts_row_footer(plot->row);
    paint_signals_title(*label, lane);
    if (!lane || plot->row->height < TALL_AXIS)
        return;
    Label below = *label;
    if (lane->placement)
        below.right -= name_lines(label, footer, plot->schedule->n_cpus, name_cpu);
    write_left(&below, lane->placement ? _("Ran on") : _("Who ran"), TS_FONT_SMALL, plot->theme->text,
               (footer.top + footer.bottom) / 2);
    if (lane->curves->len == 0)
        return;
    label->x = TS_EXPANDER_WIDTH;
    label->right -= paint_axis(label, lane);
    if (lay_out_large_key(label, lane, FALSE) <= footer.top)
        lay_out_large_key(label, lane, TRUE);
    else
        paint_curve_key(label, lane, label->y);
}

static void paint_path(Label *label)
{
    const TsPlot *plot = label->plot;
    const double middle = plot->row->height / 2.0;
    if (!plot->frame->is_still) {
        paint_closer(label, plot->frame->label_width - TS_CLOSER_WIDTH / 2.0, round(middle));
        label->right = plot->frame->label_width - TS_CLOSER_WIDTH;
    }
    const gboolean has_two_lines = plot->row->height >= 32;
    if (has_two_lines)
        write_left(label, plot->row->title, TS_FONT_BOLD, plot->theme->text, middle - 8);
    const double y = has_two_lines ? middle + 9 : middle;
    if (plot->side->path_lane && plot->side->path_lane->guesses)
        label->right -= write_right(label, _("inferred"), TS_FONT_TINY, y + 1);
    write_left(label, ts_path_subject(plot->frame->view, plot->row->side), TS_FONT_SMALL, plot->theme->dim_text,
               y);
}

void ts_plot_label(TsPlot *plot)
{
    const TsRow *row = plot->row;
    const TsFrame *frame = plot->frame;
    const gboolean has_key =
        row->kind == TS_ROW_LANE && (row->lane->kind == TS_LANE_CURVES || row->lane->kind == TS_LANE_HEAT_MAP);
    Label label = {plot, TS_EXPANDER_WIDTH + row->depth * TS_INDENT, frame->label_width - RIGHT_MARGIN,
                   MIN(row->height / 2.0,
                       (has_key || ts_row_has_activity(row)) && row->height >= TWO_LINES ? TITLE_Y : 20)};
    if (row->is_pinned && !frame->is_still)
        ts_fill_rectangle(plot->cr, plot->theme->accent, 0, 1, 3, row->height - 1);
    if (row->is_expandable && row->height >= 12 && !frame->is_still)
        paint_expander(&label, row->is_expanded);
    if (ts_row_is_heading(row)) {
        label.right = frame->width;
        write_left(&label, row->title, TS_FONT_BOLD, plot->theme->dim_text, label.y);
        return;
    }
    if (ts_frame_shows(frame, ts_other_side(row->side)) && row->height >= 14)
        paint_side_tag(&label);
    if (ts_row_is_signals(row))
        paint_signals(&label);
    else if (row->kind == TS_ROW_LANE)
        paint_lane(&label);
    else if (ts_row_has_activity(row))
        paint_group(&label);
    else if (row->kind == TS_ROW_PATH)
        paint_path(&label);
    else
        paint_owner(&label);
}
