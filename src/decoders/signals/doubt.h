/* How far a simulated average may be from the truth. What a gap hid stays in an average long after the gap, and
 * fades as the average itself does. */
#pragma once

#include "decoders/signals/signal-set.h"

/* Of 1024. A curve that may be further off is not given. */
#define TS_BEARABLE_ERROR 10.0

typedef struct {
    double error;
    gboolean is_growing; /* the trace does not show what the average is fed with */
    TsSpans trust;       /* TS_SPAN_UNKNOWN wherever the curve is not to be given, else TS_SPAN_NONE */
} TsDoubt;

/* `kept` is the share that an average keeps of its past over some time. */
static inline void ts_doubt_decay(TsDoubt *doubt, double kept)
{
    const double target = doubt->is_growing ? TS_FULL_CAPACITY : 0;
    const double error = target + (doubt->error - target) * kept;
    doubt->error = error < 1e-6 ? 0 : error;
}

/* Takes the doubt as it stands to hold from `time`. */
static inline void ts_doubt_note(TsDoubt *doubt, gint64 time)
{
    const TsSpanKind kind =
        doubt->is_growing || doubt->error > TS_BEARABLE_ERROR ? TS_SPAN_UNKNOWN : TS_SPAN_NONE;
    if (doubt->trust.n == 0 || doubt->trust.values[doubt->trust.n - 1].kind != kind)
        ts_spans_append(&doubt->trust, time, (TsSpanValue){.kind = kind, .ref = TS_NO_REF});
}
