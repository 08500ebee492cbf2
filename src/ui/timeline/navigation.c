#include "ui/timeline/navigation.h"

#include <glib/gi18n-lib.h>

#define ZOOM_STEP 1.4
#define PAN_STEP 0.1
#define CURSOR_STEPS_IN_SIGHT 100

static gint64 middle_of(TsRange range)
{
    return range.begin + (range.end - range.begin) / 2;
}

static gboolean find_selection_in_sight(TsView *view, TsSide side, TsRange *selection)
{
    const TsRange visible = ts_view_get_range(view, side);
    return ts_view_get_selection(view, side, selection) && selection->end >= visible.begin &&
           selection->begin <= visible.end;
}

TsRange ts_navigate_place(TsLaneArea *area)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const TsSide side = ts_lane_area_side(area);
    const double x = ts_lane_area_pointer_x(area);
    TsRange selection;
    if (find_selection_in_sight(frame.view, side, &selection))
        return selection;
    const gint64 time =
        x >= 0 ? ts_frame_time_at(&frame, side, x) : middle_of(ts_view_get_range(frame.view, side));
    return (TsRange){time, time};
}

void ts_navigate_zoom(TsLaneArea *area, double factor)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const TsSide side = ts_lane_area_side(area);
    const TsRange visible = ts_view_get_range(frame.view, side);
    const double x = ts_lane_area_pointer_x(area);
    const gint64 anchor = x >= 0 ? ts_frame_time_at(&frame, side, x) : middle_of(ts_navigate_place(area));
    ts_view_zoom(frame.view, side, factor, CLAMP(anchor, visible.begin, visible.end));
}

void ts_navigate_zoom_step(TsLaneArea *area, int direction)
{
    ts_navigate_zoom(area, direction > 0 ? ZOOM_STEP : 1 / ZOOM_STEP);
}

void ts_navigate_pan(TsLaneArea *area, int direction)
{
    ts_view_pan(ts_lane_area_frame(area).view, ts_lane_area_side(area), direction * PAN_STEP);
}

void ts_navigate_fit_all(TsLaneArea *area)
{
    TsView *view = ts_lane_area_frame(area).view;
    const TsSide side = ts_lane_area_side(area);
    ts_view_set_range(view, side, ts_view_get_bounds(view, side));
}

void ts_navigate_fit(TsLaneArea *area)
{
    TsView *view = ts_lane_area_frame(area).view;
    const TsSide side = ts_lane_area_side(area);
    const TsRange before = ts_view_get_range(view, side);
    TsRange selection;
    if (ts_view_get_selection(view, side, &selection) && selection.begin < selection.end)
        ts_view_frame(view, side, selection);
    const TsRange after = ts_view_get_range(view, side);
    if (after.begin == before.begin && after.end == before.end)
        ts_navigate_fit_all(area);
}

/* One step on from `time`, panning if that leaves the visible range. */
static gint64 step_from(TsLaneArea *area, gint64 time, int direction)
{
    TsView *view = ts_lane_area_frame(area).view;
    const TsSide side = ts_lane_area_side(area);
    const TsRange visible = ts_view_get_range(view, side);
    const TsRange bounds = ts_view_get_bounds(view, side);
    time += direction * MAX((visible.end - visible.begin) / CURSOR_STEPS_IN_SIGHT, 1);
    if (time < visible.begin || time > visible.end)
        ts_navigate_pan(area, direction);
    return CLAMP(time, bounds.begin, bounds.end);
}

TsHit ts_navigate_inspect(TsLaneArea *area)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const TsRow *row = ts_lane_area_focus_row(area);
    TsRange selection;
    if (!row || !find_selection_in_sight(frame.view, row->side, &selection))
        return (TsHit){TS_HIT_NOTHING, TS_NO_ROW, frame.pane, TS_NO_TIME, TS_NO_TARGET};
    return ts_lane_area_hover(area, MAX(ts_frame_x_of(&frame, row->side, selection.begin), frame.label_width),
                              row->y + row->height / 2.0 - frame.scroll);
}

void ts_navigate_move_cursor(TsLaneArea *area, int direction)
{
    const TsRange place = ts_navigate_place(area);
    ts_session_set_cursor(ts_lane_area_session(area), ts_lane_area_side(area),
                          step_from(area, direction > 0 ? place.end : place.begin, direction));
    ts_navigate_inspect(area);
}

/* The end at the cursor stays, as in text. */
void ts_navigate_extend_selection(TsLaneArea *area, int direction)
{
    TsSession *session = ts_lane_area_session(area);
    const TsSide side = ts_lane_area_side(area);
    const TsRange place = ts_navigate_place(area);
    if (place.begin == place.end)
        ts_session_set_cursor(session, side, place.begin);
    if (ts_session_cursor(session, side) == place.end)
        ts_session_set_selection(session, side, place.end, step_from(area, place.begin, direction));
    else
        ts_session_set_selection(session, side, place.begin, step_from(area, place.end, direction));
}

void ts_navigate_clear(TsLaneArea *area)
{
    TsSession *session = ts_lane_area_session(area);
    ts_lane_area_clear_hover(area);
    ts_session_clear_selection(session);
    for (TsSide side = 0; side < ts_session_n_traces(session); side++)
        ts_session_pick_task(session, side, TS_NO_TASK);
}

static guint mark_once(TsView *view, TsSide side, gint64 time)
{
    const GArray *markers = ts_view_get_markers(view, side);
    for (guint i = 0; i < markers->len; i++)
        if (g_array_index(markers, TsMarker, i).time == time)
            return i;
    return ts_view_add_marker(view, side, time, NULL);
}

guint ts_navigate_mark(TsLaneArea *area)
{
    TsView *view = ts_lane_area_frame(area).view;
    const TsRange place = ts_navigate_place(area);
    mark_once(view, ts_lane_area_side(area), place.end);
    return mark_once(view, ts_lane_area_side(area), place.begin);
}

void ts_navigate_to_marker(TsLaneArea *area, int direction)
{
    TsView *view = ts_lane_area_frame(area).view;
    const TsSide side = ts_lane_area_side(area);
    const GArray *markers = ts_view_get_markers(view, side);
    const TsRange visible = ts_view_get_range(view, side);
    TsRange from;
    if (!ts_view_get_selection(view, side, &from))
        from.begin = direction > 0 ? G_MININT64 : G_MAXINT64;
    for (guint i = 0; i < markers->len; i++) {
        const gint64 time = g_array_index(markers, TsMarker, direction > 0 ? i : markers->len - 1 - i).time;
        if (direction > 0 ? time <= from.begin : time >= from.begin)
            continue;
        if (time < visible.begin || time > visible.end)
            ts_view_frame(view, side, (TsRange){time, time});
        ts_session_set_cursor(ts_lane_area_session(area), side, time);
        return;
    }
    ts_session_toast(ts_lane_area_session(area), _("No marker in that direction"));
}
