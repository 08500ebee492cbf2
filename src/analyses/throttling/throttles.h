/* The stretches in which a task was runnable but held back. */
#pragma once

#include "base/range.h"
#include "model/trace.h"

typedef enum {
    TS_THROTTLE_QUOTA,
    TS_THROTTLE_REAL_TIME,
    TS_THROTTLE_DEADLINE,
    TS_THROTTLE_PLUGIN,
} TsThrottleKind;

typedef struct {
    TsRange range; /* never empty, and within one of the task's runnable stretches */
    guint task;
    guint cpu; /* or TS_NO_CPU */
    TsThrottleKind kind;
    const char *kind_name; /* "quota", "real-time", "deadline" or a plugin's; lasts as long as the trace */
    const char *cgroup;    /* whose quota it was, or NULL; likewise */
    gboolean is_inferred;
    gboolean is_open; /* the trace does not show its end */
} TsThrottle;

typedef struct {
    const TsThrottle *items; /* by time; they do not overlap */
    guint n;
} TsThrottleList;

typedef struct TsThrottles TsThrottles;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsThrottles *ts_throttles(TsTrace *trace, GCancellable *cancellable);

/* Those of a task that reach into `range`, not clipped. Quick. */
TsThrottleList ts_throttles_of(const TsThrottles *throttles, guint task, TsRange range);

/* For people: "Throttled by the quota of /api", "Throttled, probably by a quota". Free with g_free(). */
char *ts_throttle_describe(const TsThrottle *throttle);

/* A sentence on what it was recorded by or inferred from. Free with g_free(). */
char *ts_throttle_describe_evidence(const TsThrottle *throttle);
