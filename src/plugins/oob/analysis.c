#include "analysis.h"

#include <stdio.h>

DurationText duration_text(gint64 ns)
{
    DurationText duration;
    host->format_duration(ns, duration.text, sizeof duration.text);
    return duration;
}

Cpu *cpu_of(const Analysis *analysis, const TsPluginEvent *event)
{
    return event->cpu == NO_ID ? NULL : &analysis->cpus[event->cpu];
}

static const char *name_of(const Analysis *analysis, gint32 tid, gint64 time)
{
    const char *name = host->task_name(analysis->trace, tid, time);
    return name ? name : "<...>";
}

Thread *find_thread(const Analysis *analysis, gint32 tid)
{
    Thread *thread = g_hash_table_lookup(analysis->by_tid, GINT_TO_POINTER(tid));
    return thread && thread->gone == NO_TIME ? thread : NULL;
}

Thread *meet_thread(Analysis *analysis, gint32 tid, gint64 time)
{
    Thread *thread = find_thread(analysis, tid);
    if (thread || tid <= 0)
        return thread;
    thread = g_new(Thread, 1);
    *thread = (Thread){
        .tid = tid,
        .name = name_of(analysis, tid, time),
        .index = analysis->threads->len,
        .policy = NO_VALUE,
        .prio = NO_VALUE,
        .cpu = NO_ID,
        .met = time,
        .gone = NO_TIME,
        .faults = g_array_new(FALSE, FALSE, sizeof(TsPluginPlace)),
        .interrupts = g_array_new(FALSE, FALSE, sizeof(TsPluginPlace)),
        .lock_holder = NO_ID,
        .misses = g_array_new(FALSE, FALSE, sizeof(TsPluginPlace)),
        .due = NO_TIME,
        .date = NO_TIME,
        .awaited = NO_TIME,
        .boost = NO_INDEX,
        .relax = NO_INDEX,
        .throttle = NO_INDEX,
        .fault_ip = NO_VALUE,
    };
    runs_attach(analysis, thread, g_hash_table_contains(analysis->by_tid, GINT_TO_POINTER(tid)));
    g_ptr_array_add(analysis->threads, thread);
    g_hash_table_insert(analysis->by_tid, GINT_TO_POINTER(tid), thread);
    return thread;
}

static void free_thread(gpointer data)
{
    Thread *thread = data;
    g_array_unref(thread->faults);
    g_array_unref(thread->interrupts);
    g_array_unref(thread->misses);
    g_free(thread);
}

static Cpu *new_cpus(gint32 n_cpus)
{
    Cpu *cpus = g_new(Cpu, n_cpus);
    for (gint32 i = 0; i < n_cpus; i++) {
        cpus[i] = (Cpu){.tick = NO_TIME, .first_date = NO_TIME, .linux_since = NO_TIME};
        timers_switch(&cpus[i]);
    }
    return cpus;
}

static void append_rules(GArray *rules, const TsPluginRule *list)
{
    for (const TsPluginRule *rule = list; rule && rule->events; rule++)
        g_array_append_vals(rules, rule, 1);
}

static void scan(Analysis *analysis)
{
    /* The rules of relaxes come first, since they ask what a thread was before the event. */
    const Rule *const lists[] = {relax_rules, state_rules,   timer_rules,
                                 boost_rules, request_rules, linux_rules};
    g_autoptr(GArray) rules = g_array_new(TRUE, FALSE, sizeof(TsPluginRule));
    TsPluginRule translated;
    for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const Rule *rule = lists[i]; rule->handle; rule++)
            if (translate_rule(rule, &translated))
                g_array_append_val(rules, translated);
    append_rules(rules, linux_call_rules);
    append_rules(rules, handler_rules);
    append_rules(rules, linux_handler_rules);
    append_rules(rules, dialect.rules);
    host->scan(analysis->trace, (const TsPluginRule *)rules->data, analysis);
}

void *oob_analyse(TsPluginTrace *trace)
{
    g_autoptr(GHashTable) by_tid = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) timers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GHashTable) call_names = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) open_requests = g_hash_table_new(NULL, NULL);
    g_autofree Cpu *cpus = new_cpus(host->facts(trace)->n_cpus);
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){
        .threads = g_ptr_array_new_with_free_func(free_thread),
        .relaxes = g_array_new(FALSE, FALSE, sizeof(Relax)),
        .boosts = g_array_new(FALSE, FALSE, sizeof(Boost)),
        .throttles = g_array_new(FALSE, FALSE, sizeof(Throttle)),
        .requests = g_array_new(FALSE, FALSE, sizeof(Request)),
        .texts = g_string_chunk_new(BUFSIZ),
        .end = host->facts(trace)->end,
        .has_switches = has_events(trace, ON_SWITCH),
        .has_resumes = has_events(trace, ON_RESUME),
        .has_priorities = has_events(trace, ON_PRIORITY),
        .has_expiries = has_events(trace, ON_TIMER_EXPIRY),
        .has_linux_switches = host->has_event(trace, "sched_switch", NULL),
        .trace = trace,
        .identities = identities_new(trace),
        .by_tid = by_tid,
        .cpus = cpus,
        .timers = timers,
        .call_names = call_names,
        .open_requests = open_requests,
    };
    timers_begin(analysis);
    analysis->own = dialect.begin(analysis);
    scan(analysis);
    states_finish(analysis);
    linux_finish(analysis);
    relaxes_finish(analysis);
    boosts_finish(analysis);
    throttles_finish(analysis);
    dialect.end(analysis);
    g_clear_pointer(&analysis->identities, identities_free);
    return analysis;
}

void oob_free_analysis(void *state)
{
    Analysis *analysis = state;
    g_ptr_array_unref(analysis->threads);
    g_array_unref(analysis->relaxes);
    g_array_unref(analysis->boosts);
    g_array_unref(analysis->throttles);
    g_array_unref(analysis->requests);
    g_string_chunk_free(analysis->texts);
    g_free(analysis);
}
