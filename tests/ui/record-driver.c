#include "record-driver.h"

#include "base/settings.h"

const char *reset_recording_choices(void)
{
    g_autoptr(GSettingsSchema) schema = NULL;
    g_object_get(ts_settings(), "settings-schema", &schema, NULL);
    g_auto(GStrv) keys = g_settings_schema_list_keys(schema);
    for (char **key = keys; *key; key++)
        if (g_str_has_prefix(*key, "record-"))
            g_settings_reset(ts_settings(), *key);
    const char *folder = ts_test_folder();
    g_settings_set(ts_settings(), "record-folder", "^ay", folder);
    return folder;
}

static gpointer await_dialog(void)
{
    WAIT_FOR(find_dialog(TS_TYPE_RECORD_DIALOG));
    return find_dialog(TS_TYPE_RECORD_DIALOG);
}

gpointer open_record_dialog(Driver *driver)
{
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
    xdotool("key ctrl+r");
    return await_dialog();
}

void await_text(const char *text)
{
    WAIT_FOR(find_label(await_dialog(), text));
}

void choose(const char *text)
{
    await_text(text);
    settle(await_dialog());
    click_widget(find_label(await_dialog(), text));
}

void fill_in(const char *key, const char *text)
{
    WAIT_FOR(find_widget(await_dialog(), GTK_TYPE_ENTRY, key));
    gtk_editable_set_text(find_widget(await_dialog(), GTK_TYPE_ENTRY, key), text);
}

TsTrace *await_recording(Driver *driver, guint n_sides)
{
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)) && ts_view_count_sides(driver->view) == n_sides);
    driver_settle(driver);
    return ts_view_get_trace(driver->view, n_sides - 1);
}
