/* Under each CPU: its idle misses, its frequency and its idle states. */
#include "analyses/balance/balance.h"
#include "analyses/power/idle-misses.h"
#include "analyses/power/power.h"
#include "query/own-slices.h"

static void describe_miss(const TsLane *lane, guint item, GString *out)
{
    if (lane->instants->items[item].argument >= 0)
        g_string_append_printf(out, _("The governor chose state %d\n"), lane->instants->items[item].argument);
}

static char *name_state(gint64 state)
{
    return g_strdup_printf(_("Idle state %d"), (int)state);
}

static gboolean load_idle_states(TsLane *lane, GCancellable *cancellable)
{
    const TsPower *power = ts_idle_states(lane->trace, cancellable);
    if (!power)
        return FALSE;
    const TsCounter *states = power->cpus[lane->owner.cpu];
    TsOwnSlices *own = ts_lane_own_slices(lane);
    for (guint i = 0; states && i < states->n; i++) {
        if (!(states->values[i] >= 0))
            continue;
        const gboolean is_last = i + 1 == states->n;
        ts_own_slices_add(own, (TsRange){states->times[i], is_last ? states->end : states->times[i + 1]},
                          is_last || __builtin_isnan(states->values[i + 1]), TS_NO_EVENT, name_state,
                          (int)states->values[i]);
    }
    ts_slices_close(own->slices, ts_trace_schedule(lane->trace)->end);
    return TRUE;
}

/* Changes of frequency are few, and only they tell which CPUs have the lane. */
static void list_frequency(TsTrace *trace, TsSubject owner, GPtrArray *lanes, GCancellable *cancellable)
{
    const TsPower *power = ts_frequencies(trace, cancellable);
    if (!power || !power->cpus[owner.cpu])
        return;
    TsLane *lane =
        ts_list_lane(lanes, trace, owner, TS_LANE_CURVES, "frequency", _("Frequency"), N_("Frequency"));
    /* With PELT and balance phases under each CPU too, few CPUs would fit on a screen. */
    const TsBalance *balance = ts_balance(trace, cancellable);
    lane->is_default = balance && !balance->traced_phases &&
                       ts_counter_mean(power->cpus[owner.cpu], ts_trace_schedule(trace)->begin,
                                       ts_trace_schedule(trace)->end) > 0;
    lane->unit = TS_UNIT_KHZ;
    lane->axis_max = power->highest;
    ts_lane_add_curve(lane, power->cpus[owner.cpu], _("Frequency"), TS_CURVE_LINE)->colour = 2;
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    if (ts_subject_kind(owner) != TS_SUBJECT_CPU)
        return;
    const TsCpuInstants *misses = ts_idle_misses(trace, cancellable);
    if (misses && ts_cpu_instants_of(misses, owner.cpu)) {
        TsLane *lane =
            ts_list_lane(lanes, trace, owner, TS_LANE_INSTANTS, "idle_misses", _("Idle misses"), N_("Power"));
        lane->instants = ts_cpu_instants_of(misses, owner.cpu);
        lane->describe = describe_miss;
    }
    list_frequency(trace, owner, lanes, cancellable);
    if (ts_need_is_met(trace, &ts_need_idle_states))
        ts_list_lane(lanes, trace, owner, TS_LANE_SLICES, "idle", _("Idle state"), N_("Idle state"))->load =
            load_idle_states;
}

static const TsLaneProvider power_lanes = {.order = TS_LANES_POWER, .list = list};
TS_REGISTER(ts_lane_provider_register, power_lanes)
