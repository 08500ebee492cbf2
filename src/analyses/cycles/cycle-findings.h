/* What the overview says of cycles. */
#pragma once

#include "query/report.h"

void ts_find_late_cycles(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable);
