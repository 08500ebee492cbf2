/* --fail-if: [SUBJECT:]METRIC>LIMIT, or with <. */
#pragma once

#include "compare/run-digest.h"

typedef enum {
    TS_BOUND_NUMBER,   /* on B's value, in the metric's own unit */
    TS_BOUND_DURATION, /* on B's value */
    TS_BOUND_PERCENT,  /* on the change */
} TsBoundKind;

typedef struct {
    char *text; /* as it was given */
    char *subject;
    char *metric;
    gboolean is_upper;
    TsBoundKind kind;
    double bound;
} TsLimit;

/* NULL if it is not well formed, names no metric, or has a unit that fits none of those that it names. */
TsLimit *ts_limit_parse(const char *text, GError **error);
void ts_limit_free(TsLimit *limit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsLimit, ts_limit_free)

gboolean ts_limit_covers(const TsLimit *limit, const TsMetric *metric, const TsSubjectName *subject);

/* FALSE for NaN. */
static inline gboolean ts_limit_is_passed(const TsLimit *limit, double value)
{
    return limit->is_upper ? value > limit->bound : value < limit->bound;
}
