#include "ui/recent.h"

#include "base/settings.h"

#define MAX_RECENT 12

char **ts_recent_list(void)
{
    g_autoptr(GVariant) paths = g_settings_get_value(ts_settings(), TS_RECENT_KEY);
    return g_variant_dup_bytestring_array(paths, NULL);
}

/* The slash before `end`, or else the start. */
static const char *slash_before(const char *path, const char *end)
{
    const char *slash = memrchr(path, '/', end - path);
    return slash ? slash : path;
}

const char *ts_recent_name(const char *path, const char *const *paths)
{
    const char *end = slash_before(path, path + strlen(path));
    for (; *paths; paths++)
        while (end > path && !g_str_equal(*paths, path) && g_str_has_suffix(*paths, end))
            end = slash_before(path, end);
    return end > path ? end + 1 : path;
}

static void update(const char *path, gboolean goes_first)
{
    g_auto(GStrv) before = ts_recent_list();
    const char *after[MAX_RECENT] = {path};
    guint n = goes_first ? 1 : 0;
    for (guint i = 0; before[i] && n < MAX_RECENT; i++)
        if (!g_str_equal(before[i], path))
            after[n++] = before[i];
    g_settings_set_value(ts_settings(), TS_RECENT_KEY, g_variant_new_bytestring_array(after, n));
}

void ts_recent_add(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    update(absolute, TRUE);
}

void ts_recent_remove(const char *path)
{
    update(path, FALSE);
}
