/* The figures of one run, by metric and subject. A digest does not change once it is made. */
#pragma once

#include "compare/metrics.h"
#include "compare/time-windows.h"

#define TS_POOL_WORKERS_OPTION "pool-workers"

/* What a figure is about. */
typedef struct {
    const char *key;   /* the same in every language */
    const char *title; /* for people */
    const char *owner; /* the task or CPU in it, whose rows must not crowd the top */
    gboolean is_sum;   /* of the other subjects */
} TsSubjectName;

typedef enum {
    TS_DOUBT_OPEN = 1 << 0,   /* it is the length of a wait or a slice whose start or end is not in the trace */
    TS_DOUBT_UNSEEN = 1 << 1, /* a short gap may hide a worse instance */
    TS_DOUBT_GAP = 1 << 2,    /* gaps hide more than a twentieth of the subject's time */
    TS_DOUBTS_OF_LOWER_BOUND = TS_DOUBT_OPEN | TS_DOUBT_GAP,
} TsDoubts;

typedef struct TsDistribution TsDistribution;

/* What only a run whose trace stays open has. */
typedef struct {
    TsTarget target;
    const TsDistribution *distribution; /* of a quantile */
    float windows[TS_N_WINDOWS];        /* of any other figure; NaN where it is not known */
} TsFigureDetail;

typedef struct {
    const TsSubjectName *subject;
    double value; /* NaN if it is not known */
    guint64 samples;
    guint metric; /* its index */
    TsDoubts doubts;
    gboolean misses_deadline; /* it is the response of a real-time thread's cycle that ended late */
    gboolean repeats_task;    /* it is of a process with one thread */
    TsFigureDetail *detail;   /* or NULL */
} TsFigure;

typedef struct {
    gboolean is_told;
    gboolean has_figures;
    GHashTable *owners; /* if it tells only of some, the set of those; else NULL */
    const char *lack;   /* the events for want of which it does not tell, or NULL */
} TsMetricFigures;

/* A subject's figures lie together, since there may be millions and they are used together. */
typedef struct {
    TsSubjectName name;
    TsFigure *figures;
    guint n_figures;
} TsSubjectFigures;

typedef struct {
    char *path;
    char *title;
    TsOptions *options;  /* those that its figures depend on */
    gboolean was_cached; /* or might have been, so it may be again */
    TsRange range;
    double seconds; /* with the machine awake */
    gint64 resolution_ns;
    gboolean is_in_view;
    gboolean is_partly_traced;
    gboolean has_losses;
    gboolean has_foreign_clock;
    gboolean has_wakeups;
    gboolean has_waking;
    TsMetricFigures *metrics; /* by index */
    GPtrArray *subjects;      /* TsSubjectFigures */
    GHashTable *subjects_by_key;
    GStringChunk *strings;

    /* Only with detail. */
    TsTrace *trace;
    GPtrArray *detail_blocks; /* which hold the figures' details */
    guint n_details;
    GPtrArray *populations; /* which own the distributions */
} TsRunDigest;

/* Without `has_detail` it is small, quicker to make, and does not keep the trace alive. Slow: call it in a
 * worker. */
TsRunDigest *ts_run_digest_new(TsTrace *trace, const TsQuery *query, gboolean has_detail,
                               GCancellable *cancellable, GError **error);
TsRunDigest *ts_run_digest_ref(TsRunDigest *digest);
void ts_run_digest_unref(TsRunDigest *digest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsRunDigest, ts_run_digest_unref)

/* Whether measuring with these options would give the same figures. */
gboolean ts_run_digest_fits(const TsRunDigest *digest, TsOptions *options);

/* NULL if the run has none. */
const TsFigure *ts_run_digest_find(const TsRunDigest *digest, const TsMetric *metric,
                                   const TsSubjectName *subject);

/* Whether it would have the figure if the subject had been there and in view. */
gboolean ts_run_digest_tells(const TsRunDigest *digest, const TsMetric *metric, const TsSubjectName *subject);

/* The run's figure, or else what follows from the subject's absence. */
TsFigure ts_run_digest_figure(const TsRunDigest *digest, const TsMetric *metric, const TsSubjectName *subject);

/* The name under which a task is matched. Free with g_free(). */
char *ts_pooled_name(TsOptions *options, const char *name);
