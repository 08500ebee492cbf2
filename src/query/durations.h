/* A set of durations, as a TsBulkArray of gint64. */
#pragma once

#include "base/bulk-array.h"
#include "query/report.h"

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

TsBulkArray *ts_durations_new(void);

/* Sorts them. */
TsSummary ts_durations_summarise(TsBulkArray *durations);

/* In whole nanoseconds; null below two values. */
TsCell ts_durations_stdev_cell(const TsSummary *summary);

/* Adds their log-scale histogram, if there are any. */
void ts_durations_add_chart(const TsBulkArray *durations, const char *title, GPtrArray *charts);

/* The weight of a finding: 0.5 for a harm of 1, which is notable, and 0.25 more for each factor of ten. */
double ts_harm_weight(double harm);

static inline double ts_duration_weight(gint64 ns, gint64 notable_ns)
{
    return ts_harm_weight((double)ns / (double)notable_ns);
}

// clang-format off
#define TS_DURATION_OPTIONS \
    {"min", TS_OPTION_TEXT, N_("At least"), N_("Leave out what is shorter"), "DURATION", N_("e.g. 100us")}, \
    {"max", TS_OPTION_TEXT, N_("At most"), N_("Leave out what is longer"), "DURATION", N_("e.g. 5ms")}
// clang-format on

/* Their values, both included. */
gboolean ts_select_durations(const TsQuery *query, gint64 *min, gint64 *max, GError **error);
