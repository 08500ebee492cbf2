#include "decoders/scheduling/timers.h"

#include "decoders/scheduling/interrupts.h"

struct TsTimers {
    const TsSchedule *schedule;
    const TsInterrupts *interrupts;
    GArray *timers;     /* TsTimer */
    guint32 *of_wakeup; /* an index into them, plus one; NULL until there is a timer */
    gboolean has_deadlines;
};

static GSList *sources;

void ts_timer_source_register(const TsTimerSource *source)
{
    sources = g_slist_append(sources, (gpointer)source);
}

static TsTimer settle_times(const TsTimers *timers, const TsTimerExpiry *expiry, gint64 handler)
{
    TsTimer timer = {expiry->deadline, MIN(expiry->interrupt, handler), handler};
    if (timer.interrupt == TS_NO_TIME) {
        const TsSlice *slice = ts_interrupts_around(timers->interrupts, expiry->first_event,
                                                    TS_INTERRUPT_HARD | TS_INTERRUPT_VECTOR);
        timer.interrupt = slice ? slice->begin : TS_NO_TIME;
    }
    /* A timer with slack may run early, and one may fall due during its interrupt. */
    timer.deadline = MIN(timer.deadline, handler);
    if (timer.interrupt != TS_NO_TIME)
        timer.interrupt = MAX(timer.interrupt, timer.deadline);
    return timer;
}

static gboolean is_made_by(const TsTimers *timers, const TsWakeup *wakeup, const TsTimerExpiry *expiry,
                           guint cpu)
{
    if (wakeup->waker_cpu != cpu || wakeup->event < expiry->first_event || wakeup->event > expiry->last_event)
        return FALSE;
    /* A handler in a softirq can itself be interrupted. */
    const TsSlice *inner = ts_interrupts_around(timers->interrupts, wakeup->event, TS_INTERRUPT_ANY);
    return !inner || inner->event <= expiry->first_event;
}

void ts_timers_add(TsTimers *timers, const TsTimerExpiry *expiry)
{
    const TsSchedule *schedule = timers->schedule;
    const TsStore *store = timers->interrupts->store;
    if (expiry->first_event > expiry->last_event || expiry->last_event >= store->n_events)
        return;
    const TsSlot *first = ts_store_slot(store, expiry->first_event);
    const gint64 end = ts_store_slot(store, expiry->last_event)->time;
    for (guint i = ts_schedule_seek_wakeup(schedule, first->time);
         i < schedule->n_wakeups && schedule->wakeups[i].time <= end; i++) {
        const TsWakeup *wakeup = &schedule->wakeups[i];
        if (ts_timers_find(timers, wakeup) || !is_made_by(timers, wakeup, expiry, first->cpu))
            continue;
        const TsTimer timer = settle_times(timers, expiry, first->time);
        g_array_append_val(timers->timers, timer);
        if (!timers->of_wakeup)
            timers->of_wakeup = g_new0(guint32, schedule->n_wakeups);
        timers->of_wakeup[i] = timers->timers->len;
        timers->has_deadlines |= timer.deadline != TS_NO_TIME;
    }
}

static void free_timers(gpointer data)
{
    TsTimers *timers = data;
    g_array_unref(timers->timers);
    g_free(timers->of_wakeup);
    g_free(timers);
}

static gpointer build_timers(TsTrace *trace, GCancellable *cancellable)
{
    const TsInterrupts *interrupts = ts_interrupts(trace, cancellable);
    if (!interrupts)
        return NULL;
    TsTimers *timers = g_new(TsTimers, 1);
    *timers = (TsTimers){ts_trace_schedule(trace), interrupts, g_array_new(FALSE, FALSE, sizeof(TsTimer))};
    for (const GSList *link = sources; link; link = link->next) {
        const TsTimerSource *source = link->data;
        source->collect(source, trace, timers, cancellable);
    }
    if (g_cancellable_is_cancelled(cancellable))
        g_clear_pointer(&timers, free_timers);
    return timers;
}

const TsTimers *ts_timers(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_timers, free_timers};
    return ts_trace_layer(trace, &type, cancellable);
}

const TsTimer *ts_timers_find(const TsTimers *timers, const TsWakeup *wakeup)
{
    const guint32 number = timers->of_wakeup ? timers->of_wakeup[wakeup - timers->schedule->wakeups] : 0;
    return number ? &g_array_index(timers->timers, TsTimer, number - 1) : NULL;
}

gboolean ts_timers_have_deadlines(const TsTimers *timers)
{
    return timers->has_deadlines;
}
