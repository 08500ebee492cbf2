#include "ui/panel/pages/chart-strip.h"

#include "ui/panel/pages/chart-view.h"

#include <glib/gi18n-lib.h>

#define LEAST_WIDTH 200
#define READABLE_WIDTH 300

struct _TsChartStrip {
    GtkWidget parent;
    GPtrArray *views; /* TsChartView */
    GtkWidget *more;
    guint first_shown;
    guint n_shown;
};

G_DEFINE_FINAL_TYPE(TsChartStrip, ts_chart_strip, GTK_TYPE_WIDGET)

static gboolean have_one_title(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(((const TsChart *)a)->title, ((const TsChart *)b)->title) == 0;
}

static guint fill_views(TsChartStrip *self, guint position, GPtrArray *charts, GPtrArray *earlier)
{
    for (guint i = 0; charts && i < charts->len; i++) {
        if (earlier && g_ptr_array_find_with_equal_func(earlier, charts->pdata[i], have_one_title, NULL))
            continue;
        if (position == self->views->len) {
            g_ptr_array_add(self->views, g_object_new(TS_TYPE_CHART_VIEW, NULL));
            gtk_widget_insert_before(self->views->pdata[position], GTK_WIDGET(self), self->more);
        }
        ts_chart_view_set_chart(self->views->pdata[position++], charts, i);
    }
    return position;
}

guint ts_chart_strip_set_charts(TsChartStrip *self, GPtrArray *first, GPtrArray *second)
{
    g_ptr_array_set_size(self->views, fill_views(self, fill_views(self, 0, first, NULL), second, first));
    gtk_widget_queue_resize(GTK_WIDGET(self));
    return self->views->len;
}

static void show_next(TsChartStrip *self)
{
    self->first_shown = self->first_shown + self->n_shown < self->views->len ? self->first_shown + 1 : 0;
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static void ts_chart_strip_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                                   int *natural, int *minimum_baseline, int *natural_baseline)
{
    gtk_widget_measure(TS_CHART_STRIP(widget)->more, orientation, -1, minimum, NULL, NULL, NULL);
    *natural = *minimum = orientation == GTK_ORIENTATION_HORIZONTAL ? LEAST_WIDTH : *minimum;
}

static void place(GtkWidget *child, gboolean is_shown, int x, int width, int height)
{
    gtk_widget_set_child_visible(child, is_shown);
    gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    if (is_shown)
        gtk_widget_size_allocate(child, &(GtkAllocation){x, 0, width, height}, -1);
}

static void ts_chart_strip_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TsChartStrip *self = TS_CHART_STRIP(widget);
    self->n_shown = MIN((guint)MAX(width / READABLE_WIDTH, 1), self->views->len);
    self->first_shown = MIN(self->first_shown, self->views->len - self->n_shown);

    int button_width = 0;
    if (self->n_shown < self->views->len)
        gtk_widget_measure(self->more, GTK_ORIENTATION_HORIZONTAL, -1, &button_width, NULL, NULL, NULL);
    place(self->more, button_width > 0, width - button_width, button_width, height);
    for (guint i = 0; i < self->views->len; i++) {
        int position = (int)i - (int)self->first_shown;
        int chart_width = (width - button_width) / (int)self->n_shown;
        /* The first one's left border hides under the divider. */
        place(self->views->pdata[i], position >= 0 && position < (int)self->n_shown, position * chart_width - 1,
              chart_width, height);
    }
}

static void ts_chart_strip_dispose(GObject *object)
{
    TsChartStrip *self = TS_CHART_STRIP(object);
    g_clear_pointer(&self->views, g_ptr_array_unref);
    g_clear_pointer(&self->more, gtk_widget_unparent);
    G_OBJECT_CLASS(ts_chart_strip_parent_class)->dispose(object);
}

static void ts_chart_strip_class_init(TsChartStripClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    G_OBJECT_CLASS(klass)->dispose = ts_chart_strip_dispose;
    widget_class->measure = ts_chart_strip_measure;
    widget_class->size_allocate = ts_chart_strip_size_allocate;
    gtk_widget_class_set_css_name(widget_class, "chartstrip");
}

static void ts_chart_strip_init(TsChartStrip *self)
{
    self->views = g_ptr_array_new_with_free_func((GDestroyNotify)gtk_widget_unparent);
    self->more =
        g_object_new(GTK_TYPE_BUTTON, "name", "more-charts", "icon-name", "pan-end-symbolic", "has-frame",
                     FALSE, "focus-on-click", FALSE, "tooltip-text", _("More Charts"), NULL);
    gtk_widget_set_parent(self->more, GTK_WIDGET(self));
    g_signal_connect_swapped(self->more, "clicked", G_CALLBACK(show_next), self);
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
