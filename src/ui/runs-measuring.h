/* Measures the repeated runs of both sides in a worker, and shows how far that has come. */
#pragma once

#include "compare/runs.h"
#include "compare/side.h"

#include <gtk/gtk.h>

/* A side's `paths` may be NULL. The callback comes once every reader has ended, even after an error or a
 * cancellation. */
void ts_measure_sides_async(GtkProgressBar *bar, const GStrv paths[TS_N_SIDES], gboolean use_cache,
                            TsOptions *options, GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer data);

/* Gives the runs of each side that has paths, and the path of a typical one, which lasts as long as they do. */
gboolean ts_measure_sides_finish(GAsyncResult *result, GPtrArray *runs[TS_N_SIDES],
                                 const char *typical[TS_N_SIDES], GError **error);
