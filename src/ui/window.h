#pragma once

#include "ui/timeline/timeline.h"

#include <adwaita.h>

/* For ts_data_path(). */
#define TS_EXAMPLE_NAME "example.trace"

typedef enum {
    TS_OPEN_INSTEAD,
    TS_OPEN_BESIDE, /* one trace becomes B, or one saved view is applied to the open traces */
} TsOpenMode;

#define TS_TYPE_WINDOW (ts_window_get_type())
G_DECLARE_FINAL_TYPE(TsWindow, ts_window, TS, WINDOW, AdwApplicationWindow)

TsWindow *ts_window_new(GtkApplication *application, gboolean use_cache);

TsView *ts_window_view(TsWindow *self);
TsTimeline *ts_window_timeline(TsWindow *self);

/* Opens one or two traces, a saved view, or a view applied to the traces given with it. `paths` ends with NULL.
 * What is open stays until they have loaded; a failure becomes a dialog. */
void ts_window_open(TsWindow *self, const char *const *paths, TsOpenMode mode);

/* Measures the runs of each side, of which there is at least one, and opens a typical pair. */
void ts_window_open_runs(TsWindow *self, const char *const *a, const char *const *b);
gboolean ts_window_is_opening(TsWindow *self);
