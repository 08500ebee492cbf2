/* Under each CPU: its interrupts, and the IPIs that it sent. */
#include "analyses/interrupts/interrupts.h"
#include "analyses/interrupts/ipis.h"
#include "base/units.h"
#include "query/lane.h"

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
    const TsInterrupts *interrupts = ts_interrupts(lane->trace, NULL);
    const TsInterruptRun run = ts_interrupts_run(interrupts, slice);
    if (run.raise_event != TS_NO_EVENT && run.event == slice->event) {
        g_autofree char *delay = ts_format_duration(ts_interrupts_raise_delay(interrupts, &run));
        g_string_append_printf(out, _("Raised %s earlier"), delay);
    }
    if (run.n_preemptions == 0 || run.is_unfinished)
        return;
    g_autofree char *duration = ts_format_duration(run.duration);
    g_autofree char *preempted = ts_format_duration(run.end - run.begin - run.duration);
    g_string_append(out, out->len > 0 ? "\n" : "");
    g_string_append_printf(out,
                           ngettext("Part of a run of %s, with %u preemption of %s",
                                    "Part of a run of %s, with %u preemptions of %s in all", run.n_preemptions),
                           duration, run.n_preemptions, preempted);
}

static void describe_ipi(const TsLane *lane, guint item, GString *out)
{
    const TsInstant *ipi = &lane->instants->items[item];
    g_string_append_printf(out, _("IPI from CPU %u to CPU %u\n"), lane->owner.cpu, ipi->link_cpu);
    if (ipi->argument != TS_NO_LABEL)
        g_string_append_printf(out, _("Sent by %s\n"), ts_labels_name(lane->instants->labels, ipi->argument));
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    const TsCpuInstants *ipis = ts_subject_kind(owner) == TS_SUBJECT_CPU ? ts_ipis(trace, cancellable) : NULL;
    if (!ipis)
        return;
    if (ts_cpu_instants_of(ipis, owner.cpu)) {
        TsLane *lane =
            ts_list_lane(lanes, trace, owner, TS_LANE_INSTANTS, "ipis", _("IPIs sent"), N_("Interrupts"));
        lane->instants = ts_cpu_instants_of(ipis, owner.cpu);
        lane->describe = describe_ipi;
    }
    if (ts_need_is_met(trace, &ts_need_interrupts)) {
        TsLane *lane =
            ts_list_lane(lanes, trace, owner, TS_LANE_OVERLAY, "interrupts", _("Interrupts"), N_("Interrupts"));
        lane->is_default = TRUE;
        lane->load = load_interrupts;
        lane->describe = describe_interrupt;
    }
}

static const TsLaneProvider interrupt_lanes = {.order = TS_LANES_INTERRUPTS, .list = list};
TS_REGISTER(ts_lane_provider_register, interrupt_lanes)
