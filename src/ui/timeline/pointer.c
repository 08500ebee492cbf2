#include "ui/timeline/pointer.h"

#include "ui/timeline/row-actions.h"
#include "ui/timeline/timeline.h"
#include "view/history.h"
#include "view/inspection.h"
#include "view/shown-path.h"

#include <math.h>

#define EDGE_REACH 4

typedef enum {
    DRAG_NONE,
    DRAG_SELECT,
    DRAG_PAN,
    DRAG_OFFSET,
    DRAG_RESIZE_ROW,
    DRAG_MOVE_ROW,
} DragKind;

typedef struct {
    GtkWidget *widget;
    TsLaneArea *area;
    TsView *view;
    graphene_point_t last_motion;
    TsRange clicked; /* by the last single click, which may have moved things by opening the details */

    /* As they were at the press. */
    DragKind drag;
    int n_press; /* of the primary button; 0 for another */
    gboolean has_moved;
    double x;
    double y;
    TsHit hit;
    TsRange range;
    gint64 anchor; /* the end of the selection that stays */
    gint64 offset;
    int scroll;
    int row_height;
} Pointer;

static gboolean is_on_ruler(const Pointer *pointer)
{
    return pointer->widget != GTK_WIDGET(pointer->area);
}

/* The ruler, and the room below the rows, count as a lane with nothing in it. */
static TsHit hit_at(const Pointer *pointer, const TsFrame *frame, double x, double y)
{
    TsHit hit = is_on_ruler(pointer) ? ts_hit_nothing(frame) : ts_hit_test(frame, x, y);
    if (hit.part == TS_HIT_NOTHING && x >= frame->label_width) {
        hit.part = TS_HIT_LANE;
        hit.time = ts_frame_time_at(frame, hit.side, x);
    }
    return hit;
}

/* If x is on one end of the selection, gives the other. */
static gboolean find_far_end(const TsFrame *frame, TsSide side, double x, gint64 *far_end)
{
    const TsRange selection = ts_view_get_selection(frame->view, side);
    if (!ts_view_has_selection(frame->view, side))
        return FALSE;
    const double to_begin = fabs(ts_frame_x_of(frame, side, selection.begin) - x);
    const double to_end = fabs(ts_frame_x_of(frame, side, selection.end) - x);
    if (MIN(to_begin, to_end) > EDGE_REACH)
        return FALSE;
    *far_end = to_begin < to_end ? selection.end : selection.begin;
    return TRUE;
}

static const char *choose_cursor(const Pointer *pointer, const TsFrame *frame, const TsHit *hit, double x)
{
    gint64 far_end;
    if (hit->part == TS_HIT_ROW_EDGE)
        return "row-resize";
    if (hit->part != TS_HIT_LANE)
        return hit->part == TS_HIT_CLOSER ? "pointer" : NULL;
    if (is_on_ruler(pointer) && ts_hit_marker(frame, x) != TS_NO_ROW)
        return "pointer";
    if (hit->row != TS_NO_ROW && ts_row_command(ts_view_get_row(frame->view, frame->pane, hit->row)))
        return "copy";
    if (hit->row != TS_NO_ROW && ts_row_wanted_option(ts_view_get_row(frame->view, frame->pane, hit->row)))
        return "pointer";
    return find_far_end(frame, hit->side, x, &far_end) ? "col-resize" : NULL;
}

static void on_motion(Pointer *pointer, double x, double y)
{
    /* GTK repeats the last motion after each layout. */
    const graphene_point_t point = GRAPHENE_POINT_INIT(x, y);
    if (graphene_point_equal(&point, &pointer->last_motion) || !ts_lane_area_is_live(pointer->area))
        return;
    pointer->last_motion = point;
    ts_lane_area_set_pointer_x(pointer->area, x);
    if (pointer->drag != DRAG_NONE)
        return;
    const TsFrame frame = ts_lane_area_frame(pointer->area);
    const TsHit hit = hit_at(pointer, &frame, x, y);
    if (!is_on_ruler(pointer))
        ts_lane_area_hover(pointer->area, x, y);
    gtk_widget_set_cursor_from_name(pointer->widget, choose_cursor(pointer, &frame, &hit, x));
}

static void on_leave(Pointer *pointer)
{
    pointer->last_motion = GRAPHENE_POINT_INIT(-1, -1);
    ts_lane_area_set_pointer_x(pointer->area, -1);
    ts_lane_area_clear_hover(pointer->area);
}

static DragKind choose_drag(const Pointer *pointer, GtkGesture *gesture)
{
    const guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture));
    const GdkModifierType state = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
    const gboolean is_touch = gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(gesture)) != NULL;
    if (button == GDK_BUTTON_SECONDARY)
        return DRAG_NONE;
    if (button == GDK_BUTTON_MIDDLE || (state & GDK_SHIFT_MASK) || (is_touch && !is_on_ruler(pointer)))
        return DRAG_PAN;
    if ((state & GDK_CONTROL_MASK) && ts_view_count_sides(pointer->view) == TS_N_SIDES)
        return DRAG_OFFSET;
    switch (pointer->hit.part) {
    case TS_HIT_LANE:
        return DRAG_SELECT;
    case TS_HIT_ROW_EDGE:
        return DRAG_RESIZE_ROW;
    case TS_HIT_LABEL:
        return DRAG_MOVE_ROW;
    default:
        return DRAG_NONE;
    }
}

static void on_drag_begin(Pointer *pointer, double x, double y, GtkGesture *gesture)
{
    const TsFrame frame = ts_lane_area_frame(pointer->area);
    pointer->hit = hit_at(pointer, &frame, x, y);
    pointer->drag = choose_drag(pointer, gesture);
    pointer->has_moved = FALSE;
    pointer->x = x;
    pointer->y = y;
    pointer->range = ts_view_get_range(pointer->view, pointer->hit.side);
    pointer->offset = ts_view_get_offset(pointer->view);
    pointer->scroll = frame.scroll;
    if (!find_far_end(&frame, pointer->hit.side, x, &pointer->anchor))
        pointer->anchor = pointer->hit.time;

    gtk_widget_grab_focus(GTK_WIDGET(pointer->area));
    if (pointer->hit.row != TS_NO_ROW) {
        ts_lane_area_set_focus_index(pointer->area, pointer->hit.row);
        pointer->row_height = ts_view_get_row(pointer->view, frame.pane, pointer->hit.row)->height;
    }
}

static void pan(const Pointer *pointer, gint64 shift, double dy)
{
    ts_view_set_range(pointer->view, pointer->hit.side, ts_range_shift(pointer->range, -shift));
    if (!is_on_ruler(pointer))
        gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(pointer->area)),
                                 pointer->scroll - dy);
}

static void on_drag_update(Pointer *pointer, double dx, double dy)
{
    if (!pointer->has_moved && hypot(dx, dy) < TS_DRAG_THRESHOLD)
        return;
    pointer->has_moved = TRUE;
    ts_lane_area_clear_hover(pointer->area);
    if (pointer->drag == DRAG_PAN || pointer->drag == DRAG_OFFSET || pointer->drag == DRAG_MOVE_ROW)
        gtk_widget_set_cursor_from_name(pointer->widget, "grabbing");

    const TsFrame frame = ts_lane_area_frame(pointer->area);
    const TsSide side = pointer->hit.side;
    const TsRow *row = ts_lane_area_focus_row(pointer->area);
    const double x = CLAMP(pointer->x + dx, frame.label_width, frame.width);
    const gint64 shift =
        llround(dx * (double)ts_range_length(pointer->range) / (frame.width - frame.label_width));
    if (pointer->drag == DRAG_SELECT)
        ts_view_set_selection(pointer->view, side,
                              (TsRange){pointer->anchor, ts_frame_time_at(&frame, side, x)});
    else if (pointer->drag == DRAG_PAN)
        pan(pointer, shift, dy);
    else if (pointer->drag == DRAG_OFFSET)
        ts_view_set_offset(pointer->view, pointer->offset - shift);
    else if (pointer->drag == DRAG_RESIZE_ROW && row)
        ts_rows_resize(pointer->area, MAX(pointer->row_height + (int)dy, 1));
    else if (pointer->drag == DRAG_MOVE_ROW)
        ts_rows_drag(pointer->area, frame.scroll + pointer->y + dy);
}

static void inspect_owner(TsView *view, TsSide side, TsSubject owner)
{
    ts_view_begin_jump(view);
    ts_view_inspect(view, side, &TS_ROW_TARGET(owner.cpu, owner.task, NULL));
    if (owner.task != TS_NO_TASK)
        ts_view_pick(view, side, owner.task);
    ts_view_end_change(view, NULL);
}

static void click_label(const Pointer *pointer, const TsRow *row, int n_press)
{
    if (pointer->hit.part == TS_HIT_ROW_EDGE && n_press == 2)
        ts_rows_resize(pointer->area, 0);
    else if (pointer->hit.part == TS_HIT_CLOSER)
        ts_rows_hide(pointer->area);
    else if (row->kind == TS_ROW_PATH)
        ts_view_frame(pointer->view, row->side, ts_view_get_path(pointer->view, row->side).range);
    else if (pointer->hit.part == TS_HIT_EXPANDER || row->kind == TS_ROW_GROUP || n_press == 2)
        ts_row_toggle(pointer->view, row);
    else if (row->kind == TS_ROW_TASK || row->kind == TS_ROW_CPU)
        inspect_owner(pointer->view, row->side, row->owner);
}

static void click_lane(Pointer *pointer, gboolean inspects)
{
    const TsHit *hit = &pointer->hit;
    const TsFrame frame = ts_lane_area_frame(pointer->area);
    const TsTarget thing = ts_hit_find_thing(&frame, hit);
    pointer->clicked = thing.range;
    (is_on_ruler(pointer) ? ts_view_begin_change : ts_view_begin_jump)(pointer->view);
    ts_view_set_cursor(pointer->view, hit->side, hit->time);
    if (ts_hit_is_task_slice(pointer->area, hit))
        ts_view_set_highlight(pointer->view, hit->side, hit->target.range);
    if (!is_on_ruler(pointer) && inspects)
        ts_view_inspect(pointer->view, hit->side, &thing);
    if (!is_on_ruler(pointer))
        ts_view_pick(pointer->view, hit->side, hit->target.task);
    ts_view_end_change(pointer->view, NULL);
}

static void select_clicked(const Pointer *pointer)
{
    ts_view_begin_jump(pointer->view);
    ts_view_set_selection(pointer->view, pointer->hit.side, pointer->clicked);
    ts_view_frame(pointer->view, pointer->hit.side, pointer->clicked);
    ts_view_end_change(pointer->view, NULL);
}

static void click(Pointer *pointer, int n_press)
{
    const TsFrame frame = ts_lane_area_frame(pointer->area);
    const TsRow *row = pointer->hit.row == TS_NO_ROW ? NULL : ts_lane_area_focus_row(pointer->area);
    const guint marker = is_on_ruler(pointer) ? ts_hit_marker(&frame, pointer->x) : TS_NO_ROW;
    if (marker != TS_NO_ROW)
        ts_timeline_edit_marker(pointer->area, frame.pane, marker);
    else if (pointer->hit.part == TS_HIT_LANE && (ts_row_command(row) || ts_row_wanted_option(row)))
        ts_rows_activate(pointer->area);
    else if (pointer->hit.part == TS_HIT_LANE && n_press == 2 && ts_range_length(pointer->clicked) > 0)
        select_clicked(pointer);
    else if (pointer->hit.part == TS_HIT_LANE)
        click_lane(pointer, TRUE);
    else if (row)
        click_label(pointer, row, n_press);
}

static void on_pressed(Pointer *pointer, int n_press)
{
    pointer->n_press = n_press;
}

/* A click is a drag that went nowhere. GTK's own click gesture loses its release to a slow frame. */
static void on_drag_end(Pointer *pointer, double dx, double dy, GtkGesture *gesture)
{
    GdkEventSequence *touch = gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(gesture));
    const gboolean is_taken = gtk_gesture_get_sequence_state(gesture, touch) == GTK_EVENT_SEQUENCE_DENIED;
    const int n_press = pointer->n_press;
    pointer->n_press = 0;
    pointer->drag = DRAG_NONE;
    gtk_widget_set_cursor(pointer->widget, NULL);
    if (n_press > 0 && !pointer->has_moved && !is_taken && gtk_widget_get_mapped(pointer->widget) &&
        ts_lane_area_is_live(pointer->area))
        click(pointer, n_press);
}

/* The menu acts on the selection, so a click inside that keeps it. */
static void on_menu_pressed(Pointer *pointer, int n_press, double x, double y, GtkGesture *gesture)
{
    on_drag_begin(pointer, x, y, gesture);
    const TsHit *hit = &pointer->hit;
    TsRange selection;
    const gboolean is_in_selection = ts_view_get_emphasis(pointer->view, hit->side, &selection) &&
                                     hit->time >= selection.begin && hit->time <= selection.end;
    const gboolean means_slice =
        ts_hit_is_task_slice(pointer->area, hit) && !ts_view_has_selection(pointer->view, hit->side);
    /* The details follow, but do not open under the menu. */
    if (hit->part == TS_HIT_LANE && (!is_in_selection || means_slice))
        click_lane(pointer, ts_view_get_inspected(pointer->view) != NULL);
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    ts_timeline_show_menu(pointer->area, x, is_on_ruler(pointer) ? 0.0 : y);
}

static gpointer add_gesture(GtkWidget *widget, GtkGesture *gesture, guint button)
{
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(gesture), button);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(gesture));
    return gesture;
}

void ts_pointer_attach(GtkWidget *widget, TsLaneArea *area)
{
    Pointer *pointer = TS_NEW(Pointer, .widget = widget, .area = area, .view = ts_lane_area_view(area));
    g_object_set_data_full(G_OBJECT(widget), "pointer", pointer, g_free);

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), pointer);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), pointer);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), pointer);
    gtk_widget_add_controller(widget, motion);

    GtkGesture *drag = add_gesture(widget, gtk_gesture_drag_new(), 0);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), pointer);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), pointer);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), pointer);

    g_signal_connect_swapped(add_gesture(widget, gtk_gesture_click_new(), GDK_BUTTON_PRIMARY), "pressed",
                             G_CALLBACK(on_pressed), pointer);
    g_signal_connect_swapped(add_gesture(widget, gtk_gesture_click_new(), GDK_BUTTON_SECONDARY), "pressed",
                             G_CALLBACK(on_menu_pressed), pointer);
}
