#include "ui/timeline/navigation.h"

#include "ui/feedback.h"
#include "ui/timeline/row-actions.h"
#include "ui/timeline/timeline.h"
#include "view/history.h"
#include "view/inspection.h"
#include "view/shown-path.h"
#include "view/stepping.h"

#include <glib/gi18n-lib.h>

#define ZOOM_STEP 1.4

/* TS_NO_TIME while it is elsewhere. */
static gint64 pointer_time(TsLaneArea *area)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const double x = ts_lane_area_pointer_x(area);
    return x >= 0 ? ts_frame_time_at(&frame, ts_lane_area_side(area), x) : TS_NO_TIME;
}

static TsRange find_place(TsLaneArea *area)
{
    return ts_view_find_place(ts_lane_area_view(area), ts_lane_area_side(area), pointer_time(area));
}

void ts_navigate_zoom(TsLaneArea *area, double factor)
{
    const TsRange visible = ts_view_get_range(ts_lane_area_view(area), ts_lane_area_side(area));
    const gint64 pointer = pointer_time(area);
    const gint64 anchor = pointer != TS_NO_TIME ? pointer : ts_range_at(find_place(area), 0.5);
    ts_view_zoom(ts_lane_area_view(area), ts_lane_area_side(area), factor,
                 CLAMP(anchor, visible.begin, visible.end));
}

void ts_navigate_zoom_step(TsLaneArea *area, int direction)
{
    ts_navigate_zoom(area, direction > 0 ? ZOOM_STEP : 1 / ZOOM_STEP);
}

void ts_navigate_pan(TsLaneArea *area, int direction)
{
    ts_view_step_range(ts_lane_area_view(area), ts_lane_area_side(area), direction);
}

TsHit ts_navigate_hover_at_cursor(TsLaneArea *area)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const TsRow *row = ts_lane_area_focus_row(area);
    TsRange emphasis;
    if (!row || !ts_view_get_emphasis_in_sight(frame.view, row->side, &emphasis))
        return ts_hit_nothing(&frame);
    return ts_lane_area_hover(area, MAX(ts_frame_x_of(&frame, row->side, emphasis.begin), frame.label_width),
                              ts_frame_top_of(&frame, row) + row->height / 2.0);
}

void ts_navigate_move_cursor(TsLaneArea *area, int direction)
{
    ts_view_step_cursor(ts_lane_area_view(area), ts_lane_area_side(area), find_place(area), direction);
    ts_navigate_hover_at_cursor(area);
}

void ts_navigate_extend_selection(TsLaneArea *area, int direction)
{
    ts_view_step_selection(ts_lane_area_view(area), ts_lane_area_side(area), find_place(area), direction);
}

void ts_navigate_retrace(TsLaneArea *area, int direction)
{
    TsView *view = ts_lane_area_view(area);
    TsTimeline *timeline = TS_TIMELINE(gtk_widget_get_ancestor(GTK_WIDGET(area), TS_TYPE_TIMELINE));
    double scrolls[TS_N_SIDES];
    if (!ts_view_retrace(view, direction, scrolls))
        return;
    for (guint pane = 0; pane < ts_view_count_panes(view); pane++)
        gtk_adjustment_set_value(
            gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(ts_timeline_area(timeline, pane))), scrolls[pane]);
}

static gboolean has_something_to_clear(TsView *view)
{
    TsRange emphasis;
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        if (ts_view_get_emphasis(view, side, &emphasis) || ts_view_get_picked(view, side) != TS_NO_TASK)
            return TRUE;
    return ts_view_get_inspected(view) != NULL;
}

void ts_navigate_clear(TsLaneArea *area)
{
    TsView *view = ts_lane_area_view(area);
    const gboolean closes_paths = !has_something_to_clear(view);
    ts_lane_area_clear_hover(area);
    ts_view_clear_selection(view);
    ts_view_inspect(view, TS_SIDE_A, NULL);
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        ts_view_pick(view, side, TS_NO_TASK);
        if (closes_paths)
            ts_view_close_path(view, side);
    }
}

/* After a drag the pointer rests in the selection, and the slice that happens to be there is not meant. */
static const TsHit *find_hovered_slice(TsLaneArea *area)
{
    const TsHit *hover = ts_lane_area_get_hover(area);
    if (!hover || !ts_hit_is_task_slice(area, hover))
        return NULL;
    const TsRange selection = ts_view_get_selection(ts_lane_area_view(area), hover->side);
    return hover->time >= selection.begin && hover->time <= selection.end ? NULL : hover;
}

void ts_navigate_to_path(TsLaneArea *area)
{
    TsView *view = ts_lane_area_view(area);
    const TsHit *slice = find_hovered_slice(area);
    const TsRow *row = ts_lane_area_focus_row(area);
    const TsSide side = slice ? slice->side : ts_lane_area_side(area);
    const TsRange range = slice ? slice->target.range : ts_view_choose_path_range(view, side);
    guint task = slice ? slice->target.task : ts_view_get_picked(view, side);
    if (task == TS_NO_TASK && row)
        task = row->owner.task;
    if (task == TS_NO_TASK)
        ts_toast(area, _("Click a slice first, or click a task and drag over a range"));
    else if (!ts_view_show_path(view, side, task, range))
        ts_toast(area, _("The task did not live in that range"));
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
    TsView *view = ts_lane_area_view(area);
    const TsRange place = find_place(area);
    mark_once(view, ts_lane_area_side(area), place.end);
    return mark_once(view, ts_lane_area_side(area), place.begin);
}

void ts_navigate_to_marker(TsLaneArea *area, int direction)
{
    if (!ts_view_step_to_marker(ts_lane_area_view(area), ts_lane_area_side(area), direction))
        ts_toast(area, _("No marker in that direction"));
}

static const TsTask *need_picked_task(TsLaneArea *area)
{
    const TsTask *task = ts_view_get_picked_task(ts_lane_area_view(area), ts_lane_area_side(area));
    if (!task)
        ts_toast(area, _("Click a task first"));
    return task;
}

void ts_navigate_to_run(TsLaneArea *area, int direction)
{
    const TsTask *task = need_picked_task(area);
    if (task && !ts_view_step_to_run(ts_lane_area_view(area), ts_lane_area_side(area), direction))
        ts_toast(area, direction > 0 ? _("%s has no later run") : _("%s has no earlier run"), task->name);
}

void ts_navigate_to_waker(TsLaneArea *area)
{
    TsView *view = ts_lane_area_view(area);
    const TsSide side = ts_lane_area_side(area);
    const TsTask *task = need_picked_task(area);
    const TsWalk *walk = task ? ts_lane_area_need_walk(area, side, ts_navigate_to_waker) : NULL;
    if (!walk)
        return;
    const TsWakeup *wakeup = ts_view_step_to_waker(view, side, walk);
    if (!wakeup) {
        ts_toast(area, _("The trace has no earlier wake-up of %s"), task->name);
        return;
    }
    g_autofree char *description = ts_walk_describe(walk, wakeup);
    ts_toast(area, "%s: %s", task->name, description);
}
