#include "analyses/pelt/distribution.h"

#include <math.h>

static guint find_bin(const TsDistribution *distribution, double value)
{
    const double bin = floor((value - distribution->first) / distribution->width);
    return bin > 0 ? (guint)MIN(bin, distribution->n_bins - 1) : 0;
}

/* A sloped piece gives each bin the time that it takes to cross it. */
static void add_piece(TsDistribution *distribution, const TsPiece *piece)
{
    const double ns = (double)(piece->end - piece->begin);
    const double low = MIN(piece->first, piece->last);
    const double high = MAX(piece->first, piece->last);
    const guint first = find_bin(distribution, low);
    const guint last = find_bin(distribution, high);
    for (guint bin = first; bin <= last; bin++) {
        const double edge = distribution->first + bin * distribution->width;
        const double crossed = MIN(high, edge + distribution->width) - MAX(low, edge);
        distribution->ns[bin] += first == last ? ns : ns * crossed / (high - low);
    }
    distribution->total_ns += ns;
}

TsDistribution ts_distribution_of(const TsSelection *selection)
{
    TsDistribution distribution = {.width = 1};
    const TsCurveSummary summary =
        ts_shape_summarise(selection->shape, selection->begin, selection->last, selection->end);
    if (!isfinite(summary.max - summary.min))
        return distribution;
    while ((summary.max - summary.min) / distribution.width > TS_MAX_VALUE_BINS - 2)
        distribution.width *= 2;
    distribution.first = floor(summary.min / distribution.width) * distribution.width;
    distribution.n_bins =
        MIN(floor((summary.max - distribution.first) / distribution.width) + 1, TS_MAX_VALUE_BINS);

    g_autoptr(TsBulkArray) samples = ts_selection_samples(selection);
    for (guint i = 0; i < samples->len; i++)
        distribution.samples[find_bin(&distribution,
                                      selection->whole.counter->values[g_array_index(samples, guint, i)])]++;
    TsPiece piece;
    TsPieceIter iter = ts_shape_pieces(selection->shape, selection->begin, selection->end);
    while (ts_piece_iter_next(&iter, &piece))
        add_piece(&distribution, &piece);
    return distribution;
}

static TsChart *new_histogram(const TsDistribution *distribution, const char *title, TsUnit unit)
{
    TsChart *chart = ts_chart_new(TS_CHART_HISTOGRAM, title, 1, distribution->n_bins);
    chart->value_unit = unit;
    for (guint edge = 0; edge <= distribution->n_bins; edge++)
        chart->edges[edge] = distribution->first + edge * distribution->width;
    return chart;
}

void ts_distribution_add_charts(const TsSelection *selection, const char *name, GPtrArray *charts)
{
    const TsDistribution distribution = ts_distribution_of(selection);
    if (distribution.total_ns > 0) {
        g_autofree char *title = g_strdup_printf(_("Time at each value of %s"), name);
        TsChart *residency = new_histogram(&distribution, title, TS_UNIT_PERCENT);
        for (guint bin = 0; bin < distribution.n_bins; bin++)
            residency->values[bin] = 100 * distribution.ns[bin] / distribution.total_ns;
        if (selection->whole.is_sloped)
            residency->note = g_strdup(_("This curve is simulated."));
        g_ptr_array_add(charts, residency);
    }
    if (distribution.n_bins > 0 && !selection->whole.is_sloped) {
        g_autofree char *title = g_strdup_printf(_("Samples of %s"), name);
        TsChart *histogram = new_histogram(&distribution, title, TS_UNIT_NUMBER);
        for (guint bin = 0; bin < distribution.n_bins; bin++)
            histogram->values[bin] = distribution.samples[bin];
        g_ptr_array_add(charts, histogram);
    }
}
