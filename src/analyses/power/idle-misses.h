/* Idle states that the governor chose wrongly. */
#pragma once

#include "model/tracks/cpu-instants.h"

enum {
    TS_MISS_TOO_DEEP,
    TS_MISS_TOO_SHALLOW
};

/* The label is one of the above; the argument is the state. Slow at first: call it in a worker. NULL only if
 * cancelled. */
const TsCpuInstants *ts_idle_misses(TsTrace *trace, GCancellable *cancellable);
