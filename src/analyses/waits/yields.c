#include "analyses/waits/yields.h"

#include "analyses/throttling/throttles.h"
#include "analyses/waits/wake-context.h"
#include "model/schedule/task-states.h"

/* The call, the timer's start and the switch follow each other within microseconds. */
#define REACH_NS 200000

gboolean ts_has_yield_calls(const TsStore *store)
{
    return ts_store_has_event(store, TS_YIELD_EVENTS);
}

/* The nearest of these events on the same CPU, in the direction of `step`; or TS_NO_EVENT. */
static guint32 find_neighbour(const TsStore *store, guint32 index, int step, const char *events)
{
    const TsSlot *own = ts_store_slot(store, index);
    for (guint32 i = index + step; i < store->n_events; i += step) {
        const TsSlot *slot = ts_store_slot(store, i);
        if (ABS(slot->time - own->time) > REACH_NS)
            break;
        if (slot->cpu == own->cpu && ts_class_matches(&store->classes[slot->class_id], events))
            return i;
    }
    return TS_NO_EVENT;
}

gboolean ts_timer_start_is_yield(const TsInterrupts *interrupts, guint32 index, gboolean has_yield_calls)
{
    const TsStore *store = interrupts->store;
    if (has_yield_calls) {
        const guint32 before = find_neighbour(store, index, -1, TS_YIELD_EVENTS "|sched_switch");
        return before != TS_NO_EVENT && ts_class_matches(ts_store_event(store, before).klass, TS_YIELD_EVENTS);
    }
    /* An empty budget is noticed by an interrupt or in another system call, and the task is then preempted. */
    const guint32 after = find_neighbour(store, index, 1, "sched_switch");
    if (after == TS_NO_EVENT || ts_context_of_event(interrupts, index).kind > TS_CONTEXT_TASK)
        return FALSE;
    const TsEvent event = ts_store_event(store, after);
    return !ts_left_by_preemption(&event, ts_class_find_field(event.klass, "prev_state"));
}
