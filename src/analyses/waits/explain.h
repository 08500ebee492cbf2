/* Splits waits for a CPU into causes that add up to them exactly. */
#pragma once

#include "model/trace.h"
#include "query/chart.h"

typedef enum {
    TS_CAUSE_TASK,       /* `subject` is the task that held the CPU */
    TS_CAUSE_INTERRUPT,  /* `subject` is the interrupt's label in the interrupts layer */
    TS_CAUSE_IDLE,       /* its CPU was idle, and had yet to switch to it */
    TS_CAUSE_MIGRATION,  /* it was on its way from an idle CPU to another */
    TS_CAUSE_SWITCH_OUT, /* it was woken before it had left its CPU */
    TS_CAUSE_UNKNOWN,
    /* These come before the wake-up: see ts_explainer_add_timer(). */
    TS_CAUSE_TIMER_LATE,      /* from the deadline to the interrupt, or to the handler if that is not traced */
    TS_CAUSE_TIMER_INTERRUPT, /* from the interrupt to the handler */
    TS_CAUSE_TIMER_HANDLER,   /* from the handler to the wake-up, unless it was preempted */
} TsCauseKind;

typedef struct {
    TsCauseKind kind;
    guint subject;
    const char *name; /* of the task or the interrupt, else NULL; lasts as long as the trace */
    long double ns;   /* over many waits it may pass an integer */
    gint64 begin;     /* its longest stretch, and where that was */
    gint64 end;
    guint cpu;
} TsCause;

/* Sums causes over any number of waits. It belongs to one thread. */
typedef struct TsExplainer TsExplainer;

/* Slow at first: call it in a worker. NULL only if cancelled. The trace must outlive it. */
TsExplainer *ts_explainer_new(TsTrace *trace, GCancellable *cancellable);
void ts_explainer_free(TsExplainer *explainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsExplainer, ts_explainer_free)

/* Adds exactly `wakeup->latency`. The cost follows the switches and interrupts during the wait. */
void ts_explainer_add(TsExplainer *explainer, const TsWakeup *wakeup);

/* Adds the time from the deadline of the timer behind the wake-up to the wake-up, if that is known. */
void ts_explainer_add_timer(TsExplainer *explainer, const TsWakeup *wakeup);

/* The TsCauses so far, largest first, none of them empty. The explainer starts afresh. */
GArray *ts_explainer_take(TsExplainer *explainer);

/* "task", "interrupt", "idle" and so on: the `cause` column. */
const char *ts_cause_kind_name(TsCauseKind kind);

/* For people: "fifo-hog was running (real-time 80)", "Idle, or leaving idle". Free with g_free(). */
char *ts_cause_describe(TsTrace *trace, const TsCause *cause);

/* Sentences on one wait: who woke the task, how late its timer was, and another CPU that was idle meanwhile.
 * Slow at first, like ts_explainer_new(). Free with g_strfreev(). */
char **ts_explain_remarks(TsTrace *trace, const TsWakeup *wakeup);

/* The causes of one wait as a TS_CHART_BREAKDOWN, with its remarks. Slow at first, likewise. */
TsChart *ts_explain_chart(TsTrace *trace, const TsWakeup *wakeup, gboolean from_timer);
