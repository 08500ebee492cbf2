#include "draw/plot-notes.h"

#include "analyses/waits/causes.h"
#include "view/throttle-tracks.h"

#include <glib/gi18n-lib.h>

/* How many times a run counts that is left in full colour among dimmed ones. */
#define STANDING_OUT 10

void ts_plot_note_task(const TsPlot *plot, guint task, TsColour colour, double area)
{
    if (!plot->frame->legend || task >= plot->schedule->n_tasks)
        return;
    /* Those that the picture is about are named however little they ran. */
    const gboolean stands_out = ts_side_singled_out(plot->side) != TS_NO_TASK &&
                                colour == ts_task_colour(plot->frame->view, plot->row->side, task);
    const guint rank = task == plot->side->picked ? 2 : stands_out || plot->row->kind == TS_ROW_PATH;
    ts_frame_note(plot->frame, &(TsLegendNote){.part = TS_LEGEND_TASKS,
                                               .name = plot->schedule->tasks[task]->name,
                                               .colour = colour,
                                               .area = stands_out ? area * STANDING_OUT : area,
                                               .rank = rank});
}

void ts_plot_note_label(const TsPlot *plot, const char *label, TsColour colour, double area)
{
    const TsLane *lane = plot->row->lane;
    const gboolean has_one_colour = lane->kind == TS_LANE_BAND || lane->kind == TS_LANE_OVERLAY;
    ts_frame_note(plot->frame, &(TsLegendNote){.part = has_one_colour ? TS_LEGEND_MARKS : TS_LEGEND_LANE,
                                               .lane_title = has_one_colour ? NULL : lane->title,
                                               .name = has_one_colour ? lane->title : label,
                                               .shape = lane->kind == TS_LANE_INSTANTS  ? TS_SHAPE_UPRIGHT_LINE
                                                        : lane->kind == TS_LANE_OVERLAY ? TS_SHAPE_THIN_BAR
                                                                                        : TS_SHAPE_BOX,
                                               .colour = colour,
                                               .area = area});
}

void ts_plot_note_wait(const TsPlot *plot, TsSpanKind kind, TsColour colour, TsRange range, gint64 ns)
{
    if (!plot->frame->legend)
        return;
    const TsSpans *throttles = ts_throttle_track_peek(plot->side->trace, plot->row->owner.task);
    if (kind == TS_SPAN_BLOCKED)
        ts_frame_note_mark(plot->frame, TS_MARK_BLOCKED, colour);
    else if (!throttles || ts_spans_totals(throttles, range.begin, range.end).ns[TS_SPAN_RUN] < ns)
        ts_frame_note_mark(plot->frame, kind == TS_SPAN_WAKING ? TS_MARK_WAKING : TS_MARK_PREEMPTED, colour);
}

void ts_plot_note_curve(const TsPlot *plot, const TsCurve *curve, gboolean is_twin)
{
    if (!plot->frame->legend)
        return;
    const TsLane *lane = is_twin ? plot->row->twin : plot->row->lane;
    const gboolean is_limit = curve->style == TS_CURVE_LIMIT;
    g_autoptr(GString) name = g_string_new(curve->label ? curve->label : lane->title);
    if (!is_limit && !ts_lane_is_signals(lane) && !strstr(name->str, lane->title))
        g_string_printf(name, _("%s, %s"), lane->title, curve->label);
    /* A task's lane has other styles than a CPU's lane of the same name. */
    if (!is_limit && !ts_lane_is_signals(lane) && lane->owner.task != TS_NO_TASK && lane->curves->len > 1)
        g_string_append_printf(name, " (%s)", _("task"));
    if (!is_limit && plot->row->twin)
        g_string_append_printf(name, " (%s)", ts_trace_title(lane->trace));
    const TsSwatchShape shape = is_limit                                      ? TS_SHAPE_THIN_LINE
                                : curve->style == TS_CURVE_SIMULATED          ? TS_SHAPE_DASHED_LINE
                                : curve->style == TS_CURVE_FILLED && !is_twin ? TS_SHAPE_FILLED_LINE
                                                                              : TS_SHAPE_LINE;
    ts_frame_note(plot->frame,
                  &(TsLegendNote){.part = TS_LEGEND_CURVES,
                                  .name = name->str,
                                  .shape = shape,
                                  .colour = ts_curve_colour(plot->theme, plot->row, curve, is_twin),
                                  .rank = !is_limit});
}

/* The causes that share a colour share a name. */
static const char *name_cause(const TsPart *part)
{
    static const char *const names[] = {
        [TS_TONE_NEUTRAL] = N_("Unknown"),     [TS_TONE_WAKING] = N_("Woken, waiting"),
        [TS_TONE_PREEMPTED] = N_("Preempted"), [TS_TONE_INTERRUPT] = N_("Interrupts"),
        [TS_TONE_THROTTLED] = N_("Throttled"), [TS_TONE_BLOCKED] = N_("Disk"),
        [TS_TONE_ASLEEP] = N_("Asleep"),
    };
    return _(names[ts_part_tone(part)]);
}

void ts_plot_note_cause(const TsPlot *plot, const TsPart *part, TsColour colour)
{
    if (plot->frame->legend)
        ts_frame_note(plot->frame,
                      &(TsLegendNote){.part = TS_LEGEND_PATH,
                                      .name = name_cause(part),
                                      .shape = part->kind == TS_CAUSE_UNKNOWN ? TS_SHAPE_HATCHED : TS_SHAPE_BOX,
                                      .colour = colour,
                                      .area = (double)ts_range_length(part->range)});
}

void ts_plot_note_heat(const TsPlot *plot)
{
    const TsRow *row = plot->row;
    if (!plot->frame->legend)
        return;
    g_autofree char *name = g_strdup_printf(_("%s, from low to high"), row->lane->title);
    for (int i = 0; i < TS_SWATCH_COLOURS; i++) {
        const double value = row->axis_min + (row->axis_max - row->axis_min) * (i + 1) / TS_SWATCH_COLOURS;
        ts_plot_note_shape(plot, name, TS_SHAPE_BOX, ts_heat_colour(plot->theme, row, value));
    }
}

void ts_plot_note_shape(const TsPlot *plot, const char *name, TsSwatchShape shape, TsColour colour)
{
    ts_frame_note(plot->frame,
                  &(TsLegendNote){.part = TS_LEGEND_MARKS, .name = name, .shape = shape, .colour = colour});
}
