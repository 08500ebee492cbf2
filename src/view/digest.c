#include "view/digest.h"

#include "base/bulk.h"

#include <math.h>

#define COARSEST_LEVEL 8192 /* buckets */
#define LEAST_SPANS_PER_BUCKET 4
#define LEAST_BUCKETS_PER_COLUMN 4
#define BATCH 1024

/* Shares of the bucket. */
typedef struct {
    float run;
    float open_run;
    float unknown;
    float foreign;
} Shares;

typedef struct {
    Shares shares;
    float weight; /* the share of `span`; 1 only if it fills the bucket */
    guint span;   /* the one that fills it, else the longest run, else TS_NO_SPAN */
} Bucket;

struct TsDigest {
    TsRange extent;
    guint finest_level;
    Bucket buckets[]; /* level after level, each with twice as many as the one before */
};

/* A level goes by its number of buckets. */
static inline gsize start_of(guint level)
{
    return level - COARSEST_LEVEL;
}

static Bucket sum_up(const TsSpans *spans, const TsSpanColumn *column, const gint64 *edges)
{
    const float ns = (float)MAX(edges[1] - edges[0], 1);
    const TsSpanTotals *totals = &column->totals;
    Bucket bucket = {{(float)totals->ns[TS_SPAN_RUN] / ns, (float)totals->ns[TS_SPAN_OPEN_RUN] / ns,
                      (float)totals->ns[TS_SPAN_UNKNOWN] / ns, (float)totals->foreign_run_ns / ns},
                     0,
                     column->longest};
    if (column->first == column->last && totals->ns[TS_SPAN_NONE] == 0)
        return (Bucket){bucket.shares, column->first != TS_NO_SPAN, column->first};
    if (column->longest != TS_NO_SPAN)
        bucket.weight = fminf((float)ts_spans_overlap(spans, column->longest, edges[0], edges[1]) / ns, 0.999F);
    return bucket;
}

static void fill_level(TsDigest *digest, const TsSpans *spans, guint level)
{
    g_autofree TsSpanColumn *columns = g_new(TsSpanColumn, BATCH);
    gint64 edges[BATCH + 1];
    for (guint first = 0; first < level; first += BATCH) {
        for (guint i = 0; i <= BATCH; i++)
            edges[i] = ts_range_at(digest->extent, (double)(first + i) / level);
        ts_spans_columns(spans, edges, BATCH, columns);
        for (guint i = 0; i < BATCH; i++)
            digest->buckets[start_of(level) + first + i] = sum_up(spans, &columns[i], &edges[i]);
    }
}

guint ts_digest_finest_level(const TsSpans *spans)
{
    return 1U << (g_bit_storage(spans->n / LEAST_SPANS_PER_BUCKET) - 1);
}

TsDigest *ts_digest_new(const TsSpans *spans, TsRange extent, guint most_buckets, GCancellable *cancellable)
{
    const guint finest_level = MIN(ts_digest_finest_level(spans), most_buckets);
    if (finest_level < COARSEST_LEVEL)
        return NULL;
    TsDigest *digest =
        ts_bulk_resize(NULL, 1, sizeof *digest + (start_of(finest_level) + finest_level) * sizeof(Bucket));
    digest->extent = extent;
    digest->finest_level = finest_level;
    for (guint level = COARSEST_LEVEL; level <= finest_level && !g_cancellable_is_cancelled(cancellable);
         level *= 2)
        fill_level(digest, spans, level);
    return digest;
}

/* `ns` is the time that one bucket stands for. */
static inline void merge(const Bucket *first, const Bucket *end, double ns, TsSpanColumn *column)
{
    Shares sum = {0};
    float most = 0;
    column->longest = TS_NO_SPAN;
    for (const Bucket *bucket = first; bucket < end; bucket++) {
        sum = (Shares){sum.run + bucket->shares.run, sum.open_run + bucket->shares.open_run,
                       sum.unknown + bucket->shares.unknown, sum.foreign + bucket->shares.foreign};
        const float weight = bucket->shares.unknown < 1 ? bucket->weight : 0;
        column->longest = weight > most ? bucket->span : column->longest;
        most = MAX(most, weight);
    }
    column->totals = (TsSpanTotals){{[TS_SPAN_RUN] = (gint64)(sum.run * ns),
                                     [TS_SPAN_OPEN_RUN] = (gint64)(sum.open_run * ns),
                                     [TS_SPAN_UNKNOWN] = (gint64)(sum.unknown * ns)},
                                    (gint64)(sum.foreign * ns)};
    column->first = first < end && first->weight == 1 ? first->span : TS_NO_SPAN;
    column->last = first < end && end[-1].weight == 1 ? end[-1].span : TS_NO_SPAN;
}

gboolean ts_digest_columns(const TsDigest *digest, const gint64 *edges, guint n_columns, TsSpanColumn *columns)
{
    if (!digest)
        return FALSE;
    const double needed = (double)ts_range_length(digest->extent) / (double)MAX(edges[1] - edges[0], 1) *
                          LEAST_BUCKETS_PER_COLUMN;
    if (needed > digest->finest_level)
        return FALSE;
    guint level = COARSEST_LEVEL;
    while (level < needed)
        level *= 2;

    const Bucket *buckets = digest->buckets + start_of(level);
    double first = rint(ts_range_share_of(digest->extent, edges[0]) * level);
    for (guint i = 0; i < n_columns; i++) {
        const double end = rint(ts_range_share_of(digest->extent, edges[i + 1]) * level);
        merge(buckets + (guint)CLAMP(first, 0, level), buckets + (guint)CLAMP(end, 0, level),
              (double)(edges[i + 1] - edges[i]) / MAX(end - first, 1), &columns[i]);
        first = end;
    }
    return TRUE;
}
