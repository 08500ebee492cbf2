#include "query/needs.h"

#include "model/latency-tracers.h"

#include <glib/gi18n-lib.h>

const TsRecipe ts_scheduler_recipe = {.trace_cmd = "", .lttng = "", .perf = "", .recorder = ""};

static gboolean has_switches(const TsNeed *need, TsTrace *trace)
{
    return (ts_trace_schedule(trace)->evidence & (TS_HAS_SWITCHES | TS_HAS_FOREIGN_SWITCHES)) != 0;
}

const TsNeed ts_need_switches = {
    .title = N_("Context switches"),
    .events = "sched_switch",
    .spellings = "sched_switch",
    .is_met = has_switches,
    .gravity = TS_NEEDED_FOR_MOST,
    .recipes = &ts_scheduler_recipe,
};

static gboolean has_wakeups(const TsNeed *need, TsTrace *trace)
{
    return (ts_trace_schedule(trace)->evidence & (TS_HAS_WAKEUPS | TS_HAS_FOREIGN_WAKEUPS)) != 0;
}

const TsNeed ts_need_wakeups = {
    .title = N_("Wake-ups"),
    .events = "sched_waking, sched_wakeup",
    .spellings = "sched_waking|sched_wakeup",
    .is_met = has_wakeups,
    .gravity = TS_NEEDED_FOR_MOST,
    .recipes = &ts_scheduler_recipe,
};

gboolean ts_need_is_met(TsTrace *trace, const TsNeed *need)
{
    return need->is_met ? need->is_met(need, trace)
                        : ts_store_has_event(ts_trace_store(trace), need->spellings);
}

/* The first of its events that was enabled and never fired, or NULL. Free with g_free(). */
static char *find_silent_event(TsTrace *trace, const TsNeed *need)
{
    const TsStore *store = ts_trace_store(trace);
    const char *enabled = ts_store_property(store, TS_PROPERTY_ENABLED_EVENTS);
    if (!enabled || !need->spellings || ts_store_has_event(store, need->spellings))
        return NULL;
    g_auto(GStrv) globs = g_strsplit(need->spellings, "|", -1);
    g_auto(GStrv) names = g_strsplit(enabled, "|", -1);
    for (guint i = 0; globs[i]; i++)
        for (guint k = 0; names[k]; k++)
            if (ts_glob_matches(globs[i], names[k]))
                return g_strdup(names[k]);
    return NULL;
}

gboolean ts_need_is_missing(TsTrace *trace, const TsNeed *need)
{
    g_autofree char *silent = find_silent_event(trace, need);
    return !silent && !ts_need_is_met(trace, need);
}

/* The groups that the recording has and those that it lacks. Without --signals, the recorder takes all. */
static char *command_with_signals(const TsStore *store, const char *wanted)
{
    const char *had = ts_store_property(store, TS_PROPERTY_SIGNAL_GROUPS);
    /* It is the trace's text, and people paste the command into a root shell. */
    if (!had || !*had || had[strspn(had, G_CSET_a_2_z "-,")])
        return g_strdup(TS_RECORD_COMMAND);
    GString *command = g_string_new(TS_RECORD_COMMAND " --signals ");
    g_string_append(command, had);
    g_auto(GStrv) old_groups = g_strsplit(had, ",", -1);
    g_auto(GStrv) new_groups = g_strsplit(wanted, ",", -1);
    for (char **group = new_groups; *group; group++)
        if (!g_strv_contains((const char *const *)old_groups, *group))
            g_string_append_printf(command, ",%s", *group);
    return g_string_free(command, FALSE);
}

char *ts_need_command(TsTrace *trace, const TsNeed *need)
{
    const char *tracer = ts_store_property(ts_trace_store(trace), TS_PROPERTY_TRACER);
    if (g_strcmp0(tracer, "timeslice") == 0 && need->signals)
        return command_with_signals(ts_trace_store(trace), need->signals);
    if (need->command)
        return g_strdup(need->command);
    const char *rtla = ts_latency_tracer_command(ts_trace_store(trace));
    if (rtla && need->recipes == &ts_scheduler_recipe)
        return g_strconcat(rtla, " -e sched", NULL);
    const char *machine = ts_store_property(ts_trace_store(trace), TS_PROPERTY_MACHINE);
    const TsRecipe *recipe = need->recipes;
    while (recipe->machine && !(machine && ts_glob_matches(recipe->machine, machine)))
        recipe++;
    if (g_strcmp0(tracer, "timeslice") == 0 && recipe->recorder)
        return g_strconcat(TS_RECORD_COMMAND, recipe->recorder, NULL);
    if (g_strcmp0(tracer, "perf") == 0)
        return g_strdup_printf("sudo perf record -a -e 'sched:*'%s sleep 5", recipe->perf);
    if (g_strcmp0(tracer, "lttng") == 0)
        return recipe->lttng ? g_strdup_printf("sudo lttng enable-event -k 'sched_*%s'", recipe->lttng)
                             : g_strdup("sudo lttng add-context -k -t callstack-kernel");
    return g_strdup_printf("sudo trace-cmd record -e sched%s sleep 5", recipe->trace_cmd);
}

gboolean ts_table_require(TsTable *table, const TsNeed *need)
{
    TsTrace *trace = ts_table_trace(table);
    if (ts_need_is_met(trace, need))
        return TRUE;
    g_autofree char *silent = find_silent_event(trace, need);
    g_autofree char *command = silent ? NULL : ts_need_command(trace, need);
    ts_table_set_missing(table, need->events, command);
    if (silent)
        ts_table_add_note(table, _("The recording lists %s among its events, but holds none."), silent);
    return FALSE;
}
