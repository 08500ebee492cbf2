#pragma once

#include "analyses/pelt/signal-settings.h"
#include "query/lane.h"

/* Appends TS_SIGNALS_LANE for a task or a CPU. `recorded` are the signals under `settings`. */
void ts_list_signals_lane(GPtrArray *lanes, TsTrace *trace, TsSubject owner, TsSignalSettings *settings,
                          const TsSignalSet *recorded);
