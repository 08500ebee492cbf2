#include "ui/panel/pages/chart-view.h"

#include "base/work.h"
#include "draw/paint-chart.h"
#include "ui/look.h"
#include "ui/panel/dialogs/export-dialog.h"
#include "ui/picture-work.h"

struct _TsChartView {
    AdwBin parent;
    GtkWidget *area;
    GPtrArray *charts;
    guint index;
    GCancellable *copying;
};

G_DEFINE_FINAL_TYPE(TsChartView, ts_chart_view, ADW_TYPE_BIN)

const TsChart *ts_chart_view_get_chart(TsChartView *self)
{
    return self->charts->pdata[self->index];
}

void ts_chart_view_set_chart(TsChartView *self, GPtrArray *charts, guint index)
{
    g_ptr_array_ref(charts);
    g_clear_pointer(&self->charts, g_ptr_array_unref);
    self->charts = charts;
    self->index = index;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->area), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   ts_chart_view_get_chart(self)->title, -1);
    gtk_widget_queue_draw(self->area);
}

static void draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer self)
{
    g_autoptr(TsPainter) painter = ts_look_new_painter(self);
    ts_paint_chart(painter, cr, ts_chart_view_get_chart(self), width, height);
}

static gboolean on_query_tooltip(TsChartView *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
    g_autoptr(TsPainter) painter = ts_look_new_painter(self->area);
    g_autofree char *text =
        ts_chart_describe(painter, ts_chart_view_get_chart(self), gtk_widget_get_width(self->area),
                          gtk_widget_get_height(self->area), x, y);
    gtk_tooltip_set_text(tooltip, text);
    return text != NULL;
}

/* A picture owns what it is given, and outlives this widget's array. */
static GPtrArray *copy_chart(TsChartView *self)
{
    GPtrArray *alone = g_ptr_array_new_with_free_func((GDestroyNotify)ts_chart_free);
    g_ptr_array_add(alone, ts_chart_copy(ts_chart_view_get_chart(self)));
    return alone;
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TsChartView *self = TS_CHART_VIEW(widget);
    g_autoptr(GPtrArray) chart = copy_chart(self);
    TsPictureOptions options = {.scale = 2, .is_dark = ts_look_theme()->is_dark, .title = ""};
    ts_picture_copy_in_worker(widget, &self->copying, ts_picture_new_charts(chart, &options));
}

static void export(GtkWidget *widget, const char *action, GVariant *parameter)
{
    g_autoptr(GPtrArray) chart = copy_chart(TS_CHART_VIEW(widget));
    ts_export_dialog_present_charts(widget, chart);
}

static void ts_chart_view_dispose(GObject *object)
{
    TsChartView *self = TS_CHART_VIEW(object);
    ts_work_cancel(&self->copying);
    gtk_widget_dispose_template(GTK_WIDGET(self), TS_TYPE_CHART_VIEW);
    g_clear_pointer(&self->charts, g_ptr_array_unref);
    G_OBJECT_CLASS(ts_chart_view_parent_class)->dispose(object);
}

static void ts_chart_view_class_init(TsChartViewClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_chart_view_dispose;
    gtk_widget_class_install_action(widget_class, "chart.copy", NULL, copy);
    gtk_widget_class_install_action(widget_class, "chart.export", NULL, export);
    gtk_widget_class_set_css_name(widget_class, "chart");
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("chart-view.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsChartView, area);
    gtk_widget_class_bind_template_callback(widget_class, on_query_tooltip);
}

static void ts_chart_view_init(TsChartView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(gtk_widget_queue_draw),
                            self->area, G_CONNECT_SWAPPED);
}
