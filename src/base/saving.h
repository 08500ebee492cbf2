/* Writes a result to a file that the user named: a picture, a table or a view. */
#pragma once

#include <gio/gio.h>
#include <stdio.h>

typedef struct {
    const char *path;          /* "-" is standard output */
    const char *const *inputs; /* the files and folders that the result is made from, ended by NULL; or NULL */
} TsDestination;

/* It need not test its writes, though it may stop once ferror() is set. */
typedef void (*TsWriteFunc)(FILE *file, gconstpointer data);

/* Refuses a destination that is one of its inputs under any name, or a part of a CTF trace among them. */
gboolean ts_destination_check(const TsDestination *destination, GError **error);

/* Whether `path` is a pipe, a device or an open descriptor, whose name says nothing of what it is to hold. */
gboolean ts_path_is_stream(const char *path);

/* Checks the destination and writes through links, and straight into a stream. An earlier file keeps its mode,
 * owner and other names, and stays whole after a failure. An error is one sentence that names the path as it
 * was given, or is G_IO_ERROR_CANCELLED. */
gboolean ts_save(const TsDestination *destination, TsWriteFunc write_content, gconstpointer data,
                 GCancellable *cancellable, GError **error);
gboolean ts_save_bytes(const TsDestination *destination, const char *bytes, gsize size,
                       GCancellable *cancellable, GError **error);
