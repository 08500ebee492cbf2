/* The hrtimers that have been started, and which of them an expiry is of.
 *
 * A timer is known by its address. Until its random numbers are ready, the kernel prints "(____ptrval____)" for
 * every address; such a timer is known by its function, its deadline and the task that started it. */
#pragma once

#include "analyses/waits/timers.h"

#define TS_HIDDEN_ADDRESS 0

typedef struct {
    gint64 address; /* first, for g_int64_hash() */
    TsText function;
    gint64 expires; /* these two are on the timer's own clock */
    gint64 soft_expires;
    gint64 started;
    guint cpu;
    guint task; /* that started it, or TS_NO_TASK; needed only if its address is hidden or it is awaited */
    TsTimedWaitKind awaited_as;
} TsArmedTimer;

/* The kernel reads a timer's clock once for all those that it then runs. */
typedef struct {
    gint64 now;  /* that reading, or TS_NO_TIME */
    gint64 time; /* the same moment on the trace's clock */
} TsTimerBatch;

typedef struct {
    gint64 address;
    TsText function;
    guint cpu;
    TsTimerBatch batch;
    TsTimerBatch previous; /* the batch before, from the same queue; its `now` is TS_NO_TIME if not known */
} TsFiring;

typedef struct TsArmedTimers TsArmedTimers;

TsArmedTimers *ts_armed_timers_new(void);
void ts_armed_timers_free(TsArmedTimers *armed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsArmedTimers, ts_armed_timers_free)

void ts_armed_timers_start(TsArmedTimers *armed, const TsArmedTimer *timer);

/* Takes out the timer at an address. FALSE if its start was not seen. */
gboolean ts_armed_timers_take(TsArmedTimers *armed, gint64 address, TsArmedTimer *timer);

/* Whether any was started with a hidden address. */
gboolean ts_armed_timers_has_hidden(const TsArmedTimers *armed);

/* Takes out the one timer with a hidden address that can have fired and woken `woken` (or TS_NO_TASK). FALSE if
 * there is none, or if several with different deadlines can. */
gboolean ts_armed_timers_take_hidden(TsArmedTimers *armed, const TsFiring *firing, guint woken,
                                     TsArmedTimer *timer);

/* Whether the timer would have fired in the batch before, had it still been on that queue. */
gboolean ts_timer_was_passed_over(const TsArmedTimer *timer, const TsFiring *firing);
