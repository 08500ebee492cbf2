/* Reads Cobalt's timer events. */
#include "cobalt.h"

enum {
    NS_PER_US = 1000,
    NS_PER_SECOND = 1000000000,
    /* Text rounds both a time and a delay to microseconds. */
    SAME_CLOCK_NS = 5000,
    MODE_RELATIVE = 0,
    MODE_ABSOLUTE = 1,
};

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

gint64 find_delay_unit(TsPluginTrace *trace)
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

void on_tick_shot(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    const gint64 unit = ((const Cobalt *)analysis->own)->tick_delay_unit;
    const Tick tick = read_tick(event);
    const gint64 by_delay = unit == NO_VALUE ? NO_TIME : later(event->time, tick.delay * unit);
    timers_program(analysis, event, unit == 0 ? tick.programmed : by_delay);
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

static TimerMode mode_of(const TsPluginEvent *event, guint field)
{
    const gint64 mode = integer_of(event, field, NO_VALUE);
    if (mode == MODE_RELATIVE || field_starts_with(&event->fields[field], "rel"))
        return TIMER_RELATIVE;
    return mode == MODE_ABSOLUTE || field_starts_with(&event->fields[field], "abs") ? TIMER_MONOTONIC
                                                                                    : TIMER_ON_OTHER_CLOCK;
}

void on_timer_start(void *state, const TsPluginEvent *event)
{
    const TimerSetting setting = {
        .key = integer_of(event, 0, 0),
        .kind = kind_of(&event->fields[1]),
        .value = integer_of(event, 2, -1),
        .interval = integer_of(event, 3, 0),
        .mode = mode_of(event, 4),
    };
    timers_start(state, event, setting);
}

void on_timer_expire(void *state, const TsPluginEvent *event)
{
    timers_expire(state, event, integer_of(event, 0, 0), TIMER_OTHER);
}
