#pragma once

#include <gio/gio.h>

/* Sets the one sentence that names the trace and the cause, or G_IO_ERROR_CANCELLED. Returns FALSE. */
gboolean ts_fail_to_open(const char *path, const GError *cause, GCancellable *cancellable, GError **error);
