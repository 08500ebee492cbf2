/* One row on screen. It draws its cells as plain text, and is reused as the table scrolls. */
#pragma once

#include "ui/panel/table/columns.h"
#include "ui/panel/table/row-texts.h"

#include <gtk/gtk.h>

#define TS_TYPE_TABLE_ROW (ts_table_row_get_type())
G_DECLARE_FINAL_TYPE(TsTableRow, ts_table_row, TS, TABLE_ROW, GtkWidget)

/* Shows `cells`, or nothing while they are NULL, and widens what `columns` want to fit them. */
void ts_table_row_bind(TsTableRow *self, guint row, const TsCellText *cells, GArray *columns);

/* Whether it already has the cells of that row in those columns. */
gboolean ts_table_row_shows(TsTableRow *self, guint row, const GArray *columns);

void ts_table_row_set_selected(TsTableRow *self, gboolean is_selected);
