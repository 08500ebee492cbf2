/* The critical path: a task's account, in which a sleep that a task ended is replaced by that task's path over
 * the same time. */
#pragma once

#include "analyses/waits/account.h"

/* As a TsTarget's lane, it asks for the path of the target's task and range. */
#define TS_PATH_LANE "path"

typedef struct TsPaths TsPaths;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsPaths *ts_paths(TsTrace *trace, GCancellable *cancellable);

typedef enum {
    TS_PATH_GUESSES_WAKER = 1 << 0, /* a task named as waker may only have been interrupted */
    TS_PATH_GUESSES_RAISE = 1 << 1, /* the trace lacks softirq_raise */
} TsPathGuesses;

/* Gives parts that add up to `range`, unless it is cancelled. Slow for a long range. Any thread may call it. */
TsPathGuesses ts_path(const TsPaths *paths, guint task, TsRange range, TsPartSink sink,
                      GCancellable *cancellable);
