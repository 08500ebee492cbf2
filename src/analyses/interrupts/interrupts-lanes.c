/* The IPIs that a CPU sent, and its idle misses. */
#include "model/tracks/cpu-instants.h"
#include "query/lane-listing.h"

#include <glib/gi18n-lib.h>

static void describe_ipi(const TsLane *lane, guint item, GString *out)
{
    const TsInstant *ipi = &lane->instants->items[item];
    g_string_append_printf(out, _("IPI from CPU %u to CPU %u\n"), lane->owner.cpu, ipi->link_cpu);
    if (ipi->argument != TS_NO_LABEL)
        g_string_append_printf(out, _("Sent by %s\n"), ts_labels_name(lane->instants->labels, ipi->argument));
}

static void describe_miss(const TsLane *lane, guint item, GString *out)
{
    if (lane->instants->items[item].argument >= 0)
        g_string_append_printf(out, _("The governor chose state %d\n"), lane->instants->items[item].argument);
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    static const struct {
        const TsCpuInstants *(*layer)(TsTrace *trace, GCancellable *cancellable);
        const char *name;
        const char *title;
        const char *topic;
        void (*describe)(const TsLane *lane, guint item, GString *out);
    } kinds[] = {
        {ts_ipis, "ipis", N_("IPIs sent"), N_("Interrupts"), describe_ipi},
        {ts_idle_misses, "idle_misses", N_("Idle misses"), N_("Power"), describe_miss},
    };
    for (guint i = 0; ts_subject_kind(owner) == TS_SUBJECT_CPU && i < G_N_ELEMENTS(kinds); i++) {
        const TsCpuInstants *layer = kinds[i].layer(trace, cancellable);
        const TsInstants *instants = layer ? ts_cpu_instants_of(layer, owner.cpu) : NULL;
        if (!instants)
            continue;
        TsLane *lane = ts_list_lane(lanes, trace, owner, TS_LANE_INSTANTS, kinds[i].name, _(kinds[i].title),
                                    kinds[i].topic);
        lane->instants = instants;
        lane->describe = kinds[i].describe;
    }
}

static const TsLaneProvider instant_lanes = {.order = 50, .list = list};
TS_REGISTER(ts_lane_provider_register, instant_lanes)
