/* A view as a small key file: see docs/export.md. */
#pragma once

#include "view/view.h"

#define TS_VIEW_SUFFIX ".timeslice"

typedef struct TsSavedView TsSavedView;

/* As ts_save() does. The traces' paths are stored relative to the file. */
gboolean ts_view_save(TsView *view, const char *path, GError **error);

/* Whether `path` is a saved view rather than a trace. Reads only its start. */
gboolean ts_saved_view_sniff(const char *path);

TsSavedView *ts_saved_view_read(const char *path, GError **error);

/* Relative paths count from `folder`. */
TsSavedView *ts_saved_view_parse(const char *text, gsize length, const char *folder, GError **error);
void ts_saved_view_free(TsSavedView *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSavedView, ts_saved_view_free)

/* The trace to load for a side, or NULL for a B that it lacks. */
const char *ts_saved_view_trace_path(const TsSavedView *saved, TsSide side);

/* The side's repeated runs, ending with NULL; NULL if it has none. Applying the view does not measure them. */
const char *const *ts_saved_view_run_paths(const TsSavedView *saved, TsSide side);

/* Call it once the view has its traces. They may be others than were saved: times count from each trace's
 * start, and rows and the picked task go by name. An error, for an option that a provider refuses, leaves the
 * rest applied. */
gboolean ts_saved_view_apply(const TsSavedView *saved, TsView *view, GError **error);
