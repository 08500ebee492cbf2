/* One metric of one subject in both traces, and the steps that find, rank and show these. */
#pragma once

#include "compare/compare.h"

/* A change below this share of the larger value is not worth a row, however sure. */
#define TS_MIN_RELATIVE_CHANGE 0.05
#define TS_MAX_P_VALUE 0.01

typedef enum {
    TS_MEASURE_LATENCY,
    TS_MEASURE_DURATION,
    TS_MEASURE_TIME_PER_S,
    TS_MEASURE_COUNT_PER_S,
    TS_MEASURE_PERCENT,
    TS_MEASURE_NUMBER,
} TsMeasure;

typedef struct {
    char *subject;
    char *owner; /* the task or CPU in `subject`, whose rows must not crowd the top */
    char *metric;
    char *title;
    TsMeasure measure;
    double values[TS_N_SIDES]; /* NaN where the subject is absent */
    guint64 samples[TS_N_SIDES];
    TsTarget targets[TS_N_SIDES];
    double resolution;         /* a difference up to this is the timestamps' rounding */
    double log_p;              /* the natural logarithm, since p itself underflows */
    gboolean is_arrival;       /* the subject is a task or CPU that only one trace has */
    GArray *waits[TS_N_SIDES]; /* of a latency: the wake-ups' indices, the shortest first */
    guint permille;            /* of a latency */

    gboolean is_significant;
    gboolean has_failed;
    double score;
    char *cause;
} TsChange;

typedef struct {
    TsTrace *traces[TS_N_SIDES];
    const TsQuery *queries[TS_N_SIDES];
    GRegex *worker_number; /* NULL unless numbered workers are pooled */
    gint64 resolution_ns;
    GPtrArray *changes;
    GPtrArray *notes;
    GCancellable *cancellable;
} TsComparison;

/* Adds a change with no values yet. It takes the strings. */
TsChange *ts_comparison_add(TsComparison *comparison, char *subject, char *owner, char *metric, char *title);

/* The name under which a task is matched. Free with g_free(). */
char *ts_pooled_name(GRegex *worker_number, const char *name);

/* NaN if a side is absent or A is 0. */
double ts_change_percent(const TsChange *change);

void ts_compare_latencies(TsComparison *comparison);

/* From every report that marks columns as totals or levels. */
void ts_compare_figures(TsComparison *comparison);

/* Decides which changes are significant, and sorts them. */
void ts_rank_changes(GPtrArray *changes);

gboolean ts_apply_limits(GPtrArray *changes, const char *limits, GError **error);

/* How each cause's mean share of a latency's waits moved, in the direction of the change and the largest first,
 * as TS_CHART_BARS. NULL if cancelled. */
TsChart *ts_chart_causes(TsTrace *const *traces, GRegex *worker_number, const TsChange *change,
                         GCancellable *cancellable);

/* Shares the comparison's changes, which must then stay as they are. */
TsTable *ts_changes_table(TsComparison *comparison);
