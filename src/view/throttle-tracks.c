#include "view/throttle-tracks.h"

#include "base/containers.h"
#include "view/outline.h"

typedef struct {
    const TsThrottles *throttles;
    GHashTable *by_task; /* to TsSpans */
} Tracks;

static void free_track(gpointer track)
{
    ts_spans_clear(track);
    g_free(track);
}

static TsSpans *new_track(TsThrottleList list)
{
    TsSpans *track = g_new0(TsSpans, 1);
    for (guint i = 0; i < list.n; i++) {
        ts_spans_append(track, list.items[i].range.begin, (TsSpanValue){.kind = TS_SPAN_RUN, .ref = TS_NO_REF});
        ts_spans_append(track, list.items[i].range.end, (TsSpanValue){.kind = TS_SPAN_NONE, .ref = TS_NO_REF});
    }
    ts_spans_close(track, list.items[list.n - 1].range.end);
    ts_spans_prepare(track);
    return track;
}

static gpointer build_tracks(TsTrace *trace, GCancellable *cancellable)
{
    const TsThrottles *throttles = ts_throttles(trace, cancellable);
    if (!throttles)
        return NULL;
    Tracks *tracks = TS_NEW(Tracks, throttles, g_hash_table_new_full(NULL, NULL, NULL, free_track));
    for (guint task = 0; task < ts_trace_schedule(trace)->n_tasks; task++) {
        const TsThrottleList list = ts_throttles_of(throttles, task, ts_trace_extent(trace));
        if (list.n > 0)
            g_hash_table_insert(tracks->by_task, GUINT_TO_POINTER(task), new_track(list));
    }
    return tracks;
}

static void free_tracks(gpointer data)
{
    Tracks *tracks = data;
    g_hash_table_unref(tracks->by_task);
    g_free(tracks);
}

const TsLayerType ts_throttle_tracks_layer = {.build = build_tracks, .free = free_tracks};

const TsSpans *ts_throttle_track_peek(TsTrace *trace, guint task)
{
    const Tracks *tracks = ts_trace_peek_layer(trace, &ts_throttle_tracks_layer);
    return tracks ? g_hash_table_lookup(tracks->by_task, GUINT_TO_POINTER(task)) : NULL;
}

const TsThrottle *ts_throttle_peek_at(TsTrace *trace, guint task, gint64 time)
{
    const Tracks *tracks = ts_trace_peek_layer(trace, &ts_throttle_tracks_layer);
    const TsThrottleList list =
        tracks ? ts_throttles_of(tracks->throttles, task, (TsRange){time, time + 1}) : (TsThrottleList){0};
    return list.n > 0 ? list.items : NULL;
}
