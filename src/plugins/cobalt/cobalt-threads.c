/* Which thread an event is about. Xenomai 3.0 names threads by their address, and tells each one's pid only now
 * and then. The POSIX calls name them by a handle. */
#include "cobalt.h"

static void on_sighting(void *state, const TsPluginEvent *event)
{
    identities_add(state, integer_of(event, 1, 0), event->time, (gint32)integer_of(event, 0, event->tid));
}

void find_identities(TsPluginTrace *trace, Identities *identities)
{
    static const TsPluginRule rules[] = {
        {"cobalt_shadow_*|cobalt_head_sysentry|cobalt_head_sysexit", on_sighting, {"pid", "thread"}},
        {0},
    };
    if (host->has_event(trace, SWITCH_EVENT, NULL) && !host->has_event(trace, SWITCH_EVENT, "next_pid"))
        host->scan(trace, rules, identities);
}

gint32 identify(const Identities *identities, const TsPluginEvent *event, guint first)
{
    const gint64 pid = integer_of(event, first, NO_VALUE);
    if (pid != NO_VALUE)
        return pid >= 0 && pid <= G_MAXINT32 ? (gint32)pid : NO_ID;
    if (g_str_equal(event->name, "cobalt_shadow_map"))
        return event->tid;
    const TsPluginField *name = &event->fields[first + NAME_OFFSET];
    if (field_starts_with(name, "ROOT/") || (name->length == strlen("ROOT") && field_starts_with(name, "ROOT")))
        return 0;
    return identities_find(identities, integer_of(event, first + ADDRESS_OFFSET, 0), event->time);
}

/* A handle is an address in its process, so two live threads may share one. Then it names neither. */
static void learn_handle(const Analysis *analysis, gint64 handle, gint32 tid)
{
    const Cobalt *cobalt = analysis->own;
    const gint32 earlier = GPOINTER_TO_INT(g_hash_table_lookup(cobalt->handles, &handle));
    const gboolean is_shared = earlier == NO_ID || (earlier != tid && find_thread(analysis, earlier));
    if (handle != 0)
        g_hash_table_insert(cobalt->handles, g_memdup2(&handle, sizeof handle),
                            GINT_TO_POINTER(is_shared ? NO_ID : tid));
}

static gint32 target_of(const Cobalt *cobalt, const TsPluginEvent *event, gint64 handle)
{
    const gint32 pid = (gint32)integer_of(event, FIELD_PID, NO_ID);
    if (pid != NO_ID)
        return pid == 0 ? event->tid : pid;
    const gint32 tid = GPOINTER_TO_INT(g_hash_table_lookup(cobalt->handles, &handle));
    return tid > 0 ? tid : NO_ID;
}

void on_request(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    const gboolean is_creation = g_str_has_suffix(event->name, "_create");
    const gint64 handle = integer_of(event, FIELD_HANDLE, 0);
    const OobParams params = params_of(event);
    if (is_creation) {
        /* A thread that sets its own policy is created within that call. */
        Request *outer = open_request(analysis, event->tid);
        if (outer && outer->handle == handle && outer->target == NO_ID)
            outer->target = event->tid;
        learn_handle(analysis, handle, event->tid);
        requests_apply(meet_thread(analysis, event->tid, event->time), &params);
    }
    requests_add(analysis, event, is_creation ? event->tid : target_of(analysis->own, event, handle), handle,
                 params);
}
