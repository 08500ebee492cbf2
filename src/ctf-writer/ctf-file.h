/* The sink that writes a stream to a file. The file holds whole packets at every moment, so a program that is
 * killed leaves a readable trace. */
#pragma once

#include <glib.h>

typedef struct {
    int fd;
    guint64 size;
    int failure; /* an errno, after which nothing more is written; or 0 */
} TsCtfFile;

/* A TsCtfSink's `write`, for a TsCtfFile. */
void ts_ctf_file_write(gpointer data, const char *packet, gsize size);
