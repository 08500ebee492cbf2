/* The tasks' throttled stretches as tracks, so that painting them costs what painting any track does. */
#pragma once

#include "analyses/throttling/throttles.h"

extern const TsLayerType ts_throttle_tracks_layer;

/* TS_SPAN_RUN where the task was throttled. NULL if it never was, and until the layer is built. Never waits. */
const TsSpans *ts_throttle_track_peek(TsTrace *trace, guint task);

/* The task's throttle at `time`. NULL likewise. */
const TsThrottle *ts_throttle_peek_at(TsTrace *trace, guint task, gint64 time);
