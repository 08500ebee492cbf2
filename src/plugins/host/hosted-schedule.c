/* What plugins tell the builder as a trace opens. */
#include "base/units.h"
#include "plugins/host/hosting.h"

typedef struct {
    const TsPlugin *plugin;
    TsPluginTrace trace;
    gpointer state;
    GPtrArray *bindings;
} Follower;

static void free_follower(gpointer data)
{
    Follower *follower = data;
    if (follower->plugin->end_schedule)
        follower->plugin->end_schedule(follower->state);
    g_ptr_array_unref(follower->bindings);
    g_free(follower);
}

static void expect(TsBuilder *builder, const TsStore *store, const char *events, TsEvidence evidence)
{
    for (guint i = 0; i < store->n_classes; i++)
        if (ts_class_matches(&store->classes[i], events))
            ts_builder_expect(builder, ts_class_short_name(&store->classes[i]), evidence);
}

static gpointer attach(TsBuilder *builder, TsScan *scan, const TsStore *store)
{
    GPtrArray *followers = g_ptr_array_new_with_free_func(free_follower);
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        const TsPlugin *plugin = link->data;
        if (!plugin->begin_schedule || !ts_store_has_event(store, plugin->events))
            continue;
        expect(builder, store, plugin->switch_events, TS_HAS_FOREIGN_SWITCHES);
        expect(builder, store, plugin->wake_events, TS_HAS_FOREIGN_WAKEUPS);
        Follower *follower = TS_NEW(Follower, plugin, ts_plugin_trace_of(store, NULL));
        follower->trace.builder = builder;
        follower->state = plugin->begin_schedule(&follower->trace);
        follower->trace.is_following = TRUE;
        follower->bindings =
            ts_bind_plugin_rules(scan, store, plugin->schedule_rules, follower->state, &follower->trace);
        g_ptr_array_add(followers, follower);
    }
    return followers;
}

const TsCoreDecoder ts_plugin_schedules = {attach, (GDestroyNotify)g_ptr_array_unref};

static TsThread thread_of(TsPluginThread thread)
{
    return (TsThread){thread.tid, TS_NO_PRIO, {thread.name, thread.name ? thread.name_length : 0}};
}

static TsLeaveState leave_state_of(TsPluginState state)
{
    switch (state) {
    case TS_PLUGIN_STATE_READY:
    case TS_PLUGIN_STATE_WOKEN:
        return TS_LEFT_RUNNABLE;
    case TS_PLUGIN_STATE_ASLEEP:
        return TS_LEFT_SLEEPING;
    case TS_PLUGIN_STATE_IN_LINUX:
        return TS_LEFT_TO_LINUX;
    default:
        return TS_LEFT_UNKNOWN;
    }
}

static void switch_threads(TsPluginTrace *trace, TsPluginThread prev, TsPluginState state, TsPluginThread next)
{
    const TsThread from = thread_of(prev);
    const TsThread to = thread_of(next);
    if (trace->event)
        ts_builder_switch(trace->builder, TS_SCHEDULER_FOREIGN, trace->event, trace->index, &from,
                          leave_state_of(state), &to);
}

static void set_state(TsPluginTrace *trace, TsPluginThread subject, TsPluginState state)
{
    const TsThread thread = thread_of(subject);
    if (!trace->event)
        return;
    if (state == TS_PLUGIN_STATE_READY || state == TS_PLUGIN_STATE_WOKEN)
        ts_builder_wake(trace->builder, TS_SCHEDULER_FOREIGN, trace->event, trace->index, &thread,
                        TS_WAKE_COMPLETES | (state == TS_PLUGIN_STATE_WOKEN ? TS_WAKE_BEGINS : 0), -1);
    else if (state == TS_PLUGIN_STATE_ASLEEP)
        ts_builder_suspend(trace->builder, TS_SCHEDULER_FOREIGN, trace->event->time, &thread);
    else
        ts_builder_describe(trace->builder, TS_SCHEDULER_FOREIGN, trace->event->time, &thread, TS_NO_PID);
}

static void set_priority(TsPluginTrace *trace, TsPluginThread subject, int32_t priority)
{
    if (!trace->event || priority < 0 || priority > TS_MAX_FOREIGN_PRIO)
        return;
    TsThread thread = thread_of(subject);
    thread.prio = (gint16)(TS_FOREIGN_PRIO_ZERO - priority);
    ts_builder_describe(trace->builder, TS_SCHEDULER_FOREIGN, trace->event->time, &thread, TS_NO_PID);
}

static void migrate(TsPluginTrace *trace, TsPluginThread subject, int32_t cpu)
{
    const TsThread thread = thread_of(subject);
    if (trace->event && cpu < trace->facts.n_cpus)
        ts_builder_migrate(trace->builder, TS_SCHEDULER_FOREIGN, trace->event, &thread, -1, cpu);
}

static void add_gap(TsPluginTrace *trace, int32_t cpu, int64_t begin, int64_t end)
{
    if (trace->builder && !trace->is_following && cpu >= TS_PLUGIN_NO_ID && cpu < trace->facts.n_cpus)
        ts_builder_add_downtime(trace->builder, cpu == TS_PLUGIN_NO_ID ? TS_NO_CPU : (guint)cpu,
                                MAX(begin, trace->facts.begin), MIN(end, trace->facts.end), TS_GAP_UNMARKED);
}

void ts_host_fill_schedule(TsPluginHost *host)
{
    host->add_gap = add_gap;
    host->switch_threads = switch_threads;
    host->set_state = set_state;
    host->set_priority = set_priority;
    host->migrate = migrate;
}
