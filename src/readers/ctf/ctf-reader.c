/* The Common Trace Format, as LTTng, perf and the recorder write it. */
#include "readers/ctf/ctf-reader.h"

#include "base/parallel.h"
#include "readers/ctf/folders.h"
#include "readers/ctf/repair.h"
#include "readers/ctf/stream.h"
#include "readers/ctf/word-names.h"
#include "readers/folder.h"
#include "readers/retry.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

enum {
    /* Each graph parses the metadata again, which a small trace does not repay. */
    MIN_BYTES_PER_GRAPH = 2 << 20,
    MIN_BYTES_FOR_WORD_NAMES = 8 << 20,
    MIN_BYTES_FOR_SPARE_GRAPH = 32 << 20,
};

/* A logical trace: one folder, or the rotated chunks or snapshots of one recording. */
typedef struct {
    char *name;
    GPtrArray *folders;
    guint64 n_bytes;
} Group;

typedef struct {
    TsCtfTree tree;
    const TsSource *source;
    GPtrArray *groups;
    guint n_copies;
    guint n_read;
    GError *first_error;
} Reading;

static void free_group(gpointer data)
{
    Group *group = data;
    g_free(group->name);
    g_ptr_array_unref(group->folders);
    g_free(group);
}

/* Takes `error`. It becomes the result only if nothing else in the tree can be read. */
static void leave_out(Reading *reading, const char *folder, GError *error)
{
    g_autofree char *name = g_path_get_basename(folder);
    ts_store_writer_warn(reading->tree.writer, _("The trace in “%s” is left out: %s."), name, error->message);
    /* A want of room is no fault of the trace's, and fails the whole. */
    if (g_error_matches(error, TS_ERROR, TS_ERROR_OUTPUT))
        g_clear_error(&reading->first_error);
    if (reading->first_error)
        g_error_free(error);
    else
        reading->first_error = error;
}

static guint64 count_bytes(const char *folder)
{
    g_autoptr(GPtrArray) streams = ts_ctf_list_streams(folder);
    guint64 total = 0;
    for (guint i = 0; i < streams->len; i++) {
        GStatBuf status;
        total += g_stat(streams->pdata[i], &status) == 0 ? status.st_size : 0;
    }
    return total;
}

static gboolean is_named(gconstpointer group, gconstpointer name)
{
    return g_str_equal(((const Group *)group)->name, name);
}

/* Returns the size of the folder's streams. */
static guint64 add_folder(Reading *reading, const char *folder)
{
    GError *error = NULL;
    if (!ts_ctf_check_metadata(folder, &error)) {
        leave_out(reading, folder, error);
        return 0;
    }

    g_autofree char *name = ts_ctf_group_of(folder);
    name = name ? name : g_strdup(folder);
    guint index = reading->groups->len;
    if (!g_ptr_array_find_with_equal_func(reading->groups, name, is_named, &index)) {
        const Group group = {g_steal_pointer(&name), g_ptr_array_new_with_free_func(g_free)};
        g_ptr_array_add(reading->groups, g_memdup2(&group, sizeof group));
    }
    Group *group = reading->groups->pdata[index];
    const guint64 n_bytes = count_bytes(folder);
    g_ptr_array_add(group->folders, g_strdup(folder));
    group->n_bytes += n_bytes;
    return n_bytes;
}

static TsCtfGraph *open_group(const Group *group)
{
    return group->folders->len ? ts_ctf_graph_new((char **)group->folders->pdata, group->folders->len) : NULL;
}

static gboolean has_cut_stream(gconstpointer folder, gconstpointer unused)
{
    g_autoptr(GPtrArray) streams = ts_ctf_list_streams(folder);
    for (guint i = 0; i < streams->len; i++)
        if (ts_ctf_find_cut(streams->pdata[i]) >= 0)
            return TRUE;
    return FALSE;
}

/* Puts a repaired copy in place of each folder that is damaged. */
static void repair_group(Reading *reading, Group *group)
{
    g_autoptr(GPtrArray) originals = g_steal_pointer(&group->folders);

    group->folders = g_ptr_array_new_with_free_func(g_free);
    TS_FOR_EACH_POINTER (char, folder, originals) {
        const gboolean is_sound = !has_cut_stream(folder, NULL) && ts_ctf_is_accepted(folder);
        g_autofree char *copy = g_strdup_printf("%s/ctf-%u", reading->source->scratch, reading->n_copies++);
        GError *error = NULL;

        if (is_sound || ts_ctf_repair(folder, copy, reading->tree.writer, reading->tree.cut_ports, &error))
            g_ptr_array_add(group->folders, g_strdup(is_sound ? folder : copy));
        else
            leave_out(reading, folder, error);
    }
}

/* Puts a copy that is quicker to decode in place of each folder, and opens those. Returns NULL, and leaves the
 * group as it was, if that cannot be done. */
static TsCtfGraph *open_with_word_names(Reading *reading, Group *group)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    const guint number = reading->n_copies++;

    TS_FOR_EACH_POINTER (const char, folder, group->folders) {
        /* Streams that have no id are sorted by their paths, so a copy's path ends in the original. */
        g_autofree char *original = g_canonicalize_filename(folder, NULL);
        char *copy = g_strdup_printf("%s/ctf-%u%s", reading->source->scratch, number, original);
        g_ptr_array_add(copies, copy);
        if (!ts_ctf_copy_with_word_names(folder, copy))
            return NULL;
    }
    TsCtfGraph *graph = ts_ctf_graph_new((char **)copies->pdata, copies->len);
    if (graph) {
        g_ptr_array_unref(group->folders);
        group->folders = g_steal_pointer(&copies);
    }
    return graph;
}

/* With a graph more than threads, no thread idles while another reads the last stream. */
static guint count_graphs(const Group *group, guint n_ports)
{
    const guint wanted = ts_parallel_width() + (group->n_bytes >= MIN_BYTES_FOR_SPARE_GRAPH);
    return MIN(MIN(wanted, n_ports), group->n_bytes / MIN_BYTES_PER_GRAPH);
}

static void read_group(Reading *reading, Group *group)
{
    const gboolean is_suspect =
        ts_is_retrying() || g_ptr_array_find_with_equal_func(group->folders, NULL, has_cut_stream, NULL);
    TsCtfGraph *graph = is_suspect ? NULL : open_group(group);
    TsCtfGraph *quicker =
        graph && group->n_bytes >= MIN_BYTES_FOR_WORD_NAMES ? open_with_word_names(reading, group) : NULL;
    if (quicker) {
        ts_ctf_graph_free(graph);
        graph = quicker;
    } else if (!graph) {
        repair_group(reading, group);
        graph = open_group(group);
    }
    if (!graph) {
        if (group->folders->len > 0)
            leave_out(
                reading, group->folders->pdata[0],
                g_error_new_literal(TS_ERROR, TS_ERROR_INPUT, _("its CTF streams contradict each other")));
        return;
    }

    g_autoptr(GPtrArray) graphs = g_ptr_array_new_with_free_func((GDestroyNotify)ts_ctf_graph_free);
    const guint n_graphs = count_graphs(group, ts_ctf_graph_ports(graph)->len);
    do
        g_ptr_array_add(graphs, graph);
    while (graphs->len < n_graphs && (graph = open_group(group)));

    const struct rlimit usual_limit = ts_ctf_limit_memory();
    ts_ctf_read_streams(&reading->tree, group->name, graphs, group->n_bytes);
    setrlimit(RLIMIT_DATA, &usual_limit);
    reading->n_read++;
}

static gboolean read_tree(Reading *reading, const GPtrArray *folders, GError **error)
{
    TsStoreWriter *writer = reading->tree.writer;
    guint64 n_bytes = 0;

    for (guint i = 0; i < folders->len; i++)
        n_bytes += add_folder(reading, folders->pdata[i]);
    ts_progress_begin(n_bytes);
    for (guint i = 0; i < reading->groups->len; i++)
        read_group(reading, reading->groups->pdata[i]);
    if ((reading->n_read == 0 && reading->first_error) ||
        g_error_matches(reading->first_error, TS_ERROR, TS_ERROR_OUTPUT)) {
        g_propagate_error(error, reading->first_error);
        return FALSE;
    }
    g_clear_error(&reading->first_error);

    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT, "ctf");
    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT_DETAIL, "CTF");
    return TRUE;
}

gboolean ts_read_ctf(const TsSource *source, const GPtrArray *folders, TsStoreWriter *writer, GError **error)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
    g_autoptr(GPtrArray) channels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) cut_ports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {{writer, cut_ports, channels}, source, groups};

    ts_retry_arm();
    const gboolean was_read = ts_ctf_load_plugin(error) && read_tree(&reading, folders, error);
    ts_retry_disarm();
    return was_read;
}

/* One file of a trace stands for its folder. */
static gboolean recognises(const TsSource *source)
{
    g_autofree char *folder = g_path_get_dirname(source->path);
    return ts_is_ctf_folder(folder) && (ts_ctf_is_metadata(source->path) ||
                                        ts_ctf_has_magic(source->bytes, source->size, TS_CTF_PACKET_MAGIC));
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(source->path);
    return ts_read_folder(source, folder, TS_SEARCH_FOLDER, writer, error);
}

/* A search finds the folder, and not its files one by one. */
static TsLikeness rate(const TsSource *source)
{
    return TS_NO_TRACE;
}

static const TsReader ctf_reader = {
    .order = TS_READER_CTF, .recognises = recognises, .read = read_source, .rate = rate};
TS_REGISTER(ts_reader_register, ctf_reader)
