/* The digests of a trace's CPUs. The outline has coarse ones, which are enough for the whole trace, so that the
 * first picture need not wait for the fine ones. */
#pragma once

#include "view/outline.h"

#define TS_COARSE_BUCKETS 16384

extern const TsLayerType ts_fine_digests_layer;

/* Whether that layer would add to what the CPU has. Never waits. */
gboolean ts_lacks_fine_digest(TsTrace *trace, guint cpu);

/* The finest that is built, or NULL. Never waits. */
const TsDigest *ts_cpu_digest_peek(TsTrace *trace, const TsOutline *outline, guint cpu);
