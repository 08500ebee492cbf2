/* The row of a process or a cgroup: how many of its members run, and the words for that. */
#include "draw/plot-notes.h"

#include "base/units.h"
#include "view/activity.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define BAR_FADE 0.3

void ts_plot_activity(TsPlot *plot)
{
    const TsLane *lane = plot->row->lane;
    const TsColumns *columns = plot->columns;
    const TsBand band = ts_row_body(plot->row);
    const TsColour colour = ts_colour_mix(plot->theme->dim_text, plot->theme->background, BAR_FADE);
    const double step = (band.bottom - band.top) / MAX(ts_activity_peak(lane), 1);
    g_autofree double *means = g_new(double, columns->n);
    ts_counter_means(ts_activity_counter(lane), columns->edges, columns->n, means);
    for (guint i = 0; i < columns->n; i++)
        if (means[i] > 0) {
            ts_boxes_add(&plot->boxes, colour, columns->xs[i], columns->xs[i + 1],
                         band.bottom - fmax(round(means[i] * step), 1), band.bottom);
            ts_frame_note_mark(plot->frame, TS_MARK_MEMBERS, colour);
        }
    ts_boxes_flush(&plot->boxes);
}

static gboolean knows_runs(TsTrace *trace)
{
    return (ts_trace_schedule(trace)->evidence & (TS_HAS_SWITCHES | TS_HAS_FOREIGN_SWITCHES)) != 0;
}

char *ts_activity_summarise(TsView *view, const TsRow *row)
{
    const guint n_members = ts_activity_count_members(row->lane);
    g_autofree char *count = ts_format_count(n_members);
    g_autofree char *members =
        g_strdup_printf(row->owner.cgroup ? ngettext("%s task", "%s tasks", n_members)
                                          : ngettext("%s thread", "%s threads", n_members),
                        count);
    if (!ts_row_loaded_lane(row) || !knows_runs(row->lane->trace))
        return g_steal_pointer(&members);
    g_autofree char *total =
        ts_format_duration(ts_activity_running_ns(row->lane, ts_view_get_range(view, row->side)));
    /* Translators: "8 threads ran 1.2 s". */
    return g_strdup_printf(_("%s ran %s"), members, total);
}

char *ts_activity_describe(const TsRow *row, gint64 time, TsRange pixel)
{
    const TsLane *lane = ts_row_loaded_lane(row);
    const double count = lane && knows_runs(lane->trace) ? ts_counter_at(ts_activity_counter(lane), time) : NAN;
    if (isnan(count))
        return NULL;
    TsCounterColumn sums;
    ts_counter_columns(ts_activity_counter(lane), (const gint64[]){pixel.begin, pixel.end}, 1, &sums);
    const TsCoverage *coverage = ts_trace_schedule(lane->trace)->coverage;
    const gboolean is_seen =
        ts_coverage_first_unseen(coverage, TS_NO_CPU, pixel.begin, pixel.end) == TS_NO_TIME;
    GString *text = g_string_new(NULL);
    g_string_printf(text, is_seen ? _("%.0f running") : _("At least %.0f running"), count);
    if (sums.min < sums.max)
        g_string_append_printf(text, _(" (%.0f to %.0f in this pixel)"), sums.min, sums.max);
    return g_string_free(text, FALSE);
}
