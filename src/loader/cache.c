#include "loader/cache.h"

#include "base/files.h"
#include "base/inputs.h"
#include "base/ordering.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "base/text-forms.h"
#include "config.h"
#include "store/store.h"

#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define STORE_SUFFIX ".store"

enum {
    MAX_TRACE_FILES = 100000,
    CHECKSUM_BLOCK = 8 << 20,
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

typedef struct {
    const char *bytes;
    gsize size;
    guint64 *sums;
} Blocks;

static void sum_block(guint block, gpointer data)
{
    const Blocks *blocks = data;
    const gsize offset = (gsize)block * CHECKSUM_BLOCK;
    blocks->sums[block] = XXH3_64bits(blocks->bytes + offset, MIN(blocks->size - offset, CHECKSUM_BLOCK));
}

/* A kept store ends with this, taken over all that comes before. */
static guint64 checksum(const char *key, const char *bytes, gsize size)
{
    const guint n_blocks = (size + CHECKSUM_BLOCK - 1) / CHECKSUM_BLOCK;
    g_autofree guint64 *sums = g_new(guint64, n_blocks + 1);
    ts_parallel_for(n_blocks, sum_block, &(Blocks){bytes, size, sums});
    sums[n_blocks] = XXH3_64bits(key, strlen(key));
    return XXH3_64bits(sums, (n_blocks + 1) * sizeof *sums);
}

static gboolean is_undamaged(const char *key, int fd)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    if (!file || g_mapped_file_get_length(file) <= sizeof(guint64))
        return FALSE;
    const char *bytes = g_mapped_file_get_contents(file);
    const gsize size = g_mapped_file_get_length(file) - sizeof(guint64);
    const guint64 sum = checksum(key, bytes, size);
    return memcmp(&sum, bytes + size, sizeof sum) == 0;
}

static char *store_path(const char *key)
{
    g_autofree char *folder = ts_cache_folder();
    return g_strconcat(folder, "/", key, STORE_SUFFIX, NULL);
}

int ts_cache_find(const char *key)
{
    g_autofree char *path = store_path(key);
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return -1;
    if (is_undamaged(key, fd)) {
        futimens(fd, NULL);
        return fd;
    }
    close(fd);
    unlink(path);
    return -1;
}

static int compare_newest_first(const FTSENT **a, const FTSENT **b)
{
    const struct timespec x = (*a)->fts_statp->st_mtim;
    const struct timespec y = (*b)->fts_statp->st_mtim;
    return x.tv_sec != y.tv_sec ? TS_COMPARE(y.tv_sec, x.tv_sec) : TS_COMPARE(y.tv_nsec, x.tv_nsec);
}

static void drop_oldest(guint64 limit)
{
    g_autofree char *folder = ts_cache_folder();
    FTS *tree =
        fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_newest_first);
    guint64 total = 0;
    for (const FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_level == 1 && entry->fts_info == FTS_F &&
            g_str_has_suffix(entry->fts_name, STORE_SUFFIX) && (total += entry->fts_statp->st_size) > limit)
            unlink(entry->fts_path);
    if (tree)
        fts_close(tree);
}

/* A reader warns of whatever it leaves out, and cannot tell damage from a cause that passes, such as an I/O
 * error or a want of memory. */
static gboolean is_whole_trace(const char *trace, const char *key, int fd)
{
    g_autoptr(TsStore) store = ts_store_open(fd, NULL);
    g_autofree char *key_now = ts_cache_key(trace);
    return store && !store->warnings[0] && g_strcmp0(key, key_now) == 0;
}

void ts_cache_keep(const char *trace, const char *key, int fd, guint64 limit)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    if (!file || g_mapped_file_get_length(file) > limit || !is_whole_trace(trace, key, fd))
        return;
    const guint64 sum = checksum(key, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    g_autofree char *unnamed = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = store_path(key);
    if (ts_write_at(fd, &sum, sizeof sum, g_mapped_file_get_length(file)) &&
        linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0)
        drop_oldest(limit);
}
