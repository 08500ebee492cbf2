/* Following a task through the trace: back to whoever woke it, and from run to run. */
#pragma once

#include "model/trace.h"

typedef struct TsWalk TsWalk;

/* From the vaguest to the most exact. */
typedef enum {
    TS_WAKER_UNKNOWN,
    TS_WAKER_TASK,
    TS_WAKER_INTERRUPT,
    TS_WAKER_TIMER,
} TsWakerKind;

typedef struct {
    TsWakerKind kind;
    guint task;       /* of TS_WAKER_TASK; else TS_NO_TASK */
    const char *name; /* of the task or the interrupt, or NULL; lasts as long as its layer */
    gboolean
        is_inferred; /* the task had the CPU, but an interrupt that the trace cannot show may have done it */
} TsWaker;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. All calls on it are quick. */
const TsWalk *ts_walk(TsTrace *trace, GCancellable *cancellable);

/* NULL until ts_walk() has built it. Never waits. */
const TsWalk *ts_walk_peek(TsTrace *trace);

/* The task's last wake-up that starts at or before `time`, or NULL. */
const TsWakeup *ts_walk_wakeup_before(const TsWalk *walk, guint task, gint64 time);

/* Who or what made a wake-up. It acted on `wakeup->waker_cpu` at `wakeup->time`. */
TsWaker ts_walk_waker(const TsWalk *walk, const TsWakeup *wakeup);

/* What the functions of a waker's stack, innermost first, say of it. TS_WAKER_UNKNOWN if they have no names. */
TsWakerKind ts_waker_kind_of_stack(const char *const *functions);

/* The same waker in the light of its stack. */
TsWaker ts_waker_refine(TsWaker waker, TsWakerKind of_stack);

/* "task", "interrupt" or "timer"; NULL for TS_WAKER_UNKNOWN. */
const char *ts_waker_kind_name(TsWakerKind kind);

/* One hop back: the wake-up that had set the waker going. NULL ends the walk: at an interrupt or a timer, or
 * where the trace does not tell. Each hop is earlier than the last. */
const TsWakeup *ts_walk_back(const TsWalk *walk, const TsWakeup *wakeup);

/* One line of plain text: "Woken by ping (241) on CPU 2", "Woken by a timer on CPU 1, 12.0 µs late". Free with
 * g_free(). */
char *ts_walk_describe(const TsWalk *walk, const TsWakeup *wakeup);

/* The span in `task->states` of the first run that starts after `time`, or of the last one that starts before
 * it; TS_NO_SPAN if there is none. Its `ref` is the CPU. These need no layer. */
guint ts_task_next_run(const TsTask *task, gint64 time);
guint ts_task_previous_run(const TsTask *task, gint64 time);
