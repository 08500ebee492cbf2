#include "model/tracks/slices.h"

#include "base/bulk.h"
#include "base/containers.h"
#include "model/tracks/search.h"

/* Each slice is two spans: itself, and the gap after it. A span's `ref` is too narrow for a slice's index. */
typedef struct {
    TsSpans spans;
    guint *indexes;
} Row;

struct TsSliceRows {
    guint room;
    guint n_open;
    guint open[TS_MAX_SLICE_DEPTH];
    Row *by_depth;
};

TsSlices *ts_slices_new(const TsLabels *labels)
{
    return TS_NEW(TsSlices, .labels = labels, .rows = g_new0(TsSliceRows, 1));
}

void ts_slices_free(TsSlices *slices)
{
    if (!slices)
        return;
    for (guint depth = 0; slices->rows->by_depth && depth < slices->n_rows; depth++) {
        ts_spans_clear(&slices->rows->by_depth[depth].spans);
        ts_bulk_free(slices->rows->by_depth[depth].indexes);
    }
    g_free(slices->rows->by_depth);
    g_free(slices->rows);
    ts_bulk_free(slices->items);
    g_free(slices);
}

void ts_slices_enter(TsSlices *slices, gint64 time, guint label, guint32 event, gint32 argument)
{
    TsSliceRows *rows = slices->rows;
    if (rows->n_open == TS_MAX_SLICE_DEPTH)
        ts_slices_leave(slices, time, TRUE);
    if (slices->n == rows->room) {
        rows->room = ts_more_room(rows->room);
        slices->items = ts_bulk_renew(TsSlice, slices->items, rows->room);
    }
    slices->items[slices->n] = (TsSlice){time, time, label, event, argument, rows->n_open, FALSE};
    rows->open[rows->n_open++] = slices->n++;
    slices->n_rows = MAX(slices->n_rows, rows->n_open);
}

guint ts_slices_open_count(const TsSlices *slices)
{
    return slices->rows->n_open;
}

TsSlice *ts_slices_open_at(TsSlices *slices, guint depth)
{
    return &slices->items[slices->rows->open[depth]];
}

void ts_slices_leave(TsSlices *slices, gint64 time, gboolean is_unfinished)
{
    if (slices->rows->n_open == 0)
        return;
    TsSlice *slice = ts_slices_open_at(slices, --slices->rows->n_open);
    slice->end = MAX(time, slice->begin);
    slice->is_unfinished = is_unfinished;
}

void ts_slices_close(TsSlices *slices, gint64 end)
{
    while (slices->rows->n_open > 0)
        ts_slices_leave(slices, end, TRUE);
    slices->rows->room = slices->n;
    slices->items = ts_bulk_renew(TsSlice, slices->items, slices->n);
}

guint ts_slices_seek(const TsSlices *slices, gint64 time)
{
    return ts_seek_time(slices->items, sizeof(TsSlice), 0, slices->n, time);
}

static Row *new_rows(const TsSlices *slices)
{
    guint counts[TS_MAX_SLICE_DEPTH] = {0};
    for (guint i = 0; i < slices->n; i++)
        counts[slices->items[i].depth]++;
    Row *rows = g_new0(Row, slices->n_rows + 1);
    for (guint depth = 0; depth < slices->n_rows; depth++) {
        ts_spans_reserve(&rows[depth].spans, 2 * counts[depth]);
        rows[depth].indexes = ts_bulk_new(guint, counts[depth]);
    }
    return rows;
}

static Row *build_rows(const TsSlices *slices)
{
    Row *rows = new_rows(slices);
    for (guint i = 0; i < slices->n; i++) {
        const TsSlice *slice = &slices->items[i];
        TsSpans *row = &rows[slice->depth].spans;
        const gint64 begin = row->n ? MAX(slice->begin, row->times[row->n - 1]) : slice->begin;
        rows[slice->depth].indexes[row->n / 2] = i;
        ts_spans_append(
            row, begin,
            (TsSpanValue){.kind = slice->is_unfinished ? TS_SPAN_OPEN_RUN : TS_SPAN_RUN, .ref = TS_NO_REF});
        ts_spans_append(row, MAX(slice->end, begin), (TsSpanValue){.kind = TS_SPAN_NONE, .ref = TS_NO_REF});
    }
    for (guint depth = 0; depth < slices->n_rows; depth++)
        ts_spans_close(&rows[depth].spans, G_MININT64);
    return rows;
}

const TsSpans *ts_slices_row(const TsSlices *slices, guint depth)
{
    if (g_once_init_enter(&slices->rows->by_depth))
        g_once_init_leave(&slices->rows->by_depth, build_rows(slices));
    return &slices->rows->by_depth[MIN(depth, slices->n_rows)].spans;
}

guint ts_slices_index_of(const TsSpans *row, guint span)
{
    return ((const Row *)row)->indexes[span / 2];
}
