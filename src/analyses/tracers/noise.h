/* What the kernel measures of everything that takes a CPU from the osnoise or the timerlat tracer. */
#pragma once

#include "base/bulk-array.h"
#include "base/range.h"
#include "model/tracks/slices.h"
#include "query/needs.h"

#define TS_NOISE_LANE "noise"
#define TS_DETOURS_LANE "detours"
#define TS_NO_NOISE_NUMBER (-1)

/* Each kind can interrupt those before it. */
typedef enum {
    TS_NOISE_DETOUR, /* the whole time for which osnoise's loop stood still, around the noises that did it */
    TS_NOISE_THREAD,
    TS_NOISE_SOFTIRQ,
    TS_NOISE_IRQ,
    TS_NOISE_NMI,
    TS_NOISE_HARDWARE, /* a detour in which the kernel saw nothing happen */
} TsNoiseKind;

typedef struct {
    TsNoiseKind kind;
    gint32 number; /* a tid or a vector, or TS_NO_NOISE_NUMBER */
    char *name;    /* "fifo-hog", "local_timer" */
    char *title;   /* "fifo-hog", "local_timer:236" */
    guint label;
} TsNoiseSource;

typedef struct {
    TsRange range;   /* on the trace's clock, with the noises that interrupted it */
    gint64 start;    /* as logged, on the trace's clock. A thread that timerlat interrupts counts from later */
    gint64 duration; /* as logged: without those noises, unless it is a detour */
    const TsNoiseSource *source;
    guint32 event;
} TsNoise;

/* One period of osnoise. The kernel gives its times in whole microseconds. */
typedef struct {
    gint64 end;
    gint64 runtime; /* negative if the trace does not tell */
    gint64 noise;
    gint64 longest;
    guint32 counts[TS_NOISE_HARDWARE + 1]; /* by kind, but for detours */
    guint32 event;
} TsNoisePeriod;

typedef struct {
    TsBulkArray *noises;  /* TsNoise, by begin, outer before inner */
    TsSlices *slices;     /* one for each */
    TsBulkArray *periods; /* TsNoisePeriod, by end */
} TsCpuNoise;

typedef struct {
    guint n_cpus;
    TsCpuNoise *cpus;
    gint64 begin; /* of the trace. Its first events tell of noises before that */
    TsLabels *labels;
    GHashTable *sources; /* the set of TsNoiseSources */
    GHashTable *titled;  /* from the address of a title to its source */
} TsNoiseLog;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsNoiseLog *ts_noise_log(TsTrace *trace, GCancellable *cancellable);

static inline const TsNoise *ts_noise_at(const TsCpuNoise *cpu, guint index)
{
    return &g_array_index(cpu->noises, TsNoise, index);
}

static inline gboolean ts_noise_is_detour(const TsNoise *noise)
{
    return noise->source->kind == TS_NOISE_DETOUR || noise->source->kind == TS_NOISE_HARDWARE;
}

/* The innermost noise of a kind that is under way at `time`, or NULL. */
const TsNoise *ts_noise_around(const TsCpuNoise *cpu, gint64 time, TsNoiseKind kind);

/* "thread", "irq" and so on: the `kind` column. */
const char *ts_noise_kind_name(TsNoiseKind kind);

TsTarget ts_noise_target(guint cpu, const TsNoise *noise);
TsTarget ts_period_target(guint cpu, const TsNoisePeriod *period);

/* The spellings of timerlat's samples that are read. A kernel may log each under two names. */
const char *ts_timerlat_events(const TsStore *store);

extern const TsNeed ts_need_noise;   /* any of osnoise's events */
extern const TsNeed ts_need_periods; /* of osnoise */
extern const TsNeed ts_need_noise_sources;
