#include "ui/timeline/pointer.h"

#include <math.h>

#define GRIP_REACH 4

typedef struct {
    TsLaneArea *area;
    double x; /* of the press */
    TsRange range;
    gboolean is_sliding; /* else the drag draws a new range */
    gboolean has_moved;
} Drag;

/* The visible range can be slid unless it is everything. */
static gboolean is_on_grip(const TsFrame *frame, double x)
{
    const TsRange range = ts_view_get_range(frame->view, frame->pane);
    const TsRange bounds = ts_view_get_bounds(frame->view, frame->pane);
    return ts_range_length(range) < ts_range_length(bounds) &&
           x >= ts_frame_overview_x_of(frame, range.begin) - GRIP_REACH &&
           x <= ts_frame_overview_x_of(frame, range.end) + GRIP_REACH;
}

static void on_motion(GtkEventController *motion, double x, double y, TsLaneArea *area)
{
    const TsFrame frame = ts_lane_area_frame(area);
    gtk_widget_set_cursor_from_name(gtk_event_controller_get_widget(motion),
                                    ts_lane_area_is_live(area) && is_on_grip(&frame, x) ? "grab" : NULL);
}

static void on_begin(Drag *drag, double x, double y, GtkGesture *gesture)
{
    const TsFrame frame = ts_lane_area_frame(drag->area);
    *drag = (Drag){.area = drag->area,
                   .x = x,
                   .range = ts_view_get_range(frame.view, frame.pane),
                   .is_sliding = is_on_grip(&frame, x)};
    gtk_widget_grab_focus(GTK_WIDGET(drag->area));
}

static void on_update(Drag *drag, double dx)
{
    if (!drag->has_moved && fabs(dx) < TS_DRAG_THRESHOLD)
        return;
    drag->has_moved = TRUE;
    const TsFrame frame = ts_lane_area_frame(drag->area);
    const gint64 from = ts_frame_overview_time_at(&frame, MAX(drag->x, frame.label_width));
    const gint64 to = ts_frame_overview_time_at(&frame, CLAMP(drag->x + dx, frame.label_width, frame.width));
    if (drag->is_sliding)
        ts_view_set_range(frame.view, frame.pane, ts_range_shift(drag->range, to - from));
    else if (from != to)
        ts_view_set_range(frame.view, frame.pane, (TsRange){MIN(from, to), MAX(from, to)});
}

/* A click on the label shows everything, and one on the strip goes there. */
static void on_end(Drag *drag)
{
    if (drag->has_moved || !ts_lane_area_is_live(drag->area))
        return;
    const TsFrame frame = ts_lane_area_frame(drag->area);
    const gint64 time = ts_frame_overview_time_at(&frame, drag->x);
    if (drag->x < frame.label_width)
        ts_view_show_all(frame.view, frame.pane);
    else
        ts_view_frame(frame.view, frame.pane, (TsRange){time, time});
}

void ts_pointer_attach_overview(GtkWidget *overview, TsLaneArea *area)
{
    Drag *drag = TS_NEW(Drag, area);
    g_object_set_data_full(G_OBJECT(overview), "drag", drag, g_free);

    GtkGesture *gesture = gtk_gesture_drag_new();
    g_signal_connect_swapped(gesture, "drag-begin", G_CALLBACK(on_begin), drag);
    g_signal_connect_swapped(gesture, "drag-update", G_CALLBACK(on_update), drag);
    g_signal_connect_swapped(gesture, "drag-end", G_CALLBACK(on_end), drag);
    gtk_widget_add_controller(overview, GTK_EVENT_CONTROLLER(gesture));

    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect(motion, "motion", G_CALLBACK(on_motion), area);
    gtk_widget_add_controller(overview, motion);
}
