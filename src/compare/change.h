/* One metric of one subject on both sides, and the steps that find, judge, rank and show these. */
#pragma once

#include "compare/compare.h"
#include "compare/run-digest.h"
#include "compare/significance.h"

#include <math.h>

/* A change below this share of the larger value is not worth a row, however sure. */
#define TS_MIN_RELATIVE_CHANGE 0.05

/* With fewer runs on a side, finding nothing says little. */
#define TS_ENOUGH_RUNS 5

/* What the runs of one side say. */
typedef struct {
    double centre; /* NaN if no run has a value */
    double spread; /* the standard deviation as a share of the mean; NaN below two values */
    double lowest;
    double highest;
    const TsRunDigest *highest_run;
    guint64 samples; /* of all runs */
    guint n_telling; /* the runs that recorded the metric */
    guint n_values;
    guint n_present;          /* those that have the subject */
    TsDoubts doubts;          /* of any run */
    gboolean misses_deadline; /* likewise */
} TsSideFigure;

/* From the best to the worst. */
typedef enum {
    TS_VERDICT_NONE, /* no limit applies */
    TS_VERDICT_HELD,
    TS_VERDICT_INCONCLUSIVE,
    TS_VERDICT_UNCHECKED,
    TS_VERDICT_FAILED,
} TsVerdict;

typedef struct {
    const TsMetric *metric;
    const TsSubjectName *subject;
    TsSideFigure sides[TS_N_SIDES];
    double resolution;     /* a difference up to this is the timestamps' rounding */
    gboolean repeats_task; /* in every run */

    gboolean is_logarithmic; /* the centres are geometric means, and the estimate is of logarithms */
    TsEstimate estimate;     /* of repeated runs; else its error is 0 */
    double log_p;            /* the natural logarithm, since p itself underflows; NaN if there is no test */
    double corrected_log_p;  /* for the number of rows */
    gboolean is_significant;
    gboolean is_outlier;

    TsVerdict verdict;
    const char *verdict_reason; /* translated, or NULL */
    gboolean has_failed;
    double score;
    char *cause;
} TsChange;

typedef struct {
    GPtrArray *runs[TS_N_SIDES];    /* TsRunDigest; at least one */
    TsRunDigest *shown[TS_N_SIDES]; /* with detail, or NULL */
    GPtrArray *changes;
    GPtrArray *notes;
} TsComparison;

static inline gboolean ts_comparison_is_repeated(const TsComparison *comparison)
{
    return comparison->runs[TS_SIDE_A]->len > 1 || comparison->runs[TS_SIDE_B]->len > 1;
}

static inline gboolean ts_comparison_has_few_runs(const TsComparison *comparison)
{
    return MIN(comparison->runs[TS_SIDE_A]->len, comparison->runs[TS_SIDE_B]->len) < TS_ENOUGH_RUNS;
}

/* The chance that a comparison of unchanged runs has any significant row. The parts of one run are more alike
 * than runs are, so they are held to a stricter level. */
static inline double ts_comparison_level(const TsComparison *comparison)
{
    return ts_comparison_is_repeated(comparison) ? 0.05 : 0.01;
}

static inline const char *ts_side_letter(TsSide side)
{
    return side == TS_SIDE_A ? "A" : "B";
}

/* changes.c */

/* Adds a change for each figure of any run. */
void ts_list_changes(TsComparison *comparison);
void ts_change_free(TsChange *change);

/* The figure of a side's shown run, which has detail; or NULL. */
const TsFigure *ts_change_shown(const TsComparison *comparison, const TsChange *change, TsSide side);

/* The side that alone has the subject, if the other would have shown it; else TS_N_SIDES. */
TsSide ts_change_only_in(const TsChange *change);

static inline gboolean ts_change_is_in_both(const TsChange *change)
{
    return change->sides[TS_SIDE_A].n_present > 0 && change->sides[TS_SIDE_B].n_present > 0;
}

static inline gboolean ts_change_has_grown(const TsChange *change)
{
    return change->sides[TS_SIDE_B].centre >= change->sides[TS_SIDE_A].centre;
}

/* Infinite from 0 to anything else. */
double ts_percent_change(double from, double to);

/* evidence.c */

/* Gives each change its centres and its test, and decides which are significant and which are outliers. */
void ts_weigh_evidence(TsComparison *comparison);

/* Whether neither the timestamps' rounding nor a lower bound can account for the difference. */
gboolean ts_change_is_measurable(const TsChange *change);

/* Whether one instance lies so far above the worst of another side that it needs no test. */
gboolean ts_is_outlier(double worst, const TsSideFigure *other, double others_worst);

/* The side whose worst instance is the worse. */
static inline TsSide ts_change_worse_side(const TsChange *change)
{
    return change->sides[TS_SIDE_B].highest > change->sides[TS_SIDE_A].highest ? TS_SIDE_B : TS_SIDE_A;
}

/* The ends of the change's 95 % confidence interval in per cent, for a `sign` of -1 or 1; NaN if it has none.
 */
double ts_change_interval_end(const TsChange *change, int sign);

/* The change in per cent that these runs would just show in the median figure, by weight; NaN if none has a
 * test. */
double ts_least_detectable_percent(const TsComparison *comparison);

/* ranking.c */

/* Whether it is listed without being asked for: it is significant, an outlier, or a subject of one side. */
gboolean ts_change_is_notable(const TsChange *change);
void ts_rank_changes(GPtrArray *changes);

/* gate.c */

/* Gives the changes their verdicts, and adds a note on each limit that is not plainly held. */
gboolean ts_apply_limits(TsComparison *comparison, const char *limits, gboolean is_strict, GError **error);

/* comparison-notes.c */

/* What was not compared, and how far the result goes. It needs all the changes. */
void ts_note_comparison(TsComparison *comparison);

/* moved-causes.c */

/* How each cause's mean share of a figure's waits or slices moved between the shown runs, in the direction of
 * the change and the largest first, as TS_CHART_BARS. NULL if none did, or if cancelled. */
TsChart *ts_chart_causes(const TsComparison *comparison, const TsChange *change, GCancellable *cancellable);

/* change-charts.c */

void ts_add_change_charts(const TsComparison *comparison, const TsChange *change, GPtrArray *charts);

/* changes-table.c */

/* Takes `comparison`. */
TsTable *ts_changes_table(TsComparison *comparison);

/* compare.c */

void ts_comparison_free(TsComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsComparison, ts_comparison_free)
