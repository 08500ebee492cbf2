/* Whether an interrupt or the running task made a wake-up. */
#pragma once

#include "analyses/interrupts/interrupts.h"

typedef enum {
    TS_CONTEXT_UNTOLD, /* the event has no flags, and no traced interrupt made it */
    TS_CONTEXT_TASK,
    TS_CONTEXT_SOFTIRQ,
    TS_CONTEXT_HARDIRQ,
} TsContextKind;

typedef struct {
    TsContextKind kind;
    const TsSlice *interrupt; /* NULL unless it is traced */
    gboolean is_after_exit;
} TsContext;

/* What the event at `index` was logged in, by its flags and the interrupts around it. */
TsContext ts_context_of_event(const TsInterrupts *interrupts, guint32 index);

/* The interrupt that an event's CPU has just left, if nothing shows that its task has gone on since; or NULL.
 */
const TsSlice *ts_interrupt_just_left(const TsInterrupts *interrupts, guint32 event);

/* What made a wake-up. An interrupt wakes the threads that carry on its work after its exit is logged. */
TsContext ts_context_of_wakeup(const TsInterrupts *interrupts, const TsSchedule *schedule,
                               const TsWakeup *wakeup);

/* Whether the task had blocked at `since` or later. A softirq that was under way by then, and wakes it, is only
 * handing over a lock: on a real-time kernel, waiting for a spinlock is a block. */
gboolean ts_wakeup_ends_block_since(const TsSchedule *schedule, const TsWakeup *wakeup, gint64 since);
