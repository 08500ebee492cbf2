/* struct evl_sched_attrs, and the thread whose attributes are set or read. */
#include "evl.h"

static const OobPolicy policies[] = {
    {EVL_POLICY_NORMAL, "normal"},
    {EVL_POLICY_FIFO, "fifo"},
    {EVL_POLICY_RR, "rr"},
    {EVL_POLICY_WEAK, "weak"},
    {EVL_POLICY_QUOTA, "quota"},
    {EVL_POLICY_TP, "tp"},
    {0},
};

const OobParamsFormat params_format = {
    .policies = policies,
    .wide_size = 24,
    .members =
        {
            [OOB_PRIORITY] = {.exists = true, .wide_offset = 4},
            [OOB_PARTITION] = {.exists = true, .wide_offset = 8, .policy = EVL_POLICY_TP},
            [OOB_GROUP] = {.exists = true, .wide_offset = 8, .policy = EVL_POLICY_QUOTA},
            [OOB_QUANTUM_NS] = {.exists = true, .wide_offset = 8, .policy = EVL_POLICY_RR},
        },
};

OobParams attrs_of(const TsPluginEvent *event)
{
    OobParams params = params_of(event);
    /* They begin with the policy, so trace-cmd prints those of the normal policy as an empty string. */
    params.is_decoded |= params.policy == EVL_POLICY_NORMAL && params.size == 0;
    return params;
}

/* The kernel's text has the address of the thread's name, and a name that may be freed memory, as may the
 * address itself. So the name counts only if it is some thread's whole name, and the address only among the
 * requests of one caller. 0 if the event has no such address. */
static gint64 handle_of(const TsPluginEvent *event)
{
    const gint64 address = integer_of(event, FIELD_ATTRS_THREAD, 0);
    return address && event->fields[FIELD_ATTRS_NAME].kind == TS_PLUGIN_TEXT
               ? address ^ (gint64)((guint64)event->tid << 32)
               : 0;
}

static gint32 target_of(const Analysis *analysis, const TsPluginEvent *event)
{
    const TsPluginField *name = &event->fields[FIELD_ATTRS_NAME];
    const gint64 key =
        name->kind == TS_PLUGIN_TEXT
            ? key_of_name(name)
            : integer_of(event, FIELD_ATTRS_THREAD, key_of_name(&event->fields[FIELD_ATTRS_THREAD]));
    const gint32 tid = identities_find(analysis->identities, key, event->time);
    return tid != NO_ID ? tid : identities_find(analysis->identities, handle_of(event), event->time);
}

void on_attrs(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    EvlCpu *cpu = evl_cpu_of(analysis, event);
    const gboolean is_setting = g_str_has_suffix(event->name, "_setsched");
    const gint32 target = target_of(analysis, event);
    const OobParams params = attrs_of(event);
    requests_add(analysis, event, target, handle_of(event), params);
    if (cpu)
        cpu->setter = is_setting ? event->tid : NO_ID;
    /* The policy is in doubt until the request is seen to succeed. Most threads set their own. */
    Thread *thread = is_setting ? find_thread(analysis, target == NO_ID ? event->tid : target) : NULL;
    if (thread && thread->policy != params.policy)
        thread->policy = NO_VALUE;
}

/* It names the thread of the request that it follows, and shows that EVL took the request. A call that is made
 * in-band has no other sign of that. */
void on_new_priority(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    EvlCpu *cpu = evl_cpu_of(analysis, event);
    Request *request = cpu && cpu->setter == event->tid ? open_request(analysis, event->tid) : NULL;
    const gint32 tid = identify(analysis->identities, event, FIELD_SUBJECT);
    if (!request || tid == NO_ID || event->time - request->place.begin > AFTERMATH_NS)
        return;
    cpu->setter = NO_ID;
    request->target = tid;
    identities_add(analysis->identities, request->handle, event->time, tid);
    requests_apply(find_thread(analysis, tid), &request->params);
}

/* A request that came through Linux logs no return, and this call's result is not its own. */
void on_new_call(void *state, const TsPluginEvent *event)
{
    requests_close(state, event->tid);
}
