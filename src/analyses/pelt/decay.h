/* What a recorded average does between its samples. The kernel logs one only when it updates it, and a sleeping
 * task or an idle CPU may go without an update for seconds while the average falls. */
#pragma once

#include "analyses/pelt/signal-set.h"
#include "model/tracks/shapes.h"

/* The signal's value at every time. If that takes another counter than the signal's own, the caller gets it in
 * `made` to free; else `made` becomes NULL. Slow: call it in a worker. */
TsShape ts_signal_shape(const TsSignal *signal, const TsSchedule *schedule, guint half_life, TsCounter **made);
