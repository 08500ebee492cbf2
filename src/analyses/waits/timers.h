/* The timer behind a wake-up: when it was due, when its interrupt came, and when its handler ran.
 *
 * Linux's hrtimers are one source. Another scheduler's timers reach `explain`, `latency --from timer` and the
 * walk to the waker in the same way: register a TsTimerSource whose `collect` scans the trace and calls
 * ts_timers_add() for each expiry. */
#pragma once

#include "base/registry.h"
#include "query/needs.h"

/* Times are on the trace's clock: a source whose deadlines are on another converts them. */
typedef struct {
    gint64 deadline;     /* or TS_NO_TIME */
    gint64 interrupt;    /* its entry; with TS_NO_TIME, that of the interrupt around `first_event`, if any */
    guint32 first_event; /* the handler's start */
    guint32 last_event;  /* its end, or the last wake-up that it made */
} TsTimerExpiry;

/* deadline <= interrupt <= handler <= the wake-up. */
typedef struct {
    gint64 deadline;  /* or TS_NO_TIME */
    gint64 interrupt; /* or TS_NO_TIME */
    gint64 handler;
} TsTimer;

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

/* The task that ts_timers_add() would give it first, or TS_NO_TASK. */
guint ts_timers_first_woken(const TsTimers *timers, const TsTimerExpiry *expiry);

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsTimers *ts_timers(TsTrace *trace, GCancellable *cancellable);

/* `wakeup` is one of the schedule's. NULL if it is unfinished, or no traced timer made it. */
const TsTimer *ts_timers_find(const TsTimers *timers, const TsWakeup *wakeup);

/* Whether the deadline behind any wake-up is known. */
gboolean ts_timers_have_deadlines(const TsTimers *timers);

extern const TsNeed ts_need_timers;
