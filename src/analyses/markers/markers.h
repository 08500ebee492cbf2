/* What applications say of themselves: trace_marker text, Perfetto track events and LTTng-UST events. */
#pragma once

#include "model/trace.h"
#include "model/tracks/instants.h"

typedef enum {
    TS_MARKER_SLICES,
    TS_MARKER_INSTANTS,
    TS_MARKER_COUNTER,
} TsMarkerKind;

typedef struct {
    guint task; /* or TS_NO_TASK for the trace as a whole */
    TsMarkerKind kind;
    guint label;      /* of the track's name, which is empty for a thread's own slices and instants */
    guint64 uuid;     /* of a Perfetto track of slices, else 0 */
    TsSlices *slices; /* the one that `kind` names is set */
    TsInstants *instants;
    TsCounter *counter;
    gint64 last_time; /* of the slices' latest event */
} TsMarkerTrack;

typedef struct {
    TsLabels *labels;
    GHashTable *tracks;
    GHashTable *by_task; /* to a GPtrArray of TsMarkerTrack */
} TsMarkers;

/* Slow at first: call it in a worker. NULL only if cancelled. */
const TsMarkers *ts_markers(TsTrace *trace, GCancellable *cancellable);

/* The TsMarkerTracks of a task or of TS_NO_TASK, in order of appearance; NULL if it has none. */
const GPtrArray *ts_markers_of(const TsMarkers *markers, guint task);
