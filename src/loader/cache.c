#include "loader/cache.h"

#include "base/containers.h"
#include "base/files.h"
#include "base/ordering.h"
#include "base/paths.h"
#include "loader/cache-key.h"
#include "loader/code-stamp.h"
#include "loader/seal.h"
#include "loader/trace-loan.h"
#include "loader/workspace.h"
#include "model/image.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#define STORE_SUFFIX ".store"
#define MODEL_SUFFIX ".model"

enum {
    WRITTEN_AT_ONCE = 2 << 20 /* the page cache then has large pages, which are quick to map */
};

TsCacheEntry *ts_cache_entry_new(const char *trace)
{
    char *key = ts_cache_key(trace);
    return key ? TS_NEW(TsCacheEntry, .trace = g_strdup(trace), .key = key, .limit = TS_CACHE_LIMIT) : NULL;
}

void ts_cache_entry_free(TsCacheEntry *entry)
{
    g_free(entry->trace);
    g_free(entry->key);
    g_free(entry);
}

static char *path_of(const char *key, const char *suffix)
{
    g_autofree char *folder = ts_cache_folder();
    return g_strconcat(folder, "/", key, suffix, NULL);
}

static int open_part(const char *key, const char *suffix)
{
    g_autofree char *path = path_of(key, suffix);
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

static void remove_part(const char *key, const char *suffix)
{
    g_autofree char *path = path_of(key, suffix);
    unlink(path);
}

static void remove_entry(const char *key)
{
    remove_part(key, MODEL_SUFFIX);
    remove_part(key, STORE_SUFFIX);
}

/* Zeros if it is not there. */
static struct stat status_of_part(const char *key, const char *suffix)
{
    g_autofree char *path = path_of(key, suffix);
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static TsSeal store_seal(const TsCacheEntry *entry)
{
    return (TsSeal){.origin = XXH3_64bits(entry->key, strlen(entry->key))};
}

static TsSeal model_seal(const TsCacheEntry *entry)
{
    const guint64 sources[] = {store_seal(entry).origin, entry->store_sum, ts_code_stamp()};
    return (TsSeal){.origin = XXH3_64bits(sources, sizeof sources)};
}

TsStore *ts_cache_find_store(TsCacheEntry *entry, GCancellable *cancellable)
{
    const int fd = open_part(entry->key, STORE_SUFFIX);
    if (fd < 0)
        return NULL;
    TsSeal seal = store_seal(entry);
    g_autoptr(GMappedFile) checked = ts_seal_check(fd, &seal, cancellable);
    TsStore *store = checked ? ts_store_open(fd, NULL) : NULL;
    entry->store_sum = seal.sum;
    if (store)
        futimens(fd, NULL);
    else if (!g_cancellable_is_cancelled(cancellable))
        remove_entry(entry->key);
    close(fd);
    return store;
}

GMappedFile *ts_cache_find_model(const TsCacheEntry *entry, GCancellable *cancellable)
{
    const int fd = open_part(entry->key, MODEL_SUFFIX);
    if (fd < 0)
        return NULL;
    TsSeal seal = model_seal(entry);
    GMappedFile *image = ts_seal_check(fd, &seal, cancellable);
    close(fd);
    return image;
}

typedef struct {
    char *key;
    guint64 size;
    struct timespec used;
} Tenant;

TS_DEFINE_ORDER(compare_newest_first, Tenant,
                a->used.tv_sec != b->used.tv_sec ? TS_COMPARE(b->used.tv_sec, a->used.tv_sec)
                                                 : TS_COMPARE(b->used.tv_nsec, a->used.tv_nsec))

static void clear_tenant(gpointer tenant)
{
    g_free(((Tenant *)tenant)->key);
}

/* The entries but for one, the last used first. A model that has lost its store is removed on the way. */
static GArray *list_others(const char *folder, const char *own_key)
{
    GArray *others = TS_ARRAY_OF(Tenant);
    g_array_set_clear_func(others, clear_tenant);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const gboolean is_store = g_str_has_suffix(name, STORE_SUFFIX);
        if ((!is_store && !g_str_has_suffix(name, MODEL_SUFFIX)) || g_str_has_prefix(name, own_key))
            continue;
        g_autofree char *key = g_strndup(name, strrchr(name, '.') - name);
        const struct stat store = status_of_part(key, STORE_SUFFIX);
        if (!S_ISREG(store.st_mode)) {
            remove_part(key, MODEL_SUFFIX);
        } else if (is_store) {
            const guint64 size = store.st_size + status_of_part(key, MODEL_SUFFIX).st_size;
            g_array_append_vals(
                others, &(Tenant){.key = g_steal_pointer(&key), .size = size, .used = store.st_mtim}, 1);
        }
    }
    g_array_sort(others, compare_newest_first);
    return others;
}

/* For an entry that has `written` bytes on the disk, and is to have `more`. The cache leaves as much of the
 * disk free as it takes, since open traces need that too. FALSE, and no entry goes, if this one cannot fit. */
static gboolean make_room(const TsCacheEntry *entry, guint64 written, guint64 more)
{
    g_autofree char *folder = ts_cache_folder();
    g_autoptr(GArray) others = list_others(folder, entry->key);
    guint64 available = ts_free_bytes(folder) + written;
    TS_FOR_EACH (const Tenant, other, others)
        available += other->size;
    const guint64 limit = MIN(entry->limit, available / 2);
    guint64 total = written + more;
    if (total > limit)
        return FALSE;
    TS_FOR_EACH (const Tenant, other, others)
        if ((total += other->size) > limit)
            remove_entry(other->key);
    return TRUE;
}

/* A file gets its name only when it is whole. Of two processes that race, the first wins. */
static gboolean publish(int fd, TsSeal *seal, const char *key, const char *suffix)
{
    g_autofree char *nameless = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = path_of(key, suffix);
    return ts_seal_append(fd, seal) && linkat(AT_FDCWD, nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A reader warns of whatever it leaves out, and cannot tell damage from a cause that passes, such as an I/O
 * error or a want of memory. */
static gboolean is_whole_trace(const TsCacheEntry *entry, const TsStore *store)
{
    g_autofree char *key_now = ts_cache_key(entry->trace);
    return !store->warnings[0] && g_strcmp0(entry->key, key_now) == 0;
}

gboolean ts_cache_keep_store(TsCacheEntry *entry, int fd)
{
    g_autoptr(TsStore) store = ts_store_open(fd, NULL);
    TsSeal seal = store_seal(entry);
    if (!store || !is_whole_trace(entry, store) ||
        !make_room(entry, g_mapped_file_get_length(store->file), sizeof seal) ||
        !publish(fd, &seal, entry->key, STORE_SUFFIX))
        return FALSE;
    entry->store_sum = seal.sum;
    return TRUE;
}

void ts_cache_keep_model(const TsCacheEntry *entry, TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsRanking *ranking = ts_trace_ranking(trace);
    const guint64 store_size = status_of_part(entry->key, STORE_SUFFIX).st_size;
    TsSeal seal = model_seal(entry);
    remove_part(entry->key, MODEL_SUFFIX);
    if (store_size == 0 || !ts_trace_check_loan(trace, NULL) ||
        !make_room(entry, store_size, ts_image_size(schedule, ranking) + sizeof seal))
        return;
    g_autofree char *folder = ts_cache_folder();
    const int fd = ts_open_nameless(folder);
    if (fd < 0)
        return;
    FILE *file = fdopen(fd, "w");
    if (!file) {
        close(fd);
        return;
    }
    g_autofree char *buffer = g_try_malloc(WRITTEN_AT_ONCE);
    setvbuf(file, buffer, _IOFBF, WRITTEN_AT_ONCE);
    ts_image_write(schedule, ranking, file);
    if (fflush(file) == 0 && !ferror(file))
        publish(fd, &seal, entry->key, MODEL_SUFFIX);
    fclose(file);
}
