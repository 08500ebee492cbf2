#include "ui/timeline/strip.h"

#include <adwaita.h>

struct _TsStrip {
    GtkWidget parent;
    TsLaneArea *area;
    TsPaintFunc paint;
};

G_DEFINE_FINAL_TYPE(TsStrip, ts_strip, GTK_TYPE_WIDGET)

static void ts_strip_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TsStrip *self = TS_STRIP(widget);
    if (!ts_lane_area_is_live(self->area))
        return;
    const TsFrame frame = ts_lane_area_frame(self->area);
    g_autoptr(GskRenderNode) node =
        ts_paint_node(widget, self->paint, ts_lane_area_painter(self->area), &frame);
    gtk_snapshot_append_node(snapshot, node);
}

static void ts_strip_class_init(TsStripClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = ts_strip_snapshot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void ts_strip_init(TsStrip *self)
{
}

GtkWidget *ts_strip_new(TsLaneArea *area, TsPaintFunc paint, int height, const char *accessible_name)
{
    TsStrip *self = g_object_new(TS_TYPE_STRIP, "height-request", height, NULL);
    self->area = area;
    self->paint = paint;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, accessible_name, -1);
    g_signal_connect_object(ts_lane_area_view(area), "changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(gtk_widget_queue_draw),
                            self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
