#pragma once

#include "model/trace.h"

/* One line for headings: "4 CPUs · 2.60 s · 31,628 events · nothing lost". Free with g_free(). */
char *ts_trace_summary(TsTrace *trace);

/* The same with only its length and its losses, for two traces in one line. */
char *ts_trace_brief_summary(TsTrace *trace);
