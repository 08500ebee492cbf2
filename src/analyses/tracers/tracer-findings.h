/* What stopped a latency tracer, or else the worst that it saw. */
#pragma once

#include "query/report.h"

void ts_find_late_sample(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable);
void ts_find_long_noise(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable);
