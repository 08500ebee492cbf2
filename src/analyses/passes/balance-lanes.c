#include "analyses/passes/outcome-wording.h"
#include "analyses/passes/pass-details.h"
#include "query/lane.h"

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

static gboolean load(TsLane *lane, GCancellable *cancellable)
{
    lane->data = (gpointer)ts_outcomes(lane->trace, cancellable);
    return lane->data != NULL;
}

static void describe(const TsLane *lane, guint item, GString *out)
{
    ts_pass_describe(lane->data, (TsPassRef){lane->owner.cpu, item}, out);
}

static void detail(const TsLane *lane, guint item, TsDetails *details, GCancellable *cancellable)
{
    ts_pass_detail(lane->data, (TsPassRef){lane->owner.cpu, item}, details);
}

static char *remark(const TsLane *lane, guint item)
{
    return ts_outcome_label(ts_trace_schedule(lane->trace),
                            ts_pass_outcome(lane->data, (TsPassRef){lane->owner.cpu, item}));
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
    lane->remarked = balance->cpus[owner.cpu].searches;
    lane->flagged = balance->cpus[owner.cpu].movers;
    lane->flag_title = ts_outcome_title(TS_OUTCOME_MOVED);
    lane->load = load;
    lane->describe = describe;
    lane->detail = detail;
    lane->remark = remark;
}

static const TsLaneProvider balance_lanes = {.order = TS_LANES_BALANCE, .list = list};
TS_REGISTER(ts_lane_provider_register, balance_lanes)
