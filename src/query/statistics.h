#pragma once

#include <glib.h>

typedef struct {
    gsize count; /* with 0, the rest means nothing */
    long double total;
    gint64 min;
    gint64 max;
    gint64 mean; /* rounded */
    gint64 p50;
    gint64 p99;
    double stdev; /* of the sample; NaN below two values */
} TsSummary;

/* Sorts `values` in place. */
TsSummary ts_summarise(gint64 *values, gsize count);

/* Nearest rank, exact, of at least one sorted value. 990 is the 99th percentile. */
gint64 ts_percentile(const gint64 *sorted, gsize count, guint permille);
