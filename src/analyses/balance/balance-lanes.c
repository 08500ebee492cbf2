#include "analyses/balance/balance.h"
#include "base/units.h"
#include "query/lane.h"

#define MAX_NAMED_MOVES 6

/* The nearer a phase is to moving a task, the stronger. */
static const double shades[TS_N_PHASES] = {
    [TS_PHASE_PICK_NEXT_TASK_FAIR] = 0,
    [TS_PHASE_BALANCE_FAIR] = 0.15,
    [TS_PHASE_RUN_REBALANCE_DOMAINS] = 0.3,
    [TS_PHASE_NOHZ_IDLE_BALANCE] = 0.45,
    [TS_PHASE_NEWIDLE_BALANCE] = 0.6,
    [TS_PHASE_REBALANCE_DOMAINS] = 0.78,
    [TS_PHASE_LOAD_BALANCE] = 1,
};

static void describe_moves(const TsLane *lane, const TsCpuBalance *cpu, const TsPass *pass, GString *out)
{
    const guint n_moved = ts_pass_count_moved(pass);
    if (n_moved == 0)
        g_string_append(out, _("Moved no task\n"));
    else if (n_moved > MIN(pass->n_moves, MAX_NAMED_MOVES))
        g_string_append_printf(out, ngettext("Moved %u task\n", "Moved %u tasks\n", n_moved), n_moved);
    for (guint i = 0; i < MIN(pass->n_moves, MAX_NAMED_MOVES); i++) {
        const TsMove *move = &g_array_index(cpu->moves, TsMove, pass->first_move + i);
        const char *name =
            move->task == TS_NO_TASK ? "<...>" : ts_trace_schedule(lane->trace)->tasks[move->task]->name;
        g_string_append_printf(out, _("Moved %s (%d) from CPU %d to CPU %d\n"), name, move->tid, move->from_cpu,
                               move->to_cpu);
    }
}

static void describe(const TsLane *lane, guint item, GString *out)
{
    const TsBalance *balance = lane->data;
    const TsCpuBalance *cpu = &balance->cpus[lane->owner.cpu];
    const TsSlice *slice = &cpu->slices->items[item];
    const TsPass *pass = ts_balance_pass(cpu, item);
    if (pass->balanced_cpu != TS_NOT_TOLD && pass->level != TS_NOT_TOLD)
        g_string_append_printf(out, _("Balanced CPU %d at domain level %d\n"), pass->balanced_cpu, pass->level);
    else if (pass->balanced_cpu != TS_NOT_TOLD)
        g_string_append_printf(out, _("Balanced CPU %d\n"), pass->balanced_cpu);
    if (slice->is_unfinished)
        return;
    if (pass->duration != slice->end - slice->begin) {
        g_autofree char *duration = ts_format_duration(pass->duration);
        g_string_append_printf(out, _("The tracer measured %s\n"), duration);
    }
    /* sched-analyzer's passes go on where the scheduler's events are missing. */
    const gboolean sees_moves =
        ts_pass_count_moved(pass) > 0 || ts_coverage_is_whole(ts_trace_schedule(lane->trace)->coverage,
                                                              lane->owner.cpu, slice->begin, slice->end);
    if (balance->tells_moves && sees_moves)
        describe_moves(lane, cpu, pass, out);
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    const TsBalance *balance = owner.task == TS_NO_TASK ? ts_balance(trace, cancellable) : NULL;
    if (!balance)
        return;
    if (ts_subject_kind(owner) == TS_SUBJECT_TRACE)
        ts_list_notice(lanes, trace, "balance", _("Load balancing"), TS_TOPIC_BALANCE, &ts_need_balance);
    if (owner.cpu >= balance->n_cpus || balance->cpus[owner.cpu].slices->n == 0)
        return;
    TsLane *lane =
        ts_list_lane(lanes, trace, owner, TS_LANE_SLICES, "balance", _("Load balancing"), TS_TOPIC_BALANCE);
    lane->is_default = ts_trace_schedule(trace)->n_cpus <= TS_FEW_CPUS;
    lane->slices = balance->cpus[owner.cpu].slices;
    lane->shades = shades;
    lane->data = (gpointer)balance;
    lane->describe = describe;
}

static const TsLaneProvider balance_lanes = {.order = TS_LANES_BALANCE, .list = list};
TS_REGISTER(ts_lane_provider_register, balance_lanes)
