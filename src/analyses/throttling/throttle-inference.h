/* Throttling that no event names, told from who had the CPU while a task waited. */
#pragma once

#include "analyses/throttling/throttles.h"
#include "base/bulk-array.h"

/* Appends TsThrottles to `found`. */
void ts_infer_throttles(TsTrace *trace, TsBulkArray *found, GCancellable *cancellable);
