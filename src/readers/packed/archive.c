/* Compressed files, and tar or zip archives that hold a CTF tree or a trace file. Only regular files are
 * written, and by our own code, so no link or name in an archive can lead out of the scratch folder. */
#include "readers/ctf/folders.h"
#include "readers/folder.h"
#include "readers/packed/spool.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n.h>

enum {
    MAX_MEMBERS = 100000,
    MAX_RATED_MEMBERS = 1000,
    MAX_RATED_BYTES = 64 << 20,
    TAR_MAGIC_OFFSET = 257,
    /* libarchive drops what a failing call has already unpacked, so the calls are small. */
    READ_STEP = 64 << 10,
};

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

typedef struct {
    Archive *archive;
    TsSpool *spool;
    TsStoreWriter *writer;
    guint n_files;
    gboolean has_ended; /* perhaps at damage */
    gint64 reported;    /* packed bytes */
} Unpacking;

static gboolean recognises(const TsSource *source)
{
    static const char *const magics[] = {
        "\x1f\x8b\x08", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd", "\x04\x22\x4d\x18", "PK\x03\x04",
    };
    for (guint i = 0; i < G_N_ELEMENTS(magics); i++)
        if (ts_source_has_magic(source, 0, magics[i]))
            return TRUE;
    /* A digit for the block size stands between the two. */
    if (ts_source_has_magic(source, 0, "BZh") && ts_source_has_magic(source, strlen("BZh9"), "1AY&SY"))
        return TRUE;
    return ts_source_has_magic(source, TAR_MAGIC_OFFSET, "ustar") &&
           memchr(source->bytes, '\0', TAR_MAGIC_OFFSET);
}

static Archive *new_archive(void)
{
    Archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_raw(archive);
    return archive;
}

static gboolean end_at_damage(Unpacking *self, GError **error)
{
    const char *cause = archive_error_string(self->archive);
    self->has_ended = TRUE;
    return ts_spool_keep_partial(self->spool, cause ? cause : _("it ends too soon"), self->writer, error);
}

static void report_progress(Unpacking *self)
{
    const gint64 done = MAX(archive_filter_bytes(self->archive, -1), self->reported);
    ts_progress_add(done - self->reported);
    self->reported = done;
}

static gboolean copy_member(Unpacking *self, GError **error)
{
    for (;; report_progress(self)) {
        const gssize size = archive_read_data(self->archive, self->spool->block, READ_STEP);
        if (size <= 0)
            return size == 0 || end_at_damage(self, error);
        if (!ts_spool_write_block(self->spool, size, error))
            return FALSE;
    }
}

static gboolean climbs_out(const char *name)
{
    g_auto(GStrv) components = g_strsplit(name, "/", -1);
    return g_strv_contains((const char *const *)components, "..");
}

static gboolean unpack_member(Unpacking *self, struct archive_entry *entry, GError **error)
{
    const char *name = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
        return TRUE;
    /* A name may be missing in this locale, and that in a gzip header is of no use. */
    if (!name || archive_format(self->archive) == ARCHIVE_FORMAT_RAW)
        name = "data";
    if (climbs_out(name))
        return ts_fail(error, TS_ERROR_INPUT, _("it holds a file whose name leads out of the archive: “%s”"),
                       name);

    g_autofree char *base_name = g_path_get_basename(name);
    if (g_str_has_prefix(base_name, "._")) /* macOS keeps a file's attributes in these */
        return TRUE;
    if (!ts_spool_check_room(self->spool, MAX(archive_entry_size(entry), 0), error) ||
        !ts_spool_begin_file(self->spool, name, error))
        return FALSE;
    self->n_files++;
    return copy_member(self, error);
}

static gboolean unpack(Unpacking *self, GError **error)
{
    const TsSource *source = self->spool->source;
    ts_progress_begin(source->size);
    if (archive_read_open_filename(self->archive, source->path, TS_SPOOL_BLOCK) != ARCHIVE_OK)
        return end_at_damage(self, error);

    for (guint n_members = 0; !self->has_ended; n_members++) {
        struct archive_entry *entry;
        const int status = archive_read_next_header(self->archive, &entry);
        report_progress(self);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return end_at_damage(self, error);
        if (n_members == MAX_MEMBERS)
            return ts_fail(error, TS_ERROR_INPUT, _("it holds more than %d files"), MAX_MEMBERS);
        if (!unpack_member(self, entry, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autoptr(Archive) archive = new_archive();
    g_autoptr(TsSpool) spool = ts_spool_new(source);
    Unpacking self = {.archive = archive, .spool = spool, .writer = writer};

    if (!unpack(&self, error))
        return FALSE;
    return self.n_files == 1 ? ts_spool_read(spool, writer, error)
                             : ts_read_folder(source, spool->folder, TS_SEARCH_UNPACKED, writer, error);
}

static TsLikeness rate_member(const TsSource *source, Archive *archive, guint8 *start)
{
    gsize size = 0;
    for (gssize more = 1; more > 0 && size < TS_RATED_SIZE; size += MAX(more, 0))
        more = archive_read_data(archive, start + size, MIN(TS_RATED_SIZE - size, READ_STEP));
    ts_progress_add(0);
    return ts_ctf_has_magic(start, size, TS_CTF_PACKET_MAGIC) ? TS_SURELY_TRACE
                                                              : ts_rate_content(source, start, size);
}

/* By the starts of its first files. One that is damaged or too large for that may still hold a trace. */
static TsLikeness rate(const TsSource *source)
{
    g_autoptr(Archive) archive = new_archive();
    g_autofree guint8 *start = g_malloc(TS_RATED_SIZE);
    TsLikeness best = TS_NO_TRACE;
    gint64 n_bytes = 0;

    if (archive_read_open_memory(archive, source->bytes, source->size) != ARCHIVE_OK)
        return TS_PERHAPS_TRACE;
    for (guint i = 0; i < MAX_RATED_MEMBERS && n_bytes < MAX_RATED_BYTES && best != TS_SURELY_TRACE; i++) {
        struct archive_entry *entry;
        const int status = archive_read_next_header(archive, &entry);
        if (status == ARCHIVE_EOF)
            return best;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        const TsLikeness likeness = rate_member(source, archive, start);
        best = MAX(best, likeness);
        if (archive_format(archive) == ARCHIVE_FORMAT_RAW)
            return best;
        n_bytes += CLAMP(archive_entry_size(entry), 0, MAX_RATED_BYTES);
    }
    return MAX(best, TS_PERHAPS_TRACE);
}

static const TsReader archive_reader = {
    .order = TS_READER_ARCHIVE, .recognises = recognises, .read = read_source, .rate = rate};
TS_REGISTER(ts_reader_register, archive_reader)
