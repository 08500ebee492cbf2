/* Which events enter and leave interrupts, in the spellings of ftrace, perf and LTTng. */
#pragma once

#include "store/event.h"

#define TS_SOFTIRQ_RAISE_EVENTS "softirq_raise|irq_softirq_raise"

typedef enum {
    TS_INTERRUPT_EVENT_NONE,
    TS_INTERRUPT_EVENT_HARD,
    TS_INTERRUPT_EVENT_SOFT,
    TS_INTERRUPT_EVENT_VECTOR, /* x86 and PowerPC: the event's name tells which */
    TS_INTERRUPT_EVENT_IPI,    /* ARM: its `reason` does */
} TsInterruptEventKind;

typedef struct {
    TsInterruptEventKind kind;
    gboolean is_exit;
    TsText stem; /* the name without the tracer's prefix and "_entry" or "_exit" */
} TsInterruptEvent;

TsInterruptEvent ts_interrupt_event_of(const TsClass *klass);

/* "NET_RX"; NULL for a number that Linux does not have. */
const char *ts_softirq_name(gint64 vector);

/* Whether an interrupt of this name runs timers. */
gboolean ts_interrupt_name_is_timer(const char *name);
