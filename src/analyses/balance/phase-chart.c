#include "analyses/balance/phase-chart.h"

TsChart *ts_chart_new_phases(const char *title, const TsBalance *balance, const double values[TS_N_PHASES])
{
    TsChart *chart = ts_chart_new(TS_CHART_BARS, title, 1, __builtin_popcount(balance->traced_phases));
    guint column = 0;
    for (TsPhase phase = 0; phase < TS_N_PHASES; phase++) {
        if (ts_balance_has_phase(balance, phase)) {
            chart->column_labels[column] = g_strdup(ts_phase_name(phase));
            chart->values[column++] = values[phase];
        }
    }
    return chart;
}
