/* Between the carriers of balance phases and the layer. */
#pragma once

#include "analyses/balance/balance.h"
#include "model/scan.h"

/* A load_balance whose task has lost the CPU, as a softirq can under PREEMPT_RT. */
typedef struct {
    gboolean is_open;
    guint slice;
    gint32 tid;
    gint64 running_since; /* TS_NO_TIME while the task is off the CPU */
    gint64 ran_ns;        /* before that */
} TsPreemptedPass;

typedef struct {
    TsTrace *trace;
    TsBalance *balance;
    GArray *last_times;         /* gint64: each CPU's latest balance event */
    GArray *preempted;          /* TsPreemptedPass, by CPU */
    const TsCoverage *coverage; /* of the carrier being read */
    GHashTable *known;          /* the carrier's own, keyed by a gint64 that starts each value */
    GPtrArray *owned;           /* freed after the scan */
} TsBalanceBuilder;

typedef struct {
    guint cpu;
    TsPhase phase; /* on an exit, TS_N_PHASES means the innermost, or the one at `call_depth` */
    gint64 balanced_cpu;
    gint64 level;
    gint64 call_depth;
    gint64 pulled;   /* on an exit */
    gint64 duration; /* likewise */
} TsPhaseEdge;

static inline TsPhaseEdge ts_phase_edge(guint cpu, TsPhase phase)
{
    return (TsPhaseEdge){cpu, phase, TS_NOT_TOLD, TS_NOT_TOLD, TS_NOT_TOLD, TS_NOT_TOLD, TS_NOT_TOLD};
}

void ts_balance_enter(TsBalanceBuilder *builder, gint64 time, guint32 event, const TsPhaseEdge *edge);
void ts_balance_leave(TsBalanceBuilder *builder, gint64 time, const TsPhaseEdge *edge);

/* The load_balance that runs on the CPU at this time; FALSE if there is none. */
gboolean ts_balance_find_running(TsBalanceBuilder *builder, guint cpu, gint64 time, TsPassRef *pass);

/* Adds the events that tell why a load_balance moved nothing. */
void ts_balance_bind_reasons(TsBalanceBuilder *builder, TsScan *scan);

static inline TsPass *ts_balance_edit_pass(TsBalanceBuilder *builder, TsPassRef pass)
{
    return &g_array_index(builder->balance->cpus[pass.cpu].passes, TsPass, pass.slice);
}

typedef struct {
    /* FALSE if the trace has none of its classes. */
    gboolean (*bind)(TsBalanceBuilder *builder, TsScan *scan);
    gboolean is_ordered_with_switches; /* its events share a buffer with the scheduler's; else they are track
                                          events */
} TsBalanceCarrier;

/* The most telling first. Ends with a zeroed entry. */
extern const TsBalanceCarrier ts_balance_carriers[];
