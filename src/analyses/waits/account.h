/* The account: every nanosecond of a task has a cause. Whatever says why a task was slow asks it. */
#pragma once

#include "analyses/throttling/throttles.h"
#include "analyses/waits/waits.h"

typedef enum {
    TS_CAUSE_RUNNING,
    TS_CAUSE_TASK,      /* another task had its CPU */
    TS_CAUSE_INTERRUPT, /* an interrupt had its CPU */
    TS_CAUSE_THROTTLED,
    TS_CAUSE_IDLE,       /* its CPU was idle, and had yet to switch to it */
    TS_CAUSE_MIGRATION,  /* it was on its way from an idle CPU to another */
    TS_CAUSE_SWITCH_OUT, /* it was woken before it had left its CPU */
    TS_CAUSE_UNKNOWN,
    /* These come before a wake-up: see ts_account_wait(). */
    TS_CAUSE_TIMER_LATE,      /* from the deadline to the interrupt, or to the handler if that is not traced */
    TS_CAUSE_TIMER_INTERRUPT, /* from the interrupt to the handler */
    TS_CAUSE_TIMER_HANDLER,   /* from the handler to the wake-up, unless it was preempted */
    /* It slept. Only a path tells the first two from the last. */
    TS_CAUSE_TIMER,
    TS_CAUSE_DISK,
    TS_CAUSE_ASLEEP,
} TsCauseKind;

/* An interrupt or a switch that is put off for this long was held off; less may be the way to it. */
#define TS_SHORTEST_HOLD_OFF_NS 50000

/* A stretch of one task with one cause. What it points at lasts as long as the accounts. */
typedef struct {
    TsRange range;
    guint task; /* whose time it was */
    guint cpu;  /* or TS_NO_CPU */
    TsCauseKind kind;
    guint culprit;    /* the task that had the CPU; else, and if the queue may be shared, TS_NO_TASK */
    const char *name; /* of the culprit, the interrupt, the kind of throttle, the timer's function or the disk;
                         or NULL */
    const TsThrottle *throttle; /* of TS_CAUSE_THROTTLED */
    gboolean is_preempted;      /* the wait that it belongs to began with a preemption */
    gboolean is_masked;         /* of TS_CAUSE_TIMER_LATE: the culprit must have had interrupts off */
} TsPart;

/* Gets parts that are never empty, in order of time, each beginning where the last one ended. */
typedef struct {
    void (*add)(gpointer state, const TsPart *part);
    gpointer state;
} TsPartSink;

typedef struct TsAccounts TsAccounts;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. Any thread may use it, at a cost that
 * follows the switches and interrupts in the range. */
const TsAccounts *ts_accounts(TsTrace *trace, GCancellable *cancellable);

/* NULL until ts_accounts() has built it. Never waits. */
const TsAccounts *ts_accounts_peek(TsTrace *trace);

/* The parts of any range. Outside the task's life they are unknown. */
void ts_account(const TsAccounts *accounts, guint task, TsRange range, TsPartSink sink);

/* The parts of a wait. It differs for a task that was woken while it still ran, and for a wait that counts from
 * the deadline of its wake-up's timer. */
void ts_account_wait(const TsAccounts *accounts, const TsWait *wait, TsPartSink sink);

/* The parts of a range that lies between the deadline of a wake-up's timer and the wake-up. */
void ts_account_timer(const TsAccounts *accounts, const TsWakeup *wakeup, TsRange range, TsPartSink sink);

/* Whether sched_ext schedules the normal tasks, which may then wait in a queue that several CPUs share. */
gboolean ts_accounts_may_share_queues(const TsAccounts *accounts);
