/* The frequency at which each CPU has its full capacity. */
#pragma once

#include "model/trace.h"

typedef struct {
    double khz;       /* 0 if the trace has no frequency of this CPU */
    gboolean is_told; /* else it is the highest frequency or limit that was seen, and may be too low */
} TsTopFrequency;

typedef struct {
    TsTopFrequency *cpus;
    gboolean differ; /* in a way that CPUs of one kind do not */
} TsTopFrequencies;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsTopFrequencies *ts_top_frequencies(TsTrace *trace, GCancellable *cancellable);
