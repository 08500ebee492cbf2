/* Files in the scratch folder that hold what a container unpacks to, with a limit on their total size. */
#pragma once

#include "readers/reader.h"

#include <gio/gio.h>

#define TS_SPOOL_BLOCK (256 << 10)

typedef struct {
    const TsSource *source;
    char *folder;
    char *path; /* of the file last begun */
    int fd;
    guint64 size; /* of all its files */
    guint64 limit;
    guint8 *block; /* TS_SPOOL_BLOCK bytes for the caller's use */
} TsSpool;

TsSpool *ts_spool_new(const TsSource *source);

/* Leaves the files, which go with the scratch folder. */
void ts_spool_free(TsSpool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSpool, ts_spool_free)

/* `name` is relative, and has no ".." in it. */
gboolean ts_spool_begin_file(TsSpool *spool, const char *name, GError **error);

/* Fails if `size` more bytes would pass the limit. */
gboolean ts_spool_check_room(const TsSpool *spool, guint64 size, GError **error);

/* Appends the start of the block to the file. */
gboolean ts_spool_write_block(TsSpool *spool, gsize size, GError **error);

/* Appends all that `fd` gives. Fails if it gives nothing for `patience` seconds, unless that is 0. */
gboolean ts_spool_drain(TsSpool *spool, int fd, guint patience, GError **error);

/* Reads the file last begun as a trace. */
gboolean ts_spool_read(const TsSpool *spool, TsStoreWriter *writer, GError **error);

/* After unpacking stopped for `cause`: fails if nothing came, and else warns. */
gboolean ts_spool_keep_partial(const TsSpool *spool, const char *cause, TsStoreWriter *writer, GError **error);

/* Reads what `converter` makes of the source from `offset` on, as far as any damage. */
gboolean ts_read_converted(const TsSource *source, GConverter *converter, gsize offset, TsStoreWriter *writer,
                           GError **error);
