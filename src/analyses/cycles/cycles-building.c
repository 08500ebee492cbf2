#include "analyses/cycles/cycles.h"

#include "analyses/cycles/periods.h"
#include "analyses/waits/lock-waits.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/waits.h"
#include "analyses/waits/walk.h"
#include "base/ordering.h"
#include "model/housekeeping.h"
#include "query/durations.h"

#define LONGEST_HANDLER_NS 100000

struct TsCycles {
    GArray *threads;
};

typedef struct {
    const TsSchedule *schedule;
    const TsLockWaits *locks;
    const TsTimers *timers;
    const TsWaits *waits;
    const TsWalk *walk;
    const TsTask *task;
    const TsPeriodicThread *thread;
} Cutter;

static gboolean is_lock_wait(const Cutter *cutter, guint span)
{
    return ts_lock_waits_at(cutter->locks, cutter->task->index, cutter->task->states.times[span]) != NULL;
}

/* Another scheduler's releases are all seen even where the trace does not tell what Linux did with the thread.
 */
static gboolean may_hide_release(const Cutter *cutter, const TsCycle *cycle, guint span)
{
    const TsSpans *states = &cutter->task->states;
    if (states->values[span].kind != TS_SPAN_UNKNOWN)
        return FALSE;
    if (cutter->thread->released_by != TS_RELEASED_BY_SOURCE || states->values[span].foreign ||
        span + 1 == states->n)
        return TRUE;
    const gboolean is_brief = states->times[span + 1] - states->times[span] < cutter->thread->period;
    return !ts_coverage_is_whole(cutter->schedule->coverage, is_brief ? cycle->cpu : TS_NO_CPU,
                                 states->times[span], states->times[span + 1]);
}

/* Whether it is a sleep in which the thread may be waiting for its next release. */
static gboolean is_rest(const Cutter *cutter, guint span)
{
    const TsSpans *states = &cutter->task->states;
    if (!ts_span_is_asleep(states->values[span]) || is_lock_wait(cutter, span))
        return FALSE;
    /* Linux sees a thread sleep as it passes to another scheduler. */
    if (cutter->thread->released_by == TS_RELEASED_BY_SOURCE)
        return states->values[span].foreign;
    if (cutter->thread->released_by != TS_RELEASED_BY_TIMER)
        return TRUE;
    const TsWakeup *wakeup = ts_waits_wakeup_at(cutter->waits, cutter->task->index, states->times[span + 1]);
    const TsWaker waker = wakeup ? ts_walk_waker(cutter->walk, wakeup) : (TsWaker){TS_WAKER_UNKNOWN};
    /* A trace that ends within a timer's handler shows only the thread that runs it, or that it interrupted. */
    return states->values[span].kind == TS_SPAN_SLEEP &&
           (waker.kind != TS_WAKER_TASK || waker.is_inferred ||
            cutter->schedule->end - states->times[span + 1] < LONGEST_HANDLER_NS ||
            (waker.task != TS_NO_TASK && ts_task_runs_softirqs(cutter->schedule->tasks[waker.task])));
}

/* Like the other cycles, it ends as the thread starts the timer of the sleep that begins at `time`. */
static gint64 find_work_end(const Cutter *cutter, gint64 awake_since, gint64 time)
{
    const gint64 started = ts_timers_last_sleep_start(cutter->timers, cutter->task->index, time);
    return cutter->thread->released_by == TS_RELEASED_BY_TIMER && started > awake_since ? started : time;
}

/* A loop that rests on its own timer, but sleeps without one at `time`, may be waiting within the cycle. */
static gboolean lacks_usual_timer(const Cutter *cutter, const TsRelease *own, gint64 awake_since, gint64 time)
{
    return cutter->thread->released_by == TS_RELEASED_BY_TIMER && own->awaited != TS_NO_TIME &&
           ts_timers_last_sleep_start(cutter->timers, cutter->task->index, time) < awake_since;
}

/* No next release bounds it, and what follows its first rest may be the thread's shutdown. */
static void end_last(const Cutter *cutter, TsCycle *cycle, guint span, const TsRelease *own)
{
    const TsSpans *states = &cutter->task->states;
    gint64 awake_since = MAX(cycle->start, cycle->woken);
    for (; span < states->n && !may_hide_release(cutter, cycle, span); span++) {
        if (is_rest(cutter, span)) {
            if (!lacks_usual_timer(cutter, own, awake_since, states->times[span]))
                cycle->end = find_work_end(cutter, awake_since, states->times[span]);
            return;
        }
        if (ts_span_is_asleep(states->values[span]))
            awake_since = states->times[span + 1];
        /* It has left its scheduler, or ended a wait that may have been one between cycles. */
        if (cutter->thread->released_by == TS_RELEASED_BY_TIMER && ts_span_is_asleep(states->values[span]) &&
            !is_lock_wait(cutter, span) &&
            states->times[span + 1] - states->times[span] > cutter->thread->period)
            return;
    }
    if (span == states->n && cutter->task->death >= cutter->schedule->end &&
        cutter->thread->released_by != TS_RELEASED_BY_BUDGET) {
        cycle->end = find_work_end(cutter, awake_since, states->times[span]);
        cycle->is_open = TRUE;
    }
}

/* When the thread last left its CPU to sleep, from span `first` until `woken`; or TS_NO_TIME. */
static gint64 find_last_sleep(const TsSpans *states, guint first, gint64 woken)
{
    gint64 began = TS_NO_TIME;
    for (guint i = first; i < states->n && states->times[i] <= woken; i++) {
        if (ts_span_is_running(states->values[i]) && states->times[i] < woken)
            began = MIN(states->times[i + 1], woken);
    }
    return began;
}

static void end_before(const Cutter *cutter, TsCycle *cycle, guint first, const TsRelease *own,
                       const TsRelease *next)
{
    const TsSpans *states = &cutter->task->states;
    const gint64 period = cutter->thread->period;
    const gint64 end =
        next->awaited != TS_NO_TIME ? next->awaited : find_last_sleep(states, first, next->woken);
    if (end < cycle->start)
        return;
    for (guint i = first; i < states->n && states->times[i] < next->woken; i++) {
        if (may_hide_release(cutter, cycle, i)) {
            end_last(cutter, cycle, first, own);
            return;
        }
        /* A loop that stops and later starts afresh is not late. */
        if (states->times[i] < end && states->times[i + 1] - states->times[i] > period &&
            ts_span_is_asleep(states->values[i]) && !is_lock_wait(cutter, i) &&
            !ts_releases_keep_step(own, next, period))
            return;
    }
    cycle->end = end;
}

static TsCycle cut_cycle(const Cutter *cutter, const TsRelease *own, const TsRelease *next, gint64 earliest)
{
    const TsSpans *states = &cutter->task->states;
    /* A date may lie in the past, as when a loop catches up, but not before the release before it. */
    const gboolean is_due_known = own->due != TS_NO_TIME && own->due >= earliest;
    TsCycle cycle = {.release = is_due_known ? MIN(own->due, own->woken) : own->woken,
                     .woken = own->woken,
                     .start = TS_NO_TIME,
                     .end = TS_NO_TIME,
                     .task = own->task,
                     .cpu = TS_NO_CPU,
                     .is_due_known = is_due_known};
    guint span = ts_spans_at(states, own->woken);
    while (span < states->n && ts_span_is_runnable(states->values[span]))
        span++;
    if (span == states->n && !next)
        end_last(cutter, &cycle, span, own);
    if (span >= states->n || !ts_span_is_running(states->values[span]))
        return cycle;
    cycle.start = MAX(states->times[span], own->woken);
    cycle.cpu = states->values[span].ref;
    if (next)
        end_before(cutter, &cycle, span, own, next);
    else
        end_last(cutter, &cycle, span, own);
    return cycle;
}

static void cut_cycles(Cutter *cutter, TsPeriodicThread *thread, const TsBulkArray *releases)
{
    const TsRelease *items = (const TsRelease *)releases->data;
    g_autoptr(TsBulkArray) responses = ts_durations_new();
    cutter->thread = thread;
    thread->cycles = TS_BULK_ARRAY_OF(TsCycle);
    ts_bulk_array_reserve(thread->cycles, releases->len);
    gint64 earliest = cutter->task->birth;
    for (guint i = 0; i < releases->len; i++) {
        const TsCycle cycle =
            cut_cycle(cutter, &items[i], i + 1 < releases->len ? &items[i + 1] : NULL, earliest);
        const gint64 response = ts_cycle_response(&cycle);
        ts_bulk_array_append(thread->cycles, cycle);
        ts_bulk_array_append_many(responses, &response, response >= 0 && !cycle.is_open);
        earliest = cycle.release;
    }
    thread->usual_response = responses->len > 0 ? ts_durations_summarise(responses).p50 : -1;
}

static void clear_thread(gpointer thread)
{
    ts_bulk_array_free(((TsPeriodicThread *)thread)->cycles);
}

static gpointer build_cycles(TsTrace *trace, GCancellable *cancellable)
{
    g_autoptr(TsReleases) releases = ts_releases_new(trace, cancellable);
    const TsLockWaits *locks = ts_lock_waits(trace, cancellable);
    if (!releases || !locks)
        return NULL;
    Cutter cutter = {.schedule = ts_trace_schedule(trace),
                     .locks = locks,
                     .timers = ts_timers(trace, NULL),
                     .waits = ts_waits(trace, NULL),
                     .walk = ts_walk(trace, NULL)};
    TsCycles *cycles = TS_NEW(TsCycles, .threads = TS_ARRAY_OF(TsPeriodicThread));
    g_array_set_clear_func(cycles->threads, clear_thread);
    for (guint task = 0; task < cutter.schedule->n_tasks && !g_cancellable_is_cancelled(cancellable); task++) {
        cutter.task = cutter.schedule->tasks[task];
        for (TsReleaseKind kind = 0; kind < TS_N_RELEASE_KINDS; kind++) {
            g_autoptr(TsBulkArray) list = ts_releases_list(releases, task, kind);
            TsPeriodicThread thread = {.task = task,
                                       .released_by = kind,
                                       .period = list ? ts_find_period(cutter.schedule, list, kind) : 0};
            if (thread.period == 0)
                continue;
            cut_cycles(&cutter, &thread, list);
            g_array_append_val(cycles->threads, thread);
            break;
        }
    }
    return cycles;
}

static void free_cycles(gpointer data)
{
    TsCycles *cycles = data;
    g_array_unref(cycles->threads);
    g_free(cycles);
}

const TsCycles *ts_cycles(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_cycles, free_cycles};
    return ts_trace_layer(trace, &type, cancellable);
}

const GArray *ts_cycles_threads(const TsCycles *cycles)
{
    return cycles->threads;
}

const TsPeriodicThread *ts_cycles_of(const TsCycles *cycles, guint task)
{
    const TsPeriodicThread *threads = (const TsPeriodicThread *)cycles->threads->data;
    const guint place = TS_BISECT(i, 0, cycles->threads->len, threads[i].task < task);
    return place < cycles->threads->len && threads[place].task == task ? &threads[place] : NULL;
}
