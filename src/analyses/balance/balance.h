/* The load balancer's phases, as nested slices on the CPU that did the work. */
#pragma once

#include "base/bulk-array.h"
#include "model/tracks/slices.h"
#include "query/needs.h"
#include "query/table.h"

/* Also the labels of the slices. */
typedef enum {
    TS_PHASE_NOHZ_IDLE_BALANCE,
    TS_PHASE_RUN_REBALANCE_DOMAINS,
    TS_PHASE_REBALANCE_DOMAINS,
    TS_PHASE_BALANCE_FAIR,
    TS_PHASE_PICK_NEXT_TASK_FAIR,
    TS_PHASE_NEWIDLE_BALANCE,
    TS_PHASE_LOAD_BALANCE,
    TS_N_PHASES,
} TsPhase;

#define TS_NOT_TOLD (-1)

typedef struct {
    gint64 time;
    guint32 task; /* or TS_NO_TASK */
    gint32 tid;
    gint32 from_cpu;
    gint32 to_cpu;
} TsMove;

/* What the kernel decided of a task. The later, the nearer the task came to being moved. */
typedef enum {
    TS_ANSWER_RUNNING,
    TS_ANSWER_OTHER,
    TS_ANSWER_ASLEEP, /* though still queued */
    TS_ANSWER_AFFINITY,
    TS_ANSWER_THROTTLED,
    TS_ANSWER_MIGRATION_DISABLED,
    TS_ANSWER_CACHE_HOT,
    TS_ANSWER_ALLOWED,
    TS_N_ANSWERS,
} TsAnswer;

/* A task that load_balance thought of pulling. */
typedef struct {
    gint64 time;
    guint32 task; /* or TS_NO_TASK */
    gint32 tid;
    guint16 from_cpu; /* these two may be TS_NO_CPU */
    guint16 to_cpu;
    TsAnswer answer;
} TsCandidate;

/* What is known of one slice. */
typedef struct {
    gint64 duration;     /* the tracer's own measurement where it gives one; else the slice's length */
    gint16 balanced_cpu; /* these three may be TS_NOT_TOLD */
    gint8 level;         /* of the scheduling domain */
    gint8 call_depth;    /* in a function graph */
    guint32 first_move;  /* the migrations logged during it */
    guint32 n_moves;
    guint32 n_pulled;        /* what the load_balance calls in it returned */
    guint32 first_candidate; /* only a load_balance has any */
    guint32 n_candidates;
    guint has_searched : 1; /* this load_balance looked for a busier group of CPUs */
    guint has_found_group : 1;
    guint was_preempted : 1; /* its slice ends there, and `duration` is all the time that it ran */
} TsPass;

typedef struct {
    TsSlices *slices;
    TsBulkArray *passes;     /* a TsPass for each slice */
    TsBulkArray *moves;      /* TsMove */
    TsBulkArray *candidates; /* TsCandidate */
    TsBulkArray *searches;   /* guint: the slices of depth 0 that looked for a task to pull, or may have */
    TsBulkArray *movers;     /* those of them that moved one */
} TsCpuBalance;

typedef struct {
    guint n_cpus;
    TsCpuBalance *cpus;
    TsLabels *labels;
    guint traced_phases;   /* a bit for each that has a slice */
    gboolean tells_moves;  /* by migrations or by return values */
    gboolean tells_groups; /* a load_balance has `has_searched` if it did */
    gboolean tells_candidates;
    gboolean has_junk_cpus; /* the recorder's CPU arguments were wrong, and were left out */
} TsBalance;

/* The layer, which is empty without such events. Slow at first: call it in a worker. NULL only if cancelled. */
const TsBalance *ts_balance(TsTrace *trace, GCancellable *cancellable);

const char *ts_phase_name(TsPhase phase);

/* The phase of a kernel function, under an old or new name and with any compiler suffix; else TS_N_PHASES. */
TsPhase ts_phase_of_function(TsText name);

static inline const TsPass *ts_balance_pass(const TsCpuBalance *cpu, guint slice)
{
    return &g_array_index(cpu->passes, TsPass, slice);
}

static inline guint ts_pass_count_moved(const TsPass *pass)
{
    return MAX(pass->n_moves, pass->n_pulled);
}

static inline gboolean ts_balance_has_phase(const TsBalance *balance, TsPhase phase)
{
    return (balance->traced_phases & 1U << phase) != 0;
}

/* One pass. */
typedef struct {
    guint cpu;
    guint slice;
} TsPassRef;

static inline const TsSlice *ts_pass_slice(const TsBalance *balance, TsPassRef pass)
{
    return &balance->cpus[pass.cpu].slices->items[pass.slice];
}

static inline const TsPass *ts_pass_facts(const TsBalance *balance, TsPassRef pass)
{
    return ts_balance_pass(&balance->cpus[pass.cpu], pass.slice);
}

/* One of its `n_moves`. */
static inline const TsMove *ts_pass_move(const TsBalance *balance, TsPassRef pass, guint i)
{
    return &g_array_index(balance->cpus[pass.cpu].moves, TsMove, ts_pass_facts(balance, pass)->first_move + i);
}

/* One of its `n_candidates`. */
static inline const TsCandidate *ts_pass_candidate(const TsBalance *balance, TsPassRef pass, guint i)
{
    return &g_array_index(balance->cpus[pass.cpu].candidates, TsCandidate,
                          ts_pass_facts(balance, pass)->first_candidate + i);
}

/* Of a pass whose depth is not 0. */
TsPassRef ts_pass_caller(const TsBalance *balance, TsPassRef pass);

/* The first slice after it that does not lie within it. */
guint ts_pass_end_of_calls(const TsBalance *balance, TsPassRef pass);

TsTarget ts_pass_target(const TsBalance *balance, TsPassRef pass);

/* The TsPassRefs of all CPUs' `searches` that reach into a range, by time. */
GArray *ts_balance_list_searches(const TsBalance *balance, TsRange range);
guint ts_balance_count_searches(const TsBalance *balance, TsRange range);

/* Says what a table of passes cannot tell, or has left out. */
void ts_table_add_pass_notes(TsTable *table, const TsBalance *balance, guint n_unfinished);

extern const TsNeed ts_need_balance;
