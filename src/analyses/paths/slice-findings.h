/* The slices that the overview points at. */
#pragma once

#include "query/report.h"

/* The slow slices that are furthest above what is usual for their name. */
void ts_find_slow_slices(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable);
