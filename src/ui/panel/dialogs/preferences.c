#include "ui/panel/look.h"
#include "ui/panel/panel.h"
#include "ui/settings.h"

#include <adwaita.h>

#define TS_TYPE_PREFERENCES (ts_preferences_get_type())
G_DECLARE_FINAL_TYPE(TsPreferences, ts_preferences, TS, PREFERENCES, AdwPreferencesWindow)

struct _TsPreferences {
    AdwPreferencesWindow parent;
    AdwComboRow *scheme;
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

void ts_preferences_present(GtkWindow *parent)
{
    gtk_window_present(g_object_new(TS_TYPE_PREFERENCES, "transient-for", parent, NULL));
}

static void ts_preferences_class_init(TsPreferencesClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, TS_PANEL_RESOURCE("preferences.ui"));
    gtk_widget_class_bind_template_child(widget_class, TsPreferences, scheme);
}

static void ts_preferences_init(TsPreferences *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_settings_bind_with_mapping(ts_settings(), "color-scheme", self->scheme, "selected",
                                 G_SETTINGS_BIND_DEFAULT, scheme_to_position, position_to_scheme, NULL, NULL);
}
