#include "base/ordering.h"
#include "compare/change.h"

#include <math.h>

/* With this many samples, or this many powers of ten in p, the evidence counts half. */
#define HALF_SAMPLES 10.0
#define HALF_DECADES 1.5

/* Each further row of one task or CPU counts this much of the one before. */
#define CROWDING 0.5

/* A difference of this size counts half. It puts unlike metrics on one scale. */
static const double half_sizes[] = {
    [TS_MEASURE_LATENCY] = 1e6,      [TS_MEASURE_DURATION] = 1e6, [TS_MEASURE_TIME_PER_S] = 100e6,
    [TS_MEASURE_COUNT_PER_S] = 1000, [TS_MEASURE_PERCENT] = 25,   [TS_MEASURE_NUMBER] = 256,
};

static double saturate(double value, double half)
{
    return value / (value + half);
}

static void judge(TsChange *change)
{
    const double a = isnan(change->values[0]) ? 0 : change->values[0];
    const double b = isnan(change->values[1]) ? 0 : change->values[1];
    const double difference = fabs(b - a);
    const double relative = difference > 0 ? difference / fmax(fabs(a), fabs(b)) : 0;
    const gboolean is_in_both = !isnan(change->values[0]) && !isnan(change->values[1]);
    const guint64 samples =
        is_in_both ? MIN(change->samples[0], change->samples[1]) : MAX(change->samples[0], change->samples[1]);
    change->is_significant =
        change->is_arrival || (change->log_p < log(TS_MAX_P_VALUE) && difference > change->resolution &&
                               relative >= TS_MIN_RELATIVE_CHANGE);
    change->score = fmin(relative, 1) * saturate(difference, half_sizes[change->measure]) *
                    saturate(-change->log_p / G_LN10, HALF_DECADES) * saturate(samples + 1, HALF_SAMPLES);
}

static int compare_changes(gconstpointer a, gconstpointer b)
{
    const TsChange *x = *(const TsChange *const *)a;
    const TsChange *y = *(const TsChange *const *)b;
    if (x->is_significant != y->is_significant)
        return TS_COMPARE(y->is_significant, x->is_significant);
    if (x->score != y->score)
        return TS_COMPARE(y->score, x->score);
    const int order = strcmp(x->subject, y->subject);
    return order ? order : strcmp(y->metric, x->metric);
}

void ts_rank_changes(GPtrArray *changes)
{
    for (guint i = 0; i < changes->len; i++)
        judge(changes->pdata[i]);
    g_ptr_array_sort(changes, compare_changes);

    g_autoptr(GHashTable) rows_so_far = g_hash_table_new(g_str_hash, g_str_equal);
    TS_FOR_EACH_POINTER (TsChange, change, changes) {
        const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(rows_so_far, change->owner));
        change->score *= pow(CROWDING, earlier);
        g_hash_table_insert(rows_so_far, change->owner, GUINT_TO_POINTER(earlier + 1));
    }
    g_ptr_array_sort(changes, compare_changes);
}
