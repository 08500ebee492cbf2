/* How sched-analyzer names things. The CPU or task of a counter is known only from its track's name. */
#pragma once

#include "model/trace.h"

#define TS_ANALYZER_BALANCE "load-balance"
#define TS_ANALYZER_IPI "ipi"
#define TS_ANALYZER_IDLE_MISS "cpu-idle"

typedef enum {
    TS_ANALYZER_OF_TRACE,
    TS_ANALYZER_OF_CPU,
    TS_ANALYZER_OF_TASK,
} TsAnalyzerOwner;

typedef struct {
    TsAnalyzerOwner owner;
    gint64 number; /* the CPU, which may be junk, or the tid */
    TsText comm;
    char signal[48];           /* our name for it */
    gboolean holds_both_parts; /* the name was cut so short that util_est and its ewma share the track */
} TsAnalyzerTrack;

/* FALSE if `name` is not that of one of its counters. */
gboolean ts_analyzer_parse_track(TsText name, TsAnalyzerTrack *track);

/* Binds `rule` to the track events of one kind, such as "track_event:begin". FALSE if there are none. */
gboolean ts_bind_track_events(TsScan *scan, const TsStore *store, const char *kind, const TsEventRule *rule,
                              gpointer state);

/* What the trace can tell of track events. They have a buffer of their own, so a gap that the model infers from
 * the kernel's events is none of theirs. The caller frees it. */
TsCoverage *ts_track_event_coverage(TsTrace *trace);

/* Whether a Perfetto track event is sched-analyzer's, and so is shown under the CPU or task that it describes.
 * A counter's name is its track's. */
gboolean ts_is_analyzer_event(TsText name, TsText category);
