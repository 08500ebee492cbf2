/* The waits that the overview points at. */
#pragma once

#include "query/report.h"

/* The most harmful waits of a few names, with at least one of a real-time task and one of a normal task. */
void ts_find_harmful_waits(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable);
