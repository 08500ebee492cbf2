/* Loads traces, all at once, and shows how far each has come. */
#pragma once

#include "model/trace.h"

#include <adwaita.h>

#define TS_TYPE_LOADING_PAGE (ts_loading_page_get_type())
G_DECLARE_FINAL_TYPE(TsLoadingPage, ts_loading_page, TS, LOADING_PAGE, AdwBin)

/* `paths` ends with NULL. The callback comes once every reader has ended, even after an error or a
 * cancellation. A shortage cancels with a cause (base/shortage.h). The traces may come with loans. */
void ts_loading_page_load_async(TsLoadingPage *self, const char *const *paths, gboolean use_cache,
                                GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);

/* For other work that comes before a load. */
GtkProgressBar *ts_loading_page_show_one_bar(TsLoadingPage *self);

/* A TsTrace for each path, or NULL with the first error. */
GPtrArray *ts_loading_page_load_finish(TsLoadingPage *self, GAsyncResult *result, GError **error);
