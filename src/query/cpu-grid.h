/* The chart of what went from each CPU to each other. */
#pragma once

#include "query/table.h"

/* `from`, `to` and `count` are columns. It adds no chart that would be empty or huge. */
void ts_table_chart_cpu_pairs(const TsTable *table, const char *title, guint from, guint to, guint count,
                              GPtrArray *charts);
