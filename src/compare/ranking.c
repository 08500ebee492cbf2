#include "base/bulk-array.h"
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

/* What a change is sorted by. Millions of changes do not fit the processor's caches, but these lie in order. */
typedef struct {
    gboolean is_notable;
    double score;
    const char *subject_key;
    TsChange *change;
} Rank;

static int compare_ranks(gconstpointer a, gconstpointer b)
{
    const Rank *x = a;
    const Rank *y = b;
    if (x->is_notable != y->is_notable)
        return TS_COMPARE(y->is_notable, x->is_notable);
    if (x->score != y->score)
        return TS_COMPARE(y->score, x->score);
    const int order = strcmp(x->subject_key, y->subject_key);
    return order ? order : strcmp(y->change->metric->key, x->change->metric->key);
}

void ts_rank_changes(GPtrArray *changes)
{
    g_autoptr(TsBulkArray) ranks = TS_BULK_ARRAY_OF(Rank);
    ts_bulk_array_reserve(ranks, changes->len);
    TS_FOR_EACH_POINTER (TsChange, change, changes) {
        const Rank rank = {.is_notable = ts_change_is_notable(change),
                           .score = score(change) * (change->subject->is_sum ? CROWDING : 1),
                           .subject_key = change->subject->key,
                           .change = change};
        ts_bulk_array_append(ranks, rank);
    }
    ts_bulk_array_sort(ranks, compare_ranks);

    g_autoptr(GHashTable) rows_so_far = g_hash_table_new(g_str_hash, g_str_equal);
    TS_FOR_EACH (Rank, rank, ranks) {
        const char *owner = rank->change->subject->owner;
        const guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(rows_so_far, owner));
        rank->change->score = rank->score *= pow(CROWDING, earlier);
        g_hash_table_insert(rows_so_far, (gpointer)owner, GUINT_TO_POINTER(earlier + 1));
    }
    ts_bulk_array_sort(ranks, compare_ranks);
    for (guint i = 0; i < ranks->len; i++)
        changes->pdata[i] = g_array_index(ranks, Rank, i).change;
}
