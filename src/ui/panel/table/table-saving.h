/* Writes a table to a file or the clipboard in a worker, and tells the user how it went. */
#pragma once

#include "query/output.h"

#include <gtk/gtk.h>

/* `slot` is the widget's, as for ts_work_start(). The file is written as ts_save() does. */
void ts_table_save(GtkWidget *widget, GCancellable **slot, TsTable *table, TsOutputFormat format,
                   gboolean with_details, const char *path);

/* A long table gives its first rows. */
void ts_table_copy(GtkWidget *widget, GCancellable **slot, TsTable *table, TsOutputFormat format,
                   gboolean with_details);
