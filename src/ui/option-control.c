#include "ui/option-control.h"

#include "ui/feedback.h"
#include "view/view-options.h"

#define OPTION_KEY "ts-option"

typedef struct {
    const TsOptionSpec *spec;
    TsView *view;
    TsOptions *own; /* a reference, since a focused entry outlives its bar; NULL for an option of the lanes */
} Option;

static void free_option(gpointer data)
{
    Option *option = data;
    g_clear_pointer(&option->own, g_hash_table_unref);
    g_free(option);
}

const char *ts_option_control_get(GtkWidget *control)
{
    const Option *option = g_object_get_data(G_OBJECT(control), OPTION_KEY);
    return option->own ? ts_options_get(option->own, option->spec->name, NULL)
                       : ts_view_get_option(option->view, option->spec->name);
}

static char *read_control(GtkWidget *control, const TsOptionSpec *spec)
{
    if (spec->type == TS_OPTION_FLAG) {
        gboolean is_active;
        g_object_get(control, "active", &is_active, NULL);
        return is_active ? g_strdup("") : NULL;
    }
    if (spec->type == TS_OPTION_CHOICE) {
        g_auto(GStrv) values = ts_option_values(spec);
        guint index;
        g_object_get(control, "selected", &index, NULL);
        return index > 0 ? g_strdup(values[index]) : NULL;
    }
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(control))));
    return *text ? g_steal_pointer(&text) : NULL;
}

void ts_option_control_apply(GtkWidget *control)
{
    const Option *option = g_object_get_data(G_OBJECT(control), OPTION_KEY);
    g_autofree char *value = read_control(control, option->spec);
    g_autoptr(GError) error = NULL;
    gtk_widget_remove_css_class(control, "error");
    if (g_strcmp0(value, ts_option_control_get(control)) == 0)
        return;
    if (option->own) {
        ts_options_set(option->own, option->spec->name, value);
        gtk_widget_activate_action(control, "options.changed", NULL);
    } else if (!ts_view_set_option(option->view, option->spec->name, value, &error)) {
        gtk_widget_add_css_class(control, "error");
        ts_toast(control, "%s", error->message);
    }
}

static void show_value(GtkWidget *control, const TsOptionSpec *spec)
{
    const char *value = ts_option_control_get(control);
    gtk_widget_remove_css_class(control, "error");
    if (spec->type == TS_OPTION_FLAG) {
        g_object_set(control, "active", value != NULL, NULL);
    } else if (spec->type == TS_OPTION_CHOICE) {
        g_auto(GStrv) values = ts_option_values(spec);
        guint index = g_strv_length(values) - 1;
        while (index > 0 && g_strcmp0(values[index], value) != 0)
            index--;
        g_object_set(control, "selected", index, NULL);
    } else if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(control)), value ? value : "")) {
        /* Setting the same text would bring back the button that has just applied it. */
        gtk_editable_set_text(GTK_EDITABLE(control), value ? value : "");
    }
}

static void on_view_changed(GtkWidget *control, TsViewChanges changes)
{
    const Option *option = g_object_get_data(G_OBJECT(control), OPTION_KEY);
    if (!option->own && (changes & (TS_CHANGED_OPTIONS | TS_CHANGED_TRACES)))
        show_value(control, option->spec);
}

void ts_option_control_bind(GtkWidget *control, const TsOptionSpec *spec, TsView *view, TsOptions *own)
{
    Option *option = TS_NEW(Option, .spec = spec, .view = view,
                            .own = ts_is_lane_option(spec->name) ? NULL : g_hash_table_ref(own));
    g_object_set_data_full(G_OBJECT(control), OPTION_KEY, option, free_option);
    gtk_widget_set_name(control, spec->name);
    if (spec->type == TS_OPTION_CHOICE) {
        g_auto(GStrv) labels = ts_option_labels(spec);
        g_autoptr(GtkStringList) model = gtk_string_list_new((const char *const *)labels);
        g_object_set(control, "model", model, NULL);
    }
    show_value(control, spec);
    if (!GTK_IS_EDITABLE(control))
        g_signal_connect(control, spec->type == TS_OPTION_FLAG ? "notify::active" : "notify::selected",
                         G_CALLBACK(ts_option_control_apply), NULL);
    g_signal_connect_object(view, "changed", G_CALLBACK(on_view_changed), control, G_CONNECT_SWAPPED);
}
