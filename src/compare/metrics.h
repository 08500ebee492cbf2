/* Everything that a comparison can measure. It is known before a trace is read, so limits can be checked
 * first. */
#pragma once

#include "query/report.h"

typedef enum {
    TS_MEASURE_DURATION,
    TS_MEASURE_TIME_PER_S,
    TS_MEASURE_COUNT_PER_S,
    TS_MEASURE_PERCENT,
    TS_MEASURE_NUMBER,
} TsMeasure;

typedef enum {
    TS_METRIC_LEADS = 1 << 0,    /* its row stands for a subject that only one side has */
    TS_METRIC_IS_WORST = 1 << 1, /* the longest of something, which one instance decides */
    TS_METRIC_IS_OF_SLICES = 1 << 2,
    TS_METRIC_IS_OF_CYCLES = 1 << 3,
    TS_METRIC_HAS_PATHS = TS_METRIC_IS_OF_SLICES | TS_METRIC_IS_OF_CYCLES,
} TsMetricFlags;

/* The figures of a task, in the order of their metrics. A group has the first four. */
typedef enum {
    TS_TASK_RUN,
    TS_TASK_RUNNABLE,
    TS_TASK_THROTTLED,
    TS_TASK_WORST_WAIT,
    TS_N_GROUP_FIGURES,
    TS_TASK_SWITCH_INS = TS_N_GROUP_FIGURES,
    TS_TASK_MIGRATIONS,
    TS_TASK_RUN_PER_WAKEUP,
    TS_N_TASK_FIGURES,
} TsTaskFigure;

/* The median, the 99th percentile and the worst. */
#define TS_N_QUANTILES 3

/* Where each family of metrics starts. Those of the reports follow. */
typedef enum {
    TS_METRICS_OF_TASKS = 0,
    TS_METRICS_OF_PROCESSES = TS_METRICS_OF_TASKS + TS_N_TASK_FIGURES,
    TS_METRICS_OF_CGROUPS = TS_METRICS_OF_PROCESSES + TS_N_GROUP_FIGURES,
    TS_METRICS_OF_WAKEUPS = TS_METRICS_OF_CGROUPS + TS_N_GROUP_FIGURES,
    TS_METRICS_OF_TIMERS = TS_METRICS_OF_WAKEUPS + TS_N_QUANTILES,
    TS_METRICS_OF_SLICES = TS_METRICS_OF_TIMERS + TS_N_QUANTILES,
    TS_METRICS_OF_CYCLES = TS_METRICS_OF_SLICES + TS_N_QUANTILES,
    TS_METRICS_OF_REPORTS = TS_METRICS_OF_CYCLES + TS_N_QUANTILES,
} TsMetricFamily;

typedef struct {
    const char *key;   /* "run_ns_per_s" */
    const char *title; /* translated */
    const char *topic; /* translated: what a trace records or lacks as a whole */
    TsMeasure measure;
    TsMetricFlags flags;
    guint permille;         /* of a quantile; else 0 */
    const TsReport *report; /* whose column it is, or NULL */
    guint column;
    guint index;
} TsMetric;

guint ts_count_metrics(void);
const TsMetric *ts_metric(guint index);

static inline gboolean ts_metric_is_rate(const TsMetric *metric)
{
    return metric->measure == TS_MEASURE_TIME_PER_S || metric->measure == TS_MEASURE_COUNT_PER_S;
}

/* Whether a subject that is absent has none of it. Its other figures are not known. */
static inline gboolean ts_metric_is_amount(const TsMetric *metric)
{
    return ts_metric_is_rate(metric) || metric->measure == TS_MEASURE_PERCENT;
}

TsUnit ts_metric_unit(const TsMetric *metric);

/* How much a value or a difference matters, from 0 to 1, on one scale for all metrics. */
double ts_metric_weigh(const TsMetric *metric, double size);

/* Below about 10 ms/s, or its like. */
static inline gboolean ts_metric_is_slight(const TsMetric *metric, double size)
{
    return ts_metric_weigh(metric, size) < 1.0 / 11;
}

/* "21.0 ms", "340 ms/s". Free with g_free(). */
char *ts_metric_format(const TsMetric *metric, double value);
