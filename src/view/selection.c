/* The selection, the highlight and the cursor. */
#include "view/view-options.h"
#include "view/view-private.h"

static gint64 shift_time(gint64 time, gint64 shift)
{
    return time == TS_NO_TIME ? time : ts_time_add(time, shift);
}

static TsRange shift_range(TsRange range, gint64 shift)
{
    return range.begin == TS_NO_TIME ? range : ts_range_shift(range, shift);
}

/* Returns what differs. */
static TsViewChanges place(TsAttention *own, TsAttention wanted, gint64 shift)
{
    const TsAttention before = *own;
    own->selection = shift_range(wanted.selection, shift);
    own->highlight = shift_range(wanted.highlight, shift);
    own->cursor = shift_time(wanted.cursor, shift);
    return (ts_is_same_range(before.selection, own->selection) ? 0 : TS_CHANGED_SELECTION) |
           (ts_is_same_range(before.highlight, own->highlight) ? 0 : TS_CHANGED_HIGHLIGHT) |
           (before.cursor == own->cursor ? 0 : TS_CHANGED_CURSOR);
}

void ts_view_set_attention(TsView *view, TsSide side, TsAttention attention)
{
    TsViewChanges changes = place(&view->sides[side].attention, attention, 0);
    if (ts_view_is_coupled(view))
        changes |=
            place(&view->sides[ts_other_side(side)].attention, attention, ts_view_shift_from(view, side));
    ts_view_emit(view, changes);
}

TsRange ts_view_get_selection(TsView *view, TsSide side)
{
    return view->sides[side].attention.selection;
}

gboolean ts_view_has_selection(TsView *view, TsSide side)
{
    return ts_range_length(ts_view_get_selection(view, side)) > 0;
}

void ts_view_set_selection(TsView *view, TsSide side, TsRange selection)
{
    TsAttention attention = TS_NO_ATTENTION;
    attention.cursor = selection.begin == selection.end ? selection.begin : ts_view_get_cursor(view, side);
    if (selection.begin != selection.end)
        attention.selection = ts_range_shift(
            (TsRange){MIN(selection.begin, selection.end), MAX(selection.begin, selection.end)}, 0);
    ts_view_set_attention(view, side, attention);
}

TsRange ts_view_get_highlight(TsView *view, TsSide side)
{
    return view->sides[side].attention.highlight;
}

void ts_view_set_highlight(TsView *view, TsSide side, TsRange highlight)
{
    TsAttention attention = view->sides[side].attention;
    attention.highlight = (TsRange){highlight.begin, MAX(highlight.begin, highlight.end)};
    ts_view_set_attention(view, side, attention);
}

gint64 ts_view_get_cursor(TsView *view, TsSide side)
{
    return view->sides[side].attention.cursor;
}

void ts_view_set_cursor(TsView *view, TsSide side, gint64 time)
{
    ts_view_set_selection(view, side, (TsRange){time, time});
}

void ts_view_clear_selection(TsView *view)
{
    ts_view_emit(view, place(&view->sides[TS_SIDE_A].attention, TS_NO_ATTENTION, 0) |
                           place(&view->sides[TS_SIDE_B].attention, TS_NO_ATTENTION, 0));
}

gboolean ts_view_get_emphasis(TsView *view, TsSide side, TsRange *emphasis)
{
    const TsAttention *own = &view->sides[side].attention;
    *emphasis = own->highlight.begin != TS_NO_TIME  ? own->highlight
                : ts_view_has_selection(view, side) ? own->selection
                                                    : (TsRange){own->cursor, own->cursor};
    return emphasis->begin != TS_NO_TIME;
}

TsQuery *ts_view_new_query(TsView *view, TsSide side)
{
    const TsViewSide *own = &view->sides[side];
    TsQuery *query = ts_query_new(own->trace);
    if (ts_view_has_selection(view, side))
        ts_query_set_range(query, own->trace, own->attention.selection.begin, own->attention.selection.end);
    query->colouring = view->colouring;
    ts_view_share_options(view, query->options);
    return query;
}
