/* Throttling that no event names, told from who had the CPU while a task waited. */
#pragma once

#include "analyses/throttling/throttles.h"

/* Appends TsThrottles to `found`. */
void ts_infer_throttles(TsTrace *trace, GArray *found, GCancellable *cancellable);
