#include "readers/ctf/repair.h"

#include "base/error.h"
#include "base/files.h"
#include "readers/ctf/ctf-graph.h"
#include "readers/ctf/folders.h"
#include "readers/retry.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    MAGIC_SIZE = 4
};

/* Each stream file is tried alone in `copy`, while the others there are hidden. */
typedef struct {
    char *copy;
    TsStoreWriter *writer;
    GHashTable *cut_ports;
} Repair;

static gboolean fail_to_copy(GError **error)
{
    return ts_fail(error, TS_ERROR_OUTPUT, _("it is damaged, and the readable part cannot be copied: %s"),
                   g_strerror(errno));
}

static gboolean try_folder(gconstpointer folder)
{
    g_autoptr(TsCtfGraph) graph = ts_ctf_graph_new((char *const *)&folder, 1);
    if (graph && ts_is_retrying()) {
        ts_ctf_limit_memory();
        ts_ctf_graph_skim(graph);
    }
    return graph != NULL;
}

gboolean ts_ctf_is_accepted(const char *folder)
{
    return ts_is_retrying() ? ts_survives(try_folder, folder) : try_folder(folder);
}

static char *in_copy(const Repair *repair, const char *prefix, const char *original)
{
    g_autofree char *name = g_path_get_basename(original);
    return g_strconcat(repair->copy, G_DIR_SEPARATOR_S, prefix, name, NULL);
}

static gboolean link_file(const Repair *repair, const char *original, GError **error)
{
    return ts_ctf_link_into(repair->copy, original) || fail_to_copy(error);
}

/* Where packets may end, rising from 0: before each magic number, whole or cut, and one more packet's length
 * after the last. */
static GArray *find_packet_ends(TsText stream)
{
    GArray *ends = TS_ARRAY_OF(gsize);
    gsize end = 0;
    gsize last_size = 0;

    g_array_append_val(ends, end);
    if (!ts_ctf_has_magic(stream.bytes, stream.length, TS_CTF_PACKET_MAGIC))
        return ends;
    for (const char *next;
         (next = memmem(stream.bytes + end + 1, stream.length - end - 1, stream.bytes, MAGIC_SIZE));) {
        last_size = next - stream.bytes - end;
        end += last_size;
        g_array_append_val(ends, end);
    }
    if (last_size > 0 && end + last_size < stream.length) {
        end += last_size;
        g_array_append_val(ends, end);
    }
    for (gsize at = MAX(end + 1, stream.length - MAGIC_SIZE + 1); at < stream.length; at++)
        if (memcmp(stream.bytes + at, stream.bytes, stream.length - at) == 0)
            g_array_append_val(ends, at);
    return ends;
}

static gboolean resize_copy(int fd, TsText stream, gsize size)
{
    const gsize present = lseek(fd, 0, SEEK_END);
    return size > present ? ts_write_at(fd, stream.bytes + present, size - present, present)
                          : ftruncate(fd, size) == 0;
}

/* Leaves in `fd` the longest start of the stream that the library accepts. */
static gboolean copy_whole_packets(const Repair *repair, int fd, TsText stream, gsize *kept)
{
    g_autoptr(GArray) ends = find_packet_ends(stream);
    guint good = 0;

    /* Most damage is at the end, so the last two candidates are tried before bisecting. */
    for (guint bad = ends->len; bad - good > 1;) {
        const guint tried = ends->len - bad < 2 ? bad - 1 : good + (bad - good) / 2;
        if (!resize_copy(fd, stream, g_array_index(ends, gsize, tried)))
            return FALSE;
        if (ts_ctf_is_accepted(repair->copy))
            good = tried;
        else
            bad = tried;
    }
    *kept = g_array_index(ends, gsize, good);
    return resize_copy(fd, stream, *kept);
}

static void note_cut(const Repair *repair, const char *original, gsize kept)
{
    g_autofree char *name = g_path_get_basename(original);
    g_autoptr(TsCtfGraph) graph = kept ? ts_ctf_graph_new(&repair->copy, 1) : NULL;

    if (!graph || ts_ctf_graph_ports(graph)->len == 0) {
        ts_store_writer_warn(repair->writer, _("The file “%s” holds no readable CTF packet and is left out."),
                             name);
        return;
    }
    g_hash_table_add(repair->cut_ports, g_strdup(ts_ctf_graph_ports(graph)->pdata[0]));
    ts_store_writer_warn(
        repair->writer,
        _("The stream “%s” is cut short or damaged after byte %zu. The packets before that are kept."), name,
        kept);
}

static gboolean repair_stream(const Repair *repair, const char *original, const char *path, GError **error)
{
    if (!link_file(repair, original, error))
        return FALSE;
    if (ts_ctf_is_accepted(repair->copy)) {
        const gssize cut = ts_ctf_find_cut(original);
        if (cut >= 0)
            note_cut(repair, original, cut);
        return TRUE;
    }

    g_autoptr(GMappedFile) file = g_mapped_file_new(original, FALSE, NULL);
    const TsText stream = ts_mapped_text(file);
    gsize kept = 0;

    g_unlink(path);
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_to_copy(error);
    const gboolean is_copied = copy_whole_packets(repair, fd, stream, &kept) || fail_to_copy(error);
    close(fd);
    if (is_copied)
        note_cut(repair, original, kept);
    if (ts_is_retrying())
        ts_store_writer_warn(repair->writer,
                             _("A packet that needs more than %d GiB to decode counts as damaged."),
                             TS_CTF_MAX_DECODING_BYTES >> 30);
    return is_copied;
}

static gboolean rename_stream(const Repair *repair, const char *original, const char *from_prefix,
                              const char *to_prefix, GError **error)
{
    g_autofree char *from = in_copy(repair, from_prefix, original);
    g_autofree char *to = in_copy(repair, to_prefix, original);
    return g_rename(from, to) == 0 || fail_to_copy(error);
}

gboolean ts_ctf_repair(const char *folder, char *copy, TsStoreWriter *writer, GHashTable *cut_ports,
                       GError **error)
{
    const Repair repair = {copy, writer, cut_ports};
    g_autofree char *metadata = g_build_filename(folder, TS_CTF_METADATA, NULL);
    g_autoptr(GPtrArray) streams = ts_ctf_list_streams(folder);

    if (g_mkdir_with_parents(copy, 0700) != 0)
        return fail_to_copy(error);
    if (!link_file(&repair, metadata, error))
        return FALSE;
    if (!ts_ctf_is_accepted(copy))
        return ts_fail(error, TS_ERROR_INPUT, _("its CTF metadata is cut short or damaged"));

    for (guint i = 0; i < streams->len; i++) {
        g_autofree char *path = in_copy(&repair, "", streams->pdata[i]);
        if (!repair_stream(&repair, streams->pdata[i], path, error) ||
            !rename_stream(&repair, streams->pdata[i], "", ".", error))
            return FALSE;
    }
    for (guint i = 0; i < streams->len; i++)
        if (!rename_stream(&repair, streams->pdata[i], ".", "", error))
            return FALSE;
    return TRUE;
}
