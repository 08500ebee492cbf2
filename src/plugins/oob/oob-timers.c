/* Interrupts and timers: which expiry made a wake-up, and when it was due on the trace's clock. */
#include "analysis.h"

#define HANDLER_ENTRIES "irq_handler_entry|local_timer_entry"
#define HANDLER_EXITS "irq_handler_exit|local_timer_exit"

typedef struct {
    gint64 key;
    TimerKind kind;
    gint64 started;
    gint64 date; /* or NO_TIME */
    gint64 interval;
    gboolean is_monotonic;
    gboolean is_on_trace_clock;
} Timer;

void timers_begin(Analysis *analysis)
{
    analysis->has_outer_interrupts = has_events(analysis->trace, ON_OUTER_ENTRY);
    /* An entry alone has no length. */
    analysis->has_interrupts = analysis->has_outer_interrupts
                                   ? has_events(analysis->trace, ON_OUTER_EXIT)
                                   : host->has_event(analysis->trace, HANDLER_ENTRIES, NULL) &&
                                         host->has_event(analysis->trace, HANDLER_EXITS, NULL);
}

gint64 later(gint64 time, gint64 ns)
{
    gint64 sum;
    return time == NO_TIME || ns < 0 || __builtin_add_overflow(time, ns, &sum) ? NO_TIME : sum;
}

void timers_program(const Analysis *analysis, const TsPluginEvent *event, gint64 tick)
{
    Cpu *cpu = cpu_of(analysis, event);
    if (!cpu)
        return;
    cpu->tick = tick;
    cpu->tick_set = event->time;
    cpu->has_tick_fired = FALSE;
    cpu->first_date = NO_TIME;
    cpu->is_expiring = FALSE;
}

void timers_start(const Analysis *analysis, const TsPluginEvent *event, TimerSetting setting)
{
    if (setting.key == 0)
        return;
    Timer *timer = g_hash_table_lookup(analysis->timers, &setting.key);
    if (!timer) {
        timer = g_memdup2(&(Timer){setting.key}, sizeof *timer);
        g_hash_table_add(analysis->timers, timer);
    }
    const gboolean is_relative = setting.mode == TIMER_RELATIVE;
    const gboolean is_monotonic = setting.mode == TIMER_MONOTONIC;
    *timer = (Timer){
        .key = setting.key,
        .kind = setting.kind,
        .started = event->time,
        .date = later(is_relative ? event->time : 0, setting.value),
        .interval = setting.interval,
        .is_monotonic = is_monotonic,
        .is_on_trace_clock =
            is_relative || (is_monotonic && g_str_equal(host->facts(analysis->trace)->clock, "mono")),
    };
}

/* The tick was programmed for the first timer that it serves. The others are due by as much later as their
 * dates. */
static gint64 deadline_by_tick(const Analysis *analysis, const TsPluginEvent *event, const Timer *timer)
{
    Cpu *cpu = cpu_of(analysis, event);
    if (cpu->tick == NO_TIME || cpu->tick > event->time ||
        host->has_loss(analysis->trace, event->cpu, cpu->tick_set, event->time))
        return NO_TIME;
    /* Linux's tick is put off while the core has the CPU, so its date says nothing. */
    if (!timer || !timer->is_monotonic || timer->date == NO_TIME || timer->kind == TIMER_HOST)
        return cpu->tick;
    if (cpu->first_date == NO_TIME)
        cpu->first_date = timer->date;
    return MIN(event->time, later(cpu->tick, MAX(timer->date - cpu->first_date, 0)));
}

static void advance(Timer *timer, gint64 now)
{
    const gboolean has_skipped = timer->is_on_trace_clock && timer->date != NO_TIME && timer->date < now;
    if (timer->interval <= 0)
        timer->date = NO_TIME;
    else if (has_skipped)
        timer->date = later(now - (now - timer->date) % timer->interval, timer->interval);
    else
        timer->date = later(timer->date, timer->interval);
}

void timers_expire(const Analysis *analysis, const TsPluginEvent *event, gint64 key, TimerKind kind)
{
    Cpu *cpu = cpu_of(analysis, event);
    if (!cpu)
        return;
    Timer *timer = g_hash_table_lookup(analysis->timers, &key);
    if (timer && kind != TIMER_OTHER)
        timer->kind = kind;
    if (timer && host->has_loss(analysis->trace, NO_ID, timer->started, event->time))
        timer->date = timer->started = NO_TIME;

    Expiry expiry = {kind, event->time, NO_TIME, deadline_by_tick(analysis, event, timer), NO_TIME};
    if (timer) {
        expiry.kind = timer->kind;
        expiry.started = timer->started;
        expiry.date = timer->date;
        if (expiry.deadline == NO_TIME && timer->is_on_trace_clock)
            expiry.deadline = MIN(timer->date, event->time);
        advance(timer, event->time);
    }
    const gboolean is_due_by_handler = cpu->handler != NO_TIME && expiry.deadline <= cpu->handler;
    expiry.handler_event = is_due_by_handler ? cpu->handler_event : event->index;
    cpu->has_tick_fired |= cpu->tick <= event->time;
    cpu->expiry = expiry;
    cpu->is_expiring = expiry.kind != TIMER_HOST;
    cpu->expired[expiry.kind] = event->time;
}

const Expiry *timers_cause(const Analysis *analysis, const TsPluginEvent *event)
{
    const Cpu *cpu = cpu_of(analysis, event);
    if (!cpu || !cpu->is_expiring ||
        (cpu->interrupt == NO_TIME && event->time - cpu->expiry.time > AFTERMATH_NS) ||
        host->has_loss(analysis->trace, event->cpu, cpu->expiry.time, event->time))
        return NULL;
    return &cpu->expiry;
}

gboolean timers_just_expired(const Cpu *cpu, TimerKind kind, gint64 time)
{
    return cpu->expired[kind] != NO_TIME && time - cpu->expired[kind] <= AFTERMATH_NS;
}

static void leave_interrupt(Cpu *cpu)
{
    /* A tick serves one interrupt. If the trace lacks the next one, a timer must not seem a period late. */
    if (cpu->has_tick_fired)
        cpu->tick = NO_TIME;
    cpu->interrupt = cpu->handler = NO_TIME;
    cpu->is_expiring = FALSE;
}

void timers_switch(Cpu *cpu)
{
    leave_interrupt(cpu);
    for (TimerKind kind = 0; kind < N_TIMER_KINDS; kind++)
        cpu->expired[kind] = NO_TIME;
}

static void on_outer_entry(void *state, const TsPluginEvent *event)
{
    Cpu *cpu = cpu_of(state, event);
    if (!cpu)
        return;
    leave_interrupt(cpu);
    cpu->interrupt = event->time;
}

static void on_outer_exit(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    Cpu *cpu = cpu_of(analysis, event);
    if (!cpu)
        return;
    const Thread *thread = find_thread(state, event->tid);
    if (thread && cpu->interrupt != NO_TIME &&
        !host->has_loss(analysis->trace, event->cpu, cpu->interrupt, event->time))
        g_array_append_vals(thread->interrupts,
                            &(TsPluginPlace){cpu->interrupt, event->time, thread->tid, event->cpu}, 1);
    leave_interrupt(cpu);
}

static void on_handler_entry(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    Cpu *cpu = cpu_of(analysis, event);
    if (!cpu)
        return;
    if (!analysis->has_outer_interrupts)
        on_outer_entry(state, event);
    cpu->handler = event->time;
    cpu->handler_event = event->index;
}

static void on_handler_exit(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    Cpu *cpu = cpu_of(analysis, event);
    if (!analysis->has_outer_interrupts)
        on_outer_exit(state, event);
    if (cpu) {
        cpu->handler = NO_TIME;
        cpu->is_expiring = FALSE;
    }
}

static void on_system_call(void *state, const TsPluginEvent *event)
{
    Cpu *cpu = cpu_of(state, event);
    if (cpu)
        leave_interrupt(cpu);
}

const Rule timer_rules[] = {
    {ON_OUTER_ENTRY, on_outer_entry}, {ON_OUTER_EXIT, on_outer_exit}, {ON_CALL, on_system_call}, {0}};

const TsPluginRule handler_rules[] = {
    {HANDLER_ENTRIES, on_handler_entry}, {HANDLER_EXITS, on_handler_exit}, {0}};
