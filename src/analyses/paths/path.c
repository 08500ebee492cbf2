#include "analyses/paths/path.h"

#include "analyses/interrupts/interrupt-events.h"
#include "analyses/paths/origins.h"
#include "model/tracks/search.h"

/* Before a new task's first wake-up lie at most what was unknown, and its time since the fork. */
#define MAX_SPANS_BEFORE_START 2

#define MOST_TURNS_PER_EVENT 4

static gpointer build_paths(TsTrace *trace, GCancellable *cancellable)
{
    return TS_NEW(TsPaths, .schedule = ts_trace_schedule(trace), .accounts = ts_accounts(trace, cancellable),
                  .waits = ts_waits(trace, cancellable), .walk = ts_walk(trace, cancellable),
                  .timers = ts_timers(trace, cancellable), .interrupts = ts_interrupts(trace, cancellable),
                  .jobs = ts_jobs(trace, cancellable),
                  .sees_raises = ts_store_has_event(ts_trace_store(trace), TS_SOFTIRQ_RAISE_EVENTS));
}

const TsPaths *ts_paths(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build_paths, g_free};
    return ts_trace_layer(trace, &layer, cancellable);
}

/* The wake-up with which its parent started it, or NULL. */
static const TsWakeup *find_start(const TsPaths *paths, const TsTask *task, gint64 after)
{
    const TsSpans *states = &task->states;
    for (guint i = 0; i < states->n && i <= MAX_SPANS_BEFORE_START; i++) {
        const TsWakeup *wakeup = states->values[i].kind == TS_SPAN_WAKING && states->times[i] > after
                                     ? ts_waits_wakeup_at(paths->waits, task->index, states->times[i])
                                     : NULL;
        if (wakeup && wakeup->flags & TS_WAKEUP_NEW_TASK)
            return wakeup;
    }
    return NULL;
}

/* The leg's first sleep that has a wake-up to follow, clipped to the leg. A task that has not started yet
 * sleeps until its parent starts it. NULL if there is none. */
static const TsWakeup *find_sleep(const TsPaths *paths, const TsLeg *leg, TsRange *sleep)
{
    const TsTask *task = paths->schedule->tasks[leg->task];
    const TsSpans *states = &task->states;
    const TsWakeup *wakeup = find_start(paths, task, leg->range.begin);
    gint64 begin = leg->range.begin;
    for (guint i = ts_spans_seek(states, begin); (!wakeup || wakeup->event >= leg->bound); i++) {
        if (i >= states->n || states->times[i] >= leg->range.end)
            return NULL;
        begin = MAX(states->times[i], leg->range.begin);
        wakeup = ts_span_is_asleep(states->values[i]) && states->times[i + 1] > begin
                     ? ts_waits_wakeup_at(paths->waits, leg->task, states->times[i + 1])
                     : NULL;
    }
    *sleep = (TsRange){begin, MIN(wakeup->time, leg->range.end)};
    return wakeup;
}

/* `sink` may be NULL. */
static TsPathGuesses follow(const TsPaths *paths, guint task, TsRange range, const TsPartSink *sink,
                            GCancellable *cancellable)
{
    TsPathGuesses guesses = 0;
    /* The earliest is last. Chains may be thousands deep, so they stay off the call stack. */
    g_autoptr(GArray) legs = TS_ARRAY_OF(TsLeg);
    g_array_append_vals(legs,
                        &(TsLeg){.range = range, .task = task, .kind = TS_CAUSE_RUNNING, .bound = TS_NO_EVENT},
                        range.end > range.begin);
    for (guint step = 0; legs->len > 0 && !ts_is_cancelled_at(step, cancellable); step++) {
        TsLeg leg = g_array_index(legs, TsLeg, legs->len - 1);
        g_array_set_size(legs, legs->len - 1);
        if (!sink && (leg.wakeup || leg.kind != TS_CAUSE_RUNNING))
            continue;
        if (leg.wakeup) {
            ts_account_timer(paths->accounts, leg.wakeup, leg.range, *sink);
            continue;
        }
        if (leg.kind != TS_CAUSE_RUNNING) {
            sink->add(sink->state, &(TsPart){.range = leg.range,
                                             .task = leg.task,
                                             .cpu = TS_NO_CPU,
                                             .kind = leg.kind,
                                             .culprit = TS_NO_TASK,
                                             .name = leg.name});
            continue;
        }
        TsRange sleep = {leg.range.end, leg.range.end};
        const TsWakeup *wakeup = find_sleep(paths, &leg, &sleep);
        if (sink)
            ts_account(paths->accounts, leg.task, (TsRange){leg.range.begin, sleep.begin}, *sink);
        leg.range.begin = sleep.end;
        if (leg.range.end > leg.range.begin)
            g_array_append_val(legs, leg);
        if (wakeup)
            guesses |= ts_explain_sleep(paths, wakeup, sleep, legs);
    }
    return guesses;
}

TsPathGuesses ts_path(const TsPaths *paths, guint task, TsRange range, TsPartSink sink,
                      GCancellable *cancellable)
{
    return follow(paths, task, range, &sink, cancellable);
}

TsPathGuesses ts_path_guesses(const TsPaths *paths, guint task, TsRange range, GCancellable *cancellable)
{
    return follow(paths, task, range, NULL, cancellable);
}

void ts_path_cost_add(TsPathCost *cost, guint cpu, TsRange range)
{
    const TsSchedule *schedule = ts_trace_schedule(cost->trace);
    if (cpu >= schedule->n_cpus)
        return;
    const TsSpans *owners = &schedule->cpus[cpu];
    const guint first = ts_spans_seek(owners, range.begin);
    cost->n_turns += ts_seek_near(owners->times, first, owners->n, 0, range.end) - first;
}

gboolean ts_path_cost_outgrows_trace(const TsPathCost *cost)
{
    return cost->n_turns / MOST_TURNS_PER_EVENT > ts_trace_store(cost->trace)->n_events;
}
