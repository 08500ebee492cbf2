#include "analyses/cycles/releases.h"

#include "analyses/cycles/periods.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/waits.h"
#include "analyses/waits/walk.h"
#include "base/ordering.h"
#include "model/housekeeping.h"

#define N_SAMPLES 4
#define SPANS_IN_SAMPLE 400

struct TsReleases {
    const TsSchedule *schedule;
    const TsTimers *timers;
    const TsWaits *waits;
    const TsWalk *walk;
    GHashTable *told; /* from a task to a TsBulkArray of the TsReleases that sources told */
};

static GSList *sources;

void ts_release_source_register(const TsReleaseSource *source)
{
    sources = g_slist_append(sources, (gpointer)source);
}

void ts_releases_add(TsReleases *releases, const TsRelease *release)
{
    if (release->task >= releases->schedule->n_tasks || release->woken == TS_NO_TIME)
        return;
    TsBulkArray *told = g_hash_table_lookup(releases->told, GUINT_TO_POINTER(release->task));
    if (!told) {
        told = TS_BULK_ARRAY_OF(TsRelease);
        g_hash_table_insert(releases->told, GUINT_TO_POINTER(release->task), told);
    }
    ts_bulk_array_append_many(told, release, 1);
}

TsReleases *ts_releases_new(TsTrace *trace, GCancellable *cancellable)
{
    const TsWalk *walk = ts_walk(trace, cancellable);
    if (!walk)
        return NULL;
    TsReleases *releases =
        TS_NEW(TsReleases, .schedule = ts_trace_schedule(trace), .timers = ts_timers(trace, NULL),
               .waits = ts_waits(trace, NULL), .walk = walk,
               .told = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ts_bulk_array_free));
    for (const GSList *link = sources; link; link = link->next) {
        const TsReleaseSource *source = link->data;
        source->collect(source, trace, releases, cancellable);
    }
    return releases;
}

void ts_releases_free(TsReleases *releases)
{
    g_hash_table_unref(releases->told);
    g_free(releases);
}

/* The end of the sleep that a timer's handler found the task in; the handler's own time if it found none. */
static gint64 find_waking(const TsTask *task, gint64 fired)
{
    const guint span = ts_spans_at(&task->states, fired);
    return span != TS_NO_SPAN && ts_span_is_asleep(task->states.values[span]) ? task->states.times[span + 1]
                                                                              : fired;
}

static void list_timed_waits(const TsReleases *releases, const TsTask *task, TsTimedWaitKind kind,
                             TsBulkArray *out)
{
    const TsBulkArray *waits = ts_timers_timed_waits(releases->timers, task->index);
    if (!waits)
        return;
    TS_FOR_EACH (const TsTimedWait, wait, waits) {
        const TsRelease release = {.task = task->index,
                                   .due = wait->due,
                                   .date = wait->date,
                                   .woken = find_waking(task, wait->fired),
                                   .awaited = wait->began};
        /* A deadline task that sleeps may have its budget refilled meanwhile, which sets nothing going. */
        if (wait->kind == kind && (kind == TS_TIMED_SLEEP || release.woken == wait->fired))
            ts_bulk_array_append(out, release);
    }
}

static TsRelease release_at(const TsWakeup *wakeup)
{
    return (TsRelease){.task = wakeup->task,
                       .due = TS_NO_TIME,
                       .date = TS_NO_TIME,
                       .woken = wakeup->time,
                       .awaited = TS_NO_TIME};
}

/* The wake-up with which a span begins, or NULL. */
static const TsWakeup *wakeup_of_span(const TsReleases *releases, const TsTask *task, guint span)
{
    const TsSpans *states = &task->states;
    if (states->values[span].kind != TS_SPAN_WAKING ||
        (span > 0 && ts_span_is_runnable(states->values[span - 1])))
        return NULL;
    const TsWakeup *wakeup = ts_waits_wakeup_at(releases->waits, task->index, states->times[span]);
    return wakeup && !(wakeup->flags & TS_WAKEUP_NEW_TASK) ? wakeup : NULL;
}

static void list_by_timers(const TsReleases *releases, const TsTask *task, TsBulkArray *out)
{
    list_timed_waits(releases, task, TS_TIMED_SLEEP, out);
    const guint n_sleeps = out->len;
    guint sleep = 0;
    for (guint span = 0; ts_timers_have_deadlines(releases->timers) && span < task->states.n; span++) {
        const TsWakeup *wakeup = wakeup_of_span(releases, task, span);
        const TsTimer *timer = wakeup ? ts_timers_find(releases->timers, wakeup) : NULL;
        if (!timer)
            continue;
        while (sleep < n_sleeps && g_array_index(out, TsRelease, sleep).woken < timer->handler)
            sleep++;
        if (sleep < n_sleeps && g_array_index(out, TsRelease, sleep).woken <= wakeup->time)
            continue;
        TsRelease release = release_at(wakeup);
        release.due = timer->deadline;
        release.date = timer->date;
        ts_bulk_array_append(out, release);
    }
}

/* TS_NO_TASK stands for all interrupts and timers, and for a task that one of them may have interrupted. */
static guint find_waker(const TsReleases *releases, const TsWakeup *wakeup)
{
    const TsWaker waker = ts_walk_waker(releases->walk, wakeup);
    return waker.kind == TS_WAKER_TASK && !waker.is_inferred ? waker.task : TS_NO_TASK;
}

/* Those of the waker that made most. The others end waits within a cycle, as for a lock. */
static void list_wakeups_between(const TsReleases *releases, const TsTask *task, guint first, guint end,
                                 TsBulkArray *out)
{
    g_autoptr(TsBulkArray) wakers = TS_BULK_ARRAY_OF(guint);
    guint leader = TS_NO_TASK;
    guint lead = 0;
    for (guint span = first; span < end; span++) {
        const TsWakeup *wakeup = wakeup_of_span(releases, task, span);
        if (!wakeup)
            continue;
        const guint waker = find_waker(releases, wakeup);
        const TsRelease release = release_at(wakeup);
        ts_bulk_array_append(wakers, waker);
        ts_bulk_array_append(out, release);
        /* Boyer and Moore's vote, which finds a majority if there is one. */
        leader = lead == 0 ? waker : leader;
        lead = waker == leader ? lead + 1 : lead - 1;
    }
    guint n = 0;
    for (guint i = 0; i < wakers->len; i++)
        if (g_array_index(wakers, guint, i) == leader)
            g_array_index(out, TsRelease, n++) = g_array_index(out, TsRelease, i);
    out->len = 2 * n >= wakers->len ? n : 0;
}

/* Most busy tasks are not periodic, and a few samples show that at far less cost than all their wake-ups. */
static void list_by_wakeups(const TsReleases *releases, const TsTask *task, TsBulkArray *out)
{
    const guint n = task->states.n;
    gboolean may_be_periodic = n <= 2 * N_SAMPLES * SPANS_IN_SAMPLE;
    for (guint i = 0; !may_be_periodic && i < N_SAMPLES; i++) {
        const guint first = n / N_SAMPLES * i + n / N_SAMPLES / 2;
        list_wakeups_between(releases, task, first, first + SPANS_IN_SAMPLE, out);
        may_be_periodic = ts_find_period(releases->schedule, out, TS_RELEASED_BY_WAKEUP) > 0;
        out->len = 0;
    }
    if (may_be_periodic)
        list_wakeups_between(releases, task, 0, n, out);
}

TS_DEFINE_ORDER(compare_releases, TsRelease, TS_COMPARE(a->woken, b->woken))

TsBulkArray *ts_releases_list(const TsReleases *releases, guint task_index, TsReleaseKind kind)
{
    const TsTask *task = releases->schedule->tasks[task_index];
    const TsBulkArray *told = g_hash_table_lookup(releases->told, GUINT_TO_POINTER(task_index));
    /* The tick wakes the kernel's housekeeping regularly, but nothing is due then. */
    if ((told != NULL) != (kind == TS_RELEASED_BY_SOURCE) || (!told && ts_task_keeps_house(task)))
        return NULL;
    g_autoptr(TsBulkArray) list = TS_BULK_ARRAY_OF(TsRelease);
    if (told)
        ts_bulk_array_append_many(list, told->data, told->len);
    else if (kind == TS_RELEASED_BY_TIMER)
        list_by_timers(releases, task, list);
    else if (kind == TS_RELEASED_BY_BUDGET)
        list_timed_waits(releases, task, TS_TIMED_YIELD, list);
    else
        list_by_wakeups(releases, task, list);
    if (kind != TS_RELEASED_BY_WAKEUP)
        ts_bulk_array_sort(list, compare_releases);
    return list->len > 0 ? g_steal_pointer(&list) : NULL;
}
