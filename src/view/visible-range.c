/* The range that each side shows, and how the two move together. */
#include "view/view-private.h"

#define SHORTEST_RANGE_NS 20
#define FRAME_MARGIN 0.5

static gboolean ranges_move_together(TsView *view)
{
    return ts_view_is_coupled(view) || ts_view_shares_ruler(view);
}

gint64 ts_view_shift_from(TsView *view, TsSide side)
{
    const gint64 shift = ts_time_add(view->offset, view->drift);
    return side == TS_SIDE_A ? shift : -shift;
}

TsRange ts_view_get_bounds(TsView *view, TsSide side)
{
    if (!view->sides[side].trace)
        return (TsRange){0, 1};
    const TsRange own = ts_trace_extent(view->sides[side].trace);
    if (!ranges_move_together(view))
        return own;
    const TsSide other_side = ts_other_side(side);
    const TsRange other =
        ts_range_shift(ts_trace_extent(view->sides[other_side].trace), ts_view_shift_from(view, other_side));
    return (TsRange){MIN(own.begin, other.begin), MAX(own.end, other.end)};
}

static void place_range(TsView *view, TsSide side, TsRange wanted)
{
    const TsRange bounds = ts_view_get_bounds(view, side);
    wanted = ts_range_shift(wanted, 0);
    const gint64 length = MIN(MAX(ts_range_length(wanted), SHORTEST_RANGE_NS), ts_range_length(bounds));
    const gint64 begin = CLAMP(wanted.begin, bounds.begin, bounds.end - length);
    view->sides[side].range = (TsRange){begin, begin + length};
    if (ranges_move_together(view)) {
        const gint64 other = MIN(ts_time_add(begin, ts_view_shift_from(view, side)), TS_TIME_LIMIT - length);
        view->sides[ts_other_side(side)].range = (TsRange){other, other + length};
    }
}

void ts_view_place_ranges(TsView *view, TsRange a, TsRange b)
{
    view->drift = 0;
    if (ts_view_shares_ruler(view) && !view->is_linked) {
        view->drift = ts_time_add(ts_time_add(b.begin, -a.begin), -view->offset);
        a.end = ts_time_add(a.begin, MAX(ts_range_length(a), ts_range_length(b)));
    }
    if (!ranges_move_together(view))
        place_range(view, TS_SIDE_B, b);
    place_range(view, TS_SIDE_A, a);
}

void ts_view_refit_ranges(TsView *view)
{
    if (!ranges_move_together(view))
        place_range(view, TS_SIDE_B, view->sides[TS_SIDE_B].range);
    place_range(view, TS_SIDE_A, view->sides[TS_SIDE_A].range);
}

TsRange ts_view_get_range(TsView *view, TsSide side)
{
    return view->sides[side].range;
}

void ts_view_set_range(TsView *view, TsSide side, TsRange range)
{
    const TsRange before = view->sides[side].range;
    place_range(view, side, range);
    if (!ts_is_same_range(before, view->sides[side].range))
        ts_view_emit(view, TS_CHANGED_RANGE);
}

void ts_view_set_ranges(TsView *view, const TsRange ranges[TS_N_SIDES])
{
    ts_view_place_ranges(view, ranges[TS_SIDE_A], ranges[TS_SIDE_B]);
    ts_view_emit(view, TS_CHANGED_RANGE);
}

void ts_view_show_all(TsView *view, TsSide side)
{
    ts_view_set_range(view, side, ts_view_get_bounds(view, side));
}

void ts_view_zoom(TsView *view, TsSide side, double factor, gint64 anchor)
{
    const TsRange range = view->sides[side].range;
    const double share = ts_range_share_of(range, anchor);
    const double kept = MAX(1 / factor, (double)SHORTEST_RANGE_NS / ts_range_length(range));
    const gint64 rounding = factor < 1; /* lets the shortest ranges grow */
    ts_view_set_range(view, side,
                      (TsRange){ts_range_at(range, share * (1 - kept)),
                                ts_range_at(range, share + (1 - share) * kept) + rounding});
}

/* Stops at the bounds with its length kept. */
static void move_range(TsView *view, TsSide side, gint64 begin)
{
    const gint64 length = ts_range_length(view->sides[side].range);
    begin = MIN(begin, TS_TIME_LIMIT - length);
    ts_view_set_range(view, side, (TsRange){begin, begin + length});
}

void ts_view_pan(TsView *view, TsSide side, double share)
{
    move_range(view, side, ts_range_at(view->sides[side].range, share));
}

void ts_view_frame(TsView *view, TsSide side, TsRange range)
{
    range = ts_range_shift(range, 0);
    if (range.end > range.begin)
        ts_view_set_range(view, side,
                          (TsRange){ts_range_at(range, -FRAME_MARGIN), ts_range_at(range, 1 + FRAME_MARGIN)});
    else
        move_range(view, side, ts_time_add(range.begin, -ts_range_length(view->sides[side].range) / 2));
}
