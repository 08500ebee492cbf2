/* The test of each change: within the run if a side has only one, and else between the runs. */
#include "base/ordering.h"
#include "compare/change.h"
#include "compare/distributions.h"

/* Runs that agree more closely than this do so by chance, or by rounding. */
#define MIN_SPREAD 0.001

/* A worst instance is an outlier only against a side that has seen this many. */
#define OUTLIER_MIN_SAMPLES 30

/* It is so many times the other side's, and so much longer. To wait once behind a time slice is ordinary. */
static const struct {
    double factor;
    double ns;
} outlier_sizes[] = {{10, 10e6}, {100, 1e6}};

#define CONFIDENCE 0.95

/* Only those that are known count. */
static guint count_windows(const TsFigure *figure, double above)
{
    guint count = 0;
    for (guint i = 0; i < TS_N_WINDOWS; i++)
        count += figure->detail->windows[i] > (float)above;
    return count;
}

/* One burst can move the whole against most of its windows, which are then no evidence for it. */
static gboolean windows_agree(const TsFigure *a, const TsFigure *b)
{
    int lead = 0;
    for (guint i = 0; i < TS_N_WINDOWS; i++)
        for (guint k = 0; k < TS_N_WINDOWS; k++)
            lead += TS_COMPARE(b->detail->windows[k], a->detail->windows[i]);
    return (lead > 0) == (b->value > a->value);
}

static double test_within_runs(const TsComparison *comparison, const TsChange *change)
{
    const TsFigure *a = ts_change_shown(comparison, change, TS_SIDE_A);
    const TsFigure *b = ts_change_shown(comparison, change, TS_SIDE_B);
    const double threshold = fmin(a->value, b->value) + change->resolution;
    if (a->detail->distribution)
        return ts_fisher_log_p(ts_distribution_count_above(a->detail->distribution, threshold), a->samples,
                               ts_distribution_count_above(b->detail->distribution, threshold), b->samples);
    if (change->metric->flags & TS_METRIC_IS_WORST)
        return ts_fisher_log_p(count_windows(a, threshold), count_windows(a, -1), count_windows(b, threshold),
                               count_windows(b, -1));
    return windows_agree(a, b) ? ts_mann_whitney_log_p(a->detail->windows, b->detail->windows, TS_N_WINDOWS)
                               : 0;
}

/* Of the runs that have a value, by Welford's method. */
static TsMoments find_moments(const GPtrArray *runs, const TsChange *change, gboolean takes_logarithms)
{
    TsMoments moments = {0};
    TS_FOR_EACH_POINTER (const TsRunDigest, run, runs) {
        const double plain = ts_run_digest_figure(run, change->metric, change->subject).value;
        if (isnan(plain))
            continue;
        const double value = takes_logarithms ? log(plain) : plain;
        const double deviation = value - moments.mean;
        moments.mean += deviation / ++moments.n;
        moments.variance += deviation * (value - moments.mean);
    }
    moments.variance = moments.n > 1 ? moments.variance / (moments.n - 1) : NAN;
    return moments;
}

/* Counts and timestamps come in steps, which may hide half a step of spread. */
static double least_variance(const TsChange *change, const TsSideFigure *side, const TsRunDigest *run)
{
    const double step =
        change->metric->measure == TS_MEASURE_COUNT_PER_S ? 1 / run->seconds : change->resolution;
    const double deviation = fmax(step / 2, MIN_SPREAD * fabs(side->centre));
    return pow(change->is_logarithmic ? deviation / side->centre : deviation, 2);
}

static double test_between_runs(const TsComparison *comparison, TsChange *change, TsMoments *moments)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        if (moments[side].n < MIN(comparison->runs[side]->len, 2))
            return NAN;
        moments[side].variance = fmax(moments[side].variance, least_variance(change, &change->sides[side],
                                                                             comparison->runs[side]->pdata[0]));
    }
    change->estimate = ts_estimate_difference(moments[TS_SIDE_A], moments[TS_SIDE_B]);
    return change->estimate.error > 0 ? ts_student_log_p(change->estimate.difference / change->estimate.error,
                                                         change->estimate.freedom)
                                      : NAN;
}

static gboolean has_seen_enough(const TsSideFigure *side)
{
    return side->samples >= OUTLIER_MIN_SAMPLES && !(side->doubts & TS_DOUBT_GAP);
}

gboolean ts_is_outlier(double worst, const TsSideFigure *other, double others_worst)
{
    if (!has_seen_enough(other))
        return FALSE;
    for (guint i = 0; i < G_N_ELEMENTS(outlier_sizes); i++)
        if (worst >= outlier_sizes[i].factor * others_worst && worst - others_worst >= outlier_sizes[i].ns)
            return TRUE;
    return FALSE;
}

static gboolean is_outlier(const TsChange *change)
{
    const TsSideFigure *worse = &change->sides[ts_change_worse_side(change)];
    const TsSideFigure *better = &change->sides[ts_other_side(ts_change_worse_side(change))];
    /* A real-time thread that misses its deadline on one side only has changed, however rarely it does. */
    const gboolean breaks_deadline =
        worse->misses_deadline && !better->misses_deadline && has_seen_enough(better);
    return change->metric->flags & TS_METRIC_IS_WORST &&
           (breaks_deadline || ts_is_outlier(worse->highest, better, better->highest));
}

static void test(const TsComparison *comparison, TsChange *change)
{
    /* Nothing has no logarithm, so a figure that is ever 0 is taken as it is. */
    change->is_logarithmic = !(change->sides[TS_SIDE_A].lowest <= 0) && !(change->sides[TS_SIDE_B].lowest <= 0);
    TsMoments moments[TS_N_SIDES];
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        moments[side] = find_moments(comparison->runs[side], change, change->is_logarithmic);
        const TsMoments plain = find_moments(comparison->runs[side], change, FALSE);
        change->sides[side].centre = change->is_logarithmic && plain.variance > 0 ? exp(moments[side].mean)
                                     : plain.n > 0                                ? plain.mean
                                                                                  : NAN;
        change->sides[side].spread = sqrt(plain.variance) / fabs(plain.mean);
    }
    if (!ts_change_is_in_both(change))
        return;
    change->log_p = ts_comparison_is_repeated(comparison) ? test_between_runs(comparison, change, moments)
                                                          : test_within_runs(comparison, change);
    change->is_outlier = is_outlier(change);
}

gboolean ts_change_is_measurable(const TsChange *change)
{
    const TsSideFigure *lower = &change->sides[ts_change_has_grown(change) ? TS_SIDE_A : TS_SIDE_B];
    return fabs(change->sides[TS_SIDE_B].centre - change->sides[TS_SIDE_A].centre) > change->resolution &&
           !(lower->doubts & TS_DOUBTS_OF_LOWER_BOUND);
}

/* A row that is 0 throughout, or that repeats another, is no further chance of a false alarm. */
static gboolean is_among_tests(const TsChange *change)
{
    const TsSideFigure *sides = change->sides;
    return !isnan(change->log_p) && !change->repeats_task &&
           (fmin(sides[TS_SIDE_A].lowest, sides[TS_SIDE_B].lowest) != 0 ||
            fmax(sides[TS_SIDE_A].highest, sides[TS_SIDE_B].highest) != 0);
}

void ts_weigh_evidence(TsComparison *comparison)
{
    g_autoptr(GPtrArray) log_ps = g_ptr_array_new();
    TS_FOR_EACH_POINTER (TsChange, change, comparison->changes) {
        test(comparison, change);
        if (!is_among_tests(change))
            continue;
        change->corrected_log_p = change->log_p;
        g_ptr_array_add(log_ps, &change->corrected_log_p);
    }
    ts_holm_correct(log_ps);
    TS_FOR_EACH_POINTER (TsChange, change, comparison->changes) {
        const double a = change->sides[TS_SIDE_A].centre;
        const double b = change->sides[TS_SIDE_B].centre;
        change->is_significant = change->corrected_log_p < log(ts_comparison_level(comparison)) &&
                                 ts_change_is_measurable(change) &&
                                 fabs(b - a) >= TS_MIN_RELATIVE_CHANGE * fmax(fabs(a), fabs(b));
    }
}

static double to_percent(const TsChange *change, double difference)
{
    return 100 *
           (change->is_logarithmic ? expm1(difference) : difference / fabs(change->sides[TS_SIDE_A].centre));
}

double ts_change_interval_end(const TsChange *change, int sign)
{
    const TsEstimate *estimate = &change->estimate;
    if (!(estimate->error > 0))
        return NAN;
    return to_percent(change,
                      estimate->difference +
                          sign * estimate->error * ts_student_critical(1 - CONFIDENCE, estimate->freedom));
}

TS_DEFINE_POINTER_ORDER(compare_errors, TsChange, TS_COMPARE(a->estimate.error, b->estimate.error))

static double weight_of(const TsChange *change)
{
    return ts_metric_weigh(change->metric, change->sides[TS_SIDE_A].centre);
}

double ts_least_detectable_percent(const TsComparison *comparison)
{
    g_autoptr(GPtrArray) ratios = g_ptr_array_new();
    guint n_tests = 0;
    double weight = 0;
    double freedom = 0;
    TS_FOR_EACH_POINTER (TsChange, change, comparison->changes) {
        n_tests += is_among_tests(change);
        if (!is_among_tests(change) || !change->is_logarithmic)
            continue;
        g_ptr_array_add(ratios, change);
        weight += weight_of(change);
        freedom += (change->estimate.freedom - freedom) / ratios->len;
    }
    g_ptr_array_sort(ratios, compare_errors);
    double passed = 0;
    TS_FOR_EACH_POINTER (const TsChange, change, ratios) {
        passed += weight_of(change);
        if (passed < weight / 2)
            continue;
        const double critical = ts_student_critical(ts_comparison_level(comparison) / n_tests, freedom);
        return fmax(to_percent(change, critical * change->estimate.error), 100 * TS_MIN_RELATIVE_CHANGE);
    }
    return NAN;
}
