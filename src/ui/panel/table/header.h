/* A table's column headings. Each activates "table.sort" with its column's key. */
#pragma once

#include "ui/panel/table/columns.h"

#include <gtk/gtk.h>

#define TS_TYPE_TABLE_HEADER (ts_table_header_get_type())
G_DECLARE_FINAL_TYPE(TsTableHeader, ts_table_header, TS, TABLE_HEADER, GtkWidget)

/* Makes a heading for each of the TsShownColumns. */
void ts_table_header_set_columns(TsTableHeader *self, GArray *columns);

/* `key` is NULL for the table's own order. */
void ts_table_header_set_order(TsTableHeader *self, const char *key, gboolean is_descending);

/* Sets the least width of each column to what its heading needs. */
void ts_table_header_update_widths(TsTableHeader *self);
