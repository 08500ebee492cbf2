#include "base/settings.h"

#include "base/paths.h"
#include "config.h"

/* Neither the build folder nor a private prefix is among the places where GLib looks. */
static GSettingsSchema *find_schema(void)
{
    static const char *const folders[] = {"schemas", "../glib-2.0/schemas"};
    GSettingsSchemaSource *system = g_settings_schema_source_get_default();
    for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = ts_data_path(folders[i]);
        GSettingsSchemaSource *source = g_settings_schema_source_new_from_directory(path, system, FALSE, NULL);
        if (source) {
            GSettingsSchema *schema = g_settings_schema_source_lookup(source, TS_APP_ID, TRUE);
            g_settings_schema_source_unref(source);
            return schema;
        }
    }
    return NULL;
}

GSettings *ts_settings(void)
{
    static GSettings *settings;
    if (!settings) {
        g_autoptr(GSettingsSchema) schema = find_schema();
        settings = schema ? g_settings_new_full(schema, NULL, NULL) : g_settings_new(TS_APP_ID);
    }
    return settings;
}
