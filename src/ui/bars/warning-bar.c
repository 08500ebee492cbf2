#include "ui/bars/warning-bar.h"

#include <glib/gi18n-lib.h>

struct _TsWarningBar {
    AdwBin parent;
    GtkLabel *first;
    GtkLabel *all;
    GtkMenuButton *details;
};

G_DEFINE_FINAL_TYPE(TsWarningBar, ts_warning_bar, ADW_TYPE_BIN)

static GStrv list_warnings(TsView *view)
{
    const guint n_traces = ts_view_count_sides(view);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (TsSide side = 0; side < n_traces; side++) {
        TsTrace *trace = ts_view_get_trace(view, side);
        for (const char *const *warning = ts_trace_warnings(trace); *warning; warning++) {
            g_autofree char *named = g_strdup_printf("%s: %s", ts_trace_title(trace), *warning);
            g_autofree char *text = ts_text_printable(n_traces > 1 ? named : *warning);
            g_strv_builder_add(list, text);
        }
    }
    return g_strv_builder_end(list);
}

static void show(TsWarningBar *self, GStrv warnings)
{
    const guint count = g_strv_length(warnings);
    g_autofree char *all = g_strjoinv("\n\n", warnings);
    g_autofree char *label = g_strdup_printf(ngettext("%u Warning", "%u Warnings", count), count);
    gtk_label_set_text(self->first, count > 0 ? warnings[0] : "");
    gtk_label_set_text(self->all, all);
    gtk_menu_button_set_label(self->details, label);
    gtk_widget_set_visible(GTK_WIDGET(self), count > 0);
}

static void on_view_changed(TsWarningBar *self, TsViewChanges changes, gpointer origin, TsView *view)
{
    if (!(changes & TS_CHANGED_TRACES))
        return;
    g_auto(GStrv) warnings = list_warnings(view);
    show(self, warnings);
}

void ts_warning_bar_tell(TsWarningBar *self, const char *warning)
{
    g_autofree char *printable = warning ? ts_text_printable(warning) : NULL;
    show(self, (char *[]){printable, NULL});
}

static void ts_warning_bar_class_init(TsWarningBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/warning-bar.ui");
    gtk_widget_class_bind_template_child(widget_class, TsWarningBar, first);
    gtk_widget_class_bind_template_child(widget_class, TsWarningBar, all);
    gtk_widget_class_bind_template_child(widget_class, TsWarningBar, details);
    gtk_widget_class_bind_template_callback(widget_class, gtk_widget_hide);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
}

static void ts_warning_bar_init(TsWarningBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *ts_warning_bar_new(TsView *view)
{
    GtkWidget *self = g_object_new(TS_TYPE_WARNING_BAR, NULL);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
    return self;
}
