#include "readers/ctf/folders.h"

#include "base/error.h"
#include "readers/dat/dat-cursor.h"
#include "readers/progress.h"

#include <babeltrace2/babeltrace.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#define METADATA_MAGIC 0x75d11d57U
#define INDEX_MAGIC 0xc1f1dcc1U

enum {
    RECORD_SEPARATOR = 0x1e, /* starts each fragment of CTF 2 metadata */
};

typedef struct __attribute__((packed)) {
    guint32 magic;
    guint8 uuid[16];
    guint32 checksum;
    guint32 content_bits;
    guint32 packet_bits;
    guint8 schemes[3];
    guint8 major;
    guint8 minor;
} MetadataPacket;

gboolean ts_ctf_has_magic(const void *bytes, gsize size, guint32 magic)
{
    const guint32 swapped = GUINT32_SWAP_LE_BE(magic);
    return size >= sizeof magic &&
           (memcmp(bytes, &magic, sizeof magic) == 0 || memcmp(bytes, &swapped, sizeof magic) == 0);
}

gboolean ts_ctf_is_metadata(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GMappedFile) file =
        g_str_equal(name, TS_CTF_METADATA) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    const TsText text = ts_mapped_text(file);
    return ts_ctf_has_magic(text.bytes, text.length, METADATA_MAGIC) ||
           ts_first_char(text) == RECORD_SEPARATOR || ts_find(text, "byte_order");
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

void ts_ctf_sort_names(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_names);
}

/* Hidden files are left out, as libbabeltrace2 leaves them. */
GPtrArray *ts_ctf_list_streams(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && !g_str_equal(name, TS_CTF_METADATA) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        ts_progress_add(0);
    }
    ts_ctf_sort_names(paths);
    return paths;
}

/* An index is big-endian: a header that ends with the size of an entry, then entries that start with a packet's
 * offset. Returns the last offset, or -1. */
static gint64 last_indexed_offset(const char *stream)
{
    g_autofree char *folder = g_path_get_dirname(stream);
    g_autofree char *name = g_path_get_basename(stream);
    g_autofree char *path = g_strdup_printf("%s/index/%s.idx", folder, name);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    TsCursor index = {ts_mapped_text(file), G_BYTE_ORDER != G_BIG_ENDIAN};
    const guint32 magic = ts_cursor_number(&index, 4);
    ts_cursor_bytes(&index, 2 * sizeof(guint32)); /* the version */
    const guint32 entry_size = ts_cursor_number(&index, 4);
    if (magic != INDEX_MAGIC || entry_size == 0 || entry_size > index.rest.length)
        return -1;
    ts_cursor_bytes(&index, (index.rest.length / entry_size - 1) * entry_size);
    return (gint64)ts_cursor_number(&index, 8);
}

gssize ts_ctf_find_cut(const char *stream)
{
    struct stat status;
    return stat(stream, &status) == 0 && last_indexed_offset(stream) >= status.st_size ? status.st_size : -1;
}

/* Appends what they hold to `text`, which may be NULL. */
static gboolean has_whole_packets(TsText metadata, GString *text)
{
    for (gsize at = 0; at < metadata.length;) {
        MetadataPacket packet;
        if (metadata.length - at < sizeof packet)
            return FALSE;
        memcpy(&packet, metadata.bytes + at, sizeof packet);
        const gboolean swapped = packet.magic != METADATA_MAGIC;
        const guint32 content = (swapped ? GUINT32_SWAP_LE_BE(packet.content_bits) : packet.content_bits) / 8;
        const guint32 size = (swapped ? GUINT32_SWAP_LE_BE(packet.packet_bits) : packet.packet_bits) / 8;
        if (content < sizeof packet || content > size || content > metadata.length - at)
            return FALSE;
        if (text)
            g_string_append_len(text, metadata.bytes + at + sizeof packet, (gssize)(content - sizeof packet));
        at += size;
    }
    return TRUE;
}

static gboolean check_version(TsText metadata, gboolean has_packets, GError **error)
{
    const gboolean is_ctf_2 = has_packets ? metadata.bytes[offsetof(MetadataPacket, major)] == 2
                                          : metadata.bytes[0] == RECORD_SEPARATOR;
    if (is_ctf_2)
        return TS_READS_CTF_2 ||
               ts_fail(
                   error, TS_ERROR_INPUT,
                   _("it is a CTF 2 trace, which needs libbabeltrace2 2.1 or later, and Timeslice was built "
                     "with %u.%u"),
                   bt_version_get_major(), bt_version_get_minor());

    g_autoptr(GRegex) pattern =
        g_regex_new("\\btrace\\s*\\{\\s*major = (\\d{1,3});\\s*minor = (\\d{1,3});", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(pattern, metadata.bytes, metadata.length, 0, 0, &match, NULL))
        return TRUE;
    g_autofree char *version = g_match_info_expand_references(match, "\\1.\\2", NULL);
    return g_str_equal(version, "1.8") ||
           ts_fail(error, TS_ERROR_INPUT, _("it is CTF version %s, which libbabeltrace2 does not read"),
                   version);
}

gboolean ts_ctf_check_metadata(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, TS_CTF_METADATA, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return FALSE;

    const TsText metadata = ts_mapped_text(file);
    const gboolean has_packets = ts_ctf_has_magic(metadata.bytes, metadata.length, METADATA_MAGIC);
    if (metadata.length == 0)
        return ts_fail(error, TS_ERROR_INPUT, _("its CTF metadata is empty"));
    if (has_packets && !has_whole_packets(metadata, NULL))
        return ts_fail(error, TS_ERROR_INPUT, _("its CTF metadata is cut short or damaged"));
    return check_version(metadata, has_packets, error);
}

char *ts_ctf_dup_metadata_text(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, TS_CTF_METADATA, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const TsText metadata = ts_mapped_text(file);
    if (!ts_ctf_has_magic(metadata.bytes, metadata.length, METADATA_MAGIC))
        return file ? g_strndup(metadata.bytes, metadata.length) : NULL;

    /* Plain text has to begin with its version, which packets have in their headers. */
    GString *text = g_string_new("/* CTF 1.8 */\n");
    const gboolean is_whole = has_whole_packets(metadata, text) && strlen(text->str) == text->len;
    return g_string_free(text, !is_whole);
}

gboolean ts_ctf_link_into(const char *folder, const char *original)
{
    g_autofree char *target = g_canonicalize_filename(original, NULL);
    g_autofree char *name = g_path_get_basename(original);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return symlink(target, path) == 0;
}
