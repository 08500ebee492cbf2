#include "compare/metrics.h"

#include "base/containers.h"

#include <math.h>

#define RUNNING N_("running time")
#define WAITING N_("latency and runnable time")
#define PROCESSES N_("processes")
#define CGROUPS N_("cgroups")
#define TIMERS N_("latency from the timer")
#define SLICES N_("slices")
#define CYCLES N_("cycles")

/* The texts are translated when the list is made. */
static const TsMetric own_metrics[TS_METRICS_OF_REPORTS] = {
    [TS_METRICS_OF_TASKS] = {"run_ns_per_s", N_("Running"), RUNNING, TS_MEASURE_TIME_PER_S, TS_METRIC_LEADS},
    {"runnable_ns_per_s", N_("Runnable"), WAITING, TS_MEASURE_TIME_PER_S},
    {"throttled_ns_per_s", N_("Throttled"), RUNNING, TS_MEASURE_TIME_PER_S},
    {"wait_max_ns", N_("Worst wait"), WAITING, TS_MEASURE_DURATION, TS_METRIC_IS_WORST},
    {"switch_ins_per_s", N_("Switch-ins"), RUNNING, TS_MEASURE_COUNT_PER_S},
    {"migrations_per_s", N_("Migrations"), RUNNING, TS_MEASURE_COUNT_PER_S},
    {"run_ns_per_wakeup", N_("Running per wake-up"), WAITING, TS_MEASURE_DURATION},

    [TS_METRICS_OF_PROCESSES] = {"process.run_ns_per_s", N_("Process: Running"), PROCESSES,
                                 TS_MEASURE_TIME_PER_S, TS_METRIC_LEADS},
    {"process.runnable_ns_per_s", N_("Process: Runnable"), WAITING, TS_MEASURE_TIME_PER_S},
    {"process.throttled_ns_per_s", N_("Process: Throttled"), PROCESSES, TS_MEASURE_TIME_PER_S},
    {"process.wait_max_ns", N_("Process: Worst wait"), WAITING, TS_MEASURE_DURATION, TS_METRIC_IS_WORST},

    [TS_METRICS_OF_CGROUPS] = {"cgroup.run_ns_per_s", N_("Cgroup: Running"), CGROUPS, TS_MEASURE_TIME_PER_S,
                               TS_METRIC_LEADS},
    {"cgroup.runnable_ns_per_s", N_("Cgroup: Runnable"), WAITING, TS_MEASURE_TIME_PER_S},
    {"cgroup.throttled_ns_per_s", N_("Cgroup: Throttled"), CGROUPS, TS_MEASURE_TIME_PER_S},
    {"cgroup.wait_max_ns", N_("Cgroup: Worst wait"), WAITING, TS_MEASURE_DURATION, TS_METRIC_IS_WORST},

    [TS_METRICS_OF_WAKEUPS] = {"wake_latency_p50_ns", N_("Median wake-up latency"), WAITING, .permille = 500},
    {"wake_latency_p99_ns", N_("p99 wake-up latency"), WAITING, .permille = 990},
    {"wake_latency_max_ns", N_("Worst wake-up latency"), WAITING, .flags = TS_METRIC_IS_WORST,
     .permille = 1000},

    [TS_METRICS_OF_TIMERS] = {"timer_latency_p50_ns", N_("Median latency from the timer"), TIMERS,
                              .permille = 500},
    {"timer_latency_p99_ns", N_("p99 latency from the timer"), TIMERS, .permille = 990},
    {"timer_latency_max_ns", N_("Worst latency from the timer"), TIMERS, .flags = TS_METRIC_IS_WORST,
     .permille = 1000},

    [TS_METRICS_OF_SLICES] = {"slices.duration_p50_ns", N_("Median slice"), SLICES,
                              .flags = TS_METRIC_IS_OF_SLICES | TS_METRIC_LEADS, .permille = 500},
    {"slices.duration_p99_ns", N_("p99 slice"), SLICES, .flags = TS_METRIC_IS_OF_SLICES, .permille = 990},
    {"slices.duration_max_ns", N_("Longest slice"), SLICES,
     .flags = TS_METRIC_IS_OF_SLICES | TS_METRIC_IS_WORST, .permille = 1000},

    [TS_METRICS_OF_CYCLES] = {"cycles.response_p50_ns", N_("Median response"), CYCLES,
                              .flags = TS_METRIC_IS_OF_CYCLES, .permille = 500},
    {"cycles.response_p99_ns", N_("p99 response"), CYCLES, .flags = TS_METRIC_IS_OF_CYCLES, .permille = 990},
    {"cycles.response_max_ns", N_("Worst response"), CYCLES,
     .flags = TS_METRIC_IS_OF_CYCLES | TS_METRIC_IS_WORST, .permille = 1000},
};

static TsMeasure measure_of(const TsColumn *column)
{
    if (column->flags & TS_COLUMN_TOTAL)
        return column->type == TS_COLUMN_DURATION ? TS_MEASURE_TIME_PER_S : TS_MEASURE_COUNT_PER_S;
    return column->type == TS_COLUMN_DURATION  ? TS_MEASURE_DURATION
           : column->type == TS_COLUMN_PERCENT ? TS_MEASURE_PERCENT
                                               : TS_MEASURE_NUMBER;
}

static void add_report(GArray *metrics, const TsReport *report)
{
    const guint first = metrics->len;
    for (const TsColumn *column = report->columns; column->key; column++) {
        if (!(column->flags & (TS_COLUMN_TOTAL | TS_COLUMN_LEVEL)))
            continue;
        const TsMetric metric = {
            .key = g_strconcat(report->name, ".", column->key, column->flags & TS_COLUMN_TOTAL ? "_per_s" : "",
                               NULL),
            .title = report->comparing.has_bare_titles
                         ? _(column->title)
                         : g_strdup_printf("%s: %s", _(report->title), _(column->title)),
            .topic = _(report->title),
            .measure = measure_of(column),
            .flags = metrics->len == first ? TS_METRIC_LEADS : 0,
            .report = report,
            .column = column - report->columns,
            .index = metrics->len,
        };
        g_array_append_val(metrics, metric);
    }
}

static gpointer list_metrics(gpointer unused)
{
    GArray *metrics = g_array_append_vals(TS_ARRAY_OF(TsMetric), own_metrics, G_N_ELEMENTS(own_metrics));
    TS_FOR_EACH (TsMetric, metric, metrics) {
        metric->title = _(metric->title);
        metric->topic = _(metric->topic);
        metric->index = metric - (TsMetric *)metrics->data;
    }
    for (const GSList *link = ts_reports(); link; link = link->next)
        add_report(metrics, link->data);
    return metrics;
}

static const GArray *all_metrics(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, list_metrics, NULL);
}

guint ts_count_metrics(void)
{
    return all_metrics()->len;
}

const TsMetric *ts_metric(guint index)
{
    return &g_array_index(all_metrics(), TsMetric, index);
}

TsUnit ts_metric_unit(const TsMetric *metric)
{
    static const TsUnit units[] = {
        [TS_MEASURE_DURATION] = TS_UNIT_NS,        [TS_MEASURE_TIME_PER_S] = TS_UNIT_NS,
        [TS_MEASURE_COUNT_PER_S] = TS_UNIT_NUMBER, [TS_MEASURE_PERCENT] = TS_UNIT_PERCENT,
        [TS_MEASURE_NUMBER] = TS_UNIT_NUMBER,
    };
    return units[metric->measure];
}

double ts_metric_weigh(const TsMetric *metric, double size)
{
    static const double half_sizes[] = {
        [TS_MEASURE_DURATION] = 1e6, [TS_MEASURE_TIME_PER_S] = 100e6, [TS_MEASURE_COUNT_PER_S] = 1000,
        [TS_MEASURE_PERCENT] = 25,   [TS_MEASURE_NUMBER] = 256,
    };
    return fabs(size) / (fabs(size) + half_sizes[metric->measure]);
}

char *ts_metric_format(const TsMetric *metric, double value)
{
    g_autofree char *text = ts_format_unit(value, ts_metric_unit(metric));
    return g_strconcat(text, ts_metric_is_rate(metric) ? "/s" : "", NULL);
}
