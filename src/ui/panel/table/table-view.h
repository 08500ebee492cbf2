/* Any TsTable on screen, with sorting, detail columns, copying and saving. In a page of the panel, the view's
 * search narrows it.
 *
 * Signal "shown": the grid has a new table, or the same one sorted or narrowed anew. */
#pragma once

#include "ui/panel/table/grid.h"

#include <adwaita.h>

#define TS_TYPE_TABLE_VIEW (ts_table_view_get_type())
G_DECLARE_FINAL_TYPE(TsTableView, ts_table_view, TS, TABLE_VIEW, AdwBin)

/* Keeps the user's order if the table has that column, and then shows it only once it is sorted. `name` is
 * offered for saved files. Both may be NULL. */
void ts_table_view_set_table(TsTableView *self, TsTable *table, const char *name);

/* Whether the user has chosen a column to sort by. */
gboolean ts_table_view_is_sorted(TsTableView *self);

/* For the selected row, and the table in the order shown. */
TsTableGrid *ts_table_view_get_grid(TsTableView *self);
