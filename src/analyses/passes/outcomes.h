/* What came of a balance pass. Our recorder tells the kernel's reasons. Without them, the outcome is inferred
 * from the run queues, the affinities and the wake-ups at that time. */
#pragma once

#include "analyses/balance/balance.h"
#include "analyses/run-queues/affinity.h"
#include "analyses/run-queues/run-queues.h"

/* A pass has the highest outcome of the load_balance calls in it. */
typedef enum {
    TS_OUTCOME_SKIPPED, /* it called none */
    TS_OUTCOME_NOT_ITS_TURN,
    TS_OUTCOME_BALANCED,     /* it found no busier group; or, if inferred, no task waited on another CPU */
    TS_OUTCOME_NO_CANDIDATE, /* it found one, but considered no task */
    TS_OUTCOME_RUNNING,
    TS_OUTCOME_REFUSED, /* for one of the rarer reasons */
    TS_OUTCOME_PINNED,  /* inferred: none of those that waited may run on the balanced CPU */
    TS_OUTCOME_AFFINITY,
    TS_OUTCOME_CACHE_HOT,
    TS_OUTCOME_NO_GAIN, /* a task was allowed to move, and was left */
    TS_OUTCOME_NOT_MOVED,
    TS_OUTCOME_UNKNOWN,
    TS_OUTCOME_ACTIVE, /* it woke another CPU's stopper, to push the running task over */
    TS_OUTCOME_MOVED,
    TS_N_OUTCOMES,
} TsOutcomeKind;

typedef struct {
    TsOutcomeKind kind;
    guint task;        /* that it moved first, or one that was refused; else TS_NO_TASK */
    guint n_tasks;     /* of that sort */
    guint cpu;         /* that was balanced, or that was asked to push; else TS_NO_CPU */
    gboolean is_local; /* that CPU is the one that did the work */
    gboolean is_inferred;
    TsAnswer answer; /* that the tasks got, if it is a recorded refusal */
} TsOutcome;

typedef struct {
    const TsSchedule *schedule;
    const TsBalance *balance;
    const TsRunQueues *queues; /* the rest are NULL if the trace has no passes */
    const TsAffinities *affinities;
    const TsCounter **lengths; /* the kernel's own nr_running for each of the queues, or NULL */
} TsOutcomes;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. All calls on it are quick. */
const TsOutcomes *ts_outcomes(TsTrace *trace, GCancellable *cancellable);

TsOutcome ts_pass_outcome(const TsOutcomes *outcomes, TsPassRef pass);

/* Appends the TsCandidates of the load_balance calls in it. Returns FALSE if the trace does not tell them. */
gboolean ts_pass_list_candidates(const TsOutcomes *outcomes, TsPassRef pass, GArray *candidates);

/* Whether the trace tells how many tasks it moved. */
gboolean ts_pass_tells_moves(const TsOutcomes *outcomes, TsPassRef pass);

/* Appends the TsQueueWaits on other CPUs than the balanced one that reach into the pass. */
void ts_pass_list_waits(const TsOutcomes *outcomes, TsPassRef pass, GArray *waits);

/* Whether the task's affinity is known to exclude the balanced CPU. */
gboolean ts_pass_is_barred_to(const TsOutcomes *outcomes, TsPassRef pass, guint task);
