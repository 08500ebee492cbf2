#include "base/memory-size.h"

#include <unistd.h>

/* The least of the limits of a cgroup and those above it. */
static guint64 find_limit(const char *mount, const char *cgroup, const char *name)
{
    g_autofree char *path = g_build_filename(mount, cgroup, name, NULL);
    g_autofree char *text = NULL;
    const guint64 own = g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text)
                            ? g_ascii_strtoull(text, NULL, 10)
                            : G_MAXUINT64;
    g_autofree char *parent = g_path_get_dirname(cgroup);
    const guint64 above = g_str_equal(parent, cgroup) ? G_MAXUINT64 : find_limit(mount, parent, name);
    return MIN(own, above);
}

guint64 ts_memory_size(const char *root)
{
    g_autofree char *list_path = g_build_filename(root, "proc/self/cgroup", NULL);
    g_autofree char *version_2 = g_build_filename(root, "sys/fs/cgroup", NULL);
    g_autofree char *version_1 = g_build_filename(version_2, "memory", NULL);
    g_autofree char *list = NULL;
    g_auto(GStrv) lines = g_strsplit(g_file_get_contents(list_path, &list, NULL, NULL) ? list : "", "\n", -1);
    guint64 size = (guint64)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* its number, its controllers and its path */
        if (g_strv_length(fields) < 3)
            continue;
        const guint64 limit = !*fields[1] ? find_limit(version_2, fields[2], "memory.max")
                              : g_str_equal(fields[1], "memory")
                                  ? find_limit(version_1, fields[2], "memory.limit_in_bytes")
                                  : size;
        size = MIN(size, limit);
    }
    return size;
}
