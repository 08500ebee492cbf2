/* The scrolling part of a table. It has widgets only for the rows in sight and keeps its position in a double,
 * because GtkColumnView's height overflows at about 67 million rows. */
#pragma once

#include "query/table.h"
#include "ui/panel/table/header.h"

#define TS_TYPE_TABLE_GRID (ts_table_grid_get_type())
G_DECLARE_FINAL_TYPE(TsTableGrid, ts_table_grid, TS, TABLE_GRID, GtkWidget)

/* Starts at the top with no row selected. `table` may be NULL. */
void ts_table_grid_set_table(TsTableGrid *self, TsTable *table);
TsTable *ts_table_grid_get_table(TsTableGrid *self);

void ts_table_grid_set_details(TsTableGrid *self, gboolean with_details);
TsTableHeader *ts_table_grid_get_header(TsTableGrid *self);

/* What the rows seen so far need; known once they have been allocated. */
int ts_table_grid_get_natural_width(TsTableGrid *self);

/* A row or TS_NO_ROW. Only the user's own choice, by click or key, emits "row-picked". */
void ts_table_grid_select(TsTableGrid *self, guint row);
guint ts_table_grid_get_selected(TsTableGrid *self);

/* Scrolls as little as brings the row into sight, or to its middle if it is far off. */
void ts_table_grid_reveal(TsTableGrid *self, guint row);

/* Puts the row at the top, as far as the table's end allows. */
void ts_table_grid_scroll_to(TsTableGrid *self, guint row);

/* The row at a height in the widget, or TS_NO_ROW. */
guint ts_table_grid_row_at(TsTableGrid *self, double y);

/* The row's cells as shown, on one line; NULL unless it is in or near sight. Free with g_free(). */
char *ts_table_grid_dup_row_text(TsTableGrid *self, guint row);
