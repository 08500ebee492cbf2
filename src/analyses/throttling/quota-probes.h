/* Quotas as probes on throttle_cfs_rq() and unthrottle_cfs_rq() recorded them. */
#pragma once

#include "analyses/throttling/throttles.h"
#include "base/bulk-array.h"

/* Whether the trace has them, with the fields that are needed. Quick. */
gboolean ts_has_quota_probes(const TsStore *store);

/* `found` holds the inferred TsThrottles. Those that the probes saw, or would have seen, give way to recorded
 * ones. */
void ts_apply_quota_probes(TsTrace *trace, TsBulkArray *found, GCancellable *cancellable);
