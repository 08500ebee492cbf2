/* Narrowing a table to the rows that a search finds. */
#pragma once

#include "query/table.h"

/* The rows in which a text holds `text`, whatever its case, or an ID holds its digits. "CPU 3" finds the rows
 * of that CPU. Columns of detail count only `with_details`, the tid apart, and slow ones never. Slow: call it
 * in a worker. NULL if cancelled. */
TsTable *ts_table_search(TsTable *table, const char *text, gboolean with_details, GCancellable *cancellable);
