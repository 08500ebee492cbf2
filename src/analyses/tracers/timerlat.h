/* The samples of the timerlat tracer: how late its timer's interrupt came, and then the thread that it woke. */
#pragma once

#include "analyses/tracers/noise.h"
#include "base/bulk-array.h"
#include "query/query.h"

#define TS_TIMERLAT_LANE "timerlat"

/* The kernel's numbers for where it measures. */
typedef enum {
    TS_STAGE_IRQ,
    TS_STAGE_THREAD,
    TS_STAGE_USER, /* back in the kernel, after a thread in user space has had its turn */
    TS_N_STAGES,
} TsSampleStage;

typedef struct {
    gint64 due;                    /* when the timer should have fired */
    gint64 latencies[TS_N_STAGES]; /* from then; negative for a stage that the trace lacks */
    guint32 events[TS_N_STAGES];   /* or TS_NO_EVENT */
    guint32 number;
    guint cpu;
} TsTimerSample;

typedef struct {
    guint n_cpus;
    TsBulkArray **cpus; /* TsTimerSample, in the order that they were taken */
    TsCoverage *coverage;
} TsTimerSamples;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsTimerSamples *ts_timer_samples(TsTrace *trace, GCancellable *cancellable);

/* The last that the trace has. */
TsSampleStage ts_sample_last_stage(const TsTimerSample *sample);

static inline gint64 ts_sample_latency(const TsTimerSample *sample)
{
    return sample->latencies[ts_sample_last_stage(sample)];
}

static inline TsRange ts_sample_range(const TsTimerSample *sample)
{
    return (TsRange){sample->due, ts_time_add(sample->due, ts_sample_latency(sample))};
}

/* Whether it is on one of the query's CPUs, and reaches into its range. */
gboolean ts_query_has_sample(const TsQuery *query, const TsTimerSample *sample);

TsTarget ts_sample_target(const TsTimerSample *sample);

/* Translated: "Interrupt", "Thread" or "User space". */
const char *ts_sample_stage_title(TsSampleStage stage);

/* A selection of samples is an array of pointers to them. */
static inline TsBulkArray *ts_samples_new(void)
{
    return TS_BULK_ARRAY_OF(const TsTimerSample *);
}

static inline const TsTimerSample *ts_samples_at(const TsBulkArray *samples, guint place)
{
    return g_array_index(samples, const TsTimerSample *, place);
}

/* The latencies that some TsTimerSamples have at a stage, as query/durations.h takes them. */
TsBulkArray *ts_samples_list_latencies(const TsBulkArray *samples, TsSampleStage stage);

/* Adds their histograms. */
void ts_samples_add_charts(const TsBulkArray *samples, GPtrArray *charts);

extern const TsNeed ts_need_timerlat;
