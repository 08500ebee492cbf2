/* Where a trace is decoded: a nameless file for its store, and a scratch folder that is locked while in use. */
#pragma once

#include <glib.h>

typedef struct {
    char *scratch;
    int lock_fd;
    int store_fd;
} TsWorkspace;

/* Makes one in `folder`. An error is TS_ERROR_OUTPUT, with the cause as a clause. */
TsWorkspace *ts_workspace_new(const char *folder, GError **error);

/* Removes the scratch folder, and closes the store unless it was taken with g_steal_fd(). */
void ts_workspace_free(TsWorkspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsWorkspace, ts_workspace_free)

/* Removes the scratch folders in `folder` whose process is gone. */
void ts_workspace_sweep(const char *folder);

/* What may still be written in `folder`. */
guint64 ts_free_bytes(const char *folder);
