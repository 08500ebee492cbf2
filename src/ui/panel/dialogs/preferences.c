#include "base/settings.h"
#include "plugins/host/host.h"
#include "ui/look.h"
#include "ui/panel/panel.h"

#include "base/text.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define TS_TYPE_PREFERENCES (ts_preferences_get_type())
G_DECLARE_FINAL_TYPE(TsPreferences, ts_preferences, TS, PREFERENCES, AdwPreferencesWindow)

struct _TsPreferences {
    AdwPreferencesWindow parent;
    AdwComboRow *scheme;
    AdwPreferencesGroup *plugins;
};

G_DEFINE_FINAL_TYPE(TsPreferences, ts_preferences, ADW_TYPE_PREFERENCES_WINDOW)

/* In the order of the template's list. */
static const char *const schemes[] = {"system", "light", "dark"};

static gboolean scheme_to_position(GValue *position, GVariant *scheme, gpointer data)
{
    for (guint i = 0; i < G_N_ELEMENTS(schemes); i++)
        if (g_str_equal(g_variant_get_string(scheme, NULL), schemes[i]))
            g_value_set_uint(position, i);
    return TRUE;
}

static GVariant *position_to_scheme(const GValue *position, const GVariantType *type, gpointer data)
{
    guint index = g_value_get_uint(position);
    return index < G_N_ELEMENTS(schemes) ? g_variant_new_string(schemes[index]) : NULL;
}

static void on_plugin_switched(GtkSwitch *control, GParamSpec *property, const TsModule *module)
{
    ts_plugins_switch(ts_settings(), module->name, gtk_switch_get_active(control));
}

static const char *describe_plugin(const TsModule *module)
{
    if (module->status == TS_MODULE_DISABLED)
        return _("Not loaded");
    return module->status == TS_MODULE_SKIPPED ? module->problem : module->description;
}

static GtkWidget *make_plugin_row(const TsModule *module, gboolean is_on)
{
    g_autofree char *title = ts_text_markup(module->name);
    g_autofree char *subtitle = ts_text_markup(describe_plugin(module));
    GtkWidget *control =
        g_object_new(GTK_TYPE_SWITCH, "name", module->name, "active", is_on, "valign", GTK_ALIGN_CENTER,
                     "sensitive", g_settings_is_writable(ts_settings(), TS_DISABLED_PLUGINS_KEY), NULL);
    g_signal_connect(control, "notify::active", G_CALLBACK(on_plugin_switched), (gpointer)module);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "tooltip-text",
                                     module->path, NULL);
    if (module->status == TS_MODULE_SKIPPED) {
        GtkWidget *icon = gtk_image_new_from_icon_name("dialog-warning-symbolic");
        gtk_widget_add_css_class(icon, "warning");
        adw_action_row_add_suffix(row, icon);
    }
    adw_action_row_add_suffix(row, control);
    adw_action_row_set_activatable_widget(row, control);
    return GTK_WIDGET(row);
}

static void list_plugins(TsPreferences *self)
{
    g_auto(GStrv) disabled = g_settings_get_strv(ts_settings(), TS_DISABLED_PLUGINS_KEY);
    for (const GSList *link = ts_plugins(); link; link = link->next) {
        const TsModule *module = link->data;
        gboolean is_on = !g_strv_contains((const char *const *)disabled, module->name);
        adw_preferences_group_add(self->plugins, make_plugin_row(module, is_on));
    }
    if (!ts_plugins())
        adw_preferences_group_set_description(self->plugins, _("None is installed."));
}

void ts_preferences_present(GtkWindow *parent)
{
    gtk_window_present(g_object_new(TS_TYPE_PREFERENCES, "transient-for", parent, NULL));
}

static void ts_preferences_class_init(TsPreferencesClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("preferences.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsPreferences, scheme);
    gtk_widget_class_bind_template_child(widget_class, TsPreferences, plugins);
}

static void ts_preferences_init(TsPreferences *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_settings_bind_with_mapping(ts_settings(), "color-scheme", self->scheme, "selected",
                                 G_SETTINGS_BIND_DEFAULT, scheme_to_position, position_to_scheme, NULL, NULL);
    list_plugins(self);
}
