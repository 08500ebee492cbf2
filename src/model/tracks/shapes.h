/* Sums over a curve. A sloped one joins its samples with straight lines; another holds each until the next. */
#pragma once

#include "model/tracks/counter.h"
#include "model/tracks/spans.h"

typedef struct {
    const TsCounter *counter;
    gboolean is_sloped;
} TsShape;

/* A stretch over which a curve is known and straight. */
typedef struct {
    gint64 begin;
    gint64 end;
    double first;
    double last;
} TsPiece;

typedef struct {
    TsShape shape;
    gint64 begin;
    gint64 end;
    guint next;
} TsPieceIter;

typedef struct {
    double min; /* all three are NaN if the curve is not known in the range */
    double max;
    double mean; /* weighted by time */
} TsCurveSummary;

typedef gboolean (*TsSpanTest)(TsSpanValue value);

/* NaN where it is not known. */
double ts_shape_at(TsShape shape, gint64 time);

TsPieceIter ts_shape_pieces(TsShape shape, gint64 begin, gint64 end);
gboolean ts_piece_iter_next(TsPieceIter *iter, TsPiece *piece);

/* The samples from `begin` up to and with `last`, and the curve from `begin` to `end`. */
TsCurveSummary ts_shape_summarise(TsShape shape, gint64 begin, gint64 last, gint64 end);

/* A closed copy that is NaN outside the spans that pass `test`. */
TsCounter *ts_shape_mask(TsShape shape, const TsSpans *spans, TsSpanTest test);

/* A closed curve of `shape` less `base`, at the samples of `base`. */
TsCounter *ts_shape_subtract(TsShape shape, const TsCounter *base);
