#include "analyses/waits/wake-context.h"

#include "analyses/interrupts/interrupt-events.h"

/* From an interrupt's logged exit to its last wake-up takes microseconds. */
#define MAX_TAIL_NS 100000

static TsContext context_of_slice(const TsInterrupts *interrupts, const TsSlice *slice)
{
    if (!slice)
        return (TsContext){.kind = TS_CONTEXT_UNTOLD};
    const gboolean is_soft = ts_interrupts_source(interrupts, slice->label)->kind == TS_INTERRUPT_SOFT;
    return (TsContext){.kind = is_soft ? TS_CONTEXT_SOFTIRQ : TS_CONTEXT_HARDIRQ, .interrupt = slice};
}

TsContext ts_context_of_event(const TsInterrupts *interrupts, guint32 index)
{
    const TsEvent event = ts_store_event(interrupts->store, index);
    if (!(event.klass->flags & TS_CLASS_HAS_FLAGS))
        return context_of_slice(interrupts, ts_interrupts_around(interrupts, index, TS_INTERRUPT_ANY));
    if (ts_event_flags(&event) & TS_EVENT_IN_HARDIRQ)
        return (TsContext){TS_CONTEXT_HARDIRQ,
                           ts_interrupts_around(interrupts, index, TS_INTERRUPT_HARD | TS_INTERRUPT_VECTOR)};
    if (ts_event_flags(&event) & TS_EVENT_IN_SOFTIRQ)
        return (TsContext){TS_CONTEXT_SOFTIRQ, ts_interrupts_around(interrupts, index, TS_INTERRUPT_SOFT)};
    return (TsContext){.kind = TS_CONTEXT_TASK};
}

gboolean ts_wakeup_ends_block_since(const TsSchedule *schedule, const TsWakeup *wakeup, gint64 since)
{
    const TsSpans *states = &schedule->tasks[wakeup->task]->states;
    for (guint i = ts_spans_seek(states, wakeup->time); i < states->n && states->times[i] <= wakeup->time;
         i++) {
        if (states->values[i].kind == TS_SPAN_BLOCKED && states->times[i + 1] == wakeup->time)
            return states->times[i] >= since;
    }
    return FALSE;
}

const TsSlice *ts_interrupt_just_left(const TsInterrupts *interrupts, guint32 event)
{
    const TsStore *store = interrupts->store;
    const TsSlot *last = ts_store_slot(store, event);
    for (guint32 i = event; interrupts->sources->len > 0 && i-- > 0;) {
        const TsSlot *slot = ts_store_slot(store, i);
        if (last->time - slot->time > MAX_TAIL_NS)
            break;
        if (slot->cpu != last->cpu)
            continue;
        const TsClass *klass = &store->classes[slot->class_id];
        const TsInterruptEvent edge = ts_interrupt_event_of(klass);
        if (edge.kind != TS_INTERRUPT_EVENT_NONE)
            return edge.is_exit ? ts_interrupts_around(interrupts, i, TS_INTERRUPT_ANY) : NULL;
        if (ts_spellings_contain("sched_switch|" TS_SOFTIRQ_RAISE_EVENTS, ts_class_short_name(klass)))
            break;
    }
    return NULL;
}

/* The number in "ktimers/3" or "irq/30-eth0", or -1. */
static gint64 number_after(const char *name, const char *prefix)
{
    return g_str_has_prefix(name, prefix) && g_ascii_isdigit(name[strlen(prefix)])
               ? g_ascii_strtoll(name + strlen(prefix), NULL, 10)
               : -1;
}

static gboolean is_line(const TsInterruptSource *source, gint64 irq)
{
    return source->kind == TS_INTERRUPT_HARD && source->number == irq;
}

/* Whether nothing but its line wakes the thread, and the trace cannot show that. A secondary thread, named as
 * "irq/30-s-eth0", is woken by the first. */
static gboolean has_untraced_line(const TsInterrupts *interrupts, const char *thread, gint64 irq)
{
    for (guint label = 0; label < interrupts->sources->len; label++) {
        if (is_line(ts_interrupts_source(interrupts, label), irq))
            return FALSE;
    }
    const char *handler = strchr(thread, '-');
    return handler && !g_str_has_prefix(handler, "-s-");
}

/* An IRQ thread is woken after its handler's exit. ksoftirqd and ktimers are woken later still, when the flags
 * already tell of the interrupted context. */
static TsContext find_tail(const TsInterrupts *interrupts, const TsSchedule *schedule, const TsWakeup *wakeup,
                           TsContext logged_in)
{
    const char *name = schedule->tasks[wakeup->task]->name;
    const gint64 irq = number_after(name, "irq/");
    const gboolean runs_timers = number_after(name, "ktimers/") == wakeup->waker_cpu;
    const gboolean runs_softirqs = number_after(name, "ksoftirqd/") == wakeup->waker_cpu;
    if ((irq < 0 && !runs_timers && !runs_softirqs) || wakeup->flags & TS_WAKEUP_NEW_TASK ||
        ts_wakeup_ends_block_since(schedule, wakeup, G_MININT64))
        return logged_in;

    TsContext left = context_of_slice(interrupts, ts_interrupt_just_left(interrupts, wakeup->event));
    left.is_after_exit = TRUE;
    if (irq >= 0) {
        if (logged_in.kind == TS_CONTEXT_UNTOLD && has_untraced_line(interrupts, name, irq))
            return (TsContext){.kind = TS_CONTEXT_HARDIRQ};
        const gboolean is_own =
            left.interrupt && is_line(ts_interrupts_source(interrupts, left.interrupt->label), irq);
        return is_own && logged_in.kind != TS_CONTEXT_TASK ? left : logged_in;
    }
    if (logged_in.kind == TS_CONTEXT_HARDIRQ)
        return logged_in;
    if (runs_softirqs)
        return left.interrupt ? left : logged_in;
    /* Nothing but an interrupt gives ktimers work, so it was one even if none is traced. */
    return left.kind == TS_CONTEXT_HARDIRQ ? left : (TsContext){.kind = TS_CONTEXT_HARDIRQ};
}

TsContext ts_context_of_wakeup(const TsInterrupts *interrupts, const TsSchedule *schedule,
                               const TsWakeup *wakeup)
{
    /* The flags describe Linux's own context, which another scheduler's interrupts leave alone. */
    if (wakeup->flags & TS_WAKEUP_FOREIGN)
        return context_of_slice(interrupts, ts_interrupts_around(interrupts, wakeup->event, TS_INTERRUPT_ANY));
    return find_tail(interrupts, schedule, wakeup, ts_context_of_event(interrupts, wakeup->event));
}
