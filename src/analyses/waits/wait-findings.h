/* The waits that the overview points at. */
#pragma once

#include "query/report.h"

/* The most harmful waits of a few names, and that of a real-time task if none is among them. */
void ts_find_harmful_waits(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable);
