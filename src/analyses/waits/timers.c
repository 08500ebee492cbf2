#include "analyses/waits/timers.h"

#include "analyses/waits/wake-context.h"
#include "base/ordering.h"
#include "model/logger.h"

#include <glib/gi18n-lib.h>

struct TsTimers {
    const TsSchedule *schedule;
    const TsInterrupts *interrupts;
    TsBulkArray *timers;      /* TsTimer */
    guint32 *of_wakeup;       /* an index into them, plus one; NULL until there is a timer */
    guint32 *of_task;         /* likewise, the last timer to wake each */
    GHashTable *timed_waits;  /* from a task to its TsBulkArray */
    GHashTable *sleep_starts; /* likewise, of times */
    gboolean has_deadlines;
};

static GSList *sources;

void ts_timer_source_register(const TsTimerSource *source)
{
    sources = g_slist_append(sources, (gpointer)source);
}

static TsTimer settle_times(const TsTimers *timers, const TsTimerExpiry *expiry, gint64 handler)
{
    TsTimer timer = {expiry->deadline, MIN(expiry->interrupt, handler), handler,
                     expiry->has_date ? expiry->date : TS_NO_TIME};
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

/* A handler in a softirq can be interrupted and, on a real-time kernel, preempted or waited for. */
static gboolean is_made_by(const TsTimers *timers, const TsWakeup *wakeup, const TsTimerExpiry *expiry)
{
    const TsInterrupts *interrupts = timers->interrupts;
    if (wakeup->event < expiry->first_event || wakeup->event > expiry->last_event ||
        wakeup->waker_cpu != ts_store_slot(interrupts->store, expiry->first_event)->cpu)
        return FALSE;
    const TsContext waker = ts_context_of_wakeup(interrupts, timers->schedule, wakeup);
    if (waker.interrupt && ts_interrupts_run(interrupts, waker.interrupt).event > expiry->first_event)
        return FALSE;
    if (wakeup->flags & TS_WAKEUP_FOREIGN)
        return TRUE;
    const TsContextKind handler = ts_context_of_event(interrupts, expiry->first_event).kind;
    if (handler == TS_CONTEXT_HARDIRQ)
        return TRUE;
    const TsEvent entry = ts_store_event(interrupts->store, expiry->first_event);
    const TsEvent waking = ts_store_event(interrupts->store, wakeup->event);
    if (ts_schedule_logger(timers->schedule, &entry) != ts_schedule_logger(timers->schedule, &waking))
        return FALSE;
    return handler == TS_CONTEXT_UNTOLD || (waker.kind != TS_CONTEXT_HARDIRQ &&
                                            !ts_wakeup_ends_block_since(timers->schedule, wakeup, entry.time));
}

/* The next wake-up from `from` on that the handler made and that has no timer yet; else the number of all. */
static guint find_made(const TsTimers *timers, const TsTimerExpiry *expiry, guint from)
{
    const TsSchedule *schedule = timers->schedule;
    const gint64 end = ts_store_slot(timers->interrupts->store, expiry->last_event)->time;
    for (guint i = from; i < schedule->n_wakeups && schedule->wakeups[i].time <= end; i++) {
        if (!ts_timers_find(timers, &schedule->wakeups[i]) && is_made_by(timers, &schedule->wakeups[i], expiry))
            return i;
    }
    return schedule->n_wakeups;
}

static guint find_first_made(const TsTimers *timers, const TsTimerExpiry *expiry)
{
    const TsStore *store = timers->interrupts->store;
    if (expiry->first_event > expiry->last_event || expiry->last_event >= store->n_events)
        return timers->schedule->n_wakeups;
    const gint64 begin = ts_store_slot(store, expiry->first_event)->time;
    return find_made(timers, expiry, ts_schedule_seek_wakeup(timers->schedule, begin));
}

guint ts_timers_first_woken(const TsTimers *timers, const TsTimerExpiry *expiry)
{
    const guint first = find_first_made(timers, expiry);
    return first < timers->schedule->n_wakeups ? timers->schedule->wakeups[first].task : TS_NO_TASK;
}

void ts_timers_add(TsTimers *timers, const TsTimerExpiry *expiry)
{
    const TsSchedule *schedule = timers->schedule;
    const guint first = find_first_made(timers, expiry);
    if (first == schedule->n_wakeups)
        return;
    if (!timers->of_wakeup) {
        timers->of_wakeup = ts_bulk_new0(guint32, schedule->n_wakeups);
        timers->of_task = g_new0(guint32, schedule->n_tasks);
    }
    const TsTimer timer =
        settle_times(timers, expiry, ts_store_slot(timers->interrupts->store, expiry->first_event)->time);
    ts_bulk_array_append(timers->timers, timer);
    const guint32 number = timers->timers->len;
    timers->has_deadlines |= timer.deadline != TS_NO_TIME;
    for (guint i = first; i < schedule->n_wakeups; i = find_made(timers, expiry, i + 1)) {
        guint32 *last = &timers->of_task[schedule->wakeups[i].task];
        if (*last != number)
            timers->of_wakeup[i] = *last = number;
    }
}

void ts_timers_add_timed_wait(TsTimers *timers, guint task, const TsTimedWait *wait)
{
    if (!ts_timers_timed_waits(timers, task))
        g_hash_table_insert(timers->timed_waits, GUINT_TO_POINTER(task), TS_BULK_ARRAY_OF(TsTimedWait));
    ts_bulk_array_append_many(g_hash_table_lookup(timers->timed_waits, GUINT_TO_POINTER(task)), wait, 1);
}

const TsBulkArray *ts_timers_timed_waits(const TsTimers *timers, guint task)
{
    return g_hash_table_lookup(timers->timed_waits, GUINT_TO_POINTER(task));
}

void ts_timers_add_sleep_start(TsTimers *timers, guint task, gint64 time)
{
    if (!g_hash_table_contains(timers->sleep_starts, GUINT_TO_POINTER(task)))
        g_hash_table_insert(timers->sleep_starts, GUINT_TO_POINTER(task), TS_BULK_ARRAY_OF(gint64));
    ts_bulk_array_append(g_hash_table_lookup(timers->sleep_starts, GUINT_TO_POINTER(task)), time);
}

gint64 ts_timers_last_sleep_start(const TsTimers *timers, guint task, gint64 time)
{
    const TsBulkArray *starts = g_hash_table_lookup(timers->sleep_starts, GUINT_TO_POINTER(task));
    const guint next = starts ? TS_BISECT(i, 0, starts->len, g_array_index(starts, gint64, i) <= time) : 0;
    return next > 0 ? g_array_index(starts, gint64, next - 1) : TS_NO_TIME;
}

static void free_timers(gpointer data)
{
    TsTimers *timers = data;
    ts_bulk_array_free(timers->timers);
    g_hash_table_unref(timers->timed_waits);
    g_hash_table_unref(timers->sleep_starts);
    ts_bulk_free(timers->of_wakeup);
    g_free(timers->of_task);
    g_free(timers);
}

static gpointer build_timers(TsTrace *trace, GCancellable *cancellable)
{
    const TsInterrupts *interrupts = ts_interrupts(trace, cancellable);
    if (!interrupts)
        return NULL;
    TsTimers *timers =
        TS_NEW(TsTimers, ts_trace_schedule(trace), interrupts, TS_BULK_ARRAY_OF(TsTimer),
               .timed_waits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ts_bulk_array_free),
               .sleep_starts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ts_bulk_array_free));
    for (const GSList *link = sources; link; link = link->next) {
        const TsTimerSource *source = link->data;
        source->collect(source, trace, timers, cancellable);
    }
    return timers;
}

const TsTimers *ts_timers(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_timers, free_timers};
    return ts_trace_layer(trace, &type, cancellable);
}

const TsTimer *ts_timers_find(const TsTimers *timers, const TsWakeup *wakeup)
{
    const TsSchedule *schedule = timers->schedule;
    const gboolean is_finished =
        (guintptr)wakeup - (guintptr)schedule->wakeups < schedule->n_wakeups * sizeof *wakeup;
    const guint32 number = timers->of_wakeup && is_finished ? timers->of_wakeup[wakeup - schedule->wakeups] : 0;
    return number ? &g_array_index(timers->timers, TsTimer, number - 1) : NULL;
}

gboolean ts_timers_have_deadlines(const TsTimers *timers)
{
    return timers->has_deadlines;
}

/* Another scheduler has timers of its own. */
static gboolean has_timers(const TsNeed *need, TsTrace *trace)
{
    return ts_store_has_event(ts_trace_store(trace), need->spellings) ||
           (ts_trace_schedule(trace)->evidence & TS_HAS_FOREIGN_WAKEUPS &&
            ts_timers_have_deadlines(ts_timers(trace, NULL)));
}

const TsNeed ts_need_timers = {
    .title = N_("Timers"),
    .events = "hrtimer_start, hrtimer_expire_entry, hrtimer_expire_exit",
    .spellings = "hrtimer_expire_entry|timer_hrtimer_expire_entry",
    .is_met = has_timers,
    .gravity = TS_NEEDED_FOR_CAUSES,
    .recipes = &(const TsRecipe){.trace_cmd = " -e 'hrtimer_*'",
                                 .lttng = ",timer_hrtimer_*",
                                 .perf = " -e 'timer:hrtimer_*'"},
    .signals = "timers,irq",
};
