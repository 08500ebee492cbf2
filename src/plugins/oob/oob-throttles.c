/* Times when a thread could have run but for its TP window, its quota or its sporadic budget. */
#include "analysis.h"

#define OVERCHARGE_WEIGHT 0.8
#define TOLERANCE_PARTS 10

const TsPluginColumn oob_throttle_columns[] = {
    {"ts_ns", N_("Time"), TS_PLUGIN_COLUMN_TIME},
    {"duration_ns", N_("Duration"), TS_PLUGIN_COLUMN_DURATION},
    {"tid", N_("TID"), TS_PLUGIN_COLUMN_ID},
    {"comm", N_("Thread"), TS_PLUGIN_COLUMN_TASK_NAME},
    {"state", N_("State"), TS_PLUGIN_COLUMN_TEXT, 0,
     N_("Throttled: inferred to be outside its TP window or over its quota. Held: stopped by the core")},
    {"charged_ns", N_("Budget charged"), TS_PLUGIN_COLUMN_DURATION, 0,
     N_("Of a sporadic thread: from the start of its budget’s timer to the expiry")},
    {"oob_run_ns", N_("Ran"), TS_PLUGIN_COLUMN_DURATION, 0, N_("The part of the charged time in which it ran")},
    {0},
};

static const char *name_limit(const Cpu *cpu, const Thread *thread, gint64 time, gboolean is_held)
{
    if (is_held)
        return "budget";
    if (thread->policy == dialect.tp_policy || thread->policy == dialect.quota_policy)
        return thread->policy == dialect.tp_policy ? "window" : "quota";
    if (cpu && timers_just_expired(cpu, TIMER_QUOTA_LIMIT, time))
        return "quota";
    return cpu && timers_just_expired(cpu, TIMER_TP, time) ? "window" : "class";
}

void throttles_begin(Analysis *analysis, Thread *thread, const TsPluginEvent *event, gboolean is_held)
{
    const Cpu *cpu = cpu_of(analysis, event);
    Throttle throttle = {
        .thread = thread,
        .place = {thread->since, NO_TIME, thread->tid, thread->cpu},
        .is_held = is_held,
        .limit = name_limit(cpu, thread, event->time, is_held),
        .charged_ns = NO_VALUE,
        .ran_ns = NO_VALUE,
    };
    if (is_held && cpu && cpu->expiry.kind == TIMER_SPORADIC_DROP && cpu->expiry.started != NO_TIME &&
        timers_just_expired(cpu, TIMER_SPORADIC_DROP, event->time)) {
        throttle.charged_ns = cpu->expiry.time - cpu->expiry.started;
        throttle.ran_ns = runs_time(thread, cpu->expiry.started, cpu->expiry.time);
    }
    thread->throttle = analysis->throttles->len;
    g_array_append_val(analysis->throttles, throttle);
}

void throttles_end(Analysis *analysis, Thread *thread, gint64 time)
{
    if (thread->throttle == NO_INDEX)
        return;
    Throttle *throttle = &g_array_index(analysis->throttles, Throttle, thread->throttle);
    if (time != NO_TIME && !host->has_loss(analysis->trace, thread->cpu, throttle->place.begin, time))
        throttle->place.end = time;
    thread->throttle = NO_INDEX;
}

static int compare_throttles(gconstpointer a, gconstpointer b)
{
    return COMPARE(length_of(((const Throttle *)b)->place), length_of(((const Throttle *)a)->place));
}

void throttles_finish(Analysis *analysis)
{
    g_array_sort(analysis->throttles, compare_throttles);
    for (guint i = 0; i < analysis->throttles->len; i++) {
        const Throttle *throttle = &g_array_index(analysis->throttles, Throttle, i);
        host->add_throttle(analysis->trace, throttle->place, throttle->limit, !throttle->is_held);
    }
    for (guint i = 0; analysis->has_switches && i < analysis->throttles->len; i++) {
        const Throttle *throttle = &g_array_index(analysis->throttles, Throttle, i);
        if (throttle->charged_ns == NO_VALUE ||
            throttle->charged_ns - throttle->ran_ns <= throttle->charged_ns / TOLERANCE_PARTS)
            continue;
        g_autofree char *text = g_strdup_printf(
            _("%s was charged %s of its sporadic budget, but ran for %s"), throttle->thread->name,
            duration_text(throttle->charged_ns).text, duration_text(throttle->ran_ns).text);
        TsPluginPlace charged = throttle->place;
        charged.end = charged.begin;
        charged.begin -= throttle->charged_ns;
        host->add_finding(analysis->trace, &dialect.reports.throttles, charged, OVERCHARGE_WEIGHT, text);
        return;
    }
}

void oob_list_throttles(const void *state, TsPluginTable *table, int64_t begin, int64_t end)
{
    const Analysis *analysis = state;
    for (guint i = 0; i < analysis->throttles->len; i++) {
        const Throttle *throttle = &g_array_index(analysis->throttles, Throttle, i);
        if (!wants(table, throttle->place))
            continue;
        const TsPluginCell cells[] = {
            ts_plugin_integer(throttle->place.begin),
            cell_of(length_of(throttle->place)),
            ts_plugin_integer(throttle->thread->tid),
            ts_plugin_text(throttle->thread->name),
            ts_plugin_text(throttle->is_held ? "held" : "throttled"),
            cell_of(throttle->charged_ns),
            cell_of(analysis->has_switches ? throttle->ran_ns : NO_VALUE),
        };
        host->add_row(table, cells, throttle->place);
    }
}
