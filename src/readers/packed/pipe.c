/* Standard input, FIFOs and tracefs files can be read only once, so they are copied first. */
#include "readers/packed/spool.h"
#include "readers/retry.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <unistd.h>

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    /* Without O_NONBLOCK, opening a FIFO would wait for its writer with no sign of life. */
    const int fd = g_str_equal(source->path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(source->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return ts_fail(error, TS_ERROR_INPUT, "%s", g_strerror(errno));

    g_autoptr(TsSpool) spool = ts_spool_new(source);
    const gboolean was_copied =
        isatty(fd) ? ts_fail(error, TS_ERROR_INPUT, _("it is a terminal: pipe a trace into it"))
                   : ts_spool_begin_file(spool, "input", error) && ts_spool_drain(spool, fd, 0, error);
    close(fd);
    if (!was_copied)
        return FALSE;
    if (!spool->size)
        return ts_fail(error, TS_ERROR_INPUT, _("it ended before anything came"));
    ts_retry_set_input(spool->path);
    return ts_spool_read(spool, writer, error);
}

static const TsReader pipe_reader = {.order = TS_READER_PIPE, .kind = TS_SOURCE_PIPE, .read = read_source};
TS_REGISTER(ts_reader_register, pipe_reader)
