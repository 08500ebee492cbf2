/* The load balancer's phases, as nested slices on the CPU that did the work. */
#pragma once

#include "model/tracks/slices.h"
#include "query/needs.h"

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
    guint32 task; /* or TS_NO_TASK */
    gint32 tid;
    gint32 from_cpu;
    gint32 to_cpu;
} TsMove;

/* What is known of one slice. */
typedef struct {
    gint64 duration;     /* the tracer's own measurement where it gives one; else the slice's length */
    gint16 balanced_cpu; /* these three may be TS_NOT_TOLD */
    gint8 level;         /* of the scheduling domain */
    gint8 call_depth;    /* in a function graph */
    guint32 first_move;  /* the migrations logged during it */
    guint32 n_moves;
    guint32 n_pulled; /* what the load_balance calls in it returned */
} TsPass;

typedef struct {
    TsSlices *slices;
    GArray *passes; /* a TsPass for each slice */
    GArray *moves;  /* TsMove */
} TsCpuBalance;

typedef struct {
    guint n_cpus;
    TsCpuBalance *cpus;
    TsLabels *labels;
    guint traced_phases;    /* a bit for each that has a slice */
    gboolean tells_moves;   /* by migrations or by return values */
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

extern const TsNeed ts_need_balance;
