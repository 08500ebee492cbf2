#include "reports/statistics.h"

#include "base/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    RADIX_BITS = 11,
    RADIX = 1 << RADIX_BITS,
};

static int compare_integers(const void *a, const void *b)
{
    return TS_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* Latencies come by the million but differ only in their low bits, so a few counting passes sort them. */
static void radix_sort(gint64 *values, gsize count)
{
    gint64 min = values[0];
    gint64 max = values[0];
    for (gsize i = 1; i < count; i++) {
        min = MIN(min, values[i]);
        max = MAX(max, values[i]);
    }
    g_autofree gint64 *spare = g_new(gint64, count);
    for (guint shift = 0; shift < 64 && ((guint64)max - min) >> shift; shift += RADIX_BITS) {
        gsize starts[RADIX + 1] = {0};
        for (gsize i = 0; i < count; i++)
            starts[(((guint64)values[i] - min) >> shift) % RADIX + 1]++;
        for (guint digit = 1; digit < RADIX; digit++)
            starts[digit] += starts[digit - 1];
        for (gsize i = 0; i < count; i++)
            spare[starts[(((guint64)values[i] - min) >> shift) % RADIX]++] = values[i];
        memcpy(values, spare, count * sizeof *values);
    }
}

void ts_sort_integers(gint64 *values, gsize count)
{
    if (count > RADIX)
        radix_sort(values, count);
    else if (count > 1)
        qsort(values, count, sizeof *values, compare_integers);
}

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

    summary.total = llroundl(sum);
    summary.min = values[0];
    summary.max = values[count - 1];
    summary.mean = llroundl(mean);
    summary.p50 = ts_percentile(values, count, 500);
    summary.p99 = ts_percentile(values, count, 990);
    if (count > 1)
        summary.stdev = sqrtl(squares / (count - 1));
    return summary;
}
