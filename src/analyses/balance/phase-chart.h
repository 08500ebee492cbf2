#pragma once

#include "analyses/balance/balance.h"
#include "query/chart.h"

/* A bar for each phase that the trace has. */
TsChart *ts_chart_new_phases(const char *title, const TsBalance *balance, const double values[TS_N_PHASES]);
