#pragma once

#include "model/trace.h"

/* One line for headings: "4 CPUs · 2.60 s · 31,628 events · nothing lost". Free with g_free(). */
char *ts_trace_summary(TsTrace *trace);
