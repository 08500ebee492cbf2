/* The timer behind a wake-up: when it was due, when its interrupt came, and when its handler ran.
 *
 * Linux's hrtimers are one source. Another scheduler's timers reach `explain`, `latency --from timer` and the
 * walk to the waker in the same way: register a TsTimerSource whose `collect` scans the trace and calls
 * ts_timers_add() for each expiry. */
#pragma once

#include "base/bulk-array.h"
#include "base/registry.h"
#include "query/needs.h"

/* Times are on the trace's clock: a source whose deadlines are on another converts them. */
typedef struct {
    gint64 deadline;     /* or TS_NO_TIME */
    gint64 interrupt;    /* its entry; with TS_NO_TIME, that of the interrupt around `first_event`, if any */
    guint32 first_event; /* the handler's start */
    guint32 last_event;  /* its end, or the last wake-up that it made */
    gboolean has_date;
    gint64 date; /* the deadline on the timer's own clock */
} TsTimerExpiry;

/* deadline <= interrupt <= handler <= the wake-up. */
typedef struct {
    gint64 deadline;  /* or TS_NO_TIME */
    gint64 interrupt; /* or TS_NO_TIME */
    gint64 handler;
    gint64 date; /* or TS_NO_TIME */
} TsTimer;

typedef enum {
    TS_TIMED_NONE,
    TS_TIMED_SLEEP,
    TS_TIMED_YIELD, /* under SCHED_DEADLINE, until its budget is refilled */
} TsTimedWaitKind;

/* A timer that a task started in order to wait for it, and that fired. If its date had passed, the task may
 * never have slept. */
typedef struct {
    TsTimedWaitKind kind;
    gint64 began;
    gint64 date; /* on the timer's own clock */
    gint64 due;  /* on the trace's; it may be before `began` */
    gint64 fired;
} TsTimedWait;

typedef struct TsTimers TsTimers;

typedef struct TsTimerSource TsTimerSource;
struct TsTimerSource {
    /* Runs in a worker, once for each trace. It may want any layer but this one and the walk. */
    void (*collect)(const TsTimerSource *source, TsTrace *trace, TsTimers *timers, GCancellable *cancellable);
};

/* For TS_REGISTER, and for plugins at start-up. `source` must last. */
void ts_timer_source_register(const TsTimerSource *source);

/* Gives the timer the wake-ups that its handler made from its first event to its last, one for each task,
 * unless they have a timer already. Expiries may come in any order. */
void ts_timers_add(TsTimers *timers, const TsTimerExpiry *expiry);

/* A task's come in order of time. */
void ts_timers_add_timed_wait(TsTimers *timers, guint task, const TsTimedWait *wait);

/* The task started a timer in order to sleep, whether or not the trace shows it fire. In order of time. */
void ts_timers_add_sleep_start(TsTimers *timers, guint task, gint64 time);

/* The task that ts_timers_add() would give it first, or TS_NO_TASK. */
guint ts_timers_first_woken(const TsTimers *timers, const TsTimerExpiry *expiry);

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsTimers *ts_timers(TsTrace *trace, GCancellable *cancellable);

/* `wakeup` is one of the schedule's. NULL if it is unfinished, or no traced timer made it. */
const TsTimer *ts_timers_find(const TsTimers *timers, const TsWakeup *wakeup);

/* The task's TsTimedWaits by time, or NULL if it has none. */
const TsBulkArray *ts_timers_timed_waits(const TsTimers *timers, guint task);

/* The last of the task's sleep starts at or before `time`, or TS_NO_TIME. */
gint64 ts_timers_last_sleep_start(const TsTimers *timers, guint task, gint64 time);

/* Whether the deadline behind any wake-up is known. */
gboolean ts_timers_have_deadlines(const TsTimers *timers);

extern const TsNeed ts_need_timers;
