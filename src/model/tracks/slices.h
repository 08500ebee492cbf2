/* Named stretches that nest: interrupts, balance phases, application markers. */
#pragma once

#include "model/tracks/labels.h"
#include "model/tracks/spans.h"

#define TS_NO_EVENT G_MAXUINT32
#define TS_MAX_SLICE_DEPTH 64

typedef struct {
    gint64 begin;
    gint64 end;
    guint32 label;
    guint32 event;   /* the entry's index in the store, or TS_NO_EVENT */
    gint32 argument; /* the decoder's own */
    guint16 depth;
    guint16 is_unfinished; /* its exit is not in the trace: `end` is a bound, so leave it out of statistics */
} TsSlice;

typedef struct TsSliceRows TsSliceRows;

typedef struct {
    guint n;
    TsSlice *items; /* by begin, outer before inner */
    guint n_rows;
    const TsLabels *labels;
    TsSliceRows *rows;
} TsSlices;

/* `labels` must outlive the track. */
TsSlices *ts_slices_new(const TsLabels *labels);
void ts_slices_free(TsSlices *slices);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSlices, ts_slices_free)

/* Opens a slice inside the open ones. Times never go back. Past TS_MAX_SLICE_DEPTH, the innermost open slice is
 * ended as unfinished first. */
void ts_slices_enter(TsSlices *slices, gint64 time, guint label, guint32 event, gint32 argument);

/* How many are open, and one of them; 0 is the outermost. The pointer lasts until the next entry. */
guint ts_slices_open_count(const TsSlices *slices);
TsSlice *ts_slices_open_at(TsSlices *slices, guint depth);

/* Ends the innermost open slice, if there is one. */
void ts_slices_leave(TsSlices *slices, gint64 time, gboolean is_unfinished);

/* Ends what is still open as unfinished. The track does not change after this. */
void ts_slices_close(TsSlices *slices, gint64 end);

/* The first slice that begins at or after `time`; n if there is none. */
guint ts_slices_seek(const TsSlices *slices, gint64 time);

/* The slices of one depth as TS_SPAN_RUN (TS_SPAN_OPEN_RUN if unfinished), with TS_SPAN_NONE between. All rows
 * are built at the first call. Thread-safe. */
const TsSpans *ts_slices_row(const TsSlices *slices, guint depth);

/* Which slice a running span of such a row is. */
guint ts_slices_index_of(const TsSpans *row, guint span);
