#include "readers/trace-search.h"

#include "base/ordering.h"
#include "readers/ctf/folders.h"
#include "readers/ctf/recordings.h"
#include "readers/reader.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

typedef struct {
    TsSearch *search;
    TsSearchKind kind;
    GHashTable *visited;
    GPtrArray *folders; /* a queue, so that the limits cut off what lies deepest */
    guint n_files;
    GPtrArray *sure_files;
    GPtrArray *doubtful_files;
    GPtrArray *ctf_folders; /* each with a file named "metadata" */
    gboolean has_sure_ctf;
} Walk;

static GPtrArray *new_paths(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

/* Links can lead to one file or folder by several paths. */
static gboolean is_first_visit(Walk *walk, const struct stat *status)
{
    return g_hash_table_add(walk->visited,
                            g_strdup_printf("%ju:%ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino));
}

/* Merely opening some of the kernel's own files has an effect. */
static gboolean is_kernel_folder(const char *path)
{
    struct statfs system;
    return statfs(path, &system) == 0 && (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC ||
                                          system.f_type == TRACEFS_MAGIC || system.f_type == DEBUGFS_MAGIC);
}

static void visit_file(Walk *walk, const char *path)
{
    GPtrArray *const lists[] = {
        [TS_NO_TRACE] = NULL,
        [TS_FOREIGN_TRACE] = walk->search->foreign,
        [TS_PERHAPS_TRACE] = walk->doubtful_files,
        [TS_SURELY_TRACE] = walk->sure_files,
    };
    GPtrArray *list = lists[ts_rate_file(path)];
    if (list)
        g_ptr_array_add(list, g_strdup(path));
}

static void visit_entry(Walk *walk, const char *path, gboolean is_in_ctf)
{
    struct stat status;
    ts_progress_add(0);
    if (stat(path, &status) != 0 || access(path, S_ISDIR(status.st_mode) ? R_OK | X_OK : R_OK) != 0) {
        if (errno == EACCES)
            g_ptr_array_add(walk->search->unreadable, g_strdup(path));
    } else if (S_ISDIR(status.st_mode) && !is_kernel_folder(path) && is_first_visit(walk, &status)) {
        if (walk->folders->len < TS_MAX_SEARCHED_FOLDERS)
            g_ptr_array_add(walk->folders, g_strdup(path));
        else
            walk->search->is_cut_off = TRUE;
    } else if (S_ISREG(status.st_mode) && status.st_size && !is_in_ctf && is_first_visit(walk, &status)) {
        if (walk->n_files++ < TS_MAX_SEARCHED_FILES)
            visit_file(walk, path);
        else
            walk->search->is_cut_off = TRUE;
    }
}

static void visit_folder(Walk *walk, const char *folder)
{
    g_autofree char *metadata = g_build_filename(folder, TS_CTF_METADATA, NULL);
    const gboolean has_metadata = ts_is_ctf_folder(folder);
    const gboolean is_ctf = has_metadata && ts_ctf_is_metadata(metadata);
    if (has_metadata)
        g_ptr_array_add(walk->ctf_folders, g_strdup(folder));
    walk->has_sure_ctf |= is_ctf;

    g_autoptr(GPtrArray) paths = new_paths();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (name[0] != '.' || (walk->kind == TS_SEARCH_UNPACKED && !is_ctf))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    ts_ctf_sort_names(paths);
    for (guint i = 0; i < paths->len; i++)
        visit_entry(walk, paths->pdata[i], is_ctf);
}

static void free_trace(gpointer data)
{
    TsFoundTrace *trace = data;
    g_free(trace->path);
    g_clear_pointer(&trace->ctf_folders, g_ptr_array_unref);
    g_free(trace);
}

TS_DEFINE_POINTER_ORDER(compare_traces, TsFoundTrace, strverscmp(a->path, b->path))

static void add_files(TsSearch *search, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++)
        g_ptr_array_add(search->traces, TS_NEW(TsFoundTrace, .path = g_strdup(paths->pdata[i])));
}

static void add_traces(const Walk *walk)
{
    TsSearch *search = walk->search;
    add_files(search, walk->sure_files);
    /* A "metadata" that does not look like CTF's is damaged, unless another trace explains the folder. */
    if (walk->has_sure_ctf || !search->traces->len) {
        ts_ctf_sort_names(walk->ctf_folders);
        ts_ctf_add_recordings(walk->ctf_folders, search->traces);
    }
    search->is_doubtful = !search->traces->len && !search->foreign->len;
    if (search->is_doubtful)
        add_files(search, walk->doubtful_files);
    g_ptr_array_sort(search->traces, compare_traces);
}

TsSearch *ts_search_new(const char *top, TsSearchKind kind)
{
    TsSearch *search =
        TS_NEW(TsSearch, .top = g_strdup(top), .traces = g_ptr_array_new_with_free_func(free_trace),
               .foreign = new_paths(), .unreadable = new_paths());
    for (gsize length = strlen(top); length > 1 && top[length - 1] == '/'; length--)
        search->top[length - 1] = '\0';

    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) folders = new_paths();
    g_autoptr(GPtrArray) sure_files = new_paths();
    g_autoptr(GPtrArray) doubtful_files = new_paths();
    g_autoptr(GPtrArray) ctf_folders = new_paths();
    Walk walk = {.search = search,
                 .kind = kind,
                 .visited = visited,
                 .folders = folders,
                 .sure_files = sure_files,
                 .doubtful_files = doubtful_files,
                 .ctf_folders = ctf_folders};

    visit_entry(&walk, search->top, FALSE);
    for (guint i = 0; i < folders->len; i++)
        visit_folder(&walk, folders->pdata[i]);
    add_traces(&walk);
    return search;
}

void ts_search_free(TsSearch *search)
{
    g_free(search->top);
    g_ptr_array_unref(search->traces);
    g_ptr_array_unref(search->foreign);
    g_ptr_array_unref(search->unreadable);
    g_free(search);
}

const char *ts_search_relative(const TsSearch *search, const char *path)
{
    const char *below = path + MIN(strlen(search->top), strlen(path));
    below += strspn(below, "/");
    return *below ? below : ".";
}
