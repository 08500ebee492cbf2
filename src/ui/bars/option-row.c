#include "ui/bars/option-row.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

typedef struct {
    TsSession *session;
    const TsOptionSpec *spec;
    GStrv choices;
    GtkWidget *control;
} Option;

static void option_free(gpointer data)
{
    Option *option = data;
    g_strfreev(option->choices);
    g_free(option);
}

static const char *value_of(const Option *option)
{
    return ts_options_get(ts_view_get_options(ts_session_view(option->session)), option->spec->name, NULL);
}

static void set_value(const Option *option, const char *value)
{
    g_autoptr(GError) error = NULL;
    gtk_widget_remove_css_class(option->control, "error");
    if (g_strcmp0(value, value_of(option)) == 0 ||
        ts_view_set_option(ts_session_view(option->session), option->spec->name, value, &error))
        return;
    gtk_widget_add_css_class(option->control, "error");
    ts_session_toast(option->session, "%s", error->message);
}

static void on_flag_changed(const Option *option)
{
    set_value(option, gtk_switch_get_active(GTK_SWITCH(option->control)) ? "" : NULL);
}

static void on_choice_changed(const Option *option)
{
    const guint index = adw_combo_row_get_selected(ADW_COMBO_ROW(option->control));
    set_value(option, index > 0 ? option->choices[index] : NULL);
}

static void on_text_applied(const Option *option)
{
    const char *text = gtk_editable_get_text(GTK_EDITABLE(option->control));
    set_value(option, *text ? text : NULL);
}

static void on_view_changed(GObject *row, guint changes)
{
    const Option *option = g_object_get_data(row, "option");
    if (!(changes & (TS_CHANGED_OPTIONS | TS_CHANGED_TRACES)))
        return;
    const char *value = value_of(option);
    g_signal_handlers_block_matched(option->control, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, (gpointer)option);
    if (option->spec->type == TS_OPTION_FLAG) {
        gtk_switch_set_active(GTK_SWITCH(option->control), value != NULL);
    } else if (option->spec->type == TS_OPTION_CHOICE) {
        guint index = g_strv_length(option->choices) - 1;
        while (index > 0 && g_strcmp0(option->choices[index], value) != 0)
            index--;
        adw_combo_row_set_selected(ADW_COMBO_ROW(option->control), index);
    } else if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(option->control)), value ? value : "")) {
        /* Setting the same text would bring back the button that has just applied it. */
        gtk_editable_set_text(GTK_EDITABLE(option->control), value ? value : "");
    }
    g_signal_handlers_unblock_matched(option->control, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, (gpointer)option);
}

static GtkWidget *new_flag_row(Option *option)
{
    option->control = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
    g_signal_connect_swapped(option->control, "notify::active", G_CALLBACK(on_flag_changed), option);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "activatable-widget", option->control, NULL);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row), option->control);
    return row;
}

static GtkWidget *new_choice_row(Option *option)
{
    option->choices = ts_option_values(option->spec);
    g_auto(GStrv) labels = ts_option_labels(option->spec);
    g_autoptr(GtkStringList) model = gtk_string_list_new((const char *const *)labels);
    option->control = g_object_new(ADW_TYPE_COMBO_ROW, "model", model, NULL);
    g_signal_connect_swapped(option->control, "notify::selected", G_CALLBACK(on_choice_changed), option);
    return option->control;
}

static GtkWidget *new_text_row(Option *option)
{
    option->control = g_object_new(ADW_TYPE_ENTRY_ROW, "show-apply-button", TRUE, NULL);
    g_signal_connect_swapped(option->control, "apply", G_CALLBACK(on_text_applied), option);
    return option->control;
}

GtkWidget *ts_option_row_new(TsSession *session, const TsOptionSpec *spec)
{
    Option *option = g_new(Option, 1);
    *option = (Option){session, spec};
    GtkWidget *row;
    if (spec->type == TS_OPTION_FLAG)
        row = new_flag_row(option);
    else if (spec->type == TS_OPTION_CHOICE)
        row = new_choice_row(option);
    else
        row = new_text_row(option);
    g_object_set(row, "title", _(spec->title), "tooltip-text", _(spec->description), NULL);
    g_object_set_data_full(G_OBJECT(row), "option", option, option_free);
    g_signal_connect_object(ts_session_view(session), "changed", G_CALLBACK(on_view_changed), row,
                            G_CONNECT_SWAPPED);
    return row;
}
