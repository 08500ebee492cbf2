#include "base/ordering.h"
#include "compare/change.h"

/* With this many samples, or this many powers of ten in p, the evidence counts half. */
#define HALF_SAMPLES 10.0
#define HALF_DECADES 1.5

/* What stands for the evidence of an outlier, or of a subject that only one side has. */
#define WEIGHT_OF_FACT 0.7

/* Each further row of one task or CPU counts this much of the one before. So does one of all tasks, which
 * repeats what they say. */
#define CROWDING 0.5

static double saturate(double value, double half)
{
    return value / (value + half);
}

/* That is no news of a slight subject that comes and goes among the runs of its side too. */
static gboolean has_come_or_gone(const TsChange *change)
{
    const TsSide side = ts_change_only_in(change);
    return side != TS_N_SIDES && change->metric->flags & TS_METRIC_LEADS &&
           (change->sides[side].n_present == change->sides[side].n_telling ||
            !ts_metric_is_slight(change->metric, change->sides[side].highest));
}

gboolean ts_change_is_notable(const TsChange *change)
{
    return !change->repeats_task && (change->is_significant || change->is_outlier || has_come_or_gone(change));
}

static double weigh_size(const TsMetric *metric, double a, double b)
{
    a = isnan(a) ? 0 : a;
    b = isnan(b) ? 0 : b;
    const double difference = fabs(b - a);
    return difference > 0 ? fmin(difference / fmax(fabs(a), fabs(b)), 1) * ts_metric_weigh(metric, difference)
                          : 0;
}

static double score(const TsChange *change)
{
    const TsSideFigure *a = &change->sides[TS_SIDE_A];
    const TsSideFigure *b = &change->sides[TS_SIDE_B];
    const double size = weigh_size(change->metric, a->centre, b->centre);
    const double as_outlier =
        change->is_outlier ? WEIGHT_OF_FACT * weigh_size(change->metric, a->highest, b->highest) : 0;
    if (isnan(change->log_p))
        return fmax(has_come_or_gone(change) ? WEIGHT_OF_FACT * size : 0, as_outlier);
    return fmax(size * saturate(-change->log_p / G_LN10, HALF_DECADES) *
                    saturate((double)MIN(a->samples, b->samples) + 1, HALF_SAMPLES),
                as_outlier);
}

static int compare_changes(gconstpointer a, gconstpointer b)
{
    const TsChange *x = *(const TsChange *const *)a;
    const TsChange *y = *(const TsChange *const *)b;
    if (ts_change_is_notable(x) != ts_change_is_notable(y))
        return TS_COMPARE(ts_change_is_notable(y), ts_change_is_notable(x));
    if (x->score != y->score)
        return TS_COMPARE(y->score, x->score);
    const int order = strcmp(x->subject->key, y->subject->key);
    return order ? order : strcmp(y->metric->key, x->metric->key);
}

void ts_rank_changes(GPtrArray *changes)
{
    TS_FOR_EACH_POINTER (TsChange, change, changes)
        change->score = score(change) * (change->subject->is_sum ? CROWDING : 1);
    g_ptr_array_sort(changes, compare_changes);

    g_autoptr(GHashTable) rows_so_far = g_hash_table_new(g_str_hash, g_str_equal);
    TS_FOR_EACH_POINTER (TsChange, change, changes) {
        const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(rows_so_far, change->subject->owner));
        change->score *= pow(CROWDING, earlier);
        g_hash_table_insert(rows_so_far, (gpointer)change->subject->owner, GUINT_TO_POINTER(earlier + 1));
    }
    g_ptr_array_sort(changes, compare_changes);
}
