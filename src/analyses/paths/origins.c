#include "analyses/paths/origins.h"

#include "analyses/waits/wake-context.h"
#include "model/housekeeping.h"
#include "model/logger.h"

/* From a disk's completion to the wake-up that it makes, where no traced handler holds them together. */
#define MAX_COMPLETION_NS 200000

#define NET_RX 3

/* Goes back from a wake-up, one handing-over at a time. */
typedef struct {
    const TsPaths *paths;
    const TsWakeup *wakeup;
    TsRange rest; /* of the sleep, still to be explained */
    GArray *legs;
    TsPathGuesses guesses;
} Search;

/* An event, and what logged it. */
typedef struct {
    guint32 event;
    TsContext context;
    const TsTask *host;   /* the task that had the CPU, or NULL */
    const TsTimer *timer; /* the one that is known to have made a wake-up, or NULL */
    gboolean is_timer;
} Act;

static const TsSlot *slot_of(const Search *search, guint32 event)
{
    return ts_store_slot(search->paths->interrupts->store, event);
}

static Act act_at(const Search *search, guint32 index)
{
    const TsPaths *paths = search->paths;
    const TsEvent event = ts_store_event(paths->interrupts->store, index);
    Act act = {.event = index,
               .context = ts_context_of_event(paths->interrupts, index),
               .host = ts_schedule_logger(paths->schedule, &event)};
    if (act.context.kind == TS_CONTEXT_UNTOLD && act.host)
        act.context.kind = TS_CONTEXT_TASK;
    return act;
}

/* Explains the rest from `since` on. */
static void add_leg(Search *search, gint64 since, TsLeg leg)
{
    leg.range = (TsRange){CLAMP(since, search->rest.begin, search->rest.end), search->rest.end};
    search->rest.end = leg.range.begin;
    if (leg.range.end > leg.range.begin)
        g_array_append_val(search->legs, leg);
}

static void follow_host(Search *search, gint64 since, const Act *act)
{
    add_leg(search, since, (TsLeg){.task = act->host->index, .kind = TS_CAUSE_RUNNING, .bound = act->event});
}

static void end_in(Search *search, gint64 since, TsCauseKind kind, const char *name)
{
    add_leg(search, since, (TsLeg){.task = search->wakeup->task, .kind = kind, .name = name});
}

static const char *name_of(const Search *search, const TsSlice *interrupt)
{
    return interrupt ? ts_labels_name(search->paths->interrupts->labels, interrupt->label) : NULL;
}

static gboolean is_named(const TsTask *task, const char *prefixes)
{
    return task && ts_spellings_contain(prefixes, task->name);
}

/* Whether an earlier event of the same CPU was logged by the same code, and not by what that interrupted. */
static gboolean shares_context(const Search *search, const Act *act, guint32 earlier)
{
    const Act other = act_at(search, earlier);
    return other.context.kind == act->context.kind && other.host == act->host;
}

static const TsJob *find_timer(const Search *search, const Act *act)
{
    const TsJob *timer = ts_jobs_timer_at(search->paths->jobs, slot_of(search, act->event)->cpu, act->event);
    return timer && (act->timer || shares_context(search, act, timer->first_event)) ? timer : NULL;
}

static const TsJob *find_request(const Search *search, const Act *act, const TsJob *timer)
{
    const TsSlot *slot = slot_of(search, act->event);
    const TsJob *request = ts_jobs_request_before(search->paths->jobs, slot->cpu, act->event);
    if (!request)
        return NULL;
    if (timer)
        return request->first_event > timer->first_event ? request : NULL;
    if (act->context.interrupt)
        return request->first_event > ts_interrupts_run(search->paths->interrupts, act->context.interrupt).event
                   ? request
                   : NULL;
    const gboolean completes = act->context.kind != TS_CONTEXT_TASK || is_named(act->host, "irq/*|kworker/*");
    return completes && slot->time - slot_of(search, request->first_event)->time < MAX_COMPLETION_NS &&
                   shares_context(search, act, request->first_event)
               ? request
               : NULL;
}

static gboolean has_deadline(const Act *act)
{
    return act->timer && act->timer->deadline != TS_NO_TIME;
}

/* A softirq that is left to a thread waits for that thread's turn. */
static void follow_softirq_thread(Search *search, const Act *act, gboolean is_timer)
{
    if (act->context.kind != TS_CONTEXT_SOFTIRQ || !ts_task_runs_softirqs(act->host))
        return;
    const TsInterruptRun run = act->context.interrupt
                                   ? ts_interrupts_run(search->paths->interrupts, act->context.interrupt)
                                   : (TsInterruptRun){.raise_event = TS_NO_EVENT};
    /* One raise serves every timer that falls due until the softirq runs, so it dates none of them. */
    if (is_timer && has_deadline(act)) {
        const TsWakeup *called =
            ts_waits_wakeup_before(search->paths->waits, act->host->index, act->timer->handler, act->event);
        follow_host(search, MAX(act->timer->deadline, called ? called->time : G_MININT64), act);
    } else if (!is_timer && run.raise_event != TS_NO_EVENT) {
        follow_host(search, run.begin - ts_interrupts_raise_delay(search->paths->interrupts, &run), act);
    }
}

/* Without raises: the network's softirq follows a device's interrupt, a timer, or else the task that sent
 * through the loopback device. */
static void guess_raiser(Search *search, const Act *act)
{
    const TsInterrupts *interrupts = search->paths->interrupts;
    const TsSlice *before = act->context.interrupt;
    const TsInterruptSource *source = ts_interrupts_source(interrupts, before->label);
    if (search->paths->sees_raises || source->number != NET_RX)
        return;
    search->guesses |= TS_PATH_GUESSES_RAISE;
    while (source && source->kind == TS_INTERRUPT_SOFT && !source->is_timer) {
        before = ts_interrupt_just_left(interrupts, ts_interrupts_run(interrupts, before).event);
        source = before ? ts_interrupts_source(interrupts, before->label) : NULL;
    }
    if (source && source->kind == TS_INTERRUPT_SOFT)
        end_in(search, G_MININT64, TS_CAUSE_TIMER, NULL);
    else if (source && !source->is_timer)
        end_in(search, G_MININT64, TS_CAUSE_ASLEEP, name_of(search, before));
    else if (act->host)
        follow_host(search, G_MININT64, act);
}

/* Returns the event that handed the act its job, or TS_NO_EVENT if the path goes no further back. */
static guint32 explain_softirq(Search *search, const Act *act)
{
    const TsInterruptRun run = ts_interrupts_run(search->paths->interrupts, act->context.interrupt);
    if (run.raise_event == TS_NO_EVENT) {
        guess_raiser(search, act);
        return TS_NO_EVENT;
    }
    const Act raise = act_at(search, run.raise_event);
    const gint64 raised = run.begin - ts_interrupts_raise_delay(search->paths->interrupts, &run);
    if (raise.context.kind == TS_CONTEXT_TASK && raise.host && raise.host == act->host)
        follow_host(search, raised, act);
    else
        end_in(search, raised, TS_CAUSE_ASLEEP, name_of(search, act->context.interrupt));
    return run.raise_event;
}

/* Likewise. */
static guint32 explain_act(Search *search, const Act *act)
{
    const TsJob *timer = find_timer(search, act);
    const TsJob *request = find_request(search, act, timer);
    follow_softirq_thread(search, act, timer || act->is_timer);
    guint32 handover = TS_NO_EVENT;
    if (request) {
        end_in(search, G_MININT64, TS_CAUSE_DISK, request->name);
    } else if (timer || act->is_timer) {
        if (has_deadline(act))
            add_leg(search, act->timer->deadline,
                    (TsLeg){.kind = TS_CAUSE_TIMER_LATE, .wakeup = search->wakeup});
        end_in(search, G_MININT64, TS_CAUSE_TIMER, timer ? timer->name : NULL);
    } else if (act->context.kind == TS_CONTEXT_TASK && act->host) {
        const TsJob *work = ts_jobs_work_at(search->paths->jobs, act->host->index, act->event);
        handover = work ? work->queued_by : TS_NO_EVENT;
        follow_host(search, work ? slot_of(search, handover)->time : G_MININT64, act);
    } else if (act->context.kind == TS_CONTEXT_SOFTIRQ && act->context.interrupt) {
        handover = explain_softirq(search, act);
    }
    if (handover == TS_NO_EVENT)
        end_in(search, G_MININT64, TS_CAUSE_ASLEEP, name_of(search, act->context.interrupt));
    return handover;
}

/* The first step goes by the waker that `explain` and the hover name. */
static Act act_of_wakeup(Search *search, const TsWakeup *wakeup, TsWaker waker)
{
    const TsPaths *paths = search->paths;
    Act act = act_at(search, wakeup->event);
    if (waker.kind == TS_WAKER_TASK) {
        search->guesses |= waker.is_inferred ? TS_PATH_GUESSES_WAKER : 0;
        return (Act){
            .event = wakeup->event, .context = {TS_CONTEXT_TASK}, .host = paths->schedule->tasks[waker.task]};
    }
    act.context = ts_context_of_wakeup(paths->interrupts, paths->schedule, wakeup);
    if (act.context.kind == TS_CONTEXT_TASK)
        act.context.kind = TS_CONTEXT_UNTOLD;
    act.timer = ts_timers_find(paths->timers, wakeup);
    act.is_timer = waker.kind == TS_WAKER_TIMER;
    return act;
}

TsPathGuesses ts_explain_sleep(const TsPaths *paths, const TsWakeup *wakeup, TsRange sleep, GArray *legs)
{
    Search search = {.paths = paths, .wakeup = wakeup, .rest = sleep, .legs = legs};
    const TsWaker waker = ts_walk_waker(paths->walk, wakeup);
    if (waker.kind == TS_WAKER_UNKNOWN) {
        end_in(&search, G_MININT64, TS_CAUSE_ASLEEP, NULL);
        return 0;
    }
    Act act = act_of_wakeup(&search, wakeup, waker);
    for (guint32 event; (event = explain_act(&search, &act)) != TS_NO_EVENT && search.rest.end > sleep.begin;) {
        act = act_at(&search, event);
        act.is_timer = act.context.interrupt &&
                       ts_interrupts_source(paths->interrupts, act.context.interrupt->label)->is_timer;
    }
    return search.guesses;
}
