/* Interrupts and timers: which expiry made a wake-up, and when it was due on the trace's clock. */
#include "analysis.h"

#define OUTER_ENTRIES "irq_pipeline_entry|cobalt_irq_entry|cobalt_clock_entry"
#define OUTER_EXITS "irq_pipeline_exit|cobalt_irq_exit|cobalt_clock_exit"
#define HANDLER_ENTRIES "irq_handler_entry|local_timer_entry"
#define HANDLER_EXITS "irq_handler_exit|local_timer_exit"
#define TICK_EVENT "cobalt_tick_shot"
#define TICK_FIELDS "secs", "nsecs", "delta", "_text"

enum {
    NS_PER_US = 1000,
    NS_PER_SECOND = 1000000000,
    /* Text rounds both a time and a delay to microseconds. */
    SAME_CLOCK_NS = 5000,
    MODE_RELATIVE = 0,
    MODE_ABSOLUTE = 1,
};

typedef struct {
    gint64 address;
    TimerKind kind;
    gint64 started;
    gint64 date; /* or NO_TIME */
    gint64 interval;
    gboolean is_monotonic;
    gboolean is_on_trace_clock;
} Timer;

/* tick_shot tells the next tick on the `local` clock, whatever the trace's is. It also tells the delay, in
 * nanoseconds or microseconds as the release has it. In the right unit, the two differ by a constant. */
typedef struct {
    gboolean has_ticks;
    gint64 least[2];
    gint64 most[2];
} TickSurvey;

typedef struct {
    gint64 programmed; /* or NO_TIME */
    gint64 delay;      /* or -1 */
} Tick;

/* The next number of a text, which it moves past; -1 if there is none. */
static gint64 take_number(TsPluginField *text)
{
    gint64 number = -1;
    for (; text->length > 0 && (number < 0 || g_ascii_isdigit(*text->bytes)); text->bytes++, text->length--)
        if (g_ascii_isdigit(*text->bytes) && number <= G_MAXUINT32)
            number = MAX(number, 0) * 10 + g_ascii_digit_value(*text->bytes);
    return number;
}

/* Text has "next tick at 3.852862 (delay: 2245 us)" in the place of fields. */
static Tick read_tick(const TsPluginEvent *event)
{
    TsPluginField text = event->fields[3];
    const gboolean is_prose = event->fields[0].kind != TS_PLUGIN_INTEGER;
    const gint64 seconds = is_prose ? take_number(&text) : integer_of(event, 0, -1);
    const gint64 ns = is_prose ? take_number(&text) * NS_PER_US : integer_of(event, 1, -1);
    const gint64 delay = is_prose ? take_number(&text) : integer_of(event, 2, -1);
    const gboolean is_time = seconds >= 0 && seconds <= G_MAXUINT32 && ns >= 0 && ns < NS_PER_SECOND;
    return (Tick){is_time ? seconds * NS_PER_SECOND + ns : NO_TIME,
                  delay >= 0 && delay <= G_MAXUINT32 ? delay : -1};
}

static void survey_tick(void *state, const TsPluginEvent *event)
{
    TickSurvey *survey = state;
    const Tick tick = read_tick(event);
    if (tick.programmed == NO_TIME || tick.delay < 0 || event->time < 0 || event->time > G_MAXINT64 / 2)
        return;
    for (guint unit = 0; unit < 2; unit++) {
        const gint64 offset = tick.programmed - event->time - tick.delay * (unit ? NS_PER_US : 1);
        survey->least[unit] = survey->has_ticks ? MIN(survey->least[unit], offset) : offset;
        survey->most[unit] = survey->has_ticks ? MAX(survey->most[unit], offset) : offset;
    }
    survey->has_ticks = TRUE;
}

/* 0 if tick_shot is on the trace's clock; else the unit of its delay, or NO_VALUE if the ticks leave that open.
 */
static gint64 find_delay_unit(TsPluginTrace *trace)
{
    static const TsPluginRule rules[] = {{TICK_EVENT, survey_tick, {TICK_FIELDS}}, {0}};
    TickSurvey survey = {0};
    if (g_str_equal(host->facts(trace)->clock, "local"))
        return 0;
    host->scan(trace, rules, &survey);
    for (guint unit = 0; unit < 2; unit++)
        if (ABS(survey.least[unit]) < SAME_CLOCK_NS)
            return 0;
    const gint64 spread_in_ns = survey.most[0] - survey.least[0];
    const gint64 spread_in_us = survey.most[1] - survey.least[1];
    return spread_in_ns == spread_in_us ? NO_VALUE : spread_in_ns < spread_in_us ? 1 : NS_PER_US;
}

void timers_start(Analysis *analysis)
{
    analysis->has_outer_interrupts = host->has_event(analysis->trace, OUTER_ENTRIES, NULL);
    analysis->has_interrupts = host->has_event(analysis->trace, OUTER_ENTRIES "|" HANDLER_ENTRIES, NULL);
    analysis->tick_delay_unit = find_delay_unit(analysis->trace);
}

/* NO_TIME if `ns` is not a delay that a timer can have. */
static gint64 later(gint64 time, gint64 ns)
{
    gint64 sum;
    return time == NO_TIME || ns < 0 || __builtin_add_overflow(time, ns, &sum) ? NO_TIME : sum;
}

static void on_tick_shot(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    Cpu *cpu = cpu_of(analysis, event);
    if (!cpu)
        return;
    const gint64 unit = analysis->tick_delay_unit;
    const Tick tick = read_tick(event);
    if (unit == 0)
        cpu->tick = tick.programmed;
    else
        cpu->tick = unit == NO_VALUE ? NO_TIME : later(event->time, tick.delay * unit);
    cpu->tick_set = event->time;
    cpu->first_date = NO_TIME;
    cpu->is_expiring = FALSE;
}

static TimerKind kind_of(const TsPluginField *name)
{
    static const char *const prefixes[] = {
        [TIMER_HOST] = "[host-timer",         [TIMER_TP] = "[tp-tick",
        [TIMER_QUOTA_LIMIT] = "[quota-limit", [TIMER_QUOTA_REFILL] = "[quota-refill",
        [TIMER_SPORADIC_DROP] = "pss-drop",
    };
    for (TimerKind kind = TIMER_HOST; kind < N_TIMER_KINDS; kind++)
        if (field_starts_with(name, prefixes[kind]))
            return kind;
    return TIMER_OTHER;
}

static void on_timer_start(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    const gint64 address = integer_of(event, 0, 0);
    if (address == 0)
        return;
    Timer *timer = g_hash_table_lookup(analysis->timers, &address);
    if (!timer) {
        timer = g_memdup2(&(Timer){address}, sizeof *timer);
        g_hash_table_add(analysis->timers, timer);
    }
    const gint64 mode = integer_of(event, 4, NO_VALUE);
    const gboolean is_relative = mode == MODE_RELATIVE || field_starts_with(&event->fields[4], "rel");
    const gboolean is_monotonic = mode == MODE_ABSOLUTE || field_starts_with(&event->fields[4], "abs");
    *timer = (Timer){
        .address = address,
        .kind = kind_of(&event->fields[1]),
        .started = event->time,
        .date = later(is_relative ? event->time : 0, integer_of(event, 2, -1)),
        .interval = integer_of(event, 3, 0),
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
    /* Linux's tick is put off while Cobalt has the CPU, so its date says nothing. */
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

static void on_timer_expire(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    Cpu *cpu = cpu_of(analysis, event);
    if (!cpu)
        return;
    const gint64 address = integer_of(event, 0, 0);
    Timer *timer = g_hash_table_lookup(analysis->timers, &address);
    if (timer && host->has_loss(analysis->trace, NO_ID, timer->started, event->time))
        timer->date = timer->started = NO_TIME;

    Expiry expiry = {TIMER_OTHER, event->time, NO_TIME, deadline_by_tick(analysis, event, timer), NO_TIME};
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
    cpu->expiry = expiry;
    cpu->is_expiring = expiry.kind != TIMER_HOST;
    cpu->expired[expiry.kind] = event->time;
}

const Expiry *timers_cause(const Analysis *analysis, const TsPluginEvent *event)
{
    const Cpu *cpu = cpu_of(analysis, event);
    if (!cpu || !cpu->is_expiring ||
        (cpu->interrupt == NO_TIME && event->time - cpu->expiry.time > AFTERMATH_NS))
        return NULL;
    return &cpu->expiry;
}

gboolean timers_just_expired(const Cpu *cpu, TimerKind kind, gint64 time)
{
    return cpu->expired[kind] != NO_TIME && time - cpu->expired[kind] <= AFTERMATH_NS;
}

static void leave_interrupt(Cpu *cpu)
{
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
    Cpu *cpu = cpu_of(state, event);
    if (!cpu)
        return;
    if (cpu->running && cpu->interrupt != NO_TIME)
        cpu->running->irq_ns += event->time - cpu->interrupt;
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

const TsPluginRule timer_rules[] = {
    {TICK_EVENT, on_tick_shot, {TICK_FIELDS}},
    {"cobalt_timer_start", on_timer_start, {"timer", "name|timer_name", "value", "interval", "mode"}},
    {"cobalt_timer_expire", on_timer_expire, {"timer"}},
    {OUTER_ENTRIES, on_outer_entry},
    {OUTER_EXITS, on_outer_exit},
    {HANDLER_ENTRIES, on_handler_entry},
    {HANDLER_EXITS, on_handler_exit},
    {"cobalt_head_sysentry", on_system_call},
    {0},
};
