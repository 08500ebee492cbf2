#include "view/row-settings.h"

TsRowSettings *ts_row_settings_new(void)
{
    TsRowSettings *settings = g_new0(TsRowSettings, 1);
    settings->rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    settings->switches = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    settings->pinned = g_ptr_array_new_with_free_func(g_free);
    settings->listed = g_ptr_array_new_with_free_func(g_free);
    return settings;
}

static gpointer copy_key(gconstpointer key, gpointer data)
{
    return g_strdup(key);
}

static void copy_row(gpointer key, gpointer setting, gpointer copy)
{
    *ts_row_settings_edit(copy, key) = *(const TsRowSetting *)setting;
}

static void copy_switch(gpointer name, gpointer choice, gpointer switches)
{
    g_hash_table_insert(switches, g_strdup(name), choice);
}

TsRowSettings *ts_row_settings_copy(const TsRowSettings *settings)
{
    TsRowSettings *copy = ts_row_settings_new();
    g_hash_table_foreach(settings->rows, copy_row, copy);
    g_hash_table_foreach(settings->switches, copy_switch, copy->switches);
    g_ptr_array_extend(copy->pinned, settings->pinned, copy_key, NULL);
    g_ptr_array_extend(copy->listed, settings->listed, copy_key, NULL);
    copy->omits_defaults = settings->omits_defaults;
    return copy;
}

void ts_row_settings_free(TsRowSettings *settings)
{
    g_hash_table_unref(settings->rows);
    g_hash_table_unref(settings->switches);
    g_ptr_array_unref(settings->pinned);
    g_ptr_array_unref(settings->listed);
    g_free(settings);
}

const TsRowSetting *ts_row_settings_get(const TsRowSettings *settings, const char *key)
{
    static const TsRowSetting untouched;
    const TsRowSetting *setting = g_hash_table_lookup(settings->rows, key);
    return setting ? setting : &untouched;
}

TsRowSetting *ts_row_settings_edit(TsRowSettings *settings, const char *key)
{
    TsRowSetting *setting = g_hash_table_lookup(settings->rows, key);
    if (!setting) {
        setting = g_new0(TsRowSetting, 1);
        g_hash_table_insert(settings->rows, g_strdup(key), setting);
    }
    return setting;
}

void ts_row_settings_pin(TsRowSettings *settings, const char *key, gboolean is_pinned)
{
    TsRowSetting *setting = ts_row_settings_edit(settings, key);
    guint index;
    if (is_pinned && !setting->is_pinned)
        g_ptr_array_add(settings->pinned, g_strdup(key));
    else if (!is_pinned && g_ptr_array_find_with_equal_func(settings->pinned, key, g_str_equal, &index))
        g_ptr_array_remove_index(settings->pinned, index);
    setting->is_pinned = is_pinned;
}

void ts_row_settings_switch(TsRowSettings *settings, const char *name, gboolean is_shown)
{
    g_hash_table_insert(settings->switches, g_strdup(name), GUINT_TO_POINTER(ts_choice_of(is_shown)));
}

TsChoice ts_row_settings_get_switch(const TsRowSettings *settings, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(settings->switches, name));
}
