/* The marker that `cyclictest --breaktrace --tracemark` writes as it stops the trace. */
#pragma once

#include "query/report.h"

/* Adds a finding on the first such marker, if there is one. Slow: call it in a worker. */
void ts_find_cyclictest_break(TsTrace *trace, GArray *findings, GCancellable *cancellable);
