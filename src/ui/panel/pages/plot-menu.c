#include "ui/panel/pages/plot-menu.h"

#include "analyses/events/events.h"
#include "base/text.h"

#include <glib/gi18n-lib.h>

#define FIELD_KEY "ts-field"

static GStrv list_plotted(TsSession *session)
{
    return g_strsplit(ts_options_get(ts_view_get_options(ts_session_view(session)), TS_PLOT_OPTION, ""), ",",
                      -1);
}

static void on_toggled(GtkCheckButton *check, TsSession *session)
{
    const char *field = g_object_get_data(G_OBJECT(check), FIELD_KEY);
    g_auto(GStrv) plotted = list_plotted(session);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; plotted[i]; i++)
        if (!g_str_equal(plotted[i], field))
            g_strv_builder_add(builder, plotted[i]);
    if (gtk_check_button_get_active(check))
        g_strv_builder_add(builder, field);

    g_auto(GStrv) fields = g_strv_builder_end(builder);
    g_autofree char *value = fields[0] ? g_strjoinv(",", fields) : NULL;
    g_autoptr(GError) error = NULL;
    if (!ts_view_set_option(ts_session_view(session), TS_PLOT_OPTION, value, &error)) {
        ts_session_toast(session, "%s", error->message);
        g_signal_handlers_block_by_func(check, on_toggled, session);
        gtk_check_button_set_active(check, !gtk_check_button_get_active(check));
        g_signal_handlers_unblock_by_func(check, on_toggled, session);
    }
}

static void add_field(GtkWidget *list, TsSession *session, const char *field, gboolean is_plotted)
{
    g_autofree char *label = ts_text_printable(field);
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "label", label, "active", is_plotted, NULL);
    g_object_set_data_full(G_OBJECT(check), FIELD_KEY, g_strdup(field), g_free);
    g_signal_connect_object(check, "toggled", G_CALLBACK(on_toggled), session, G_CONNECT_DEFAULT);
    gtk_box_append(GTK_BOX(list), check);
}

GtkWidget *ts_plot_menu_new(TsSession *session, const char *const *offered)
{
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    g_auto(GStrv) plotted = list_plotted(session);
    for (guint i = 0; plotted[i]; i++)
        add_field(list, session, plotted[i], TRUE);
    for (guint i = 0; offered && offered[i]; i++)
        if (!g_strv_contains((const char *const *)plotted, offered[i]))
            add_field(list, session, offered[i], FALSE);
    if (!offered || !offered[0]) {
        GtkWidget *hint = gtk_label_new(_("Select an event that has numeric fields."));
        gtk_widget_add_css_class(hint, "dim-label");
        gtk_box_append(GTK_BOX(list), hint);
    }
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy", GTK_POLICY_NEVER,
                        "propagate-natural-height", TRUE, "max-content-height", 400, NULL);
}
