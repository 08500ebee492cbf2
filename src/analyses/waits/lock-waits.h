/* Which sleeps were waits for a lock. Linux's futexes and kernel locks are one source; another scheduler
 * registers its own. */
#pragma once

#include "base/range.h"
#include "base/registry.h"
#include "model/trace.h"

typedef struct {
    TsRange range; /* it holds the start of the sleep, and may begin before that */
    guint task;
    guint holder; /* or TS_NO_TASK, when the path takes the waker for it */
} TsLockWait;

typedef struct TsLockWaits TsLockWaits;

typedef struct TsLockWaitSource TsLockWaitSource;
struct TsLockWaitSource {
    /* Runs in a worker, once for each trace. It may want any layer but this one, the paths and the cycles. */
    void (*collect)(const TsLockWaitSource *source, TsTrace *trace, TsLockWaits *waits,
                    GCancellable *cancellable);
};

/* For TS_REGISTER, and for plugins at start-up. `source` must last. */
void ts_lock_wait_source_register(const TsLockWaitSource *source);

/* Waits may come in any order. One without an end lasts until the trace's. */
void ts_lock_waits_add(TsLockWaits *waits, const TsLockWait *wait);

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsLockWaits *ts_lock_waits(TsTrace *trace, GCancellable *cancellable);

/* The wait that the task is in at `time`, or NULL. Quick. */
const TsLockWait *ts_lock_waits_at(const TsLockWaits *waits, guint task, gint64 time);
