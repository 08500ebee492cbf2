/* Opens a trace: a helper process decodes it into a store, and a worker builds the model. */
#pragma once

#include "loader/trace-loan.h"
#include "model/trace.h"

#define TS_TYPE_LOADER (ts_loader_get_type())
G_DECLARE_FINAL_TYPE(TsLoader, ts_loader, TS, LOADER, GObject)

/* `path` is a file, a folder, or "-" for standard input. A loader loads once. */
TsLoader *ts_loader_new(const char *path);

/* Whether a store and its model may be taken from the cache, or kept in it. On unless turned off before
 * loading. */
void ts_loader_set_use_cache(TsLoader *loader, gboolean use_cache);

/* Whether the trace may come with its records still in its own file, which is sooner. The caller then has to
 * use ts_trace_end_loan(), or ts_trace_check_loan() before it shows a result. Off unless turned on before
 * loading. */
void ts_loader_set_may_lend(TsLoader *loader, gboolean may_lend);

/* From 0 to 1. Thread-safe; "notify::fraction" comes on the context that started the load. */
double ts_loader_get_fraction(TsLoader *loader);

/* An error is one sentence that names the file and the cause, or G_IO_ERROR_CANCELLED. */
void ts_loader_load_async(TsLoader *loader, GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer data);
TsTrace *ts_loader_load_finish(TsLoader *loader, GAsyncResult *result, GError **error);

/* The blocking twin. It notifies on the calling thread. */
TsTrace *ts_loader_load(TsLoader *loader, GCancellable *cancellable, GError **error);
