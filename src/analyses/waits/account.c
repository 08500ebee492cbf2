#include "analyses/waits/account.h"

#include "analyses/interrupts/interrupts.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/wake-context.h"
#include "base/parallel.h"
#include "base/units.h"

struct TsAccounts {
    const TsSchedule *schedule;
    const TsInterrupts *interrupts;
    const TsTimers *timers;
    const TsThrottles *throttles;
    gboolean may_share_queues;
};

/* sched_ext's own events, or the program that loaded the scheduler. */
static gboolean has_sched_ext(TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    for (guint i = 0; i < schedule->n_tasks; i++)
        if (g_str_has_prefix(schedule->tasks[i]->name, "scx_"))
            return TRUE;
    return ts_store_has_event(ts_trace_store(trace), "sched_ext_event|sched_ext_bypass_lb");
}

typedef struct {
    TsTrace *trace;
    TsAccounts *accounts;
    GCancellable *cancellable;
} Building;

typedef enum {
    BUILD_INTERRUPTS_AND_TIMERS,
    BUILD_THROTTLES,
    N_BUILD_JOBS,
} BuildJob;

static void build_some(guint job, gpointer data)
{
    const Building *building = data;
    if (job == BUILD_THROTTLES) {
        building->accounts->throttles = ts_throttles(building->trace, building->cancellable);
    } else {
        building->accounts->interrupts = ts_interrupts(building->trace, building->cancellable);
        building->accounts->timers = ts_timers(building->trace, building->cancellable);
    }
}

static gpointer build_accounts(TsTrace *trace, GCancellable *cancellable)
{
    TsAccounts *accounts =
        TS_NEW(TsAccounts, .schedule = ts_trace_schedule(trace), .may_share_queues = has_sched_ext(trace));
    ts_parallel_for(N_BUILD_JOBS, build_some, &(Building){trace, accounts, cancellable});
    return accounts;
}

static const TsLayerType accounts_layer = {build_accounts, g_free};

const TsAccounts *ts_accounts(TsTrace *trace, GCancellable *cancellable)
{
    return ts_trace_layer(trace, &accounts_layer, cancellable);
}

const TsAccounts *ts_accounts_peek(TsTrace *trace)
{
    return ts_trace_peek_layer(trace, &accounts_layer);
}

gboolean ts_accounts_may_share_queues(const TsAccounts *accounts)
{
    return accounts->may_share_queues;
}

typedef struct {
    const TsAccounts *accounts;
    TsPartSink sink;
    gint64 told_until;
    gint64 end;
    guint goal; /* the CPU that the present wait ends on */
} Teller;

/* Tells of the time from the last part up to `end`. */
static void tell_until(Teller *teller, TsPart part, gint64 end)
{
    end = MIN(end, teller->end);
    if (end <= teller->told_until)
        return;
    part.range = (TsRange){teller->told_until, end};
    teller->told_until = end;
    teller->sink.add(teller->sink.state, &part);
}

static TsPart with_cause(TsPart part, TsCauseKind kind, guint culprit, const char *name)
{
    part.kind = kind;
    part.culprit = culprit;
    part.name = name;
    part.is_masked = FALSE;
    return part;
}

/* Tells of the slices at one depth from `i` on, and returns the first that it did not pass. */
static guint split_by_nested(Teller *teller, const TsPart *part, gint64 end, guint i, guint depth, gint64 since)
{
    const TsInterrupts *interrupts = teller->accounts->interrupts;
    const TsSlices *slices = interrupts->cpus[part->cpu];
    while (i < slices->n && slices->items[i].depth >= depth && slices->items[i].begin < end) {
        const TsSlice *slice = &slices->items[i++];
        if (slice->depth > depth || MIN(slice->end, end) <= MAX(slice->begin, teller->told_until))
            continue;
        const TsPart inner = slice->begin >= since && !slice->is_unfinished
                                 ? with_cause(*part, TS_CAUSE_INTERRUPT, TS_NO_TASK,
                                              ts_labels_name(interrupts->labels, slice->label))
                                 : *part;
        tell_until(teller, *part, slice->begin);
        i = split_by_nested(teller, &inner, MIN(slice->end, end), i, depth + 1, since);
    }
    tell_until(teller, *part, end);
    return i;
}

/* Gives each moment to its innermost interrupt, and the rest to `part`. An interrupt that began before the
 * CPU's owner came (`since`) has itself lost the CPU, to another scheduler. */
static void split_by_interrupts(Teller *teller, const TsPart *part, gint64 end, gint64 since)
{
    const TsSlices *slices = teller->accounts->interrupts->cpus[part->cpu];
    guint outermost = MAX(ts_slices_seek(slices, teller->told_until), 1) - 1;
    while (outermost > 0 && slices->items[outermost].depth > 0)
        outermost--;
    split_by_nested(teller, part, end, outermost, 0, since);
}

static TsPart behind(const Teller *teller, TsPart part, guint owner)
{
    const TsSchedule *schedule = teller->accounts->schedule;
    if (teller->accounts->may_share_queues &&
        !ts_is_real_time(ts_task_prio_at(schedule->tasks[part.task], teller->told_until)))
        return with_cause(part, TS_CAUSE_TASK, TS_NO_TASK, NULL);
    return with_cause(part, TS_CAUSE_TASK, owner, schedule->tasks[owner]->name);
}

/* `waiting` is of unknown cause. */
static void split_by_owners(Teller *teller, TsPart waiting, gint64 end)
{
    const TsSchedule *schedule = teller->accounts->schedule;
    const TsSpans *owners = waiting.cpu < schedule->n_cpus ? &schedule->cpus[waiting.cpu] : &(const TsSpans){0};
    for (guint i = ts_spans_seek(owners, teller->told_until); i < owners->n && owners->times[i] < end; i++) {
        const TsSpanValue owner = owners->values[i];
        TsPart part = waiting;
        if (owner.kind == TS_SPAN_NONE)
            part.kind = part.cpu == teller->goal ? TS_CAUSE_IDLE : TS_CAUSE_MIGRATION;
        else if (ts_span_is_running(owner) && owner.ref == part.task)
            part.kind = TS_CAUSE_SWITCH_OUT;
        else if (ts_span_is_running(owner))
            part = behind(teller, part, owner.ref);
        split_by_interrupts(teller, &part, MIN(owners->times[i + 1], end), owners->times[i]);
    }
    tell_until(teller, waiting, end);
}

static void split_by_throttles(Teller *teller, TsPart waiting, gint64 end)
{
    const TsThrottleList throttles =
        ts_throttles_of(teller->accounts->throttles, waiting.task, (TsRange){teller->told_until, end});
    for (const TsThrottle *throttle = throttles.items;
         throttles.n > 0 && throttle < throttles.items + throttles.n; throttle++) {
        split_by_owners(teller, waiting, MIN(throttle->range.begin, end));
        TsPart held = with_cause(waiting, TS_CAUSE_THROTTLED, TS_NO_TASK, throttle->kind_name);
        held.throttle = throttle;
        tell_until(teller, held, MIN(throttle->range.end, end));
    }
    split_by_owners(teller, waiting, end);
}

static TsPart unknown_part(guint task, guint cpu)
{
    return (TsPart){.task = task, .cpu = cpu, .kind = TS_CAUSE_UNKNOWN, .culprit = TS_NO_TASK};
}

/* A span in which the task waited. Where it names no CPU, the task is taken to be on its way to the goal. */
static void tell_waiting(Teller *teller, guint task, TsSpanValue state, gint64 end)
{
    const gboolean names_cpu =
        (ts_span_is_running(state) || ts_span_is_runnable(state)) && state.ref != TS_NO_REF;
    TsPart part = unknown_part(task, names_cpu ? state.ref : teller->goal);
    part.is_preempted = state.kind == TS_SPAN_PREEMPTED;
    if (end > teller->told_until)
        split_by_throttles(teller, part, end);
}

void ts_account(const TsAccounts *accounts, guint task, TsRange range, TsPartSink sink)
{
    const TsTask *life = accounts->schedule->tasks[task];
    const TsSpans *states = &life->states;
    const TsPart unknown = unknown_part(task, TS_NO_CPU);
    Teller teller = {.accounts = accounts, .sink = sink, .told_until = range.begin, .end = range.end};
    guint stretch_end = 0;
    for (guint i = ts_spans_seek(states, range.begin); i < states->n && states->times[i] < range.end; i++) {
        const TsSpanValue state = states->values[i];
        const gint64 end = MIN(states->times[i + 1], range.end);
        tell_until(&teller, unknown, states->times[i]);
        if (ts_span_is_running(state)) {
            const TsPart run = with_cause(unknown_part(task, state.ref), TS_CAUSE_RUNNING, TS_NO_TASK, NULL);
            split_by_interrupts(&teller, &run, end, states->times[i]);
        } else if (ts_span_is_runnable(state)) {
            if (i >= stretch_end) {
                const TsRunnableStretch stretch = ts_runnable_stretch(states, i);
                stretch_end = stretch.last + 1;
                teller.goal = stretch.cpu;
            }
            tell_waiting(&teller, task, state, end);
        } else if (ts_span_is_asleep(state)) {
            tell_until(&teller, with_cause(unknown, TS_CAUSE_ASLEEP, TS_NO_TASK, NULL), end);
        } else if (i == 0 && life->waited_from != TS_NO_TIME) {
            tell_until(&teller, unknown, MIN(life->waited_from, end));
            teller.goal = states->values[1].ref;
            tell_waiting(&teller, task, state, end);
        }
    }
    tell_until(&teller, unknown, range.end);
}

/* On a real-time kernel, other tasks may run between the start of a handler and its wake-up. */
static void split_handler(Teller *teller, const TsWakeup *wakeup, TsPart handler, gint64 began)
{
    const TsSchedule *schedule = teller->accounts->schedule;
    const TsSpans *owners = &schedule->cpus[handler.cpu];
    for (guint i = ts_spans_seek(owners, teller->told_until); i < owners->n && owners->times[i] < wakeup->time;
         i++) {
        const TsSpanValue owner = owners->values[i];
        if (!ts_span_is_running(owner) || owner.ref == wakeup->waker || owners->times[i] < began)
            continue;
        const TsPart part = with_cause(handler, TS_CAUSE_TASK, owner.ref, schedule->tasks[owner.ref]->name);
        tell_until(teller, handler, owners->times[i]);
        split_by_interrupts(teller, &part, MIN(owners->times[i + 1], wakeup->time), owners->times[i]);
    }
    tell_until(teller, handler, wakeup->time);
}

/* Only a task that has interrupts off can keep a timer's interrupt out. Linux's interrupts cannot delay another
 * scheduler's timer. */
static void split_lateness(Teller *teller, const TsWakeup *wakeup, const TsTimer *timer, TsPart late)
{
    const TsAccounts *accounts = teller->accounts;
    const TsSpans *owners = &accounts->schedule->cpus[late.cpu];
    const gint64 end = timer->interrupt == TS_NO_TIME ? timer->handler : timer->interrupt;
    const gboolean is_in_interrupt =
        timer->interrupt != TS_NO_TIME ||
        ts_context_of_wakeup(accounts->interrupts, accounts->schedule, wakeup).kind == TS_CONTEXT_HARDIRQ;
    for (guint i = ts_spans_seek(owners, teller->told_until); i < owners->n && owners->times[i] < end; i++) {
        const TsSpanValue owner = owners->values[i];
        TsPart part = late;
        if (ts_span_is_running(owner)) {
            part = with_cause(late, late.kind, owner.ref, accounts->schedule->tasks[owner.ref]->name);
            part.is_masked = end - timer->deadline >= TS_SHORTEST_HOLD_OFF_NS &&
                             owners->times[i] <= timer->deadline && owners->times[i + 1] >= end &&
                             is_in_interrupt;
        }
        if (!is_in_interrupt || wakeup->flags & TS_WAKEUP_FOREIGN)
            tell_until(teller, part, MIN(owners->times[i + 1], end));
        else
            split_by_interrupts(teller, &part, MIN(owners->times[i + 1], end), owners->times[i]);
    }
    tell_until(teller, late, end);
}

static void tell_timer(Teller *teller, const TsWakeup *wakeup, const TsTimer *timer)
{
    TsPart part = unknown_part(wakeup->task, wakeup->waker_cpu);
    part.kind = TS_CAUSE_TIMER_LATE;
    split_lateness(teller, wakeup, timer, part);
    part.kind = TS_CAUSE_TIMER_INTERRUPT;
    tell_until(teller, part, timer->handler);
    part.kind = TS_CAUSE_TIMER_HANDLER;
    split_handler(teller, wakeup, part, timer->handler);
}

void ts_account_timer(const TsAccounts *accounts, const TsWakeup *wakeup, TsRange range, TsPartSink sink)
{
    Teller teller = {.accounts = accounts, .sink = sink, .told_until = range.begin, .end = range.end};
    tell_timer(&teller, wakeup, ts_timers_find(accounts->timers, wakeup));
}

void ts_account_wait(const TsAccounts *accounts, const TsWait *wait, TsPartSink sink)
{
    const TsSpans *states = &accounts->schedule->tasks[wait->task]->states;
    const TsPart unknown = unknown_part(wait->task, wait->cpu);
    Teller teller = {.accounts = accounts,
                     .sink = sink,
                     .told_until = wait->range.begin,
                     .end = wait->range.end,
                     .goal = wait->cpu};
    if (wait->wakeup && wait->range.begin < wait->wakeup->time)
        tell_timer(&teller, wait->wakeup, ts_timers_find(accounts->timers, wait->wakeup));
    for (guint i = ts_spans_seek(states, teller.told_until);
         i < states->n && states->times[i] < wait->range.end; i++) {
        tell_until(&teller, unknown, states->times[i]);
        tell_waiting(&teller, wait->task, states->values[i], MIN(states->times[i + 1], wait->range.end));
    }
    tell_until(&teller, unknown, wait->range.end);
}
