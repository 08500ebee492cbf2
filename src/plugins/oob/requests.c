/* The calls that set or read a thread's policy and its parameters. */
#include "analysis.h"

#define PROBLEM_SIZE 128

const TsPluginColumn oob_param_columns[] = {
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
    {"result", N_("Result"), TS_PLUGIN_COLUMN_ID, 0, N_("Of the call: below 0, the core refused it")},
    {"problem", N_("Problem"), TS_PLUGIN_COLUMN_TEXT, TS_PLUGIN_DETAIL},
    {0},
};

/* A negative priority asks for the weak class. */
void requests_apply(Thread *thread, const OobParams *params)
{
    const gint64 priority = params->values[OOB_PRIORITY];
    if (thread)
        thread->policy = priority != NO_VALUE && priority < 0 ? dialect.weak_policy : params->policy;
}

Request *open_request(const Analysis *analysis, gint32 tid)
{
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(analysis->open_requests, GINT_TO_POINTER(tid)));
    return number > 0 ? &g_array_index(analysis->requests, Request, number - 1) : NULL;
}

void requests_close(const Analysis *analysis, gint32 tid)
{
    g_hash_table_remove(analysis->open_requests, GINT_TO_POINTER(tid));
}

void requests_add(Analysis *analysis, const TsPluginEvent *event, gint32 target, gint64 handle,
                  OobParams params)
{
    const Request request = {
        .place = {event->time, event->time, event->tid, event->cpu},
        .event = event->name,
        .name = host->task_name(analysis->trace, event->tid, event->time),
        .handle = handle,
        .target = target,
        .result = NO_VALUE,
        .params = params,
    };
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
    requests_close(analysis, event->tid);
    const gint32 cpu = event->cpu == request->place.cpu ? event->cpu : NO_ID;
    if (!host->has_loss(analysis->trace, cpu, request->place.begin, event->time))
        request->result = integer_of(event, 0, NO_VALUE);
    if (request->result >= 0)
        requests_apply(find_thread(analysis, request->target), &request->params);
}

const Rule request_rules[] = {{ON_RETURN, on_return}, {0}};

static void add_row(TsPluginTable *table, const Request *request)
{
    const OobParams *params = &request->params;
    char policy[OOB_POLICY_NAME_SIZE];
    char problem[PROBLEM_SIZE];
    g_snprintf(problem, sizeof problem, _("The parameters cannot be decoded from %u bytes"),
               (guint)params->size);
    const TsPluginCell cells[] = {
        ts_plugin_integer(request->place.begin),
        ts_plugin_text(request->event),
        ts_plugin_integer_if(request->place.tid != NO_ID, request->place.tid),
        ts_plugin_text(request->name),
        ts_plugin_integer_if(request->target != NO_ID, request->target),
        ts_plugin_text(oob_policy_name(params->policy, policy)),
        cell_of(params->policy),
        cell_of(params->values[OOB_PRIORITY]),
        cell_of(params->values[OOB_LOW_PRIORITY]),
        cell_of(params->values[OOB_BUDGET_NS]),
        cell_of(params->values[OOB_PERIOD_NS]),
        cell_of(params->values[OOB_MAX_REPL]),
        cell_of(params->values[OOB_PARTITION]),
        cell_of(params->values[OOB_GROUP]),
        cell_of(params->values[OOB_QUANTUM_NS]),
        cell_of(request->result),
        ts_plugin_text(params->is_decoded ? NULL : problem),
    };
    host->add_row(table, cells, request->place);
}

void oob_list_params(const void *state, TsPluginTable *table, int64_t begin, int64_t end)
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
