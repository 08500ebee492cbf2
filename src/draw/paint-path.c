/* The critical path: above, whose time it was; below, why that task did not run. */
#include "draw/plot-notes.h"

#include "analyses/waits/causes.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

/* A box this wide leaves a seam, since its neighbour may have the same colour. */
#define NARROWEST_SEAMED_BOX 8

static void paint_owner(TsPlot *plot, guint span, int x0, int x1, TsBand band)
{
    const TsTask *task = plot->schedule->tasks[plot->side->path_lane->owners.values[span].ref];
    const TsColour colour = ts_task_colour(plot->frame->view, plot->row->side, task->index);
    ts_boxes_add(&plot->boxes, colour, x0, x1, band.top, band.bottom);
    ts_plot_note_task(plot, task->index, colour, x1 - x0);
    ts_plot_caption(plot, task->name, ts_colour_ink(colour), x0, x1, band);
}

/* The fullest wording that fits. One that will be cut has the length first. */
static const char *word_stretch(TsPlot *plot, const TsPart *part, int width)
{
    static const TsPartWording wordings[] = {ts_part_narrate, ts_part_describe};
    g_autofree char *length = ts_format_duration(ts_range_length(part->range));
    g_autofree char *cause = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(wordings); i++) {
        g_free(cause);
        cause = wordings[i](plot->side->trace, part);
        const char *text = ts_plot_keep(plot, g_strdup_printf(_("%s, %s"), cause, length));
        if (ts_plot_caption_fits(plot, text, width))
            return text;
    }
    return ts_plot_keep(plot, g_strdup_printf(_("%s: %s"), length, cause));
}

static void paint_cause(TsPlot *plot, guint span, int x0, int x1, TsBand band)
{
    const TsPathStretch *stretch = ts_path_lane_stretch(plot->side->path_lane, span);
    if (!stretch)
        return;
    const TsColour colour = ts_tone_colour(plot->theme, ts_part_tone(&stretch->part));
    ts_plot_note_cause(plot, &stretch->part, colour);
    if (stretch->part.kind == TS_CAUSE_UNKNOWN) {
        ts_boxes_hatch(&plot->boxes, colour, x0, x1, band.top, band.bottom);
        return;
    }
    ts_boxes_add(&plot->boxes, colour, x0, x1, band.top, band.bottom);
    if (ts_plot_has_caption_room(plot, x1 - x0))
        ts_plot_caption(plot, word_stretch(plot, &stretch->part, x1 - x0), ts_colour_ink(colour), x0, x1, band);
}

/* A column goes to its longest span, and neighbours with the same one make a box. Where spans fill less than
 * half of a column, it is only as high as their share. */
static void paint_tier(TsPlot *plot, const TsSpans *spans, TsBand band,
                       void (*paint)(TsPlot *plot, guint span, int x0, int x1, TsBand band))
{
    const TsColumns *columns = plot->columns;
    const TsSpanColumn *sums = plot->span_sums;
    ts_spans_columns(spans, columns->edges, columns->n, plot->span_sums);
    for (guint first = 0, next = 1; first < columns->n; first = next++) {
        const guint span = sums[first].longest;
        if (span == TS_NO_SPAN)
            continue;
        while (next < columns->n && sums[next].longest == span)
            next++;
        const gint64 filled = sums[first].totals.ns[TS_SPAN_RUN];
        const gint64 empty = sums[first].totals.ns[TS_SPAN_NONE];
        TsBand own = band;
        if (next == first + 1 && filled < empty)
            own.bottom =
                band.top + MAX((band.bottom - band.top) * (double)filled / (double)(filled + empty), 1);
        const int x0 = columns->xs[first];
        const int x1 = columns->xs[next];
        const gboolean has_seam = next < columns->n && sums[next].longest != TS_NO_SPAN &&
                                  x1 - x0 > NARROWEST_SEAMED_BOX * plot->boxes.scale;
        paint(plot, span, x0, x1 - has_seam, own);
    }
}

void ts_plot_path(TsPlot *plot)
{
    const TsPathLane *lane = plot->side->path_lane;
    paint_tier(plot, &lane->owners, ts_path_band(plot->row, TS_PATH_OWNERS), paint_owner);
    paint_tier(plot, &lane->causes, ts_path_band(plot->row, TS_PATH_CAUSES), paint_cause);
}
