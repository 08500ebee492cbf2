/* Under each CPU: its interrupts, its frequency and its idle states. */
#include "analyses/balance/balance.h"
#include "analyses/interrupts/interrupts.h"
#include "analyses/power/power.h"
#include "base/units.h"
#include "query/own-slices.h"

#include <glib/gi18n-lib.h>

static gboolean load_interrupts(TsLane *lane, GCancellable *cancellable)
{
    const TsInterrupts *interrupts = ts_interrupts(lane->trace, cancellable);
    if (interrupts)
        lane->slices = interrupts->cpus[lane->owner.cpu];
    return interrupts != NULL;
}

static void describe_interrupt(const TsLane *lane, guint item, GString *out)
{
    const TsSlice *slice = &lane->slices->items[item];
    const TsInterruptRun run = ts_interrupts_run(ts_interrupts(lane->trace, NULL), slice);
    if (run.raise_delay >= 0 && run.event == slice->event) {
        g_autofree char *delay = ts_format_duration(run.raise_delay);
        g_string_append_printf(out, _("Raised %s earlier"), delay);
    }
    if (run.n_preemptions == 0 || run.is_unfinished)
        return;
    g_autofree char *duration = ts_format_duration(run.duration);
    g_autofree char *preempted = ts_format_duration(run.end - run.begin - run.duration);
    g_string_append(out, out->len > 0 ? "\n" : "");
    g_string_append_printf(out,
                           g_dngettext(GETTEXT_PACKAGE, "Part of a run of %s, with %u preemption of %s",
                                       "Part of a run of %s, with %u preemptions of %s in all",
                                       run.n_preemptions),
                           duration, run.n_preemptions, preempted);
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
        ts_own_slices_add(own, states->times[i], is_last ? states->end : states->times[i + 1],
                          is_last || __builtin_isnan(states->values[i + 1]), TS_NO_EVENT, _("Idle state %d"),
                          (int)states->values[i]);
    }
    ts_slices_close(own->slices, ts_trace_schedule(lane->trace)->end);
    return TRUE;
}

static TsLane *add_lane(GPtrArray *lanes, TsTrace *trace, TsSubject owner, TsLaneKind kind, const char *name,
                        const char *title)
{
    TsLane *lane = ts_lane_new(trace, owner, kind, name, _(title));
    lane->topic = title;
    g_ptr_array_add(lanes, lane);
    return lane;
}

/* Changes of frequency are few, and only they tell which CPUs have the lane. */
static void list_frequency(TsTrace *trace, TsSubject owner, GPtrArray *lanes, GCancellable *cancellable)
{
    const TsPower *power = ts_frequencies(trace, cancellable);
    if (!power || !power->cpus[owner.cpu])
        return;
    TsLane *lane = add_lane(lanes, trace, owner, TS_LANE_CURVES, "frequency", N_("Frequency"));
    /* With PELT and balance phases under each CPU too, few CPUs would fit on a screen. */
    const TsBalance *balance = ts_balance(trace, cancellable);
    lane->is_default = balance && !balance->traced_phases;
    lane->unit = TS_UNIT_KHZ;
    lane->axis_max = power->highest;
    ts_lane_add_curve(lane, power->cpus[owner.cpu], _("Frequency"), TS_CURVE_LINE)->colour = 2;
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    if (ts_subject_kind(owner) != TS_SUBJECT_CPU)
        return;
    if (ts_has_interrupts(ts_trace_store(trace))) {
        TsLane *lane = add_lane(lanes, trace, owner, TS_LANE_OVERLAY, "interrupts", N_("Interrupts"));
        lane->is_default = TRUE;
        lane->load = load_interrupts;
        lane->describe = describe_interrupt;
    }
    list_frequency(trace, owner, lanes, cancellable);
    if (ts_store_has_event(ts_trace_store(trace), TS_IDLE_EVENTS))
        add_lane(lanes, trace, owner, TS_LANE_SLICES, "idle", N_("Idle state"))->load = load_idle_states;
}

static const TsLaneProvider cpu_lanes = {.order = 400, .list = list};
TS_REGISTER(ts_lane_provider_register, cpu_lanes)
