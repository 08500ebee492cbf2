#include "query/chart.h"

#include "base/containers.h"
#include "base/ordering.h"
#include "base/units.h"

#include <math.h>

enum {
    BINS_PER_DECADE = 5
};

/* A double beyond this does not fit a gint64. */
#define MAX_WHOLE 9e18

TsChart *ts_chart_new(TsChartKind kind, const char *title, guint n_rows, guint n_columns)
{
    return TS_NEW(TsChart, .kind = kind, .title = g_strdup(title), .n_rows = n_rows, .n_columns = n_columns,
                  .values = g_new0(double, (gsize)n_rows *n_columns), .row_labels = g_new0(char *, n_rows),
                  .column_labels = g_new0(char *, n_columns), .colour_names = g_new0(char *, n_columns),
                  .colour_shades = g_new0(guint, n_columns), .tones = g_new0(TsTone, n_columns),
                  .segments = kind == TS_CHART_STACK ? TS_ARRAY_OF(TsChartSegment) : NULL,
                  .picked_row = G_MAXUINT, .centres = kind == TS_CHART_DOTS ? g_new0(double, n_rows) : NULL,
                  .edges = kind == TS_CHART_HISTOGRAM ? g_new0(double, n_columns + 1) : NULL);
}

static char **copy_labels(char *const *labels, guint n)
{
    char **copy = g_new(char *, n);
    for (guint i = 0; i < n; i++)
        copy[i] = g_strdup(labels[i]);
    return copy;
}

TsChart *ts_chart_copy(const TsChart *chart)
{
    TsChart *copy = g_memdup2(chart, sizeof *chart);
    copy->title = g_strdup(chart->title);
    copy->note = g_strdup(chart->note);
    copy->values = g_memdup2(chart->values, sizeof(double) * chart->n_rows * chart->n_columns);
    copy->row_labels = copy_labels(chart->row_labels, chart->n_rows);
    copy->column_labels = copy_labels(chart->column_labels, chart->n_columns);
    copy->colour_names = copy_labels(chart->colour_names, chart->n_columns);
    copy->tones = g_memdup2(chart->tones, sizeof(TsTone) * chart->n_columns);
    copy->colour_shades = g_memdup2(chart->colour_shades, sizeof(guint) * chart->n_columns);
    copy->row_title = g_strdup(chart->row_title);
    copy->column_title = g_strdup(chart->column_title);
    copy->segments = chart->segments ? g_array_copy(chart->segments) : NULL;
    copy->centres = g_memdup2(chart->centres, sizeof(double) * chart->n_rows);
    copy->edges = g_memdup2(chart->edges, sizeof(double) * (chart->n_columns + 1));
    return copy;
}

static void free_labels(char **labels, guint n)
{
    for (guint i = 0; i < n; i++)
        g_free(labels[i]);
    g_free(labels);
}

void ts_chart_free(TsChart *chart)
{
    if (!chart)
        return;
    free_labels(chart->row_labels, chart->n_rows);
    free_labels(chart->column_labels, chart->n_columns);
    free_labels(chart->colour_names, chart->n_columns);
    g_free(chart->colour_shades);
    g_free(chart->tones);
    g_free(chart->title);
    g_free(chart->note);
    g_free(chart->values);
    g_free(chart->row_title);
    g_free(chart->column_title);
    g_clear_pointer(&chart->segments, g_array_unref);
    g_free(chart->centres);
    g_free(chart->edges);
    g_free(chart);
}

void ts_chart_colour_column(TsChart *chart, guint column, TsTrace *trace, guint task)
{
    chart->colour_names[column] = g_strdup(ts_trace_schedule(trace)->tasks[task]->name);
    chart->colour_shades[column] = ts_trace_ranking(trace)->tasks[task].n_busier_namesakes;
}

TsChart *ts_chart_new_durations(const char *title, guint n_series, gint64 min_ns, gint64 max_ns)
{
    const int first = floor(log10(MAX(min_ns, 1)) * BINS_PER_DECADE);
    const int last = floor(log10(MAX(max_ns, 1)) * BINS_PER_DECADE);
    const guint n_bins = MAX(last - first + 1, BINS_PER_DECADE);
    TsChart *chart = ts_chart_new(TS_CHART_HISTOGRAM, title, n_series, n_bins);
    chart->edge_unit = TS_UNIT_NS;
    chart->is_logarithmic = TRUE;
    for (guint i = 0; i <= n_bins; i++)
        chart->edges[i] = pow(10, (double)(first + i) / BINS_PER_DECADE);
    return chart;
}

void ts_chart_count(TsChart *chart, guint series, double value, double weight)
{
    const guint bin = TS_BISECT(i, 1, chart->n_columns, !(value < chart->edges[i])) - 1;
    chart->values[(gsize)series * chart->n_columns + bin] += weight;
}

char *ts_format_unit(double value, TsUnit unit)
{
    if (!isfinite(value))
        return g_strdup("–");
    if (fabs(value) > MAX_WHOLE)
        return unit == TS_UNIT_NS ? g_strdup_printf("%.0f s", value / 1e9) : g_strdup_printf("%.3g", value);
    switch (unit) {
    case TS_UNIT_NS:
        return ts_format_duration(llround(value));
    case TS_UNIT_PERCENT:
        if (value > 0 && value < 0.095)
            return g_strdup_printf("%.*f %%", (int)MIN(-floor(log10(value / 0.95)), 9), value);
        return g_strdup_printf(fabs(value) < 9.95 && value != 0 ? "%.1f %%" : "%.0f %%", value);
    case TS_UNIT_PRIORITY:
        return ts_format_priority(llround(value));
    case TS_UNIT_KHZ:
        return value >= 1e6 ? g_strdup_printf("%.4g GHz", value / 1e6)
                            : g_strdup_printf("%.4g MHz", value / 1e3);
    default:
        return fabs(value) >= 999.5 || value == round(value)
                   ? ts_format_count(llround(value))
                   : g_strdup_printf(fabs(value) < 10 ? "%.3g" : "%.1f", value);
    }
}

double ts_round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

char *ts_format_round(double value, TsUnit unit)
{
    char *text = ts_format_unit(value, unit);
    char *point = strchr(text, '.');
    if (point) {
        char *end = point + 1 + strspn(point + 1, "0123456789");
        char *cut = end;
        while (cut[-1] == '0')
            cut--;
        memmove(cut == point + 1 ? point : cut, end, strlen(end) + 1);
    }
    return text;
}
