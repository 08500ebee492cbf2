#include "ui/timeline/pointer.h"

#include "ui/timeline/navigation.h"

#include <math.h>

#define PIXELS_PER_NOTCH 40.0
#define ZOOM_PER_NOTCH 1.25
#define PAN_PER_NOTCH 0.08

typedef struct {
    TsLaneArea *area;
    double scale; /* so far */
} Pinch;

static gboolean on_scroll(GtkEventControllerScroll *scroll, double dx, double dy, TsLaneArea *area)
{
    const GdkModifierType state = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
    const double notches =
        gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? 1 : 1 / PIXELS_PER_NOTCH;
    const TsFrame frame = ts_lane_area_frame(area);
    if (state & GDK_CONTROL_MASK)
        ts_navigate_zoom(area, pow(ZOOM_PER_NOTCH, -dy * notches));
    else if ((state & GDK_SHIFT_MASK) || fabs(dx) > fabs(dy))
        ts_view_pan(frame.view, frame.pane, (fabs(dx) > fabs(dy) ? dx : dy) * notches * PAN_PER_NOTCH);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void on_pinch_begin(GtkGesture *gesture, GdkEventSequence *sequence, Pinch *pinch)
{
    pinch->scale = 1;
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
}

static void on_pinch(GtkGesture *gesture, double scale, Pinch *pinch)
{
    const TsFrame frame = ts_lane_area_frame(pinch->area);
    double x;
    double y;
    if (scale <= 0 || !gtk_gesture_get_bounding_box_center(gesture, &x, &y))
        return;
    ts_view_zoom(frame.view, frame.pane, scale / pinch->scale,
                 ts_frame_time_at(&frame, frame.pane, MAX(x, frame.label_width)));
    pinch->scale = scale;
}

/* Both come before the scrolled window, which would take them for vertical scrolling. */
void ts_pointer_attach_wheel(GtkWidget *pane, TsLaneArea *area)
{
    GtkEventController *scroll = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    gtk_event_controller_set_propagation_phase(scroll, GTK_PHASE_CAPTURE);
    g_signal_connect(scroll, "scroll", G_CALLBACK(on_scroll), area);
    gtk_widget_add_controller(pane, scroll);

    Pinch *pinch = TS_NEW(Pinch, area, 1);
    g_object_set_data_full(G_OBJECT(pane), "pinch", pinch, g_free);
    GtkGesture *zoom = gtk_gesture_zoom_new();
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(zoom), GTK_PHASE_CAPTURE);
    g_signal_connect(zoom, "begin", G_CALLBACK(on_pinch_begin), pinch);
    g_signal_connect(zoom, "scale-changed", G_CALLBACK(on_pinch), pinch);
    gtk_widget_add_controller(pane, GTK_EVENT_CONTROLLER(zoom));
}
