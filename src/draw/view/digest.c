#include "draw/view/digest.h"

#include <math.h>

#define N_BUCKETS 32768
#define SHORTEST_TRACK (4 * N_BUCKETS)
#define LEAST_BUCKETS_PER_COLUMN 4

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
    Bucket buckets[N_BUCKETS];
};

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

TsDigest *ts_digest_new(const TsSpans *spans, TsRange extent)
{
    if (spans->n < SHORTEST_TRACK)
        return NULL;
    g_autofree gint64 *edges = g_new(gint64, N_BUCKETS + 1);
    g_autofree TsSpanColumn *columns = g_new(TsSpanColumn, N_BUCKETS);
    for (guint i = 0; i <= N_BUCKETS; i++)
        edges[i] = ts_range_at(extent, (double)i / N_BUCKETS);
    ts_spans_columns(spans, edges, N_BUCKETS, columns);
    TsDigest *digest = g_new(TsDigest, 1);
    digest->extent = extent;
    for (guint i = 0; i < N_BUCKETS; i++)
        digest->buckets[i] = sum_up(spans, &columns[i], &edges[i]);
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
    if (!digest || (double)(edges[1] - edges[0]) <
                       (double)ts_range_length(digest->extent) / N_BUCKETS * LEAST_BUCKETS_PER_COLUMN)
        return FALSE;
    double first = rint(ts_range_share_of(digest->extent, edges[0]) * N_BUCKETS);
    for (guint i = 0; i < n_columns; i++) {
        const double end = rint(ts_range_share_of(digest->extent, edges[i + 1]) * N_BUCKETS);
        merge(digest->buckets + (guint)CLAMP(first, 0, N_BUCKETS),
              digest->buckets + (guint)CLAMP(end, 0, N_BUCKETS),
              (double)(edges[i + 1] - edges[i]) / MAX(end - first, 1), &columns[i]);
        first = end;
    }
    return TRUE;
}
