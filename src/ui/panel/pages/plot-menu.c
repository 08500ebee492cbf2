#include "ui/panel/pages/plot-menu.h"

#include "analyses/events/events.h"
#include "base/text.h"
#include "ui/feedback.h"
#include "view/view-options.h"

#include <glib/gi18n-lib.h>

#define FIELD_KEY "ts-field"
#define MENU_HEIGHT 400

static GStrv list_plotted(TsView *view)
{
    const char *list = ts_view_get_option(view, TS_PLOT_OPTION);
    return g_strsplit(list ? list : "", ",", -1);
}

static void on_toggled(GtkCheckButton *check, TsView *view)
{
    const char *field = g_object_get_data(G_OBJECT(check), FIELD_KEY);
    g_auto(GStrv) plotted = list_plotted(view);
    if (gtk_check_button_get_active(check) == g_strv_contains((const char *const *)plotted, field))
        return;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; plotted[i]; i++)
        if (!g_str_equal(plotted[i], field))
            g_strv_builder_add(builder, plotted[i]);
    if (gtk_check_button_get_active(check))
        g_strv_builder_add(builder, field);

    g_auto(GStrv) fields = g_strv_builder_end(builder);
    g_autofree char *value = fields[0] ? g_strjoinv(",", fields) : NULL;
    g_autoptr(GError) error = NULL;
    if (!ts_view_set_option(view, TS_PLOT_OPTION, value, &error)) {
        ts_toast(check, "%s", error->message);
        gtk_check_button_set_active(check, !gtk_check_button_get_active(check));
    }
}

static void add_field(GtkWidget *list, TsView *view, const char *field, gboolean is_plotted)
{
    g_autofree char *label = ts_text_printable(field);
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", label, "active", is_plotted, NULL);
    g_object_set_data_full(G_OBJECT(check), FIELD_KEY, g_strdup(field), g_free);
    g_signal_connect_object(check, "toggled", G_CALLBACK(on_toggled), view, G_CONNECT_DEFAULT);
    gtk_box_append(GTK_BOX(list), check);
}

GtkWidget *ts_plot_menu_new(TsView *view, const char *const *offered)
{
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    g_auto(GStrv) plotted = list_plotted(view);
    for (guint i = 0; plotted[i]; i++)
        add_field(list, view, plotted[i], TRUE);
    for (guint i = 0; offered && offered[i]; i++)
        if (!g_strv_contains((const char *const *)plotted, offered[i]))
            add_field(list, view, offered[i], FALSE);
    if (!offered || !offered[0]) {
        GtkWidget *hint = gtk_label_new(_("Select an event that has numeric fields."));
        gtk_widget_add_css_class(hint, "dim-label");
        gtk_box_append(GTK_BOX(list), hint);
    }
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                        "propagate-natural-height", TRUE, "max-content-height", MENU_HEIGHT, NULL);
}
