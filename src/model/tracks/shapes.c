#include "model/tracks/shapes.h"

#include <math.h>

/* The value at `time`, which lies from sample `i` to the next. */
static double value_after(TsShape shape, guint i, gint64 time)
{
    const TsCounter *counter = shape.counter;
    if (!shape.is_sloped || i + 1 == counter->n || isnan(counter->values[i + 1]) || time == counter->times[i])
        return counter->values[i];
    const double share =
        (double)(time - counter->times[i]) / (double)(counter->times[i + 1] - counter->times[i]);
    return counter->values[i] + share * (counter->values[i + 1] - counter->values[i]);
}

static guint count_up_to(const TsCounter *counter, gint64 time)
{
    return time == G_MAXINT64 ? counter->n : ts_counter_seek(counter, time + 1);
}

double ts_shape_at(TsShape shape, gint64 time)
{
    const guint n = count_up_to(shape.counter, time);
    return n == 0 || time > shape.counter->end ? NAN : value_after(shape, n - 1, time);
}

TsPieceIter ts_shape_pieces(TsShape shape, gint64 begin, gint64 end)
{
    const guint n = count_up_to(shape.counter, begin);
    return (TsPieceIter){shape, begin, MIN(end, shape.counter->end), n ? n - 1 : 0};
}

gboolean ts_piece_iter_next(TsPieceIter *iter, TsPiece *piece)
{
    const TsCounter *counter = iter->shape.counter;
    while (iter->next < counter->n && counter->times[iter->next] < iter->end) {
        const guint i = iter->next++;
        piece->begin = MAX(counter->times[i], iter->begin);
        piece->end = i + 1 < counter->n ? MIN(counter->times[i + 1], iter->end) : iter->end;
        if (piece->end > piece->begin && !isnan(counter->values[i])) {
            piece->first = value_after(iter->shape, i, piece->begin);
            piece->last = value_after(iter->shape, i, piece->end);
            return TRUE;
        }
    }
    return FALSE;
}

TsCurveSummary ts_shape_summarise(TsShape shape, gint64 begin, gint64 last, gint64 end)
{
    const TsCounter *counter = shape.counter;
    TsCurveSummary summary = {NAN, NAN, NAN};
    for (guint i = ts_counter_seek(counter, begin); i < counter->n && counter->times[i] <= last; i++) {
        summary.min = fmin(summary.min, counter->values[i]);
        summary.max = fmax(summary.max, counter->values[i]);
    }
    double area = 0;
    double known_ns = 0;
    TsPiece piece;
    for (TsPieceIter iter = ts_shape_pieces(shape, begin, end); ts_piece_iter_next(&iter, &piece);) {
        area += (piece.first + piece.last) / 2 * (double)(piece.end - piece.begin);
        known_ns += (double)(piece.end - piece.begin);
        summary.min = fmin(summary.min, fmin(piece.first, piece.last));
        summary.max = fmax(summary.max, fmax(piece.first, piece.last));
    }
    if (known_ns > 0)
        summary.mean = area / known_ns;
    return summary;
}

static void copy_stretch(TsShape shape, gint64 begin, gint64 end, TsCounter *copy)
{
    const TsCounter *counter = shape.counter;
    guint i = ts_counter_seek(counter, begin);
    if (i > 0 && (i == counter->n || counter->times[i] > begin))
        ts_counter_append(copy, begin, value_after(shape, i - 1, begin));
    for (; i < counter->n && counter->times[i] < end; i++)
        ts_counter_append(copy, counter->times[i], counter->values[i]);
    if (i == 0)
        return;
    if (shape.is_sloped)
        ts_counter_append(copy, end, value_after(shape, i - 1, end));
    ts_counter_append(copy, end, NAN);
}

TsCounter *ts_shape_mask(TsShape shape, const TsSpans *spans, TsSpanTest test)
{
    TsCounter *copy = ts_counter_new();
    for (guint i = 0; i < spans->n; i++) {
        const gint64 begin = spans->times[i];
        while (i < spans->n && test(spans->values[i]))
            i++;
        const gint64 end = MIN(spans->times[i], shape.counter->end);
        if (end > begin)
            copy_stretch(shape, begin, end, copy);
    }
    ts_counter_close(copy, shape.counter->end);
    return copy;
}

TsCounter *ts_shape_subtract(TsShape shape, const TsCounter *base)
{
    TsCounter *difference = ts_counter_new();
    for (guint i = 0; i < base->n; i++)
        ts_counter_append(difference, base->times[i], ts_shape_at(shape, base->times[i]) - base->values[i]);
    ts_counter_close(difference, base->end);
    return difference;
}
