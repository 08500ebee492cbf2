/* Which thread an event is about, and when a lock's ceiling raises it. */
#include "evl.h"

gint64 key_of_name(const TsPluginField *name)
{
    static const guint64 fnv_basis = 0xcbf29ce484222325;
    static const guint64 fnv_prime = 0x100000001b3;
    guint64 hash = fnv_basis;
    for (size_t i = 0; i < name->length; i++)
        hash = (hash ^ (guint8)name->bytes[i]) * fnv_prime;
    return name->kind == TS_PLUGIN_TEXT && name->length > 0 ? (gint64)hash : 0;
}

gint32 identify(const Identities *identities, const TsPluginEvent *event, guint first)
{
    const gint64 pid = integer_of(event, first, NO_ID);
    if (pid != 0 || g_str_equal(event->name, SWITCH_EVENT))
        return pid >= 0 && pid <= G_MAXINT32 ? (gint32)pid : NO_ID;
    /* A thread has no pid until it has mapped itself, and till then its creator may log for it. */
    return g_str_equal(event->name, "evl_thread_map") ? event->tid : NO_ID;
}

static void on_sighting(void *state, const TsPluginEvent *event)
{
    Identities *identities = state;
    const gint32 tid = identify(identities, event, FIELD_SUBJECT);
    const TsPluginField *thread = &event->fields[ADDRESS_OFFSET];
    identities_add(identities, integer_of(event, ADDRESS_OFFSET, key_of_name(thread)), event->time, tid);
    identities_add(identities, key_of_name(&event->fields[NAME_OFFSET]), event->time, tid);
}

/* Only the attributes' events lack a pid. */
void find_identities(TsPluginTrace *trace, Identities *identities)
{
    static const TsPluginRule rules[] = {
        {"evl_thread_map|evl_thread_migrate|evl_release_thread|" WAKE_EVENT "|" PRIORITY_EVENT,
         on_sighting,
         {SUBJECT}},
        {0},
    };
    if (host->has_event(trace, ATTRS_EVENTS, NULL))
        host->scan(trace, rules, identities);
}

void on_schedule(void *state, const TsPluginEvent *event)
{
    EvlCpu *cpu = evl_cpu_of(state, event);
    if (cpu)
        cpu->is_picking = TRUE;
}

void on_picked(void *state, const TsPluginEvent *event)
{
    EvlCpu *cpu = evl_cpu_of(state, event);
    if (cpu)
        cpu->is_picking = FALSE;
}

/* Taking such a lock logs nothing. EVL raises the holder only once it enters the scheduler. */
gboolean is_ceiling(const Analysis *analysis, const TsPluginEvent *event)
{
    const EvlCpu *cpu = evl_cpu_of(analysis, event);
    return cpu && cpu->is_picking && identify(analysis->identities, event, FIELD_SUBJECT) == event->tid;
}
