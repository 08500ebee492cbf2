/* PELT computed from the scheduling model alone: util_avg and runnable_avg of tasks and CPUs, and the CPUs'
 * util_avg_rt and util_avg_dl. */
#pragma once

#include "analyses/pelt/signal-settings.h"

/* Empty without switches, or if it needs capacities. Slow at first: call it in a worker. NULL only if
 * cancelled. */
const TsSignalSet *ts_simulated_signals(TsTrace *trace, const TsSignalSettings *settings,
                                        GCancellable *cancellable);

/* Whether there is no simulation until it is given capacities. Slow at first: call it in a worker. */
gboolean ts_simulation_needs_capacities(TsTrace *trace, const TsSignalSettings *settings,
                                        GCancellable *cancellable);

/* Whether the simulation gives this subject a signal of this name, if it ran. Quick. */
gboolean ts_can_simulate(TsTrace *trace, TsSubject subject, const char *name);
