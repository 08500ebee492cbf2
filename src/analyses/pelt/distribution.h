/* How a signal's samples (a histogram) and its time (its residency) are spread over its values. */
#pragma once

#include "analyses/pelt/signal-selection.h"

#define TS_MAX_VALUE_BINS 40

/* Bin i holds the values from first + i × width up to, but without, the next bin's. */
typedef struct {
    guint n_bins; /* 0 if nothing is selected */
    double first;
    double width;
    guint samples[TS_MAX_VALUE_BINS];
    double ns[TS_MAX_VALUE_BINS];
    double total_ns;
} TsDistribution;

TsDistribution ts_distribution_of(const TsSelection *selection);

/* The residency, and for a curve of real samples their histogram. `name` is the signal's. */
void ts_distribution_add_charts(const TsSelection *selection, const char *name, GPtrArray *charts);
