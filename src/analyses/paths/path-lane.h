/* A critical path as two tracks: whose time it was, and why that task did not run. */
#pragma once

#include "analyses/paths/path.h"
#include "base/bulk-array.h"
#include "base/options.h"

/* Neighbouring parts with one cause, and the short interrupts between them. */
typedef struct {
    TsPart part; /* the first of them, with the range of all */
    gint64 interrupted_ns;
} TsPathStretch;

/* It does not change, so threads may share it. Whoever holds it keeps the trace alive. */
typedef struct {
    char *slice_name; /* of the task's marker slice that has exactly this range, or NULL */
    TsPathGuesses guesses;
    TsSpans owners;         /* `ref` is the task */
    TsSpans causes;         /* TS_SPAN_NONE where the task simply ran */
    TsBulkArray *stretches; /* TsPathStretch */
    TsBulkArray *places;    /* guint32: for each span of `causes` that has a stretch, its place among them */
} TsPathLane;

/* `options` are those of the markers. Slow: call it in a worker. NULL only if cancelled. */
TsPathLane *ts_path_lane_new(TsTrace *trace, guint task, TsRange range, TsOptions *options,
                             GCancellable *cancellable);
TsPathLane *ts_path_lane_ref(TsPathLane *lane);
void ts_path_lane_unref(TsPathLane *lane);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsPathLane, ts_path_lane_unref)

/* The stretch of a span of `causes`, or NULL where the task simply ran. */
const TsPathStretch *ts_path_lane_stretch(const TsPathLane *lane, guint span);
