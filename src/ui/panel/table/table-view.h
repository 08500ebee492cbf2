/* Any TsTable on screen, with sorting, detail columns, copying and saving.
 *
 * Signal "shown": the grid has a new table, or the same rows in a new order. */
#pragma once

#include "ui/panel/table/grid.h"

#include <adwaita.h>

#define TS_TYPE_TABLE_VIEW (ts_table_view_get_type())
G_DECLARE_FINAL_TYPE(TsTableView, ts_table_view, TS, TABLE_VIEW, AdwBin)

/* Keeps the user's order if the table has that column, and then shows it only once it is sorted. `name` is
 * offered for saved files. Both may be NULL. */
void ts_table_view_set_table(TsTableView *self, TsTable *table, const char *name);

/* For the selected row, and the table in the order shown. */
TsTableGrid *ts_table_view_get_grid(TsTableView *self);
