#include "ui/timeline/row-actions.h"

#include "ui/feedback.h"
#include "ui/timeline/navigation.h"
#include "view/history.h"
#include "view/inspection.h"
#include "view/shown-path.h"
#include "view/shown-signals.h"

#include <glib/gi18n-lib.h>

#define MIN_HEIGHT 12
#define MAX_HEIGHT 600
#define HEIGHT_STEP 12

const char *ts_row_command(const TsRow *row)
{
    if (!row || row->kind != TS_ROW_LANE || row->lane->kind != TS_LANE_NOTICE || !ts_lane_is_loaded(row->lane))
        return NULL;
    return row->lane->missing_command;
}

const TsOptionSpec *ts_row_wanted_option(const TsRow *row)
{
    return row && row->kind == TS_ROW_LANE ? row->lane->wanted_option : NULL;
}

gboolean ts_hit_is_task_slice(TsLaneArea *area, const TsHit *hit)
{
    const TsRow *row = ts_view_get_row(ts_lane_area_view(area), ts_lane_area_frame(area).pane, hit->row);
    return row && row->kind == TS_ROW_LANE && row->lane->kind == TS_LANE_SLICES &&
           row->owner.task != TS_NO_TASK && hit->item != TS_NO_SPAN;
}

void ts_row_toggle(TsView *view, const TsRow *row)
{
    if (row->is_expandable)
        ts_view_set_expanded(view, row->key, !row->is_expanded);
}

/* The rows of its kind above it change too, so the pane scrolls to keep this one under the pointer. */
void ts_rows_resize(TsLaneArea *area, int height)
{
    const TsRow *row = ts_lane_area_focus_row(area);
    if (!row)
        return;
    const int top = row->y;
    ts_view_resize_kind(ts_lane_area_view(area), row, height ? CLAMP(height, MIN_HEIGHT, MAX_HEIGHT) : 0);
    row = ts_lane_area_focus_row(area);
    if (row)
        ts_lane_area_scroll_by(area, row->y - top);
}

TsSubject ts_rows_find_signals_subject(TsLaneArea *area)
{
    TsView *view = ts_lane_area_view(area);
    const TsRow *row = ts_lane_area_focus_row(area);
    if (row && ts_view_can_show_signals(view, row->side, row->owner))
        return row->owner;
    const TsTask *picked = ts_view_get_picked_task(view, ts_lane_area_side(area));
    return picked ? ts_task_subject(picked) : TS_TRACE_SUBJECT;
}

void ts_rows_toggle_signals(TsLaneArea *area)
{
    TsView *view = ts_lane_area_view(area);
    const TsSide side = ts_lane_area_side(area);
    const TsSubject subject = ts_rows_find_signals_subject(area);
    if (!ts_view_can_show_signals(view, side, subject))
        ts_toast(area, _("Click a task or a CPU first"));
    else if (ts_view_shows_signals(view, side, subject))
        ts_view_close_signals(view, side, subject);
    else
        ts_view_show_signals(view, side, subject);
}

void ts_rows_move_focus(TsLaneArea *area, int count)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const gint64 last = (gint64)ts_view_count_rows(frame.view, frame.pane) - 1;
    const guint focus = ts_lane_area_focus_index(area);
    if (last < 0)
        return;
    gint64 index = (gint64)focus + count;
    if (focus == TS_NO_ROW)
        index =
            (gint64)ts_view_row_at(frame.view, frame.pane, frame.scroll) + (count > 0 ? count - 1 : count + 1);
    ts_lane_area_go_to_row(area, CLAMP(index, 0, last));
}

void ts_rows_move_focus_by_page(TsLaneArea *area, int direction)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const TsRow *row = ts_lane_area_focus_row(area);
    const guint index = ts_view_row_at(frame.view, frame.pane,
                                       MAX((row ? row->y : frame.scroll) + direction * frame.height, 0));
    if (index == TS_NO_ROW)
        ts_rows_move_focus(area, G_MAXINT);
    else
        ts_lane_area_go_to_row(area, index);
}

/* The nearest row in that direction that could change places with row `from`, or TS_NO_ROW. */
static guint find_sibling(const TsFrame *frame, guint from, int direction)
{
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, from);
    const guint n_rows = ts_view_count_rows(frame->view, frame->pane);
    for (guint i = from + direction; i < n_rows; i += direction) {
        const TsRow *other = ts_view_get_row(frame->view, frame->pane, i);
        if (other->depth < row->depth)
            break;
        if (other->depth == row->depth && !g_str_equal(other->key, row->key))
            return i;
    }
    return TS_NO_ROW;
}

void ts_rows_move(TsLaneArea *area, int direction)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const guint from = ts_lane_area_focus_index(area);
    const guint to = from == TS_NO_ROW ? TS_NO_ROW : find_sibling(&frame, from, direction);
    if (to != TS_NO_ROW && ts_view_move_row(frame.view, frame.pane, from, to))
        ts_rows_move_focus(area, 0);
}

/* Where a row ends, with the rows under it. */
static int find_bottom(const TsFrame *frame, guint index)
{
    const guint depth = ts_view_get_row(frame->view, frame->pane, index)->depth;
    for (guint i = index + 1; i < ts_view_count_rows(frame->view, frame->pane); i++) {
        const TsRow *row = ts_view_get_row(frame->view, frame->pane, i);
        if (row->depth <= depth)
            return row->y;
    }
    return ts_view_get_height(frame->view, frame->pane);
}

/* Each step waits until the pointer is where the row would land, so rows of unequal height do not flicker. */
void ts_rows_drag(TsLaneArea *area, double y)
{
    const TsFrame frame = ts_lane_area_frame(area);
    guint from;
    while ((from = ts_lane_area_focus_index(area)) != TS_NO_ROW) {
        const int top = ts_view_get_row(frame.view, frame.pane, from)->y;
        const int height = find_bottom(&frame, from) - top;
        const guint to = find_sibling(&frame, from, y < top ? -1 : 1);
        if (to == TS_NO_ROW || (y >= top && y < top + height))
            return;
        const gboolean is_there = to < from ? y < ts_view_get_row(frame.view, frame.pane, to)->y + height
                                            : y >= find_bottom(&frame, to) - height;
        if (!is_there || !ts_view_move_row(frame.view, frame.pane, from, to))
            return;
        /* Only ever go on in one direction. */
        const int landed = ts_lane_area_focus_row(area)->y;
        if (landed == top || (to < from) != (y < landed))
            return;
    }
}

void ts_rows_grow(TsLaneArea *area, int direction)
{
    const TsRow *row = ts_lane_area_focus_row(area);
    if (row)
        ts_rows_resize(area, MAX(row->height + direction * HEIGHT_STEP, 1));
}

void ts_rows_expand(TsLaneArea *area)
{
    const TsRow *row = ts_lane_area_focus_row(area);
    if (row)
        ts_row_toggle(ts_lane_area_view(area), row);
}

void ts_rows_pin(TsLaneArea *area)
{
    const TsRow *row = ts_lane_area_focus_row(area);
    if (!row)
        return;
    ts_view_set_pinned(ts_lane_area_view(area), row->key, !row->is_pinned);
    ts_rows_move_focus(area, 0);
}

void ts_rows_hide(TsLaneArea *area)
{
    const TsFrame frame = ts_lane_area_frame(area);
    const guint index = ts_lane_area_focus_index(area);
    if (index == TS_NO_ROW)
        return;
    if (ts_lane_area_focus_row(area)->kind == TS_ROW_PATH) {
        ts_view_close_path(frame.view, ts_lane_area_side(area));
        return;
    }
    if (ts_row_is_signals(ts_lane_area_focus_row(area))) {
        ts_rows_toggle_signals(area);
        return;
    }
    ts_view_set_hidden(frame.view, ts_lane_area_focus_row(area)->key, TRUE);
    const guint n_rows = ts_view_count_rows(frame.view, frame.pane);
    if (n_rows > 0)
        ts_lane_area_go_to_row(area, MIN(index, n_rows - 1));
    ts_toast(area, _("Lane hidden. The Lanes sidebar brings it back."));
}

void ts_rows_activate(TsLaneArea *area)
{
    const TsRow *row = ts_lane_area_focus_row(area);
    if (!row)
        return;
    const TsFrame frame = ts_lane_area_frame(area);
    const TsHit hit = ts_navigate_hover_at_cursor(area);
    TsTarget thing = ts_hit_find_thing(&frame, &hit);
    if (thing.range.begin == TS_NO_TIME && row->kind == TS_ROW_TASK)
        thing.task = row->owner.task;
    if (ts_row_command(row)) {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(area)), ts_row_command(row));
        ts_toast(area, _("Copied “%s”"), ts_row_command(row));
    } else if (ts_row_wanted_option(row)) {
        gtk_widget_activate_action(GTK_WIDGET(area), "win.enter-option", "s", ts_row_wanted_option(row)->name);
    } else if (thing.task != TS_NO_TASK || thing.range.begin != TS_NO_TIME) {
        const TsSide side = row->side;
        ts_view_begin_jump(frame.view);
        ts_view_inspect(frame.view, side, &thing);
        if (thing.task != TS_NO_TASK)
            ts_view_pick(frame.view, side, thing.task);
        ts_view_end_change(frame.view, NULL);
    } else {
        ts_rows_expand(area);
    }
}
