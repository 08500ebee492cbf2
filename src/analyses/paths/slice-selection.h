/* The marker slices that a query asks about. */
#pragma once

#include "analyses/markers/markers.h"
#include "base/bulk-array.h"
#include "query/needs.h"
#include "query/query.h"

typedef struct {
    const TsSlice *slice;
    const char *name;
    guint task;        /* or TS_NO_TASK */
    gboolean has_path; /* it is a stretch of its task, and not one of a track that several threads write */
} TsMarkerSlice;

static inline TsRange ts_marker_slice_range(const TsMarkerSlice *marked)
{
    return (TsRange){marked->slice->begin, marked->slice->end};
}

/* The TsMarkerSlices that start in the range or reach into it, the longest first. `glob` is for their names, or
 * NULL. Slow at first: call it in a worker. NULL only if cancelled. */
TsBulkArray *ts_select_slices(TsTrace *trace, const TsQuery *query, const char *glob,
                              GCancellable *cancellable);

/* The longest that has a path, or NULL. */
const TsMarkerSlice *ts_first_slice_with_path(const TsBulkArray *slices);

/* Its path, or else its place. */
TsTarget ts_marker_slice_target(const TsMarkerSlice *marked);
