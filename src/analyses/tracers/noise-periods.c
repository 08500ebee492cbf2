#include "analyses/tracers/noise-periods.h"

#include <math.h>

void ts_period_totals_add(TsPeriodTotals *totals, const TsNoiseLog *log, guint cpu, const TsQuery *query)
{
    if (!ts_query_has_cpu(query, cpu))
        return;
    TS_FOR_EACH (const TsNoisePeriod, period, log->cpus[cpu].periods) {
        if (!ts_query_has_time(query, period->end))
            continue;
        totals->n_periods++;
        totals->runtime += period->runtime < 0 ? NAN : (long double)period->runtime;
        totals->noise += period->noise;
        totals->longest = MAX(totals->longest, period->longest);
        for (guint kind = 0; kind < G_N_ELEMENTS(totals->counts); kind++)
            totals->counts[kind] += period->counts[kind];
        if (!totals->noisiest || period->noise > totals->noisiest->noise)
            totals->noisiest = period;
    }
}

double ts_period_totals_available(const TsPeriodTotals *totals)
{
    return totals->runtime > 0 && totals->noise <= totals->runtime
               ? (double)(100 * (1 - totals->noise / totals->runtime))
               : NAN;
}
