/* The marker that `cyclictest --breaktrace --tracemark` writes as it stops the trace. */
#pragma once

#include "analyses/cycles/cycles.h"
#include "query/report.h"

/* Adds a finding on the first such marker, if there is one. Returns the cycle that it is about, or NULL. Slow:
 * call it in a worker. */
const TsCycle *ts_find_cyclictest_break(TsTrace *trace, GArray *findings, GCancellable *cancellable);
