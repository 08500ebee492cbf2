#include "readers/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_CONTAINER_DEPTH = 4
};

static const TsReader *readers[TS_N_READERS];

void ts_reader_register(const TsReader *reader)
{
    g_assert(!readers[reader->order]);
    readers[reader->order] = reader;
}

static const TsReader *find_reader(const TsSource *source)
{
    for (TsReaderOrder i = 0; i < TS_N_READERS; i++)
        if (readers[i]->kind == source->kind && (!readers[i]->recognises || readers[i]->recognises(source)))
            return readers[i];
    return NULL;
}

gboolean ts_source_has_magic(const TsSource *source, gsize offset, const char *magic)
{
    return source->size >= offset + strlen(magic) && memcmp(source->bytes + offset, magic, strlen(magic)) == 0;
}

static void set_contents(TsSource *source, GMappedFile *file)
{
    source->kind = TS_SOURCE_FILE;
    source->bytes = (const guint8 *)g_mapped_file_get_contents(file);
    source->size = g_mapped_file_get_length(file);
}

static TsLikeness rate(const TsSource *source)
{
    const TsReader *reader = source->size ? find_reader(source) : NULL;
    return !reader ? TS_NO_TRACE : reader->rate ? reader->rate(source) : TS_SURELY_TRACE;
}

TsLikeness ts_rate_file(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    TsSource source = {.path = path};
    if (file)
        set_contents(&source, file);
    return rate(&source);
}

TsLikeness ts_rate_content(const TsSource *container, const guint8 *bytes, gsize size)
{
    if (container->depth >= MAX_CONTAINER_DEPTH)
        return TS_NO_TRACE;
    return rate(&(TsSource){.kind = TS_SOURCE_FILE,
                            .path = container->path,
                            .bytes = bytes,
                            .size = size,
                            .depth = container->depth + 1});
}

gboolean ts_read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    const TsReader *reader = find_reader(source);
    if (reader)
        return reader->read(source, writer, error);
    return ts_fail(error, TS_ERROR_INPUT,
                   _("it is not a CTF, trace.dat, Perfetto or perf trace, nor ftrace text in UTF-8 or UTF-16"));
}

static gboolean has_content(const char *path)
{
    FILE *file = fopen(path, "re");
    const gboolean any = file && fgetc(file) != EOF;
    if (file)
        fclose(file);
    return any;
}

/* A file that only grows, as one that is still being recorded does, keeps what has been read of it. */
static gboolean read_open_file(TsSource *source, int fd, TsStoreWriter *writer, GError **error)
{
    const TsFileStamp before = ts_file_stamp(fd);
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
    if (!file)
        return FALSE;
    set_contents(source, file);
    if (source->depth == 0)
        source->stamp = before;
    if (!ts_read_source(source, writer, error))
        return FALSE;
    const TsFileStamp after = ts_file_stamp(fd);
    return after.modified_ns == before.modified_ns || after.size > before.size || ts_fail_as_changed(error);
}

gboolean ts_read_path(const char *path, const char *scratch, guint depth, TsStoreWriter *writer, GError **error)
{
    TsSource source = {TS_SOURCE_PIPE, path, NULL, 0, scratch, depth};
    struct stat status;

    if (depth > MAX_CONTAINER_DEPTH)
        return ts_fail(error, TS_ERROR_INPUT, _("it is packed more than %d times over"), MAX_CONTAINER_DEPTH);
    if (g_str_equal(path, "-"))
        return ts_read_source(&source, writer, error);
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return ts_fail(error, TS_ERROR_INPUT, "%s", g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        source.kind = TS_SOURCE_DIRECTORY;
    else if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode))
        return ts_fail(error, TS_ERROR_INPUT, _("it is a device or socket, not a file"));
    /* Files in tracefs state a size of 0 whatever they hold. */
    else if (S_ISREG(status.st_mode) && status.st_size == 0 && !has_content(path))
        return ts_fail(error, TS_ERROR_INPUT, _("the file is empty"));
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return ts_read_source(&source, writer, error);

    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return ts_fail(error, TS_ERROR_INPUT, "%s", g_strerror(errno));
    const gboolean was_read = read_open_file(&source, fd, writer, error);
    close(fd);
    return was_read;
}
