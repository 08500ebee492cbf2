/* Why a cycle took longer than its thread's cycles usually do. */
#pragma once

#include "analyses/cycles/cycles.h"
#include "analyses/paths/path-causes.h"

/* A thread's usual path. Any thread may read it. */
typedef struct TsUsualCycle TsUsualCycle;

/* Slow: call it in a worker. NULL if cancelled. */
TsUsualCycle *ts_usual_cycle_new(TsTrace *trace, const TsPeriodicThread *thread, GCancellable *cancellable);
void ts_usual_cycle_free(TsUsualCycle *usual);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsUsualCycle, ts_usual_cycle_free)

typedef struct {
    TsPart part; /* its longest stretch */
    gint64 ns;   /* in this cycle; 0 if the cycle has no parts */
    gint64 excess;
} TsCycleCause;

/* The part of its critical path that is furthest above the usual. Adds to `guesses`, which may be NULL. */
TsCycleCause ts_cycle_cause(const TsUsualCycle *usual, const TsCycle *cycle, TsPathGuesses *guesses);
