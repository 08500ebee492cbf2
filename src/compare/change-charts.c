/* The pictures of one change. */
#include "compare/change.h"
#include "compare/distributions.h"

static char *describe_interval(const TsChange *change)
{
    const double low = ts_change_interval_end(change, -1);
    const double high = ts_change_interval_end(change, 1);
    if (!isfinite(low) || !isfinite(high))
        return NULL;
    return g_strdup_printf(_("%+.1f %%, with 95 %% confidence from %+.1f to %+.1f %%"),
                           ts_percent_change(change->sides[TS_SIDE_A].centre, change->sides[TS_SIDE_B].centre),
                           low, high);
}

static TsChart *chart_runs(const TsComparison *comparison, const TsChange *change)
{
    /* Translators: a subject and a metric. */
    g_autofree char *title =
        g_strdup_printf(ts_metric_is_rate(change->metric) ? _("%s: %s, per second") : _("%s: %s"),
                        change->subject->title, change->metric->title);
    TsChart *chart = ts_chart_new(TS_CHART_DOTS, title, TS_N_SIDES,
                                  comparison->runs[TS_SIDE_A]->len + comparison->runs[TS_SIDE_B]->len);
    chart->value_unit = ts_metric_unit(change->metric);
    chart->note = describe_interval(change);
    guint column = 0;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        chart->row_labels[side] = g_strdup(ts_side_letter(side));
        chart->centres[side] = change->sides[side].centre;
        TS_FOR_EACH_POINTER (const TsRunDigest, run, comparison->runs[side]) {
            chart->values[side * chart->n_columns + column] =
                ts_run_digest_figure(run, change->metric, change->subject).value;
            chart->values[ts_other_side(side) * chart->n_columns + column] = NAN;
            chart->column_labels[column++] = g_strdup(run->title);
        }
    }
    return chart;
}

static char *title_histograms(const TsChange *change)
{
    const guint index = change->metric->index;
    return g_strdup_printf(index >= TS_METRICS_OF_SLICES   ? _("Duration of %s")
                           : index >= TS_METRICS_OF_TIMERS ? _("Latency from the timer of %s")
                                                           : _("Wake-up latency of %s"),
                           change->subject->title);
}

/* In shares of each side's instances, since their numbers differ. */
static TsChart *overlay_histograms(const TsComparison *comparison, const TsChange *change)
{
    const TsDistribution *sides[TS_N_SIDES];
    gint64 shortest = G_MAXINT64;
    gint64 longest = 0;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const TsFigure *figure = ts_change_shown(comparison, change, side);
        sides[side] = figure ? figure->detail->distribution : NULL;
        if (!sides[side])
            return NULL;
        shortest = MIN(shortest, ts_distribution_at(sides[side], 0));
        longest = MAX(longest, ts_distribution_at(sides[side], ts_distribution_count(sides[side]) - 1));
    }
    g_autofree char *title = title_histograms(change);
    TsChart *chart = ts_chart_new_durations(title, TS_N_SIDES, shortest, longest);
    chart->value_unit = TS_UNIT_PERCENT;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const guint n = ts_distribution_count(sides[side]);
        chart->row_labels[side] =
            g_strdup_printf("%s: %s", ts_side_letter(side), comparison->shown[side]->title);
        for (guint i = 0; i < n; i++)
            ts_chart_count(chart, side, (double)ts_distribution_at(sides[side], i), 100.0 / n);
    }
    return chart;
}

void ts_add_change_charts(const TsComparison *comparison, const TsChange *change, GPtrArray *charts)
{
    TsChart *all[] = {
        ts_comparison_is_repeated(comparison) ? chart_runs(comparison, change) : NULL,
        overlay_histograms(comparison, change),
        ts_chart_causes(comparison, change, NULL),
    };
    for (guint i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i])
            g_ptr_array_add(charts, all[i]);
}
