/* Under a task: its priority, if that changed, and the priorities that it inherited. */
#include "analyses/waits/inheritance.h"
#include "base/units.h"
#include "query/own-slices.h"

static void describe_boost(const TsLane *lane, guint item, GString *out)
{
    const TsBulkArray *boosts = ts_inheritance_boosts(ts_inheritance(lane->trace, NULL), lane->owner.task);
    const TsBoost *boost = &g_array_index(boosts, TsBoost, item);
    g_autofree char *own = ts_format_priority(boost->own_prio);
    if (boost->waiter == TS_NO_TASK) {
        g_string_append_printf(out, _("Raised from %s"), own);
        return;
    }
    const TsTask *waiter = ts_trace_schedule(lane->trace)->tasks[boost->waiter];
    g_string_append_printf(out, _("Raised from %s while %s (%d) waited for a lock"), own, waiter->name,
                           waiter->tid);
}

static void list_inheritance(GPtrArray *lanes, TsTrace *trace, TsSubject owner, const TsBulkArray *boosts)
{
    TsLane *lane = ts_list_lane(lanes, trace, owner, TS_LANE_SLICES, "inheritance", _("Inherited priority"),
                                N_("Priority"));
    lane->is_default = TRUE;
    lane->describe = describe_boost;
    TsOwnSlices *own = ts_lane_own_slices(lane);
    TS_FOR_EACH (const TsBoost, boost, boosts) {
        ts_own_slices_add(own, (TsRange){boost->begin, boost->end}, boost->is_unfinished, boost->event,
                          ts_format_priority, boost->prio);
    }
    ts_slices_close(own->slices, ts_trace_schedule(trace)->end);
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    if (owner.task == TS_NO_TASK)
        return;
    const TsTask *task = ts_trace_schedule(trace)->tasks[owner.task];
    if (task->prios) {
        TsLane *lane =
            ts_list_lane(lanes, trace, owner, TS_LANE_CURVES, "priority", _("Priority"), N_("Priority"));
        lane->is_default = TRUE;
        lane->unit = TS_UNIT_PRIORITY;
        const gboolean is_foreign = ts_is_foreign_prio(task->prio);
        lane->axis_min = is_foreign ? TS_FOREIGN_PRIO_ZERO - 1 : TS_FIRST_NORMAL_PRIO;
        lane->axis_max = is_foreign ? TS_FOREIGN_PRIO_ZERO : TS_NICE_ZERO_PRIO;
        ts_lane_add_curve(lane, task->prios, _("Priority"), TS_CURVE_LINE);
    }
    const TsInheritance *inheritance = ts_inheritance(trace, cancellable);
    const TsBulkArray *boosts = inheritance ? ts_inheritance_boosts(inheritance, owner.task) : NULL;
    if (boosts)
        list_inheritance(lanes, trace, owner, boosts);
}

static const TsLaneProvider priority_lanes = {.order = TS_LANES_PRIORITY, .list = list};
TS_REGISTER(ts_lane_provider_register, priority_lanes)
