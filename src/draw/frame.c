#include "draw/frame.h"

#include "draw/view/view-private.h"

#include <math.h>

#define TICK_SPACING 90
#define THINNEST_DEPTH 3

/* Cairo's coordinates wrap at 8 million. */
#define FAR_AWAY 100000.0

static gint64 time_in(const TsFrame *frame, TsRange range, double x)
{
    return ts_range_at(range, (x - frame->label_width) / ts_frame_plot_width(frame));
}

static double x_in(const TsFrame *frame, TsRange range, gint64 time)
{
    const double x = frame->label_width + ts_range_share_of(range, time) * ts_frame_plot_width(frame);
    return CLAMP(x, -FAR_AWAY, FAR_AWAY);
}

gint64 ts_frame_time_at(const TsFrame *frame, TsSide side, double x)
{
    return time_in(frame, ts_view_get_range(frame->view, side), x);
}

double ts_frame_x_of(const TsFrame *frame, TsSide side, gint64 time)
{
    return x_in(frame, ts_view_get_range(frame->view, side), time);
}

gint64 ts_frame_overview_time_at(const TsFrame *frame, double x)
{
    return time_in(frame, ts_view_get_bounds(frame->view, ts_frame_side(frame)), x);
}

double ts_frame_overview_x_of(const TsFrame *frame, gint64 time)
{
    return x_in(frame, ts_view_get_bounds(frame->view, ts_frame_side(frame)), time);
}

gboolean ts_frame_shows(const TsFrame *frame, TsSide side)
{
    return ts_view_get_trace(frame->view, side) &&
           (side == ts_frame_side(frame) || ts_view_count_panes(frame->view) == 1);
}

TsTicks ts_frame_ticks(const TsFrame *frame)
{
    const TsRange range = ts_view_get_range(frame->view, ts_frame_side(frame));
    const gint64 least =
        MIN(ts_range_length(range) / MAX(ts_frame_plot_width(frame) / TICK_SPACING, 2), TS_TIME_LIMIT / 8);
    gint64 power = 1;
    while (power * 5 < least)
        power *= 10;
    const gint64 step = power * (power >= least ? 1 : power * 2 >= least ? 2 : 5);
    return (TsTicks){(range.begin / step + (range.begin % step > 0)) * step, step};
}

const TsRow *ts_frame_next_row(const TsFrame *frame, guint *index)
{
    *index = *index == TS_NO_ROW ? ts_view_row_at(frame->view, frame->pane, MAX(frame->scroll, 0)) : *index + 1;
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, *index);
    return row && row->y < frame->scroll + frame->height ? row : NULL;
}

TsBand ts_row_body(const TsRow *row)
{
    const int margin = row->height < 16 ? 1 : row->kind == TS_ROW_LANE || row->height < 26 ? 3 : 5;
    return (TsBand){margin + (row->kind != TS_ROW_LANE && row->height >= 26),
                    row->height - margin + (row->height < 26 && margin > 1)};
}

TsBand ts_row_strip(const TsRow *row)
{
    const double top = MAX(ts_row_body(row).top - 4, 1);
    return (TsBand){top, top + (row->height < 26 ? 2 : 4)};
}

TsBand ts_band_part(TsBand band, guint index, guint count)
{
    const double height = band.bottom - band.top;
    return (TsBand){band.top + floor(height * index / count), band.top + floor(height * (index + 1) / count)};
}

guint ts_row_count_depths(const TsRow *row)
{
    const TsBand body = ts_row_body(row);
    const guint n_depths = row->lane->slices ? row->lane->slices->n_rows : 0;
    return MIN(n_depths,
               row->lane->kind == TS_LANE_BAND ? 1 : (guint)(body.bottom - body.top) / THINNEST_DEPTH);
}

const TsSpans *ts_row_spans(TsView *view, const TsRow *row)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_view_get_trace(view, row->side));
    return row->kind == TS_ROW_TASK ? &schedule->tasks[row->owner.task]->states
                                    : &schedule->cpus[row->owner.cpu];
}

const TsLane *ts_row_loaded_lane(const TsRow *row)
{
    return row->lane && ts_lane_is_loaded(row->lane) ? row->lane : NULL;
}

double ts_row_usage(TsView *view, const TsRow *row)
{
    const TsRange shown = ts_view_get_range(view, row->side);
    const TsRange extent = ts_trace_extent(ts_view_get_trace(view, row->side));
    const TsRange range = {MAX(shown.begin, extent.begin), MIN(shown.end, extent.end)};
    if (range.end <= range.begin || !(ts_trace_schedule(ts_view_get_trace(view, row->side))->evidence &
                                      (TS_HAS_SWITCHES | TS_HAS_FOREIGN_SWITCHES)))
        return NAN;
    const TsSpanTotals totals = ts_spans_totals(ts_row_spans(view, row), range.begin, range.end);
    const gint64 known = ts_range_length(range) - (row->kind == TS_ROW_CPU ? totals.ns[TS_SPAN_UNKNOWN] : 0);
    return known > 0 ? (double)(totals.ns[TS_SPAN_RUN] + totals.ns[TS_SPAN_OPEN_RUN]) / (double)known : NAN;
}
