/* Each time a thread falls back to Linux, and why. */
#include "analysis.h"

#define NAMED_CALL_PREFIX "sys_enter_"
#define RELAX_WEIGHT 0.95
#define MAX_FINDINGS 3
#define CAUSE_SIZE 96

static const char *const reason_names[N_REASONS] = {"undefined", "signal", "syscall", "fault"};

const TsPluginColumn oob_relax_columns[] = {
    {"ts_ns", N_("Time"), TS_PLUGIN_COLUMN_TIME},
    {"tid", N_("TID"), TS_PLUGIN_COLUMN_ID},
    {"comm", N_("Thread"), TS_PLUGIN_COLUMN_TASK_NAME},
    {"cpu", N_("CPU"), TS_PLUGIN_COLUMN_ID, TS_PLUGIN_DETAIL},
    {"reason", N_("Reason"), TS_PLUGIN_COLUMN_TEXT},
    {"duration_ns", N_("Duration"), TS_PLUGIN_COLUMN_DURATION, 0,
     N_("Until the thread is back out of band, or has ended")},
    {"routine", N_("Routine"), TS_PLUGIN_COLUMN_TEXT, 0,
     N_("Why it is harmless: it was requested, or is inferred to be the thread’s start-up or exit")},
    {"cause", N_("Call or fault"), TS_PLUGIN_COLUMN_TEXT},
    {0},
};

static const char *reason_name(gint64 reason)
{
    return reason >= 0 && reason < N_REASONS ? reason_names[reason] : NULL;
}

static gint64 reason_of(const TsPluginEvent *event)
{
    for (guint reason = 0; reason < N_REASONS; reason++)
        if (field_starts_with(&event->fields[0], dialect.reason_words[reason]))
            return reason;
    return integer_of(event, 0, NO_VALUE);
}

static G_GNUC_PRINTF(2, 3) const char *keep(const Analysis *analysis, const char *format, ...)
{
    char text[CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(analysis->texts, text);
}

/* The numbers differ between releases, but the event's own print format knows their names. */
static const char *name_call(const Analysis *analysis, const Thread *thread)
{
    static const char label[] = "syscall=";
    if (thread->call.kind == TS_PLUGIN_TEXT)
        return keep(analysis, _("%s call %.*s"), dialect.core, (int)MIN(thread->call.length, CAUSE_SIZE),
                    thread->call.bytes);
    gpointer key = GUINT_TO_POINTER(thread->call.integer);
    const char *name = g_hash_table_lookup(analysis->call_names, key);
    if (!name) {
        const char *word = strstr(host->event_text(analysis->trace, thread->call_event), label);
        name = word ? keep(analysis, _("%s call %s"), dialect.core, word + strlen(label))
                    : keep(analysis, _("%s call %u"), dialect.core, (guint)thread->call.integer);
        g_hash_table_insert(analysis->call_names, key, (gpointer)name);
    }
    return name;
}

static const char *name_fault(const Analysis *analysis, const Thread *thread)
{
    const char *name = trap_name(host->facts(analysis->trace), thread->fault_type);
    const guint trap = (guint)thread->fault_type;
    const unsigned long long address = (unsigned long long)thread->fault_ip;
    return name ? keep(analysis, _("%s (trap 0x%x) at 0x%llx"), name, trap, address)
                : keep(analysis, _("Trap 0x%x at 0x%llx"), trap, address);
}

static void on_relax(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    Thread *thread = meet_thread(analysis, event->tid, event->time);
    if (!thread)
        return;
    Relax relax = {thread, {event->time, NO_TIME, thread->tid, event->cpu}, reason_of(event)};
    if (relax.reason == REASON_UNDEFINED)
        relax.kind = RELAX_REQUESTED;
    else if (relax.reason == REASON_SYSCALL && thread->start_up_relaxes > 0)
        relax.kind = RELAX_START_UP;
    thread->start_up_relaxes -= thread->start_up_relaxes > 0;

    if (relax.reason == REASON_FAULT && thread->fault_ip != NO_VALUE)
        relax.cause = name_fault(analysis, thread);
    else if (relax.reason != REASON_FAULT && thread->call.kind != TS_PLUGIN_NULL)
        relax.cause = name_call(analysis, thread);
    relax.is_cause_final = relax.cause || relax.reason != REASON_SYSCALL;
    thread->fault_ip = NO_VALUE;
    thread->relax = analysis->relaxes->len;
    g_array_append_val(analysis->relaxes, relax);
}

static Relax *open_relax(const Analysis *analysis, const Thread *thread)
{
    return thread && thread->relax != NO_INDEX ? &g_array_index(analysis->relaxes, Relax, thread->relax) : NULL;
}

void relaxes_return(Analysis *analysis, Thread *thread, gint64 time)
{
    Relax *relax = open_relax(analysis, thread);
    if (relax && !host->has_loss(analysis->trace, relax->place.cpu, relax->place.begin, time))
        relax->place.end = time;
    thread->relax = NO_INDEX;
}

static void on_unmap(void *state, const TsPluginEvent *event)
{
    Thread *thread = find_thread(state, event->tid);
    Relax *relax = open_relax(state, thread);
    if (!relax)
        return;
    if (relax->kind == RELAX_UNEXPECTED && relax->reason == REASON_SYSCALL)
        relax->kind = RELAX_EXIT;
    relaxes_return(state, thread, event->time);
}

static void on_fault(void *state, const TsPluginEvent *event)
{
    Thread *thread = meet_thread(state, event->tid, event->time);
    if (!thread)
        return;
    const TsPluginPlace place = {event->time, event->time, thread->tid, event->cpu};
    g_array_append_val(thread->faults, place);
    thread->fault_type = integer_of(event, 1, NO_VALUE);
    thread->fault_ip = thread->fault_type == NO_VALUE ? NO_VALUE : integer_of(event, 0, NO_VALUE);
}

static void on_call(void *state, const TsPluginEvent *event)
{
    Thread *thread = find_thread(state, event->tid);
    if (thread) {
        thread->call = event->fields[0];
        thread->call_event = event->index;
    }
}

static void on_return(void *state, const TsPluginEvent *event)
{
    Thread *thread = find_thread(state, event->tid);
    if (thread)
        thread->call.kind = TS_PLUGIN_NULL;
}

/* Linux logs the call once the thread has relaxed: by its number, by its name, or both. */
static void on_linux_call(void *state, const TsPluginEvent *event)
{
    Relax *relax = open_relax(state, find_thread(state, event->tid));
    if (!relax || relax->is_cause_final)
        return;
    const gboolean is_named = g_str_has_prefix(event->name, NAMED_CALL_PREFIX);
    if (is_named)
        relax->cause = keep(state, _("Linux call %s"), event->name + strlen(NAMED_CALL_PREFIX));
    else if (relax->cause)
        relax->is_cause_final = TRUE;
    else if (event->fields[0].kind == TS_PLUGIN_INTEGER)
        relax->cause = keep(state, _("Linux call %d"), (int)event->fields[0].integer);
    relax->is_cause_final |= is_named;
}

const Rule relax_rules[] = {
    {ON_RELAX, on_relax}, {ON_FAULT, on_fault},   {ON_UNMAP, on_unmap},
    {ON_CALL, on_call},   {ON_RETURN, on_return}, {0},
};

const TsPluginRule linux_call_rules[] = {{"sys_enter|" NAMED_CALL_PREFIX "*", on_linux_call, {"id"}}, {0}};

/* The unexpected ones first, the longest leading; then the routine ones in their order. */
static int compare_relaxes(gconstpointer a, gconstpointer b)
{
    const Relax *x = a;
    const Relax *y = b;
    if ((x->kind == RELAX_UNEXPECTED) != (y->kind == RELAX_UNEXPECTED))
        return x->kind == RELAX_UNEXPECTED ? -1 : 1;
    return x->kind == RELAX_UNEXPECTED ? COMPARE(length_of(y->place), length_of(x->place)) : 0;
}

static gboolean is_alike(const Relax *a, const Relax *b)
{
    return a->thread == b->thread && a->reason == b->reason && a->kind == b->kind;
}

/* One for each of the first few threads and reasons. */
static void report_offenders(const Analysis *analysis)
{
    const Relax *relaxes = (const Relax *)analysis->relaxes->data;
    const Relax *reported[MAX_FINDINGS];
    guint n = 0;
    for (guint i = 0; i < analysis->relaxes->len && relaxes[i].kind == RELAX_UNEXPECTED && n < MAX_FINDINGS;
         i++) {
        guint seen = 0;
        while (seen < n && !is_alike(reported[seen], &relaxes[i]))
            seen++;
        if (seen < n)
            continue;
        reported[n++] = &relaxes[i];
        guint count = 0;
        for (guint j = i; j < analysis->relaxes->len; j++)
            count += is_alike(&relaxes[i], &relaxes[j]);
        g_autofree char *text =
            g_strdup_printf(dialect.relax_finding(relaxes[i].reason, count), relaxes[i].thread->name, count);
        host->add_finding(analysis->trace, &dialect.reports.relaxes, relaxes[i].place, RELAX_WEIGHT, text);
    }
}

void relaxes_finish(Analysis *analysis)
{
    gboolean has_faulted = FALSE;
    for (guint i = 0; i < analysis->relaxes->len; i++) {
        const Relax *relax = &g_array_index(analysis->relaxes, Relax, i);
        has_faulted |= relax->reason == REASON_FAULT;
        if (relax->kind == RELAX_UNEXPECTED)
            host->add_mark(analysis->trace, &dialect.lanes.relaxes, relax->place,
                           relax->cause ? relax->cause : reason_name(relax->reason), 0);
    }
    analysis->knows_relaxes =
        analysis->relaxes->len > 0 || (analysis->has_switches && !analysis->has_left_for_linux);
    analysis->knows_faults = has_events(analysis->trace, ON_FAULT) || (analysis->knows_relaxes && !has_faulted);
    g_array_sort(analysis->relaxes, compare_relaxes);
    report_offenders(analysis);
}

void oob_list_relaxes(const void *state, TsPluginTable *table, int64_t begin, int64_t end)
{
    static const char *const routines[] = {NULL, "requested", "start-up", "exit"};
    const Analysis *analysis = state;
    gboolean lacks_calls = FALSE;
    for (guint i = 0; i < analysis->relaxes->len; i++) {
        const Relax *relax = &g_array_index(analysis->relaxes, Relax, i);
        if (!wants(table, relax->place))
            continue;
        const TsPluginCell cells[] = {
            ts_plugin_integer(relax->place.begin),
            ts_plugin_integer(relax->thread->tid),
            ts_plugin_text(relax->thread->name),
            ts_plugin_integer_if(relax->place.cpu != NO_ID, relax->place.cpu),
            ts_plugin_text(reason_name(relax->reason)),
            cell_of(length_of(relax->place)),
            ts_plugin_text(routines[relax->kind]),
            ts_plugin_text(relax->cause),
        };
        host->add_row(table, cells, relax->place);
        lacks_calls |= relax->kind == RELAX_UNEXPECTED && relax->reason == REASON_SYSCALL && !relax->cause;
    }
    if (lacks_calls)
        host->add_note(table, _("To see which Linux calls these are, also record with “-e syscalls”."));
    if (analysis->knows_relaxes)
        return;
    g_autofree char *note = g_strdup_printf(_("The trace has no %s events."), dialect.events[ON_RELAX].names);
    host->add_note(table, note);
}
