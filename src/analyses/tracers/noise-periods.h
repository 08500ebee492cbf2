/* The periods of osnoise, added up. */
#pragma once

#include "analyses/tracers/noise.h"
#include "query/query.h"

typedef struct {
    guint n_periods;
    long double runtime; /* NaN if a period does not tell its own */
    long double noise;
    gint64 longest;
    guint64 counts[TS_NOISE_HARDWARE + 1];
    const TsNoisePeriod *noisiest; /* NULL without periods */
} TsPeriodTotals;

/* Adds those of a CPU that end in the query's range, if it takes that CPU. Start from zeroes. */
void ts_period_totals_add(TsPeriodTotals *totals, const TsNoiseLog *log, guint cpu, const TsQuery *query);

/* The share of the run time that was left to the loop, in per cent; or NaN. */
double ts_period_totals_available(const TsPeriodTotals *totals);
