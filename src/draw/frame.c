#include "draw/frame.h"

#include "view/view-private.h"

#include <math.h>

#define TICK_SPACING 90
#define COMPACT_TICK_SPACING 48
#define THINNEST_DEPTH 3
#define HEADER_HEIGHT 22
#define FOOTER_HEIGHT 26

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

gboolean ts_frame_has_two_emphases(const TsFrame *frame)
{
    return ts_view_shares_ruler(frame->view) && !ts_view_get_linked(frame->view);
}

void ts_frame_clip_to_side(const TsFrame *frame, cairo_t *cr, TsSide side)
{
    if (!ts_frame_has_two_emphases(frame))
        return;
    const int fixed = ts_view_get_fixed_height(frame->view, frame->pane);
    const TsRow *row;
    for (guint i = 0; (row = ts_view_get_row(frame->view, frame->pane, i)) && row->kind == TS_ROW_PATH; i++)
        if (row->side == side)
            cairo_rectangle(cr, 0, row->y, frame->width, row->height);
    for (guint index = TS_NO_ROW; (row = ts_frame_next_row(frame, &index));) {
        const int top = ts_frame_top_of(frame, row);
        if (row->side == side)
            cairo_rectangle(cr, 0, MAX(top, fixed), frame->width, top + row->height - MAX(top, fixed));
    }
    cairo_clip(cr);
}

/* Two traces count from a start, and from the same moment while linked, so that their rulers agree. */
static gint64 origin_of(const TsFrame *frame)
{
    TsView *view = frame->view;
    const TsSide side = ts_frame_side(frame);
    if (ts_view_count_sides(view) < TS_N_SIDES)
        return 0;
    if (side == TS_SIDE_B && ts_view_get_linked(view))
        return ts_time_add(ts_trace_extent(ts_view_get_trace(view, TS_SIDE_A)).begin, ts_view_get_offset(view));
    return ts_trace_extent(ts_view_get_trace(view, side)).begin;
}

TsTicks ts_frame_ticks(const TsFrame *frame)
{
    const TsRange range = ts_view_get_range(frame->view, ts_frame_side(frame));
    const gint64 least =
        MIN(ts_range_length(range) /
                MAX(ts_frame_plot_width(frame) / (frame->is_compact ? COMPACT_TICK_SPACING : TICK_SPACING), 4),
            TS_TIME_LIMIT / 8);
    gint64 power = 1;
    while (power * 5 < least)
        power *= 10;
    const gint64 step = power * (power >= least ? 1 : power * 2 >= least ? 2 : 5);
    const gint64 origin = origin_of(frame);
    const gint64 begin = range.begin - origin;
    return (TsTicks){origin + (begin / step + (begin % step > 0)) * step, step, origin};
}

int ts_frame_top_of(const TsFrame *frame, const TsRow *row)
{
    return row->kind == TS_ROW_PATH ? row->y : row->y - frame->scroll;
}

guint ts_frame_row_at(const TsFrame *frame, double y)
{
    const gboolean is_fixed = y >= 0 && y < ts_view_get_fixed_height(frame->view, frame->pane);
    return ts_view_row_at(frame->view, frame->pane, is_fixed ? y : y + MAX(frame->scroll, 0));
}

const TsRow *ts_frame_next_row(const TsFrame *frame, guint *index)
{
    *index = *index == TS_NO_ROW ? ts_frame_row_at(frame, ts_view_get_fixed_height(frame->view, frame->pane))
                                 : *index + 1;
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, *index);
    return row && row->y < frame->scroll + frame->height ? row : NULL;
}

TsBand ts_row_header(const TsRow *row)
{
    return (TsBand){0, ts_row_is_signals(row) ? MIN(HEADER_HEIGHT, row->height / 4) : 0};
}

TsBand ts_row_footer(const TsRow *row)
{
    if (!ts_row_is_signals(row))
        return (TsBand){row->height, row->height};
    const int n_lines = row->owner.task == TS_NO_TASK ? 0 : (int)ts_trace_schedule(row->lane->trace)->n_cpus;
    const int height = MIN(MAX(n_lines * TS_KEY_LINE, FOOTER_HEIGHT), row->height * 3 / 10);
    return (TsBand){row->height - 2 - height, row->height - 2};
}

TsRow ts_footer_as_row(const TsRow *row)
{
    const TsBand footer = ts_row_footer(row);
    return (TsRow){.kind = row->owner.task == TS_NO_TASK ? TS_ROW_CPU : TS_ROW_TASK,
                   .side = row->side,
                   .owner = row->owner,
                   .height = (int)(footer.bottom - footer.top)};
}

TsBand ts_row_body(const TsRow *row)
{
    if (ts_row_is_signals(row))
        return (TsBand){ts_row_header(row).bottom, ts_row_footer(row).top - (row->height >= 60 ? 4 : 0)};
    if (row->height < 16 || (row->kind == TS_ROW_LANE && row->lane->kind == TS_LANE_SLICES))
        return (TsBand){1, row->height - 1};
    if (row->kind == TS_ROW_LANE)
        return (TsBand){2, row->height - 2};
    return row->height < 26 ? (TsBand){3, row->height - 2} : (TsBand){5, row->height - 3};
}

TsBand ts_row_strip(const TsRow *row)
{
    return row->height < 26 ? (TsBand){1, 3} : (TsBand){1, 4};
}

TsBand ts_band_part(TsBand band, guint index, guint count)
{
    const double height = band.bottom - band.top;
    return (TsBand){band.top + floor(height * index / count), band.top + floor(height * (index + 1) / count)};
}

TsBand ts_path_band(const TsRow *row, TsPathTier tier)
{
    const int margin = row->height < 30 ? 1 : 4;
    TsBand band = ts_band_part((TsBand){margin, row->height - margin}, tier, TS_N_PATH_TIERS);
    band.bottom--;
    return band;
}

const char *ts_path_subject(TsView *view, TsSide side)
{
    const TsViewSide *own = &view->sides[side];
    if (own->path_lane && own->path_lane->slice_name)
        return own->path_lane->slice_name;
    return ts_trace_schedule(own->trace)->tasks[own->path.task]->name;
}

static gboolean has_slices_in(const TsSlices *slices, guint depth, TsRange range)
{
    const TsSpanTotals totals = ts_spans_totals(ts_slices_row(slices, depth), range.begin, range.end);
    return ts_sum_running(totals.ns) > 0;
}

guint ts_row_count_depths(TsView *view, const TsRow *row)
{
    const TsSlices *slices = row->lane->slices;
    if (!slices)
        return 0;
    const TsBand body = ts_row_body(row);
    const guint height = (guint)(body.bottom - body.top);
    guint count = MIN(slices->n_rows, row->lane->kind == TS_LANE_BAND ? 1 : height / THINNEST_DEPTH);
    while (count > MAX(height / TS_LOWEST_CAPTION, 1) &&
           !has_slices_in(slices, count - 1, ts_view_get_range(view, row->side)))
        count--;
    return count;
}

const TsSpans *ts_row_spans(TsView *view, const TsRow *row)
{
    return ts_subject_spans(ts_trace_schedule(ts_view_get_trace(view, row->side)), row->owner);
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
    /* Another scheduler's switches tell how long its threads ran, but not when a CPU was idle. */
    const TsEvidence needed = TS_HAS_SWITCHES | (row->kind == TS_ROW_TASK ? TS_HAS_FOREIGN_SWITCHES : 0);
    if (range.end <= range.begin || !(ts_trace_schedule(ts_view_get_trace(view, row->side))->evidence & needed))
        return NAN;
    const TsSpanTotals totals = ts_spans_totals(ts_row_spans(view, row), range.begin, range.end);
    const gint64 known = ts_range_length(range) - (row->kind == TS_ROW_CPU ? totals.ns[TS_SPAN_UNKNOWN] : 0);
    const gboolean is_unknown = totals.ns[TS_SPAN_UNKNOWN] == ts_range_length(range);
    return !is_unknown ? (double)ts_sum_running(totals.ns) / (double)known : NAN;
}
