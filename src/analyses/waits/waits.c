#include "analyses/waits/waits.h"

#include "base/bulk.h"
#include "base/ordering.h"

/* A task's wake-ups lie far apart among everybody's, so they are fetched this many ahead. */
#define PREFETCH_DISTANCE 16

struct TsWaits {
    const TsSchedule *schedule;
    guint32 *starts;  /* per task and one more: where its wake-ups begin below */
    guint32 *wakeups; /* the finished ones, task after task */
};

static gpointer build_waits(TsTrace *trace, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsWaits *waits = TS_NEW(TsWaits, .schedule = schedule, .starts = g_new0(guint32, schedule->n_tasks + 1),
                            .wakeups = ts_bulk_new0(guint32, schedule->n_wakeups + PREFETCH_DISTANCE));
    for (guint i = 0; i < schedule->n_wakeups; i++)
        waits->starts[schedule->wakeups[i].task]++;
    for (guint task = 1; task <= schedule->n_tasks; task++)
        waits->starts[task] += waits->starts[task - 1];
    for (guint i = schedule->n_wakeups; i-- > 0;)
        waits->wakeups[--waits->starts[schedule->wakeups[i].task]] = i;
    return waits;
}

static void free_waits(gpointer data)
{
    TsWaits *waits = data;
    g_free(waits->starts);
    ts_bulk_free(waits->wakeups);
    g_free(waits);
}

const TsWaits *ts_waits(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build_waits, free_waits};
    return ts_trace_layer(trace, &layer, cancellable);
}

TsWait ts_wait_of_wakeup(const TsWakeup *wakeup)
{
    return (TsWait){.range = {wakeup->time, wakeup->time + wakeup->latency},
                    .task = wakeup->task,
                    .cpu = wakeup->cpu,
                    .after = TS_AFTER_WAKEUP,
                    .wakeup = wakeup};
}

static const TsWakeup *nth(const TsWaits *waits, guint place)
{
    return &waits->schedule->wakeups[waits->wakeups[place]];
}

/* The place of the task's first wake-up that is not before this time and event. */
static guint seek(const TsWaits *waits, guint task, gint64 time, guint32 event)
{
    return TS_BISECT(i, waits->starts[task], waits->starts[task + 1],
                     nth(waits, i)->time < time ||
                         (nth(waits, i)->time == time && nth(waits, i)->event < event));
}

const TsWakeup *ts_waits_wakeup_before(const TsWaits *waits, guint task, gint64 time, guint32 event)
{
    const guint next = seek(waits, task, time, event);
    return next > waits->starts[task] ? nth(waits, next - 1) : NULL;
}

static const TsWakeup *find_unfinished(const TsSchedule *schedule, guint task, gint64 time)
{
    const TsWakeup *all = schedule->unfinished;
    for (guint k = TS_BISECT(i, 0, schedule->n_unfinished, all[i].time < time);
         k < schedule->n_unfinished && all[k].time == time; k++)
        if (all[k].task == task)
            return &all[k];
    return NULL;
}

const TsWakeup *ts_waits_wakeup_at(const TsWaits *waits, guint task, gint64 time)
{
    const guint next = seek(waits, task, time, 0);
    return next < waits->starts[task + 1] && nth(waits, next)->time == time
               ? nth(waits, next)
               : find_unfinished(waits->schedule, task, time);
}

inline TsRunnableStretch ts_runnable_stretch(const TsSpans *states, guint span)
{
    TsRunnableStretch stretch = {.first = span, .last = span};
    while (stretch.first > 0 && ts_span_is_runnable(states->values[stretch.first - 1]))
        stretch.first--;
    while (stretch.last + 1 < states->n && ts_span_is_runnable(states->values[stretch.last + 1]))
        stretch.last++;
    const gboolean then_runs = stretch.last + 1 < states->n && states->values[stretch.last + 1].switched_in;
    const guint ref = states->values[stretch.last + then_runs].ref;
    stretch.cpu = ref == TS_NO_REF ? TS_NO_CPU : ref;
    return stretch;
}

typedef struct {
    const TsWaits *waits;
    const TsTask *task;
    TsRange range;
    TsWaitSink sink;
    guint next_wakeup;
    gint64 listed_until;
} Listing;

static inline void add_wait(Listing *listing, TsWait wait)
{
    listing->listed_until = MAX(listing->listed_until, wait.range.end);
    if (wait.range.begin <= listing->range.end && wait.range.end >= listing->range.begin)
        listing->sink.add(listing->sink.state, &wait);
}

/* The next wake-up, if it starts before `time`. */
static inline const TsWakeup *take_wakeup(Listing *listing, gint64 time)
{
    const TsWaits *waits = listing->waits;
    if (listing->next_wakeup == waits->starts[listing->task->index + 1] ||
        nth(waits, listing->next_wakeup)->time >= time)
        return NULL;
    __builtin_prefetch(nth(waits, listing->next_wakeup + PREFETCH_DISTANCE));
    return nth(waits, listing->next_wakeup++);
}

static void add_part(Listing *listing, TsRunnableStretch stretch, gint64 begin, gint64 end)
{
    const TsSpans *states = &listing->task->states;
    guint span = stretch.first;
    while (states->times[span + 1] <= begin)
        span++;
    const gboolean is_woken = states->values[span].kind == TS_SPAN_WAKING;
    add_wait(
        listing,
        (TsWait){.range = {begin, end},
                 .task = listing->task->index,
                 .cpu = stretch.cpu,
                 .after = is_woken ? TS_AFTER_WAKEUP : TS_AFTER_PREEMPTION,
                 .is_open = end == states->times[stretch.last + 1] && ts_spans_lacks_end(states, stretch.last),
                 .wakeup =
                     is_woken ? find_unfinished(listing->waits->schedule, listing->task->index, begin) : NULL});
}

/* What no finished wake-up accounts for, up to `end`. */
static inline void add_rest(Listing *listing, TsRunnableStretch stretch, gint64 end)
{
    const gint64 begin = MAX(listing->task->states.times[stretch.first], listing->listed_until);
    if (begin < end)
        add_part(listing, stretch, begin, end);
}

void ts_waits_visit(const TsWaits *waits, guint task, TsRange range, TsWaitSink sink)
{
    const TsTask *life = waits->schedule->tasks[task];
    const TsSpans *states = &life->states;
    guint span = ts_spans_seek(states, range.begin);
    if (span == states->n)
        return;
    if (ts_span_is_runnable(states->values[span]))
        span = ts_runnable_stretch(states, span).first;
    Listing listing = {.waits = waits,
                       .task = life,
                       .range = range,
                       .sink = sink,
                       .next_wakeup = seek(waits, task, states->times[span], 0),
                       .listed_until = G_MININT64};
    /* A task may be woken while it still runs, and under two schedulers at once. */
    while (listing.next_wakeup > waits->starts[task] &&
           ts_wait_of_wakeup(nth(waits, listing.next_wakeup - 1)).range.end >= states->times[span])
        listing.next_wakeup--;

    if (life->waited_from != TS_NO_TIME && life->waited_from < states->times[1])
        add_wait(&listing, (TsWait){.range = {life->waited_from, states->times[1]},
                                    .task = task,
                                    .cpu = states->values[1].ref,
                                    .after = TS_AFTER_UNSEEN,
                                    .is_open = TRUE});
    for (; span < states->n && states->times[span] <= range.end; span++) {
        if (!ts_span_is_runnable(states->values[span]))
            continue;
        const TsRunnableStretch stretch = ts_runnable_stretch(states, span);
        span = stretch.last;
        for (const TsWakeup *wakeup; (wakeup = take_wakeup(&listing, states->times[span + 1]));) {
            add_rest(&listing, stretch, wakeup->time);
            add_wait(&listing, ts_wait_of_wakeup(wakeup));
        }
        add_rest(&listing, stretch, states->times[span + 1]);
    }
    for (const TsWakeup *wakeup; (wakeup = take_wakeup(&listing, ts_time_add(range.end, 1)));)
        add_wait(&listing, ts_wait_of_wakeup(wakeup));
}

static void append_wait(gpointer out, const TsWait *wait)
{
    g_array_append_vals(out, wait, 1);
}

void ts_waits_list(const TsWaits *waits, guint task, TsRange range, GArray *out)
{
    ts_waits_visit(waits, task, range, (TsWaitSink){.add = append_wait, .state = out});
}
