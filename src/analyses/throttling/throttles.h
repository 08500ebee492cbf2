/* The stretches in which a task was runnable but held back. */
#pragma once

#include "base/range.h"
#include "model/trace.h"

/* With this call, a deadline task waits for its next period of its own will. */
#define TS_YIELD_EVENTS "sys_enter_sched_yield|sys_sched_yield|syscall_entry_sched_yield"

typedef enum {
    TS_THROTTLE_QUOTA,
    TS_THROTTLE_REAL_TIME,
    TS_THROTTLE_DEADLINE,
    TS_THROTTLE_PLUGIN,
} TsThrottleKind;

/* How it is known. */
typedef enum {
    TS_THROTTLE_BY_PROBES,
    TS_THROTTLE_BY_PASSING_OVER, /* its CPU chose idle, or a less urgent task, while it was queued */
    TS_THROTTLE_BY_REFILL,       /* its CPU had nothing as urgent to do until the budget's timer fired */
    TS_THROTTLE_BY_COMPANY,      /* a task under the same limit was passed over meanwhile */
    TS_THROTTLE_BY_HISTORY, /* its CPU had nothing as urgent to do, and it was passed over at other times */
    TS_THROTTLE_BY_PLUGIN,
    TS_N_THROTTLE_EVIDENCES,
} TsThrottleEvidence;

typedef struct {
    TsRange range; /* never empty, and within one of the task's runnable stretches */
    guint task;
    guint cpu; /* or TS_NO_CPU */
    TsThrottleKind kind;
    const char *kind_name; /* "quota", "real-time", "deadline" or a plugin's; lasts as long as its layer */
    const char *cgroup;    /* whose quota it was, or NULL; likewise */
    gboolean is_inferred;
    gboolean is_open; /* the trace does not show its end */
    TsThrottleEvidence evidence;
    guint64 cgroup_id; /* as a probe gave it, or 0 */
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

/* All of them, by task and then by time. */
TsThrottleList ts_throttles_all(const TsThrottles *throttles);

/* Another scheduler's throttles. */
typedef struct {
    /* Runs in a worker, and appends TsThrottles to `found`. The layer cuts them to the runnable stretches. */
    void (*collect)(TsTrace *trace, GArray *found, GCancellable *cancellable);
} TsThrottleSource;

/* For plugins at start-up. `source` must last. */
void ts_throttle_source_register(const TsThrottleSource *source);

/* For people: "Throttled by the quota of /api", "Throttled, probably by a quota". Free with g_free(). */
char *ts_throttle_describe(const TsThrottle *throttle);

/* A sentence on what it was recorded by or inferred from. Free with g_free(). */
char *ts_throttle_describe_evidence(const TsThrottle *throttle);
