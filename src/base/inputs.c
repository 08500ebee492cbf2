#include "base/inputs.h"

#include <fts.h>
#include <stdio.h>

gboolean ts_is_ctf_folder(const char *folder)
{
    g_autofree char *metadata = g_build_filename(folder, TS_CTF_METADATA, NULL);
    return g_file_test(metadata, G_FILE_TEST_IS_REGULAR);
}

char *ts_input_root(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_strdup(g_file_test(path, G_FILE_TEST_IS_REGULAR) && ts_is_ctf_folder(folder) ? folder : path);
}

static gboolean is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A stream may have any name and content, so only what we wrote ourselves is known to be none. */
static gboolean is_picture_or_view(const char *path)
{
    static const char *const openings[] = {"\x89PNG", "%PDF", "<?xml", "[Timeslice View]"};
    char start[32] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return FALSE;
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    for (guint i = 0; i < G_N_ELEMENTS(openings); i++)
        if (g_str_has_prefix(start, openings[i]))
            return TRUE;
    return FALSE;
}

static gboolean belongs_to_ctf(const FTSENT *entry)
{
    g_autofree char *folder = g_path_get_dirname(entry->fts_path);
    g_autofree char *above = g_path_get_dirname(folder);
    return (ts_is_ctf_folder(folder) || (g_str_has_suffix(folder, "/index") && ts_is_ctf_folder(above))) &&
           !is_picture_or_view(entry->fts_path);
}

gboolean ts_input_holds(const char *path, const struct stat *file)
{
    struct stat status;
    if (stat(g_str_equal(path, "-") ? "/dev/stdin" : path, &status) == 0 && is_same_file(&status, file))
        return TRUE;
    g_autofree char *root = ts_input_root(path);
    FTS *tree = fts_open((char *[]){root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    gboolean is_held = FALSE;
    for (const FTSENT *entry; tree && !is_held && (entry = fts_read(tree));)
        is_held = entry->fts_info == FTS_F && is_same_file(entry->fts_statp, file) && belongs_to_ctf(entry);
    if (tree)
        fts_close(tree);
    return is_held;
}
