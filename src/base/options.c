#include "base/options.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

TsOptions *ts_options_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

TsOptions *ts_options_copy(TsOptions *options)
{
    TsOptions *copy = ts_options_new();
    GHashTableIter iter;
    gpointer name;
    gpointer value;
    if (!options)
        return copy;
    g_hash_table_iter_init(&iter, options);
    while (g_hash_table_iter_next(&iter, &name, &value))
        ts_options_set(copy, name, value);
    return copy;
}

void ts_options_set(TsOptions *options, const char *name, const char *value)
{
    if (value)
        g_hash_table_insert(options, g_strdup(name), g_strdup(value));
    else
        g_hash_table_remove(options, name);
}

const char *ts_options_get(TsOptions *options, const char *name, const char *fallback)
{
    const char *value = options ? g_hash_table_lookup(options, name) : NULL;
    return value ? value : fallback;
}

GStrv ts_option_values(const TsOptionSpec *spec)
{
    return g_strsplit(spec->values, "|", -1);
}

GStrv ts_option_labels(const TsOptionSpec *spec)
{
    g_auto(GStrv) values = ts_option_values(spec);
    return g_strsplit(spec->labels ? _(spec->labels) : spec->values, "|", (gint)g_strv_length(values));
}

gboolean ts_options_check(TsOptions *options, const TsOptionSpec *specs, GError **error)
{
    for (const TsOptionSpec *spec = specs; spec && spec->name; spec++) {
        const char *value = ts_options_get(options, spec->name, NULL);
        if (!value || spec->type != TS_OPTION_CHOICE)
            continue;
        g_auto(GStrv) choices = ts_option_values(spec);
        if (!g_strv_contains((const char *const *)choices, value))
            return ts_fail(error, TS_ERROR_USAGE, _("--%s takes %s, not “%s”"), spec->name, spec->values,
                           value);
    }
    return TRUE;
}
