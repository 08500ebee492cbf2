/* How far a simulated average may be from the truth. What a gap hid stays in an average long after the gap, and
 * fades as the average itself does. */
#pragma once

#include "analyses/pelt/signal-set.h"

/* Of 1024. A curve that may be further off is not given. */
#define TS_BEARABLE_ERROR 10.0

typedef struct {
    double error;
    gboolean is_growing;   /* the trace does not show what the average is fed with */
    gboolean is_too_great; /* as last noted */
    TsSpans trust;         /* TS_SPAN_UNKNOWN wherever the curve is not to be given, else TS_SPAN_NONE */
} TsDoubt;

/* `kept` is the share that an average keeps of its past over some time. */
static inline void ts_doubt_decay(TsDoubt *doubt, double kept)
{
    if (!doubt->is_growing && doubt->error == 0)
        return;
    const double target = doubt->is_growing ? TS_FULL_CAPACITY : 0;
    const double error = target + (doubt->error - target) * kept;
    doubt->error = error < 1e-6 ? 0 : error;
}

/* Takes the doubt as it stands to hold from `time`. */
static inline void ts_doubt_note(TsDoubt *doubt, gint64 time)
{
    const gboolean is_too_great = doubt->is_growing || doubt->error > TS_BEARABLE_ERROR;
    if (doubt->trust.n > 0 && is_too_great == doubt->is_too_great)
        return;
    doubt->is_too_great = is_too_great;
    ts_spans_append(&doubt->trust, time,
                    (TsSpanValue){.kind = is_too_great ? TS_SPAN_UNKNOWN : TS_SPAN_NONE, .ref = TS_NO_REF});
}
