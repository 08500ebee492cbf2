/* The choice among the traces of a folder that holds several. */
#pragma once

#include <adwaita.h>

/* Searches the folder in a helper process. */
void ts_list_choices_async(const char *folder, GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer data);

/* Paths from the folder; none if it offers no choice. Free with g_strfreev(). */
GStrv ts_list_choices_finish(GAsyncResult *result);

/* Asks in a dialog, which closes if `cancellable` is cancelled. */
void ts_choose_trace_async(GtkWindow *parent, const char *folder, const char *const *choices,
                           GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data);

/* The whole path, or NULL if none was chosen. Free with g_free(). */
char *ts_choose_trace_finish(GAsyncResult *result);
