#include "analyses/balance/balance-builder.h"
#include "model/sched-analyzer.h"

#include <glib/gi18n-lib.h>

#define BIT(phase) (1U << TS_PHASE_##phase)

static const struct {
    const char *name;
    const char *new_name;
    guint callers;
} phases[TS_N_PHASES] = {
    {"nohz_idle_balance", "_nohz_idle_balance", BIT(RUN_REBALANCE_DOMAINS)},
    {"run_rebalance_domains", "sched_balance_softirq"},
    {"rebalance_domains", "sched_balance_domains", BIT(RUN_REBALANCE_DOMAINS) | BIT(NOHZ_IDLE_BALANCE)},
    {"balance_fair", "balance_fair"},
    {"pick_next_task_fair", "pick_next_task_fair"},
    {"newidle_balance", "sched_balance_newidle", BIT(BALANCE_FAIR) | BIT(PICK_NEXT_TASK_FAIR)},
    {"load_balance", "sched_balance_rq", ~BIT(LOAD_BALANCE)},
};

const char *ts_phase_name(TsPhase phase)
{
    return phases[phase].name;
}

TsPhase ts_phase_of_function(TsText name)
{
    gsize length = 0;
    while (length < name.length && (g_ascii_isalnum(name.bytes[length]) || name.bytes[length] == '_'))
        length++;
    name.length = length;
    TsPhase phase = 0;
    while (phase < TS_N_PHASES && !ts_text_equals(name, phases[phase].name) &&
           !ts_text_equals(name, phases[phase].new_name))
        phase++;
    return phase;
}

static TsCpuBalance *find_cpu(TsBalanceBuilder *builder, guint cpu)
{
    TsBalance *balance = builder->balance;
    if (cpu >= balance->n_cpus) {
        balance->cpus = g_renew(TsCpuBalance, balance->cpus, cpu + 1);
        g_array_set_size(builder->last_times, cpu + 1);
        g_array_set_size(builder->preempted, cpu + 1);
        for (; balance->n_cpus <= cpu; balance->n_cpus++)
            balance->cpus[balance->n_cpus] = (TsCpuBalance){
                ts_slices_new(balance->labels), TS_BULK_ARRAY_OF(TsPass), TS_BULK_ARRAY_OF(TsMove),
                TS_BULK_ARRAY_OF(TsCandidate),  TS_BULK_ARRAY_OF(guint),  TS_BULK_ARRAY_OF(guint)};
    }
    return &balance->cpus[cpu];
}

static TsPass *open_pass(const TsCpuBalance *cpu, guint depth)
{
    return &g_array_index(cpu->passes, TsPass, ts_slices_open_at(cpu->slices, depth)->argument);
}

/* Slices whose exit is missing end at the last event known to be inside them. */
static void abandon_down_to(TsBalanceBuilder *builder, guint cpu, guint depth)
{
    TsSlices *slices = builder->balance->cpus[cpu].slices;
    while (ts_slices_open_count(slices) > depth)
        ts_slices_leave(slices, g_array_index(builder->last_times, gint64, cpu), TRUE);
}

static TsPreemptedPass *preempted_on(const TsBalanceBuilder *builder, guint cpu)
{
    return &g_array_index(builder->preempted, TsPreemptedPass, cpu);
}

static void pass_gaps(TsBalanceBuilder *builder, guint cpu, gint64 time)
{
    if (cpu >= builder->balance->n_cpus ||
        ts_coverage_is_whole(builder->coverage, cpu, g_array_index(builder->last_times, gint64, cpu), time))
        return;
    abandon_down_to(builder, cpu, 0);
    preempted_on(builder, cpu)->is_open = FALSE;
}

/* NULL unless the innermost open slice is one. */
static const TsSlice *find_open_load_balance(TsSlices *slices)
{
    const guint depth = ts_slices_open_count(slices);
    const TsSlice *slice = depth > 0 ? ts_slices_open_at(slices, depth - 1) : NULL;
    return slice && slice->label == TS_PHASE_LOAD_BALANCE ? slice : NULL;
}

/* The scheduler has been entered. Slices cannot be taken up again, but a load_balance can still get its result.
 */
static void note_preemption(TsBalanceBuilder *builder, guint cpu)
{
    TsSlices *slices = builder->balance->cpus[cpu].slices;
    const TsSlice *slice = find_open_load_balance(slices);
    if (slice &&
        (slice->depth == 0 || ts_slices_open_at(slices, slice->depth - 1)->label != TS_PHASE_NEWIDLE_BALANCE))
        *preempted_on(builder, cpu) =
            (TsPreemptedPass){.is_open = TRUE, .slice = slice->argument, .running_since = slice->begin};
}

gboolean ts_balance_find_running(TsBalanceBuilder *builder, guint cpu, gint64 time, TsPassRef *pass)
{
    if (cpu >= builder->balance->n_cpus)
        return FALSE;
    pass_gaps(builder, cpu, time);
    const TsSlice *open = find_open_load_balance(builder->balance->cpus[cpu].slices);
    const TsPreemptedPass *preempted = preempted_on(builder, cpu);
    *pass = (TsPassRef){cpu, open ? (guint)open->argument : preempted->slice};
    return open || (preempted->is_open && preempted->running_since != TS_NO_TIME);
}

static void finish_preempted(TsBalanceBuilder *builder, gint64 time, const TsPhaseEdge *edge)
{
    TsPassRef pass;
    if (edge->phase != TS_PHASE_LOAD_BALANCE || edge->pulled < 0 ||
        !ts_balance_find_running(builder, edge->cpu, time, &pass))
        return;
    TsPreemptedPass *preempted = preempted_on(builder, edge->cpu);
    TsPass *facts = ts_balance_edit_pass(builder, pass);
    preempted->is_open = FALSE;
    /* Some of the migrations were an interrupt's, and it is too late to take them back. */
    if (facts->n_moves > edge->pulled)
        return;
    builder->balance->tells_moves = TRUE;
    facts->was_preempted = TRUE;
    facts->duration = preempted->ran_ns + (time - preempted->running_since);
    builder->balance->cpus[pass.cpu].slices->items[pass.slice].is_unfinished = FALSE;
    for (;; pass = ts_pass_caller(builder->balance, pass)) {
        ts_balance_edit_pass(builder, pass)->n_pulled += edge->pulled;
        if (ts_pass_slice(builder->balance, pass)->depth == 0)
            return;
    }
}

/* How many of the open slices can be calling `phase`. */
static guint count_callers(TsSlices *slices, TsPhase phase)
{
    guint depth = ts_slices_open_count(slices);
    if (phase == TS_PHASE_RUN_REBALANCE_DOMAINS && depth > 0) {
        /* The softirq may interrupt a nohz balance that the idle loop runs, though not itself. */
        gboolean interrupts = ts_slices_open_at(slices, 0)->label == TS_PHASE_NOHZ_IDLE_BALANCE;
        for (guint i = 1; i < depth; i++)
            interrupts &= ts_slices_open_at(slices, i)->label != phase;
        return interrupts ? depth : 0;
    }
    while (depth > 0 && !(phases[phase].callers & 1U << ts_slices_open_at(slices, depth - 1)->label))
        depth--;
    return depth;
}

static gint8 small_or_not_told(gint64 number)
{
    return number >= 0 && number <= G_MAXINT8 ? number : TS_NOT_TOLD;
}

void ts_balance_enter(TsBalanceBuilder *builder, gint64 time, guint32 event, const TsPhaseEdge *edge)
{
    if (edge->cpu >= TS_MAX_CPUS || edge->phase == TS_N_PHASES)
        return;
    pass_gaps(builder, edge->cpu, time);
    TsCpuBalance *cpu = find_cpu(builder, edge->cpu);
    if (edge->phase == TS_PHASE_PICK_NEXT_TASK_FAIR || edge->phase == TS_PHASE_BALANCE_FAIR)
        note_preemption(builder, edge->cpu);
    else if (edge->phase != TS_PHASE_NEWIDLE_BALANCE)
        preempted_on(builder, edge->cpu)->is_open = FALSE;
    abandon_down_to(builder, edge->cpu, count_callers(cpu->slices, edge->phase));
    const gboolean is_junk = edge->balanced_cpu < TS_NOT_TOLD || edge->balanced_cpu >= TS_MAX_CPUS;
    builder->balance->has_junk_cpus |= is_junk;
    const TsPass pass = {0,
                         is_junk ? TS_NOT_TOLD : edge->balanced_cpu,
                         small_or_not_told(edge->level),
                         small_or_not_told(edge->call_depth),
                         cpu->moves->len,
                         .first_candidate = cpu->candidates->len};
    ts_slices_enter(cpu->slices, time, edge->phase, event, cpu->passes->len);
    ts_bulk_array_append(cpu->passes, pass);
    g_array_index(builder->last_times, gint64, edge->cpu) = time;
    builder->balance->traced_phases |= 1U << edge->phase;
}

static gboolean is_ended_by(const TsCpuBalance *cpu, guint depth, const TsPhaseEdge *edge)
{
    if (edge->phase != TS_N_PHASES)
        return ts_slices_open_at(cpu->slices, depth)->label == edge->phase;
    return edge->call_depth == open_pass(cpu, depth)->call_depth;
}

void ts_balance_leave(TsBalanceBuilder *builder, gint64 time, const TsPhaseEdge *edge)
{
    if (edge->cpu >= builder->balance->n_cpus)
        return;
    pass_gaps(builder, edge->cpu, time);
    const TsCpuBalance *cpu = &builder->balance->cpus[edge->cpu];
    guint depth = ts_slices_open_count(cpu->slices);
    while (depth > 0 && !is_ended_by(cpu, depth - 1, edge))
        depth--;
    if (depth == 0) {
        finish_preempted(builder, time, edge);
        return;
    }
    abandon_down_to(builder, edge->cpu, depth);

    const TsSlice *slice = ts_slices_open_at(cpu->slices, depth - 1);
    open_pass(cpu, depth - 1)->duration = edge->duration >= 0 ? edge->duration : time - slice->begin;
    if (slice->label == TS_PHASE_LOAD_BALANCE && edge->pulled >= 0) {
        builder->balance->tells_moves = TRUE;
        /* If it pulled none, the migrations during it were an interrupt's. */
        const guint n_others = edge->pulled == 0 ? open_pass(cpu, depth - 1)->n_moves : 0;
        cpu->moves->len -= n_others;
        for (guint i = 0; i < depth; i++) {
            open_pass(cpu, i)->n_pulled += edge->pulled;
            open_pass(cpu, i)->n_moves -= n_others;
        }
    }
    ts_slices_leave(cpu->slices, time, FALSE);
    g_array_index(builder->last_times, gint64, edge->cpu) = time;
}

/* No slice lasts across a switch. */
static void read_switch(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsBalanceBuilder *builder = state;
    if (event->cpu >= builder->balance->n_cpus)
        return;
    note_preemption(builder, event->cpu);
    abandon_down_to(builder, event->cpu, 0);
    TsPreemptedPass *preempted = preempted_on(builder, event->cpu);
    if (preempted->is_open && preempted->running_since != TS_NO_TIME) {
        preempted->tid = ts_event_int(event, fields[0], TS_NO_PID);
        preempted->ran_ns += event->time - preempted->running_since;
        preempted->running_since = TS_NO_TIME;
    } else if (preempted->is_open && preempted->tid == ts_event_int(event, fields[1], TS_NO_PID)) {
        preempted->running_since = event->time;
    }
}

enum {
    TID,
    FROM,
    TO
};

static void read_migration(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsBalanceBuilder *builder = state;
    pass_gaps(builder, event->cpu, event->time);
    /* An interrupt that comes during a pass migrates only the tasks that it wakes. */
    if (event->cpu >= builder->balance->n_cpus || ts_event_flags(event) & TS_EVENT_IN_HARDIRQ)
        return;
    const TsCpuBalance *cpu = &builder->balance->cpus[event->cpu];
    const guint depth = ts_slices_open_count(cpu->slices);
    /* Not every trace has those flags, but only load_balance pulls. */
    if (depth == 0 || (ts_balance_has_phase(builder->balance, TS_PHASE_LOAD_BALANCE) &&
                       ts_slices_open_at(cpu->slices, depth - 1)->label != TS_PHASE_LOAD_BALANCE))
        return;
    const gint32 tid = ts_event_int(event, fields[TID], TS_NO_PID);
    const TsTask *task = ts_schedule_find_task(ts_trace_schedule(builder->trace), tid, event->time);
    const TsMove move = {event->time, task ? task->index : TS_NO_TASK, tid,
                         ts_event_int(event, fields[FROM], TS_NOT_TOLD),
                         ts_event_int(event, fields[TO], TS_NOT_TOLD)};
    ts_bulk_array_append(cpu->moves, move);
    for (guint i = 0; i < depth; i++)
        open_pass(cpu, i)->n_moves++;
}

static gboolean read_carrier(TsBalanceBuilder *builder, const TsBalanceCarrier *carrier,
                             GCancellable *cancellable)
{
    static const TsEventRule migration = {
        "sched_migrate_task", read_migration, {"pid|tid", "orig_cpu", "dest_cpu"}};
    static const TsEventRule switching = {
        "sched_switch", read_switch, {"prev_pid|prev_tid", "next_pid|next_tid"}};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(builder->trace));
    g_hash_table_remove_all(builder->known);
    if (!carrier->bind(builder, scan))
        return TRUE;
    if (carrier->is_ordered_with_switches)
        ts_balance_bind_reasons(builder, scan);
    g_autoptr(TsCoverage) coverage = carrier->is_ordered_with_switches
                                         ? ts_trace_coverage(builder->trace, scan)
                                         : ts_track_event_coverage(builder->trace);
    builder->coverage = coverage;
    builder->balance->tells_moves = ts_scan_add_rules(scan, &migration, 1, builder);
    if (carrier->is_ordered_with_switches)
        ts_scan_add_rules(scan, &switching, 1, builder);
    return ts_scan_run(scan, cancellable);
}

static void free_balance(gpointer data)
{
    TsBalance *balance = data;
    for (guint cpu = 0; cpu < balance->n_cpus; cpu++) {
        ts_slices_free(balance->cpus[cpu].slices);
        ts_bulk_array_free(balance->cpus[cpu].passes);
        ts_bulk_array_free(balance->cpus[cpu].moves);
        ts_bulk_array_free(balance->cpus[cpu].candidates);
        ts_bulk_array_free(balance->cpus[cpu].searches);
        ts_bulk_array_free(balance->cpus[cpu].movers);
    }
    ts_labels_free(balance->labels);
    g_free(balance->cpus);
    g_free(balance);
}

static void find_searches(const TsBalance *balance, guint number)
{
    const TsCpuBalance *cpu = &balance->cpus[number];
    for (guint first = 0, end; first < cpu->slices->n; first = end) {
        end = ts_pass_end_of_calls(balance, (TsPassRef){number, first});
        const gboolean has_moved = ts_pass_count_moved(ts_balance_pass(cpu, first)) > 0;
        gboolean has_looked = has_moved || !ts_balance_has_phase(balance, TS_PHASE_LOAD_BALANCE);
        for (guint i = first; i < end; i++)
            has_looked |= cpu->slices->items[i].label == TS_PHASE_LOAD_BALANCE;
        if (has_looked)
            ts_bulk_array_append(cpu->searches, first);
        if (has_moved)
            ts_bulk_array_append(cpu->movers, first);
    }
}

static void close_cpu(TsBalanceBuilder *builder, guint number)
{
    const TsCpuBalance *cpu = &builder->balance->cpus[number];
    abandon_down_to(builder, number, 0);
    ts_slices_close(cpu->slices, ts_trace_schedule(builder->trace)->end);
    for (guint i = 0; builder->balance->has_junk_cpus && i < cpu->passes->len; i++)
        g_array_index(cpu->passes, TsPass, i).balanced_cpu = TS_NOT_TOLD;
    find_searches(builder->balance, number);
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    TsBalance *balance = TS_NEW(TsBalance, .labels = ts_labels_new());
    for (TsPhase phase = 0; phase < TS_N_PHASES; phase++)
        ts_labels_add(balance->labels, ts_text_of(phases[phase].name));
    g_autoptr(GArray) last_times = g_array_new(FALSE, TRUE, sizeof(gint64));
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) preempted = g_array_new(FALSE, TRUE, sizeof(TsPreemptedPass));
    TsBalanceBuilder builder = {trace, balance, last_times, preempted, NULL, known, owned};

    /* Two carriers in one trace would tell of the same calls. */
    for (const TsBalanceCarrier *carrier = ts_balance_carriers; carrier->bind && !balance->traced_phases;
         carrier++)
        if (!read_carrier(&builder, carrier, cancellable))
            return balance;
    for (guint cpu = 0; cpu < balance->n_cpus; cpu++)
        close_cpu(&builder, cpu);
    return balance;
}

const TsBalance *ts_balance(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, free_balance};
    return ts_trace_layer(trace, &layer, cancellable);
}

void ts_table_add_pass_notes(TsTable *table, const TsBalance *balance, guint n_unfinished)
{
    if (balance->traced_phases && !balance->tells_moves)
        ts_table_add_note(table,
                          _("Without sched_migrate_task the trace does not tell which passes moved a task."));
    if (n_unfinished > 0)
        ts_table_add_note(table,
                          ngettext("%u pass has no exit in the trace and is left out.",
                                   "%u passes have no exit in the trace and are left out.", n_unfinished),
                          n_unfinished);
}

static gboolean has_phases(const TsNeed *need, TsTrace *trace)
{
    return ts_balance(trace, NULL)->traced_phases != 0;
}

const TsNeed ts_need_balance = {
    .title = N_("Load balancing"),
    .events = "sched_balance_entry, sched_balance_exit",
    .is_met = has_phases,
    .command = TS_RECORD_COMMAND,
    .signals = "balance",
};
