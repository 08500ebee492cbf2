/* The paths of one side's runs, with the buttons that add and remove them. It activates "runs.update" when they
 * change. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_RUN_LIST (ts_run_list_get_type())
G_DECLARE_FINAL_TYPE(TsRunList, ts_run_list, TS, RUN_LIST, GtkBox)

/* `title` must last. Paths end with NULL. */
void ts_run_list_reset(TsRunList *self, const char *title, const char *const *paths);
const char *const *ts_run_list_get_paths(TsRunList *self);
