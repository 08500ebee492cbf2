/* Tells Timeslice who has each CPU, who is woken, and at which priority. */
#include "engine.h"

typedef struct {
    TsPluginTrace *trace;
    Identities *identities;
    GHashTable *blocked; /* from a tid to its blocking_states() */
    gboolean has_switches;
} Schedule;

void *oob_begin_schedule(TsPluginTrace *trace)
{
    Schedule *schedule = g_new(Schedule, 1);
    *schedule =
        (Schedule){trace, identities_new(trace), g_hash_table_new(NULL, NULL), has_events(trace, ON_SWITCH)};
    return schedule;
}

void oob_end_schedule(void *state)
{
    Schedule *schedule = state;
    identities_free(schedule->identities);
    g_hash_table_unref(schedule->blocked);
    g_free(schedule);
}

static TsPluginThread thread_at(const Schedule *schedule, const TsPluginEvent *event, guint first)
{
    const TsPluginField *name = &event->fields[first + NAME_OFFSET];
    return (TsPluginThread){dialect.identify(schedule->identities, event, first), name->bytes, name->length};
}

static guint blocked_by(const Schedule *schedule, gint32 tid)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(schedule->blocked, GINT_TO_POINTER(tid)));
}

static void set_blocked(Schedule *schedule, gint32 tid, guint bits)
{
    g_hash_table_insert(schedule->blocked, GINT_TO_POINTER(tid), GUINT_TO_POINTER(bits & blocking_states()));
}

static TsPluginState state_of(guint bits)
{
    if (bits & (dialect.states.in_band | dialect.states.zombie))
        return TS_PLUGIN_STATE_IN_LINUX;
    /* One that is only held wants the CPU, and is throttled. */
    return bits & blocking_states() & ~dialect.states.held ? TS_PLUGIN_STATE_ASLEEP : TS_PLUGIN_STATE_READY;
}

static void tell_priority(const Schedule *schedule, TsPluginThread thread, const TsPluginEvent *event,
                          guint field)
{
    const gint64 priority = integer_of(event, field, -1);
    if (priority >= 0 && priority <= G_MAXINT32)
        host->set_priority(schedule->trace, thread, (gint32)priority);
}

static void on_switch(void *state, const TsPluginEvent *event)
{
    Schedule *schedule = state;
    const TsPluginThread prev = thread_at(schedule, event, FIELD_PREV);
    const TsPluginThread next = thread_at(schedule, event, FIELD_NEXT);
    const guint bits = integer_of(event, FIELD_PREV_STATE, blocked_by(schedule, prev.tid));
    set_blocked(schedule, prev.tid, bits);
    set_blocked(schedule, next.tid, 0);
    tell_priority(schedule, prev, event, FIELD_PREV_PRIO);
    tell_priority(schedule, next, event, FIELD_NEXT_PRIO);
    host->switch_threads(schedule->trace, prev, state_of(bits), next);
}

static void on_suspend(void *state, const TsPluginEvent *event)
{
    Schedule *schedule = state;
    const guint mask = integer_of(event, FIELD_VALUE, 0);
    const TsPluginThread thread = thread_at(schedule, event, FIELD_SUBJECT);
    const guint bits = blocked_by(schedule, thread.tid) | mask;
    set_blocked(schedule, thread.tid, bits);
    if (state_of(bits) == TS_PLUGIN_STATE_ASLEEP)
        host->set_state(schedule->trace, thread, TS_PLUGIN_STATE_ASLEEP);
}

static void on_resume(void *state, const TsPluginEvent *event)
{
    Schedule *schedule = state;
    const TsPluginThread thread = thread_at(schedule, event, FIELD_SUBJECT);
    const guint mask = integer_of(event, FIELD_VALUE, 0);
    const gboolean is_known =
        schedule->has_switches && g_hash_table_contains(schedule->blocked, GINT_TO_POINTER(thread.tid));
    if (is_known && is_idle_resume(blocked_by(schedule, thread.tid), mask))
        return;
    const guint bits = blocked_after_resume(blocked_by(schedule, thread.tid), mask);
    set_blocked(schedule, thread.tid, bits);
    if (bits == 0)
        host->set_state(schedule->trace, thread,
                        mask & waiting_states() ? TS_PLUGIN_STATE_WOKEN : TS_PLUGIN_STATE_READY);
    else if (bits == dialect.states.held)
        host->set_state(schedule->trace, thread, TS_PLUGIN_STATE_READY);
}

static void on_priority(void *state, const TsPluginEvent *event)
{
    tell_priority(state, thread_at(state, event, FIELD_SUBJECT), event, FIELD_VALUE);
}

static void on_migrate(void *state, const TsPluginEvent *event)
{
    const Schedule *schedule = state;
    const gint64 cpu = integer_of(event, FIELD_VALUE, -1);
    if (cpu >= 0 && cpu <= G_MAXINT32)
        host->migrate(schedule->trace, thread_at(schedule, event, FIELD_SUBJECT), (gint32)cpu);
}

static void on_own_event(void *state, const TsPluginEvent *event)
{
    const Schedule *schedule = state;
    host->set_state(schedule->trace, (TsPluginThread){event->tid}, TS_PLUGIN_STATE_UNKNOWN);
}

static const Rule rules[] = {
    {ON_SWITCH, on_switch}, {ON_SUSPEND, on_suspend}, {ON_RESUME, on_resume},       {ON_PRIORITY, on_priority},
    {ON_MAP, on_priority},  {ON_MIGRATE, on_migrate}, {ON_OWN_EVENT, on_own_event},
};

TsPluginRule oob_schedule_rules[G_N_ELEMENTS(rules) + 1];

void schedule_translate_rules(void)
{
    guint n = 0;
    for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
        n += translate_rule(&rules[i], &oob_schedule_rules[n]);
}
