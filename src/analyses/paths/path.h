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

/* What ts_path() returns, without the cost of its parts. */
TsPathGuesses ts_path_guesses(const TsPaths *paths, guint task, TsRange range, GCancellable *cancellable);

/* On a long run queue, each task's path passes the turns of all the others, so the paths of a whole table may
 * cost far more than the trace. Such a table follows a row's path only when it is shown. */
typedef struct {
    TsTrace *trace;
    guint64 n_turns;
} TsPathCost;

/* Counts a path over `range` that begins on `cpu`, which may be TS_NO_CPU. */
void ts_path_cost_add(TsPathCost *cost, guint cpu, TsRange range);
gboolean ts_path_cost_outgrows_trace(const TsPathCost *cost);
