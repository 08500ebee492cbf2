/* The moments at which a thread is set going, from which its cycles are found.
 *
 * Linux's threads need no source: their releases come from their timers, or else from their wake-ups. Another
 * scheduler registers a TsReleaseSource, and what that tells of a thread is all that counts for it. */
#pragma once

#include "base/bulk-array.h"
#include "base/registry.h"
#include "model/trace.h"

typedef struct {
    guint task;
    gint64 due;   /* its timer's deadline on the trace's clock, or TS_NO_TIME */
    gint64 date;  /* the same on the timer's own clock, which gives an exact period; or TS_NO_TIME */
    gint64 woken; /* its wake-up; its switch-in, if the trace has no wake-ups */
    /* When the thread had done the work before and began to wait for this. With TS_NO_TIME, that is when it
     * last went to sleep before `woken`. */
    gint64 awaited;
} TsRelease;

typedef struct TsReleases TsReleases;

typedef struct TsReleaseSource TsReleaseSource;
struct TsReleaseSource {
    /* Runs in a worker, once for each trace. It may want any layer but the cycles. */
    void (*collect)(const TsReleaseSource *source, TsTrace *trace, TsReleases *releases,
                    GCancellable *cancellable);
};

/* For TS_REGISTER, and for plugins at start-up. `source` must last. */
void ts_release_source_register(const TsReleaseSource *source);

/* Releases may come in any order. */
void ts_releases_add(TsReleases *releases, const TsRelease *release);

/* What a thread's releases rest on. */
typedef enum {
    TS_RELEASED_BY_TIMER,
    TS_RELEASED_BY_BUDGET, /* it yields under SCHED_DEADLINE, and goes on when its budget is refilled */
    TS_RELEASED_BY_WAKEUP,
    TS_RELEASED_BY_SOURCE,
    TS_N_RELEASE_KINDS,
} TsReleaseKind;

/* NULL only if cancelled. Slow: call it in a worker. */
TsReleases *ts_releases_new(TsTrace *trace, GCancellable *cancellable);
void ts_releases_free(TsReleases *releases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsReleases, ts_releases_free)

/* A task's TsReleases of one kind, by time; NULL if it has none. Free with ts_bulk_array_free(). */
TsBulkArray *ts_releases_list(const TsReleases *releases, guint task_index, TsReleaseKind kind);
