/* Linux's hrtimers as a source of timers. */
#include "analyses/waits/armed-timers.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/wake-context.h"
#include "analyses/waits/yields.h"
#include "model/function-name.h"
#include "model/logger.h"
#include "model/scan.h"

/* A handler in an interrupt, inside a handler in a softirq, which may be preempted meanwhile. */
#define MAX_NESTING 2
/* Further from the trace's monotonic clock than this, a timer is on another clock. */
#define MAX_CLOCK_DISTANCE_NS 1000000000
#define DEADLINE_PRIO (-1)

typedef struct {
    TsFiring firing;
    gint64 began;
    guint32 event;
    gboolean is_timer_known;
    TsArmedTimer timer;
} Handler;

typedef struct {
    TsTimerBatch batch;
    TsTimerBatch previous;
} Queue;

typedef struct {
    guint n_open;
    Handler open[MAX_NESTING];
    Queue hard;
    Queue soft; /* whose batches the hard ones may interrupt */
} CpuState;

typedef struct {
    TsTrace *trace;
    TsTimers *timers;
    const TsSchedule *schedule;
    const TsInterrupts *interrupts;
    const TsCoverage *coverage;
    TsArmedTimers *armed;
    guint n_cpus;
    CpuState *cpus;
    gboolean has_yield_calls;
    gboolean is_clock_ns;
    gboolean is_clock_monotonic;
} Builder;

enum {
    FIELD_ADDRESS,
    FIELD_FUNCTION,
    FIELD_TIME,
    FIELD_SOFT_EXPIRES
};

static TsTimedWaitKind classify_start(const Builder *builder, const TsEvent *event, guint index,
                                      const TsField *function)
{
    const TsText name = ts_event_function_name(builder->trace, event, function);
    if (ts_text_equals(name, "hrtimer_wakeup"))
        return TS_TIMED_SLEEP;
    const TsTask *task =
        ts_text_equals(name, "dl_task_timer") ? ts_schedule_logger(builder->schedule, event) : NULL;
    return task && ts_task_prio_at(task, event->time) == DEADLINE_PRIO &&
                   ts_timer_start_is_yield(builder->interrupts, index, builder->has_yield_calls)
               ? TS_TIMED_YIELD
               : TS_TIMED_NONE;
}

static void on_start(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    const gint64 address = ts_event_int(event, fields[FIELD_ADDRESS], TS_HIDDEN_ADDRESS);
    const gint64 expires = ts_event_int(event, fields[FIELD_TIME], TS_NO_TIME);
    const TsTimedWaitKind awaited_as = classify_start(builder, event, index, fields[FIELD_FUNCTION]);
    const TsTask *task = address == TS_HIDDEN_ADDRESS || awaited_as != TS_TIMED_NONE
                             ? ts_schedule_logger(builder->schedule, event)
                             : NULL;
    const TsArmedTimer timer = {
        .address = address,
        .function = ts_event_text(event, fields[FIELD_FUNCTION]),
        .expires = expires,
        .soft_expires = ts_event_int(event, fields[FIELD_SOFT_EXPIRES], expires),
        .started = event->time,
        .cpu = event->cpu,
        .task = task ? task->index : TS_NO_TASK,
        .awaited_as = task ? awaited_as : TS_TIMED_NONE,
    };
    ts_armed_timers_start(builder->armed, &timer);
    if (timer.awaited_as == TS_TIMED_SLEEP)
        ts_timers_add_sleep_start(builder->timers, timer.task, timer.started);
}

/* A batch's first event is the nearest to its reading of the clock. */
static void follow_batch(const Builder *builder, Queue *queue, gint64 now, gint64 time)
{
    if (now == queue->batch.now)
        return;
    const gboolean is_same_clock =
        builder->is_clock_monotonic && now >= 0 && now <= time && time - now < MAX_CLOCK_DISTANCE_NS;
    *queue = (Queue){.batch = {now, is_same_clock ? now : time}, .previous = queue->batch};
}

static void on_entry(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    if (event->cpu >= builder->n_cpus)
        return;
    CpuState *cpu = &builder->cpus[event->cpu];
    const TsContextKind context = ts_context_of_event(builder->interrupts, index).kind;
    Queue *queue = context == TS_CONTEXT_SOFTIRQ ? &cpu->soft : &cpu->hard;
    follow_batch(builder, queue, ts_event_int(event, fields[FIELD_TIME], TS_NO_TIME), event->time);

    if (cpu->n_open == MAX_NESTING)
        memmove(cpu->open, cpu->open + 1, --cpu->n_open * sizeof(Handler));
    Handler *handler = &cpu->open[cpu->n_open++];
    *handler = (Handler){
        .firing = {.address = ts_event_int(event, fields[FIELD_ADDRESS], TS_HIDDEN_ADDRESS),
                   .function = ts_event_text(event, fields[FIELD_FUNCTION]),
                   .cpu = event->cpu,
                   .batch = queue->batch,
                   .previous = context == TS_CONTEXT_UNTOLD ? (TsTimerBatch){TS_NO_TIME} : queue->previous},
        .began = event->time,
        .event = index,
    };
    /* Now, since the handler may start its timer again. */
    handler->is_timer_known = ts_armed_timers_take(builder->armed, handler->firing.address, &handler->timer);
}

/* Whether nobody can have started the timer again unseen. That moves it to the starter's CPU as a rule, so a
 * gap elsewhere leaves no doubt of one that stayed on its CPU and fired at the first chance. */
static gboolean is_last_start(const Builder *builder, const TsArmedTimer *timer, const TsFiring *firing)
{
    if (ts_coverage_is_whole(builder->coverage, TS_NO_CPU, timer->started, firing->batch.time))
        return TRUE;
    return timer->cpu == firing->cpu && timer->soft_expires <= firing->batch.now &&
           !ts_timer_was_passed_over(timer, firing) &&
           ts_coverage_is_whole(builder->coverage, firing->cpu, timer->started, firing->batch.time);
}

/* Lateness is a difference on the timer's own clock, so the trace's clock may have any offset. */
static gint64 find_deadline(const Builder *builder, const TsArmedTimer *timer, const TsFiring *firing)
{
    gint64 deadline;
    if (!builder->is_clock_ns || timer->expires < 0 || firing->batch.now < 0 ||
        !is_last_start(builder, timer, firing) ||
        __builtin_sub_overflow(firing->batch.time, firing->batch.now - timer->expires, &deadline))
        return TS_NO_TIME;
    return deadline;
}

static void end_handler(Builder *builder, Handler *handler, guint32 last_event)
{
    TsTimerExpiry expiry = {.deadline = TS_NO_TIME,
                            .interrupt = TS_NO_TIME,
                            .first_event = handler->event,
                            .last_event = last_event};
    if (!handler->is_timer_known && ts_armed_timers_has_hidden(builder->armed))
        handler->is_timer_known = ts_armed_timers_take_hidden(
            builder->armed, &handler->firing, ts_timers_first_woken(builder->timers, &expiry), &handler->timer);
    const TsArmedTimer *timer = &handler->timer;
    const gint64 due = handler->is_timer_known ? find_deadline(builder, timer, &handler->firing) : TS_NO_TIME;
    if (due != TS_NO_TIME) {
        /* A timer set for the past is due when it is set. */
        expiry.deadline = MAX(due, timer->started);
        expiry.has_date = TRUE;
        expiry.date = timer->expires;
    }
    ts_timers_add(builder->timers, &expiry);
    if (due != TS_NO_TIME && timer->awaited_as != TS_TIMED_NONE)
        ts_timers_add_timed_wait(builder->timers, timer->task,
                                 &(TsTimedWait){.kind = timer->awaited_as,
                                                .began = timer->started,
                                                .date = timer->expires,
                                                .due = MIN(due, handler->began),
                                                .fired = handler->began});
}

static void on_exit_event(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    if (event->cpu >= builder->n_cpus)
        return;
    CpuState *cpu = &builder->cpus[event->cpu];
    const gint64 address = ts_event_int(event, fields[FIELD_ADDRESS], TS_HIDDEN_ADDRESS);
    while (cpu->n_open > 0) {
        Handler *handler = &cpu->open[--cpu->n_open];
        if (handler->firing.address != address)
            continue;
        if (ts_coverage_is_whole(builder->coverage, event->cpu, handler->began, event->time))
            end_handler(builder, handler, index);
        return;
    }
}

/* LTTng's clock is named as our recorder's, but has the time of day added. */
static gboolean is_clock_monotonic(const TsStore *store)
{
    return g_strcmp0(ts_store_property(store, TS_PROPERTY_CLOCK), "mono") == 0 ||
           g_strcmp0(ts_store_property(store, TS_PROPERTY_TRACER), "timeslice") == 0;
}

static void collect(const TsTimerSource *source, TsTrace *trace, TsTimers *timers, GCancellable *cancellable)
{
    static const TsEventRule rules[] = {
        {"hrtimer_start|timer_hrtimer_start", on_start, {"hrtimer", "function", "expires", "softexpires"}},
        {"hrtimer_expire_entry|timer_hrtimer_expire_entry", on_entry, {"hrtimer", "function", "now"}},
        {"hrtimer_expire_exit|timer_hrtimer_expire_exit", on_exit_event, {"hrtimer"}},
    };
    const TsStore *store = ts_trace_store(trace);
    g_autoptr(TsArmedTimers) armed = ts_armed_timers_new();
    g_autofree CpuState *cpus = g_new0(CpuState, store->n_cpus);
    Builder builder = {
        .trace = trace,
        .timers = timers,
        .schedule = ts_trace_schedule(trace),
        .interrupts = ts_interrupts(trace, NULL),
        .armed = armed,
        .n_cpus = store->n_cpus,
        .cpus = cpus,
        .has_yield_calls = ts_has_yield_calls(store),
        .is_clock_ns = !ts_store_property(store, TS_PROPERTY_CLOCK_IS_NOT_NS),
        .is_clock_monotonic = is_clock_monotonic(store),
    };
    g_autoptr(TsScan) scan = ts_scan_new(store);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), &builder);
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    builder.coverage = coverage;
    ts_scan_run(scan, cancellable);
}

static const TsTimerSource hrtimers = {collect};
TS_REGISTER(ts_timer_source_register, hrtimers)
