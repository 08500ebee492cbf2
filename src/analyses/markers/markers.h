/* What applications say of themselves: trace_marker text, Perfetto track events and LTTng-UST events. */
#pragma once

#include "base/options.h"
#include "model/trace.h"
#include "model/tracks/instants.h"
#include "query/needs.h"

/* The events that carry what was written to trace_marker or its like, and the field that has the text. */
#define TS_MARKER_TEXT_EVENTS "print|tracing_mark_write|lttng_logger"
#define TS_MARKER_TEXT_FIELD "buf|msg"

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
    gint64 last_time;      /* of the slices' latest event */
    gboolean is_of_thread; /* its task alone writes it, so its slices are stretches of that task */
} TsMarkerTrack;

typedef struct {
    TsLabels *labels;
    GHashTable *tracks;
    GHashTable *by_task; /* to a GPtrArray of TsMarkerTrack */
} TsMarkers;

// clang-format off
#define TS_MARKER_OPTIONS \
    {"begin-event", TS_OPTION_TEXT, N_("Begin event"), \
     N_("The event with which a thread begins a slice, such as app:request_begin"), "GLOB", N_("e.g. app:begin")}, \
    {"end-event", TS_OPTION_TEXT, N_("End event"), N_("The event with which it ends that slice"), "GLOB", N_("e.g. app:end")}
// clang-format on

/* `options` are the above, or NULL. Slow at first: call it in a worker. NULL only if cancelled. */
const TsMarkers *ts_markers(TsTrace *trace, TsOptions *options, GCancellable *cancellable);

/* A sentence on why the options give no slices, or on how to use them; or NULL. Free with g_free(). */
char *ts_describe_lack_of_slices(TsTrace *trace, TsOptions *options);

/* It is quick to tell. */
extern const TsNeed ts_need_markers;

/* The TsMarkerTracks of a task or of TS_NO_TASK, in order of appearance; NULL if it has none. */
const GPtrArray *ts_markers_of(const TsMarkers *markers, guint task);
