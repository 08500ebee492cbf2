/* EVL's timers, and the sleeps that come too late for their date. */
#include "evl.h"

enum {
    NS_PER_SECOND = 1000000000,
    /* Text rounds both a time and a delay to microseconds. */
    SAME_CLOCK_NS = 5000,
    TIMEOUT_ABSOLUTE = 1,
};

enum {
    FIELD_TIMER,
    FIELD_TIMER_NAME,
    FIELD_TIMER_VALUE,
    FIELD_TIMER_INTERVAL,
};

enum {
    FIELD_SHOT_NAME,
    FIELD_SHOT_SECS,
    FIELD_SHOT_NSECS,
    FIELD_SHOT_USECS,
    FIELD_SHOT_DELTA,
    FIELD_SHOT_DELAY_US,
};

enum {
    FIELD_TIMEOUT,
    FIELD_TIMEOUT_MODE,
    FIELD_CHANNEL,
    FIELD_CHANNEL_NAME,
};

/* From a field in nanoseconds, or else one in microseconds; -1 if neither holds a length of time. */
static gint64 ns_of(const TsPluginEvent *event, guint in_ns, guint in_us)
{
    const gint64 us = integer_of(event, in_us, -1);
    return integer_of(event, in_ns, us >= 0 && us <= G_MAXINT64 / NS_PER_US ? us * NS_PER_US : -1);
}

/* The shot's own date is the more exact, but is on the `local` clock whatever the trace's is. */
gint64 date_of_shot(const TsPluginEvent *event)
{
    const gint64 by_delay = later(event->time, ns_of(event, FIELD_SHOT_DELTA, FIELD_SHOT_DELAY_US));
    const gint64 seconds = integer_of(event, FIELD_SHOT_SECS, -1);
    const gint64 date = later(seconds >= 0 && seconds <= G_MAXUINT32 ? seconds * NS_PER_SECOND : NO_TIME,
                              ns_of(event, FIELD_SHOT_NSECS, FIELD_SHOT_USECS));
    return by_delay >= 0 && date >= 0 && ABS(date - by_delay) < SAME_CLOCK_NS ? date : by_delay;
}

static TimerKind kind_of_name(const TsPluginField *name)
{
    static const char *const prefixes[N_TIMER_KINDS] = {
        [TIMER_HOST] = "[proxy-timer",
        [TIMER_TP] = "[tp-tick",
        [TIMER_QUOTA_LIMIT] = "[quota-limit",
        [TIMER_QUOTA_REFILL] = "[quota-refill",
    };
    for (TimerKind kind = 0; kind < N_TIMER_KINDS; kind++)
        if (prefixes[kind] && field_starts_with(name, prefixes[kind]))
            return kind;
    return TIMER_OTHER;
}

/* A trace.dat may have only a timer's address. A shot names the timer that it is for, but Linux's tick may be
 * put off and expire with it. So a timer is named by the shots that it had to itself. */
typedef struct {
    gint64 address;
    guint votes[N_TIMER_KINDS];
} Tally;

typedef struct {
    gboolean has_shot;
    TimerKind kind;
    guint n_expiries;
    gint64 address;
} Shot;

typedef struct {
    GHashTable *tallies;
    Shot *shots; /* the last of each CPU */
} Survey;

static void count_shot(const Survey *survey, const Shot *shot)
{
    if (!shot->has_shot || shot->n_expiries != 1)
        return;
    Tally *tally = g_hash_table_lookup(survey->tallies, &shot->address);
    if (!tally) {
        tally = g_memdup2(&(Tally){.address = shot->address}, sizeof *tally);
        g_hash_table_add(survey->tallies, tally);
    }
    tally->votes[shot->kind]++;
}

static void survey_shot(void *state, const TsPluginEvent *event)
{
    const Survey *survey = state;
    if (event->cpu == NO_ID)
        return;
    count_shot(survey, &survey->shots[event->cpu]);
    survey->shots[event->cpu] = (Shot){.has_shot = TRUE, .kind = kind_of_name(&event->fields[FIELD_SHOT_NAME])};
}

static void survey_expiry(void *state, const TsPluginEvent *event)
{
    const Survey *survey = state;
    if (event->cpu == NO_ID)
        return;
    survey->shots[event->cpu].n_expiries++;
    survey->shots[event->cpu].address = integer_of(event, FIELD_TIMER, 0);
}

GHashTable *find_timer_kinds(TsPluginTrace *trace)
{
    static const TsPluginRule rules[] = {
        {SHOT_EVENT, survey_shot, {SHOT_FIELDS}}, {EXPIRY_EVENT, survey_expiry, {TIMER_FIELDS}}, {0}};
    g_autofree Shot *shots = g_new0(Shot, host->facts(trace)->n_cpus);
    Survey survey = {g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL), shots};
    host->scan(trace, rules, &survey);
    return survey.tallies;
}

static const TsPluginField *name_of_timer(const TsPluginEvent *event)
{
    return &event->fields[event->fields[FIELD_TIMER].kind == TS_PLUGIN_TEXT ? FIELD_TIMER : FIELD_TIMER_NAME];
}

static TimerKind kind_of_timer(const Analysis *analysis, const TsPluginEvent *event)
{
    const gint64 address = integer_of(event, FIELD_TIMER, 0);
    const Tally *tally =
        address ? g_hash_table_lookup(((const Evl *)analysis->own)->timer_kinds, &address) : NULL;
    if (!tally || name_of_timer(event)->length > 0)
        return kind_of_name(name_of_timer(event));
    TimerKind best = TIMER_OTHER;
    for (TimerKind kind = 0; kind < N_TIMER_KINDS; kind++)
        best = tally->votes[kind] > tally->votes[best] ? kind : best;
    return best;
}

/* A timer without a name of its own bears its handler's, as every timerfd does. So that names no one timer, and
 * nor does the name of a class's timer, of which each CPU has one. */
static gint64 key_of_timer(const TsPluginEvent *event)
{
    static const char suffix[] = "_handler";
    const TsPluginField *name = name_of_timer(event);
    const gboolean is_shared =
        field_starts_with(name, "[") ||
        (name->length >= strlen(suffix) &&
         memcmp(name->bytes + name->length - strlen(suffix), suffix, strlen(suffix)) == 0);
    return integer_of(event, FIELD_TIMER, is_shared ? 0 : key_of_name(name));
}

void on_timer_shot(void *state, const TsPluginEvent *event)
{
    timers_program(state, event, date_of_shot(event));
}

void on_timer_start(void *state, const TsPluginEvent *event)
{
    const TimerSetting setting = {
        .key = key_of_timer(event),
        .kind = kind_of_timer(state, event),
        .mode = TIMER_MONOTONIC,
        .value = integer_of(event, FIELD_TIMER_VALUE, -1),
        .interval = integer_of(event, FIELD_TIMER_INTERVAL, 0),
    };
    timers_start(state, event, setting);
}

void on_timer_expire(void *state, const TsPluginEvent *event)
{
    timers_expire(state, event, key_of_timer(event), kind_of_timer(state, event));
}

static gboolean has_channel(const TsPluginEvent *event)
{
    const TsPluginField *name = &event->fields[FIELD_CHANNEL_NAME];
    const gboolean is_named =
        name->length > 0 && !field_starts_with(name, "none") && !field_starts_with(name, "(null)");
    return integer_of(event, FIELD_CHANNEL, is_named) != 0;
}

void on_sleep(void *state, const TsPluginEvent *event)
{
    EvlCpu *cpu = evl_cpu_of(state, event);
    if (!cpu)
        return;
    const gboolean is_until_date =
        integer_of(event, FIELD_TIMEOUT_MODE, 0) == TIMEOUT_ABSOLUTE && !has_channel(event);
    cpu->sleeper = is_until_date ? event->tid : NO_ID;
    cpu->sleep_time = event->time;
    cpu->sleep_date = integer_of(event, FIELD_TIMEOUT, NO_TIME);
}

void on_sleep_begun(void *state, const TsPluginEvent *event)
{
    EvlCpu *cpu = evl_cpu_of(state, event);
    if (cpu)
        cpu->sleeper = NO_ID;
}

/* A sleep until a date that has passed starts no timer, and returns at once. */
void on_sleep_return(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    EvlCpu *cpu = evl_cpu_of(analysis, event);
    Thread *thread = cpu && cpu->sleeper == event->tid ? meet_thread(analysis, event->tid, event->time) : NULL;
    if (!thread)
        return;
    cpu->sleeper = NO_ID;
    if (analysis->knows_misses && integer_of(event, 0, 0) == 0 &&
        !host->has_loss(analysis->trace, event->cpu, cpu->sleep_time, event->time))
        cycles_miss(analysis, thread, (TsPluginPlace){cpu->sleep_time, cpu->sleep_time, event->tid, event->cpu},
                    cpu->sleep_date);
}
