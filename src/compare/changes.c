/* From the digests of all runs to a change for each metric and subject. */
#include "compare/change.h"

static double resolution_of(const TsRunDigest *run, const TsMetric *metric, const TsFigure *figure)
{
    const double roundings = metric->measure == TS_MEASURE_TIME_PER_S ? (double)figure->samples / run->seconds
                                                                      : metric->measure == TS_MEASURE_DURATION;
    return roundings * (double)run->resolution_ns;
}

static void add_run(TsChange *change, TsSideFigure *side, const TsRunDigest *run)
{
    if (!ts_run_digest_tells(run, change->metric, change->subject))
        return;
    const TsFigure figure = ts_run_digest_figure(run, change->metric, change->subject);
    side->n_telling++;
    side->doubts |= figure.doubts;
    side->misses_deadline |= figure.misses_deadline;
    if (ts_run_digest_find(run, change->metric, change->subject)) {
        side->n_present++;
        side->samples += figure.samples;
        change->repeats_task &= figure.repeats_task;
        change->resolution = fmax(change->resolution, resolution_of(run, change->metric, &figure));
    }
    if (isnan(figure.value))
        return;
    if (side->n_values++ == 0 || figure.value > side->highest)
        side->highest_run = run;
    side->lowest = fmin(side->lowest, figure.value);
    side->highest = fmax(side->highest, figure.value);
}

static TsChange *new_change(const TsComparison *comparison, const TsMetric *metric,
                            const TsSubjectName *subject)
{
    TsChange *change = TS_NEW(TsChange, .metric = metric, .subject = subject, .repeats_task = TRUE,
                              .log_p = NAN, .corrected_log_p = NAN);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        change->sides[side] = (TsSideFigure){.centre = NAN, .spread = NAN, .lowest = NAN, .highest = NAN};
        TS_FOR_EACH_POINTER (const TsRunDigest, run, comparison->runs[side])
            add_run(change, &change->sides[side], run);
    }
    return change;
}

void ts_change_free(TsChange *change)
{
    if (change)
        g_free(change->cause);
    g_free(change);
}

static gboolean is_in_earlier_run(const TsComparison *comparison, const TsRunDigest *run,
                                  const TsFigure *figure)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        TS_FOR_EACH_POINTER (const TsRunDigest, earlier, comparison->runs[side]) {
            if (earlier == run)
                return FALSE;
            if (ts_run_digest_find(earlier, ts_metric(figure->metric), figure->subject))
                return TRUE;
        }
    return FALSE;
}

static void add_new_figures(TsComparison *comparison, const TsRunDigest *run)
{
    TS_FOR_EACH_POINTER (const TsSubjectFigures, subject, run->subjects)
        for (guint i = 0; i < subject->n_figures; i++)
            if (!is_in_earlier_run(comparison, run, &subject->figures[i]))
                g_ptr_array_add(comparison->changes,
                                new_change(comparison, ts_metric(subject->figures[i].metric), &subject->name));
}

void ts_list_changes(TsComparison *comparison)
{
    /* One run may be on both sides. */
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        TS_FOR_EACH_POINTER (TsRunDigest, run, comparison->runs[side])
            if (g_hash_table_add(seen, run))
                add_new_figures(comparison, run);
}

const TsFigure *ts_change_shown(const TsComparison *comparison, const TsChange *change, TsSide side)
{
    return comparison->shown[side]
               ? ts_run_digest_find(comparison->shown[side], change->metric, change->subject)
               : NULL;
}

TsSide ts_change_only_in(const TsChange *change)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const TsSideFigure *other = &change->sides[ts_other_side(side)];
        if (other->n_present == 0 && other->n_telling > 0 && !(other->doubts & TS_DOUBT_GAP))
            return side;
    }
    return TS_N_SIDES;
}

double ts_percent_change(double from, double to)
{
    return from == to ? 0 : 100 * (to - from) / fabs(from);
}
