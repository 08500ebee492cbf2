#include "loader/cache-key.h"

#include "base/inputs.h"
#include "base/paths.h"
#include "base/text-forms.h"
#include "config.h"

#include <fts.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAX_TRACE_FILES = 100000
};

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static gboolean describe_tree(const char *path, GString *identity)
{
    FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    gboolean is_lasting = tree != NULL;
    guint n_files = 0;
    for (const FTSENT *entry; is_lasting && (entry = fts_read(tree));) {
        const struct stat *status = entry->fts_statp;
        is_lasting = ++n_files <= MAX_TRACE_FILES &&
                     (entry->fts_info == FTS_D || entry->fts_info == FTS_DP ||
                      (entry->fts_info == FTS_F && (entry->fts_level || status->st_size)));
        if (is_lasting)
            g_string_append_printf(
                identity, "%s %ju %ju %jd %jd.%ld %jd.%ld\n", entry->fts_path, (uintmax_t)status->st_dev,
                (uintmax_t)status->st_ino, (intmax_t)status->st_size, (intmax_t)status->st_mtim.tv_sec,
                status->st_mtim.tv_nsec, (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
    }
    if (tree)
        fts_close(tree);
    return is_lasting;
}

char *ts_cache_key(const char *path)
{
    if (g_str_equal(path, "-"))
        return NULL;
    g_autofree char *reader = ts_private_path("timeslice-reader");
    g_autofree char *source = ts_input_root(path);
    g_autoptr(GString) identity = g_string_new(TS_VERSION);
    g_string_append(identity, g_get_language_names()[0]);
    g_string_append(identity, ts_declared_text_forms());
    /* A file beside a CTF trace may also be a trace of its own. */
    g_autofree char *real_path = realpath(path, NULL);
    g_autofree char *real_source = realpath(source, NULL);
    if (!real_path || !real_source)
        return NULL;
    g_string_append(identity, real_path);
    if (!describe_tree(reader, identity) || !describe_tree(real_source, identity))
        return NULL;
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, identity->len);
}
