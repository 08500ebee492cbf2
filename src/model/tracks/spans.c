#include "model/tracks/spans.h"

#include "base/bulk.h"
#include "model/tracks/peaks.h"
#include "model/tracks/search.h"

enum {
    BLOCK = 32, /* spans to an index entry */
    MOST_TO_DOUBLE = 1 << 16,
    BATCH = 32, /* columns whose memory is fetched together */
};

struct TsSpanIndex {
    TsSpanTotals *before; /* the totals before each block */
    TsPeaks longest;
};

void ts_spans_reserve(TsSpans *spans, guint count)
{
    spans->room = MAX(count, spans->room);
    spans->times = ts_bulk_renew(gint64, spans->times, (gsize)spans->room + 1);
    spans->values = ts_bulk_renew(TsSpanValue, spans->values, spans->room);
}

void ts_spans_grow(TsSpans *spans)
{
    /* Copying is much of the cost of a short track, and its unused room little. */
    ts_spans_reserve(spans, spans->room < MOST_TO_DOUBLE ? 2 * spans->room + 4 : ts_more_room(spans->room));
}

void ts_spans_insert(TsSpans *spans, guint place, gint64 time, TsSpanValue value)
{
    ts_spans_append(spans, time, value);
    for (guint i = spans->n - 1; i > place; i--) {
        spans->times[i] = spans->times[i - 1];
        spans->values[i] = spans->values[i - 1];
    }
    spans->times[place] = time;
    spans->values[place] = value;
}

void ts_spans_close(TsSpans *spans, gint64 end)
{
    spans->room = spans->n;
    spans->times = ts_bulk_renew(gint64, spans->times, spans->n + 1);
    spans->values = ts_bulk_renew(TsSpanValue, spans->values, spans->n);
    spans->times[spans->n] = spans->n ? MAX(end, spans->times[spans->n - 1]) : end;
}

void ts_spans_clear(TsSpans *spans)
{
    if (spans->index) {
        ts_bulk_free(spans->index->before);
        ts_bulk_free(spans->index->longest.nodes);
        g_free(spans->index);
    }
    ts_bulk_free(spans->times);
    ts_bulk_free(spans->values);
    *spans = (TsSpans){0};
}

guint ts_spans_at(const TsSpans *spans, gint64 time)
{
    if (spans->n == 0 || time < spans->times[0] || time > spans->times[spans->n])
        return TS_NO_SPAN;
    return ts_seek_after(spans->times, 0, spans->n, time) - 1;
}

guint ts_spans_seek(const TsSpans *spans, gint64 time)
{
    return spans->n ? ts_seek_time(spans->times, sizeof(gint64), 1, spans->n + 1, time) - 1 : 0;
}

static inline void add_span(const TsSpans *spans, guint i, gint64 ns, TsSpanTotals *totals, TsPeak *longest)
{
    const TsSpanValue value = spans->values[i];
    totals->ns[value.kind] += ns;
    if (value.foreign && ts_span_is_running(value))
        totals->foreign_run_ns += ns;
    if (ts_span_is_running(value) || ts_span_is_off_cpu(value))
        *longest = ts_peak_max(*longest, (TsPeak){ns, i});
}

static inline void add_spans(const TsSpans *spans, guint low, guint high, TsSpanTotals *totals, TsPeak *longest)
{
    for (guint i = low; i < high; i++)
        add_span(spans, i, spans->times[i + 1] - spans->times[i], totals, longest);
}

static TsSpanIndex *build_index(const TsSpans *spans)
{
    const guint n_blocks = spans->n / BLOCK;
    TsSpanIndex *index = g_new(TsSpanIndex, 1);
    TsPeak *leaves = ts_peaks_init(&index->longest, n_blocks);
    index->before = ts_bulk_new(TsSpanTotals, n_blocks + 1);
    index->before[0] = (TsSpanTotals){0};
    for (guint block = 0; block < n_blocks; block++) {
        index->before[block + 1] = index->before[block];
        leaves[block] = TS_NO_PEAK;
        add_spans(spans, block * BLOCK, (block + 1) * BLOCK, &index->before[block + 1], &leaves[block]);
    }
    ts_peaks_build(&index->longest);
    return index;
}

void ts_spans_prepare(const TsSpans *spans)
{
    TsSpanIndex **index = (TsSpanIndex **)&spans->index;
    if (g_once_init_enter(index))
        g_once_init_leave(index, build_index(spans));
}

/* The same as add_spans(), through the index where that is quicker. */
static inline void add_many(const TsSpans *spans, guint low, guint high, TsSpanTotals *totals, TsPeak *longest)
{
    if (high - low < 2 * BLOCK) {
        add_spans(spans, low, high, totals, longest);
        return;
    }
    ts_spans_prepare(spans);
    const guint first_block = (low + BLOCK - 1) / BLOCK;
    const guint end_block = high / BLOCK;
    const TsSpanTotals *from = &spans->index->before[first_block];
    const TsSpanTotals *to = &spans->index->before[end_block];
    add_spans(spans, low, first_block * BLOCK, totals, longest);
    for (guint kind = 0; kind < TS_N_SPAN_KINDS; kind++)
        totals->ns[kind] += to->ns[kind] - from->ns[kind];
    totals->foreign_run_ns += to->foreign_run_ns - from->foreign_run_ns;
    *longest = ts_peak_max(*longest, ts_peaks_find(&spans->index->longest, first_block, end_block));
    add_spans(spans, end_block * BLOCK, high, totals, longest);
}

/* Zoomed out, every step of a column's search misses the cache. Here the searches of several columns take each
 * step together, so that their misses overlap, and what summing them will read is fetched ahead. */
static void seek_batch(const TsSpans *spans, guint low, const gint64 *ends, guint n, guint *afters)
{
    const guint high = ts_seek_near(spans->times, low, spans->n, 0, ends[n - 1]);
    for (guint i = 0; i < n; i++)
        afters[i] = low;
    for (guint left = high - low; left > 0; left /= 2)
        for (guint i = 0; i < n; i++)
            afters[i] += -(guint)(spans->times[afters[i] + left / 2] < ends[i]) & (left - left / 2);
    const TsSpanIndex *index = g_atomic_pointer_get((TsSpanIndex **)&spans->index);
    for (guint i = 0; index && high - low > 2 * BLOCK * n && i < n; i++) {
        const guint block = afters[i] / BLOCK;
        __builtin_prefetch(&spans->values[afters[i]]);
        __builtin_prefetch(&index->before[block]);
        __builtin_prefetch((const char *)&index->before[block] + 64);
        __builtin_prefetch((const char *)&index->before[block] + 128);
        for (guint level = 0; level < 4; level++)
            __builtin_prefetch(&index->longest.nodes[(index->longest.n + block) >> level]);
    }
}

void ts_spans_columns(const TsSpans *spans, const gint64 *edges, guint n_columns, TsSpanColumn *columns)
{
    guint first = n_columns ? ts_spans_seek(spans, edges[0]) : 0;
    guint afters[BATCH];
    for (guint i = 0; i < n_columns; i++) {
        if (i % BATCH == 0)
            seek_batch(spans, first, &edges[i + 1], MIN(BATCH, n_columns - i), afters);
        TsSpanColumn *column = &columns[i];
        const gint64 begin = edges[i];
        const gint64 end = edges[i + 1];
        /* Clearing the whole column at once compiles to a slow `rep stos`. */
        column->totals = (TsSpanTotals){0};
        column->first = column->last = column->longest = TS_NO_SPAN;
        while (first < spans->n && spans->times[first + 1] <= begin)
            first++;
        if (first == spans->n || spans->times[first] >= MAX(end, begin + 1))
            continue;

        const guint last = MAX(afters[i % BATCH], first + 1) - 1;
        TsPeak longest = TS_NO_PEAK;
        add_span(spans, first, ts_spans_overlap(spans, first, begin, end), &column->totals, &longest);
        if (last > first) {
            add_many(spans, first + 1, last, &column->totals, &longest);
            add_span(spans, last, ts_spans_overlap(spans, last, begin, end), &column->totals, &longest);
        }
        column->first = first;
        column->last = last;
        column->longest = longest.item;
        first = last;
    }
}

TsSpanTotals ts_spans_totals(const TsSpans *spans, gint64 begin, gint64 end)
{
    TsSpanColumn column;
    ts_spans_columns(spans, (const gint64[]){begin, end}, 1, &column);
    return column.totals;
}
