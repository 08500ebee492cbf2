/* Inter-processor interrupts. */
#pragma once

#include "model/tracks/cpu-instants.h"

enum {
    TS_PLAIN_IPI,   /* no callback: the target is to reschedule */
    TS_UNNAMED_IPI, /* the trace does not tell */
};

/* On the sender, linked to the target. The label is the callback, or one of the above; the argument is the
 * label of the callsite, or TS_NO_LABEL. Slow at first: call it in a worker. NULL only if cancelled. */
const TsCpuInstants *ts_ipis(TsTrace *trace, GCancellable *cancellable);
