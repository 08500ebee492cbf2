/* Runs the helper process that decodes a trace, so that its crash or stall costs only a message. */
#pragma once

#include "base/gauge.h"

#include <gio/gio.h>

typedef struct {
    const char *helper; /* the program */
    const char *path;
    const char *scratch; /* a folder for the helper's own use */
    int store_fd;
    guint stall_ms; /* how long the helper may show no progress */
    TsGauge gauge;
} TsDecoding;

/* Returns once the helper is gone. An error gives the cause as a clause, or is G_IO_ERROR_CANCELLED. It is
 * TS_ERROR_OUTPUT if the store or the scratch folder could not be written. */
gboolean ts_decode(const TsDecoding *decoding, GCancellable *cancellable, GError **error);
