/* “evl trace” takes a snapshot at each of latmus's peaks. That swaps the two buffers of every CPU and clears
 * neither, so each buffer holds every other stretch between peaks, with no mark at the joins. A peak is the
 * last event before a swap, and its trigger the first one after it. */
#include "evl.h"

/* Without a swap, a trigger follows its peak within this time, unless an interrupt comes between. */
#define TRIGGER_DELAY_NS 50000

typedef struct {
    gint64 first; /* of its events, or NO_TIME */
    gint64 peak;  /* if that was its last event so far; else NO_TIME */
} SnapshotCpu;

typedef struct {
    SnapshotCpu *cpus;
    GArray *joins;   /* TsPluginPlace, from a peak to the CPU's next event */
    gint32 measured; /* the CPU of the last peak */
    gboolean is_swapped;
} Snapshot;

static void on_event(void *state, const TsPluginEvent *event)
{
    Snapshot *snapshot = state;
    if (event->cpu == NO_ID)
        return;
    SnapshotCpu *cpu = &snapshot->cpus[event->cpu];
    if (cpu->peak != NO_TIME) {
        const TsPluginPlace join = {cpu->peak, event->time, NO_ID, NO_ID};
        g_array_append_val(snapshot->joins, join);
        snapshot->is_swapped |= length_of(join) > TRIGGER_DELAY_NS && g_str_equal(event->name, "evl_trigger");
    }
    if (cpu->first == NO_TIME)
        cpu->first = event->time;
    cpu->peak = g_str_equal(event->name, PEAK_EVENT) ? event->time : NO_TIME;
    if (cpu->peak != NO_TIME)
        snapshot->measured = event->cpu;
}

void declare_snapshot_gaps(TsPluginTrace *trace)
{
    static const TsPluginRule rules[] = {{"*", on_event}, {0}};
    const TsPluginFacts *facts = host->facts(trace);
    if (!host->has_event(trace, PEAK_EVENT, NULL))
        return;
    g_autofree SnapshotCpu *cpus = g_new(SnapshotCpu, facts->n_cpus);
    g_autoptr(GArray) joins = g_array_new(FALSE, FALSE, sizeof(TsPluginPlace));
    Snapshot snapshot = {.cpus = cpus, .joins = joins, .measured = NO_ID};
    for (gint32 i = 0; i < facts->n_cpus; i++)
        cpus[i] = (SnapshotCpu){.first = NO_TIME, .peak = NO_TIME};
    host->scan(trace, rules, &snapshot);
    if (snapshot.measured == NO_ID)
        return;

    const SnapshotCpu *measured = &cpus[snapshot.measured];
    const gboolean ends_at_peak = measured->peak != NO_TIME && facts->end - measured->peak <= TRIGGER_DELAY_NS;
    if (!snapshot.is_swapped && !ends_at_peak)
        return;
    for (guint i = 0; i < joins->len; i++) {
        const TsPluginPlace *join = &g_array_index(joins, TsPluginPlace, i);
        host->add_gap(trace, NO_ID, join->begin, join->end);
    }
    /* A quiet CPU keeps events from a time whose peaks have been overwritten, so its joins there are unknown.
     */
    for (gint32 i = 0; i < facts->n_cpus; i++)
        if (cpus[i].first != NO_TIME && cpus[i].first < measured->first)
            host->add_gap(trace, i, cpus[i].first, measured->first);
}
