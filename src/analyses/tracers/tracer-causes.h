/* Why a sample of timerlat was late, and what filled a stretch of osnoise, as parts like the account's. They
 * come from the kernel's own measurements of noise, and from the account where a trace lacks those. Without the
 * scheduler's events, a part has no `task` or `culprit`, and only its name tells whose it is. All of this may
 * build layers, so call it in a worker first. */
#pragma once

#include "analyses/tracers/timerlat.h"
#include "analyses/waits/causes.h"

/* Builds what the calls below need. FALSE if cancelled. */
gboolean ts_tracer_causes_prepare(TsTrace *trace, GCancellable *cancellable);

/* TsCauses that add up to the sample's last latency, or to the range; the largest first. */
GArray *ts_sample_causes(TsTrace *trace, const TsTimerSample *sample);
GArray *ts_noise_causes(TsTrace *trace, guint cpu, TsRange range);

/* A TsPartWording for these parts. */
char *ts_tracer_part_describe(TsTrace *trace, const TsPart *part);

/* A thread that logged one of a sample's events. */
typedef struct {
    gint32 tid;       /* 0 for idle; TS_NO_PID if the trace lacks that stage */
    const char *name; /* or NULL */
    guint task;       /* or TS_NO_TASK */
} TsSampleThread;

/* The one that measured, and the one that the timer interrupted. */
TsSampleThread ts_sample_thread(TsTrace *trace, const TsTimerSample *sample);
TsSampleThread ts_sample_interrupted(TsTrace *trace, const TsTimerSample *sample);

/* As ts_part_cell(), for a part of this sample. */
TsCell ts_sample_part_cell(TsTrace *trace, const TsTimerSample *sample, const TsPart *part,
                           TsCauseColumn column);

/* The interrupt in which the sample was taken, if the kernel measured it; else NULL. */
const TsNoise *ts_sample_interrupt(TsTrace *trace, const TsTimerSample *sample);
