#include "query/durations.h"

#include "base/error.h"
#include "base/sort.h"
#include "base/units.h"

#include <math.h>

TsBulkArray *ts_durations_new(void)
{
    return TS_BULK_ARRAY_OF(gint64);
}

/* By nearest rank. 990 is the 99th percentile. */
static gint64 percentile(const gint64 *sorted, gsize count, guint permille)
{
    const gsize rank = ((guint64)count * permille + 999) / 1000;
    return sorted[MAX(rank, 1) - 1];
}

TsSummary ts_durations_summarise(TsBulkArray *durations)
{
    gint64 *values = (gint64 *)durations->data;
    const gsize count = durations->len;
    TsSummary summary = {.count = count, .stdev = NAN};
    if (count == 0)
        return summary;
    ts_sort_integers(values, count);
    long double sum = 0;
    for (gsize i = 0; i < count; i++)
        sum += values[i];
    const long double mean = sum / count;
    long double squares = 0;
    for (gsize i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);

    summary.total = sum;
    summary.min = values[0];
    summary.max = values[count - 1];
    summary.mean = llroundl(mean);
    summary.p50 = percentile(values, count, 500);
    summary.p99 = percentile(values, count, 990);
    if (count > 1)
        summary.stdev = sqrtl(squares / (count - 1));
    return summary;
}

TsCell ts_durations_stdev_cell(const TsSummary *summary)
{
    return summary->count > 1 ? ts_cell_int(llround(summary->stdev)) : ts_cell_null();
}

void ts_durations_add_chart(const TsBulkArray *durations, const char *title, GPtrArray *charts)
{
    if (durations->len == 0)
        return;
    const gint64 *values = (const gint64 *)durations->data;
    gint64 min = values[0];
    gint64 max = values[0];
    for (guint i = 1; i < durations->len; i++) {
        min = MIN(min, values[i]);
        max = MAX(max, values[i]);
    }
    TsChart *chart = ts_chart_new_durations(title, 1, min, max);
    for (guint i = 0; i < durations->len; i++)
        ts_chart_count(chart, 0, (double)values[i], 1);
    g_ptr_array_add(charts, chart);
}

double ts_harm_weight(double harm)
{
    const double weight = 0.5 + 0.25 * log10(harm);
    return CLAMP(weight, 0.05, 0.95);
}

gboolean ts_select_durations(const TsQuery *query, gint64 *min, gint64 *max, GError **error)
{
    const char *min_text = ts_options_get(query->options, "min", "");
    const char *max_text = ts_options_get(query->options, "max", "");
    *min = 0;
    *max = G_MAXINT64;
    if ((*min_text && !ts_parse_duration(min_text, min, error)) ||
        (*max_text && !ts_parse_duration(max_text, max, error)))
        return FALSE;
    return *min <= *max || ts_fail(error, TS_ERROR_USAGE, _("The minimum is above the maximum"));
}
