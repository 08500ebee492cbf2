/* The charts of a periodic thread. They are slow: call them in a worker. */
#pragma once

#include "analyses/cycles/deadlines.h"

/* Adds a TS_CHART_STACK of the cycles that the query keeps, if there are any. `picked` is among its rows; it
 * may be NULL. */
void ts_cycles_add_stack(TsTrace *trace, const TsPeriodicThread *thread, const TsQuery *query, gint64 deadline,
                         const TsCycle *picked, GPtrArray *charts);
