/* The calls that set or read a thread's policy and its parameters. */
#include "analysis.h"

#define PROBLEM_SIZE 128

static const TsPluginColumn columns[] = {
    {"ts_ns", N_("Time"), TS_PLUGIN_COLUMN_TIME},
    {"event", N_("Event"), TS_PLUGIN_COLUMN_TEXT},
    {"tid", N_("Caller’s TID"), TS_PLUGIN_COLUMN_ID, TS_PLUGIN_DETAIL},
    {"comm", N_("Caller"), TS_PLUGIN_COLUMN_TASK_NAME, TS_PLUGIN_DETAIL},
    {"target_tid", N_("For TID"), TS_PLUGIN_COLUMN_ID},
    {"policy", N_("Policy"), TS_PLUGIN_COLUMN_TEXT},
    {"policy_number", N_("Policy number"), TS_PLUGIN_COLUMN_ID, TS_PLUGIN_DETAIL},
    {"priority", N_("Priority"), TS_PLUGIN_COLUMN_ID},
    {"low_priority", N_("Low priority"), TS_PLUGIN_COLUMN_ID},
    {"budget_ns", N_("Budget"), TS_PLUGIN_COLUMN_DURATION},
    {"period_ns", N_("Period"), TS_PLUGIN_COLUMN_DURATION},
    {"max_repl", N_("Replenishments"), TS_PLUGIN_COLUMN_COUNT, 0, N_("The most that may be pending")},
    {"partition", N_("Partition"), TS_PLUGIN_COLUMN_ID},
    {"group", N_("Group"), TS_PLUGIN_COLUMN_ID},
    {"rr_quantum_ns", N_("Quantum"), TS_PLUGIN_COLUMN_DURATION},
    {"result", N_("Result"), TS_PLUGIN_COLUMN_ID, 0, N_("Of the call: below 0, Cobalt refused it")},
    {"problem", N_("Problem"), TS_PLUGIN_COLUMN_TEXT, TS_PLUGIN_DETAIL},
    {0},
};

/* A negative priority asks for the weak class. */
static void apply(Thread *thread, const CobaltParams *params)
{
    const gint64 priority = params->values[COBALT_PRIORITY];
    if (thread)
        thread->policy = priority != NO_VALUE && priority < 0 ? COBALT_POLICY_WEAK : params->policy;
}

/* A handle is an address in its process, so two live threads may share one. Then it names neither. */
static void learn_handle(Analysis *analysis, gint64 handle, gint32 tid)
{
    const gint32 earlier = GPOINTER_TO_INT(g_hash_table_lookup(analysis->handles, &handle));
    const gboolean is_shared = earlier == NO_ID || (earlier != tid && find_thread(analysis, earlier));
    if (handle != 0)
        g_hash_table_insert(analysis->handles, g_memdup2(&handle, sizeof handle),
                            GINT_TO_POINTER(is_shared ? NO_ID : tid));
}

static gint32 target_of(const Analysis *analysis, const TsPluginEvent *event)
{
    const gint64 handle = integer_of(event, FIELD_HANDLE, 0);
    const gint32 pid = (gint32)integer_of(event, FIELD_PID, NO_ID);
    if (pid != NO_ID)
        return pid == 0 ? event->tid : pid;
    const gint32 tid = GPOINTER_TO_INT(g_hash_table_lookup(analysis->handles, &handle));
    return tid > 0 ? tid : NO_ID;
}

static Request *open_request(const Analysis *analysis, gint32 tid)
{
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(analysis->open_requests, GINT_TO_POINTER(tid)));
    return number > 0 ? &g_array_index(analysis->requests, Request, number - 1) : NULL;
}

static void on_request(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    const gboolean is_creation = g_str_has_suffix(event->name, "_create");
    const Request request = {
        .place = {event->time, event->time, event->tid, event->cpu},
        .event = event->name,
        .name = host->task_name(analysis->trace, event->tid, event->time),
        .handle = integer_of(event, FIELD_HANDLE, 0),
        .target = is_creation ? event->tid : target_of(analysis, event),
        .result = NO_VALUE,
        .params = params_of(event),
    };
    if (is_creation) {
        /* A thread that sets its own policy is created within that call. */
        Request *outer = open_request(analysis, event->tid);
        if (outer && outer->handle == request.handle && outer->target == NO_ID)
            outer->target = event->tid;
        learn_handle(analysis, request.handle, event->tid);
        apply(meet_thread(analysis, event->tid, event->time), &request.params);
    }
    g_array_append_val(analysis->requests, request);
    g_hash_table_insert(analysis->open_requests, GINT_TO_POINTER(event->tid),
                        GUINT_TO_POINTER(analysis->requests->len));
}

/* A request is logged before it is checked. */
static void on_return(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    Request *request = open_request(analysis, event->tid);
    if (!request)
        return;
    g_hash_table_remove(analysis->open_requests, GINT_TO_POINTER(event->tid));
    if (!host->has_loss(analysis->trace, NO_ID, request->place.begin, event->time))
        request->result = integer_of(event, 0, NO_VALUE);
    if (request->result >= 0)
        apply(find_thread(analysis, request->target), &request->params);
}

const TsPluginRule request_rules[] = {
    {COBALT_PARAM_EVENTS, on_request, {PARAM_FIELDS}},
    {"cobalt_head_sysexit|cobalt_root_sysexit", on_return, {"result"}},
    {0},
};

static void add_row(TsPluginTable *table, const Request *request)
{
    const CobaltParams *params = &request->params;
    char policy[COBALT_POLICY_NAME_SIZE];
    char problem[PROBLEM_SIZE];
    g_snprintf(problem, sizeof problem, _("The parameters cannot be decoded from %u bytes"),
               (guint)params->size);
    const TsPluginCell cells[] = {
        ts_plugin_integer(request->place.begin),
        ts_plugin_text(request->event),
        ts_plugin_integer_if(request->place.tid != NO_ID, request->place.tid),
        ts_plugin_text(request->name),
        ts_plugin_integer_if(request->target != NO_ID, request->target),
        ts_plugin_text(cobalt_policy_name(params->policy, policy)),
        cell_of(params->policy),
        cell_of(params->values[COBALT_PRIORITY]),
        cell_of(params->values[COBALT_LOW_PRIORITY]),
        cell_of(params->values[COBALT_BUDGET_NS]),
        cell_of(params->values[COBALT_PERIOD_NS]),
        cell_of(params->values[COBALT_MAX_REPL]),
        cell_of(params->values[COBALT_PARTITION]),
        cell_of(params->values[COBALT_GROUP]),
        cell_of(params->values[COBALT_QUANTUM_NS]),
        cell_of(request->result),
        ts_plugin_text(params->is_decoded ? NULL : problem),
    };
    host->add_row(table, cells, request->place);
}

static void run(const void *state, TsPluginTable *table, int64_t begin, int64_t end)
{
    const Analysis *analysis = state;
    guint n_undecoded = 0;
    for (guint i = 0; i < analysis->requests->len; i++) {
        const Request *request = &g_array_index(analysis->requests, Request, i);
        const TsPluginPlace place = request->place;
        if (wants(table, place) || host->wants(table, place.begin, request->target, place.cpu)) {
            add_row(table, request);
            n_undecoded += !request->params.is_decoded;
        }
    }
    if (n_undecoded == 0)
        return;
    g_autofree char *note = g_strdup_printf(
        ngettext("The parameters of %u event are cut short, or were not printed into this text.",
                 "The parameters of %u events are cut short, or were not printed into this text.", n_undecoded),
        n_undecoded);
    host->add_note(table, note);
}

const TsPluginReport params_report = {
    .name = "cobalt-params",
    .title = N_("Parameters"),
    .summary = N_("Each Cobalt scheduling policy that was set or read, with its parameters"),
    .columns = columns,
    .run = run,
};
