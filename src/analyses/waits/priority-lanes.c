/* Under a task: its priority, if that changed, and the priorities that it inherited. */
#include "analyses/waits/inheritance.h"
#include "query/own-slices.h"

#include <glib/gi18n-lib.h>

static void describe_boost(const TsLane *lane, guint item, GString *out)
{
    const GArray *boosts = ts_inheritance_boosts(ts_inheritance(lane->trace, NULL), lane->owner.task);
    const TsBoost *boost = &g_array_index(boosts, TsBoost, item);
    if (boost->waiter == TS_NO_TASK) {
        g_string_append_printf(out, _("Raised from %d"), boost->own_prio);
        return;
    }
    const TsTask *waiter = ts_trace_schedule(lane->trace)->tasks[boost->waiter];
    g_string_append_printf(out, _("Raised from %d while %s (%d) waited for a lock"), boost->own_prio,
                           waiter->name, waiter->tid);
}

static TsLane *new_inheritance_lane(TsTrace *trace, TsSubject owner, const GArray *boosts)
{
    TsLane *lane = ts_lane_new(trace, owner, TS_LANE_SLICES, "inheritance", _("Inherited priority"));
    lane->topic = N_("Priority");
    lane->is_default = TRUE;
    lane->describe = describe_boost;
    TsOwnSlices *own = ts_lane_own_slices(lane);
    for (guint i = 0; i < boosts->len; i++) {
        const TsBoost *boost = &g_array_index(boosts, TsBoost, i);
        ts_own_slices_add(own, boost->begin, boost->end, boost->is_unfinished, boost->event, _("Priority %d"),
                          boost->prio);
    }
    ts_slices_close(own->slices, ts_trace_schedule(trace)->end);
    return lane;
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    if (owner.task == TS_NO_TASK)
        return;
    const TsTask *task = ts_trace_schedule(trace)->tasks[owner.task];
    if (task->prios) {
        TsLane *lane = ts_lane_new(trace, owner, TS_LANE_CURVES, "priority", _("Priority"));
        lane->topic = N_("Priority");
        lane->is_default = TRUE;
        ts_lane_add_curve(lane, task->prios, _("Priority (lower runs first)"), TS_CURVE_LINE);
        g_ptr_array_add(lanes, lane);
    }
    const TsInheritance *inheritance = ts_inheritance(trace, cancellable);
    const GArray *boosts = inheritance ? ts_inheritance_boosts(inheritance, owner.task) : NULL;
    if (boosts)
        g_ptr_array_add(lanes, new_inheritance_lane(trace, owner, boosts));
}

static const TsLaneProvider priority_lanes = {.order = 5, .list = list};
TS_REGISTER(ts_lane_provider_register, priority_lanes)
