#include "readers/packed/spool.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <unistd.h>

#define GIB (G_GUINT64_CONSTANT(1) << 30)
#define MAX_UNPACKED (64 * GIB)

enum {
    MAX_RATIO = 1000, /* traces pack about 30 to 1 */
    POLLS_PER_SECOND = 4,
};

TsSpool *ts_spool_new(const TsSource *source)
{
    TsSpool *spool = TS_NEW(TsSpool, .source = source,
                            .folder = g_strdup_printf("%s/%u", source->scratch, source->depth), .fd = -1);
    spool->limit = source->kind == TS_SOURCE_FILE ? CLAMP((guint64)source->size * MAX_RATIO, GIB, MAX_UNPACKED)
                                                  : MAX_UNPACKED;
    spool->block = g_malloc(TS_SPOOL_BLOCK);
    return spool;
}

static void end_file(TsSpool *spool)
{
    if (spool->fd >= 0)
        close(spool->fd);
    g_free(spool->path);
}

void ts_spool_free(TsSpool *spool)
{
    end_file(spool);
    g_free(spool->folder);
    g_free(spool->block);
    g_free(spool);
}

static gboolean fail_to_write(GError **error)
{
    return ts_fail(error, TS_ERROR_OUTPUT, _("cannot write its temporary copy: %s"), g_strerror(errno));
}

gboolean ts_spool_begin_file(TsSpool *spool, const char *name, GError **error)
{
    end_file(spool);
    spool->path = g_build_filename(spool->folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(spool->path);
    spool->fd = g_mkdir_with_parents(parent, 0700) == 0
                    ? open(spool->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)
                    : -1;
    return spool->fd >= 0 || fail_to_write(error);
}

gboolean ts_spool_check_room(const TsSpool *spool, guint64 size, GError **error)
{
    if (size <= spool->limit - spool->size)
        return TRUE;
    g_autofree char *limit = g_format_size_full(spool->limit, G_FORMAT_SIZE_IEC_UNITS);
    if (spool->source->kind == TS_SOURCE_PIPE)
        return ts_fail(error, TS_ERROR_INPUT,
                       _("more than %s came through the pipe; save it in a file and open that"), limit);
    return ts_fail(error, TS_ERROR_INPUT, _("it unpacks to more than %s; put it in a plain file and open that"),
                   limit);
}

gboolean ts_spool_write_block(TsSpool *spool, gsize size, GError **error)
{
    if (!ts_spool_check_room(spool, size, error))
        return FALSE;
    spool->size += size;
    return ts_write_at(spool->fd, spool->block, size, lseek(spool->fd, 0, SEEK_END)) || fail_to_write(error);
}

gboolean ts_spool_drain(TsSpool *spool, int fd, guint patience, GError **error)
{
    ts_progress_begin(0);
    for (guint n_idle_polls = 0; !patience || n_idle_polls < patience * POLLS_PER_SECOND; ts_progress_add(0)) {
        struct pollfd input = {fd, POLLIN};
        if (poll(&input, 1, 1000 / POLLS_PER_SECOND) <= 0) {
            n_idle_polls++;
            continue;
        }
        n_idle_polls = 0;
        const gssize size = read(fd, spool->block, TS_SPOOL_BLOCK);
        if (size == 0)
            return TRUE;
        if (size < 0 && errno != EINTR && errno != EAGAIN)
            return ts_fail(error, TS_ERROR_INPUT, "%s", g_strerror(errno));
        if (size > 0 && !ts_spool_write_block(spool, size, error))
            return FALSE;
    }
    return ts_fail(error, TS_ERROR_INPUT, _("its conversion stood still for %u seconds"), patience);
}

gboolean ts_read_converted(const TsSource *source, GConverter *converter, gsize offset, TsStoreWriter *writer,
                           GError **error)
{
    g_autoptr(TsSpool) spool = ts_spool_new(source);
    if (!ts_spool_begin_file(spool, "text", error))
        return FALSE;
    ts_progress_begin(source->size);
    for (GConverterResult result = G_CONVERTER_CONVERTED; result != G_CONVERTER_FINISHED;) {
        g_autoptr(GError) damage = NULL;
        const gsize size = MIN(source->size - offset, TS_SPOOL_BLOCK);
        gsize n_read;
        gsize n_written;
        result =
            g_converter_convert(converter, source->bytes + offset, size, spool->block, TS_SPOOL_BLOCK,
                                offset + size == source->size ? G_CONVERTER_INPUT_AT_END : G_CONVERTER_NO_FLAGS,
                                &n_read, &n_written, &damage);
        if (result == G_CONVERTER_ERROR)
            return ts_spool_keep_partial(spool, damage->message, writer, error) &&
                   ts_spool_read(spool, writer, error);
        if (!ts_spool_write_block(spool, n_written, error))
            return FALSE;
        offset += n_read;
        ts_progress_add(n_read);
    }
    return ts_spool_read(spool, writer, error);
}

gboolean ts_spool_read(const TsSpool *spool, TsStoreWriter *writer, GError **error)
{
    return ts_read_path(spool->path, spool->source->scratch, spool->source->depth + 1, writer, error);
}

gboolean ts_spool_keep_partial(const TsSpool *spool, const char *cause, TsStoreWriter *writer, GError **error)
{
    if (!spool->size)
        return ts_fail(error, TS_ERROR_INPUT, _("it is damaged or cut short, and cannot be unpacked (%s)"),
                       cause);
    ts_store_writer_warn(writer,
                         _("The file is damaged or cut short: unpacking stopped after %llu bytes (%s)."),
                         (unsigned long long)spool->size, cause);
    return TRUE;
}
