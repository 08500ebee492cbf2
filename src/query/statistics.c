#include "query/statistics.h"

#include "base/sort.h"

#include <math.h>

gint64 ts_percentile(const gint64 *sorted, gsize count, guint permille)
{
    const gsize rank = ((guint64)count * permille + 999) / 1000;
    return sorted[MAX(rank, 1) - 1];
}

TsSummary ts_summarise(gint64 *values, gsize count)
{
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
    summary.p50 = ts_percentile(values, count, 500);
    summary.p99 = ts_percentile(values, count, 990);
    if (count > 1)
        summary.stdev = sqrtl(squares / (count - 1));
    return summary;
}
