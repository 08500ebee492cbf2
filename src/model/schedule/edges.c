#include "model/schedule/edges.h"

static gboolean is_from_kernel(const TsStore *store, const TsSlot *slot)
{
    return ts_class_is_from_kernel(&store->classes[slot->class_id]);
}

/* Returns how many CPUs have events. */
static guint find_firsts(TsEdges *edges)
{
    const TsStore *store = edges->store;
    guint n_found = 0;
    for (guint index = 0; index < store->n_events && n_found < store->n_cpus; index++) {
        const TsSlot *slot = ts_store_slot(store, index);
        if (slot->cpu < store->n_cpus && edges->cpus[slot->cpu].first == G_MAXINT64 &&
            is_from_kernel(store, slot)) {
            edges->cpus[slot->cpu].first = slot->time;
            edges->kernel_begin = n_found++ ? edges->kernel_begin : slot->time;
        }
    }
    return n_found;
}

static void find_lasts(TsEdges *edges, guint n_wanted)
{
    const TsStore *store = edges->store;
    gboolean has_end = FALSE;
    for (guint index = store->n_events; (n_wanted > 0 || !has_end) && index-- > 0;) {
        const TsSlot *slot = ts_store_slot(store, index);
        if (!is_from_kernel(store, slot))
            continue;
        edges->kernel_end = has_end ? edges->kernel_end : slot->time;
        has_end = TRUE;
        if (slot->cpu < store->n_cpus && edges->cpus[slot->cpu].last == G_MININT64) {
            edges->cpus[slot->cpu].last = slot->time;
            n_wanted--;
        }
    }
}

void ts_edges_init(TsEdges *edges, const TsStore *store)
{
    *edges = (TsEdges){
        .store = store,
        .kernel_begin = store->first_time,
        .kernel_end = store->last_time,
        .margin = MIN(TS_PATIENCE_NS, (store->last_time - store->first_time) / 100),
        .cpus = g_new(TsCpuEdges, store->n_cpus),
        .unlisted = g_new0(guint8, TS_MAX_CPUS),
        .first_unannounced = TS_NO_TIME,
    };
    for (guint cpu = 0; cpu < store->n_cpus; cpu++)
        edges->cpus[cpu] = (TsCpuEdges){.first = G_MAXINT64, .last = G_MININT64};
    find_lasts(edges, find_firsts(edges));
}

void ts_edges_clear(TsEdges *edges)
{
    g_free(edges->cpus);
    g_free(edges->unlisted);
}

static void add_gap(GArray *gaps, guint cpu, gint64 begin, gint64 end, TsGapCause cause)
{
    const TsGap gap = {.begin = begin, .end = end, .buffer = TS_EVERY_BUFFER, .cpu = cpu, .cause = cause};
    g_array_append_val(gaps, gap);
}

static gboolean is_before_first_event(const TsEdges *edges, const TsLoss *loss)
{
    return loss->begin == edges->store->first_time && loss->end > loss->begin &&
           loss->cpu < edges->store->n_cpus && !ts_edges_is_silent(edges, loss->cpu) &&
           loss->end <= edges->cpus[loss->cpu].first;
}

void ts_edges_add_declared_gaps(const TsEdges *edges, GArray *gaps)
{
    const TsStore *store = edges->store;
    for (guint i = 0; i < store->n_losses; i++) {
        const TsLoss *loss = &store->losses[i];
        const TsGap gap = {
            .begin = loss->begin,
            .end = loss->end,
            .buffer = loss->buffer,
            .cpu = loss->cpu,
            .cause = is_before_first_event(edges, loss) ? TS_GAP_LATE_START : loss->cause,
        };
        g_array_append_val(gaps, gap);
    }
}

void ts_edges_note_unlisted(TsEdges *edges, gint64 cpu, gint64 time)
{
    if (cpu >= edges->store->n_cpus && cpu < TS_MAX_CPUS && edges->kernel_end - time >= edges->margin)
        edges->unlisted[cpu] = TRUE;
}

void ts_edges_note_unannounced(TsEdges *edges, gint64 time)
{
    if (time - edges->kernel_begin < edges->margin || edges->kernel_end - time < edges->margin)
        return;
    if (edges->first_unannounced == TS_NO_TIME)
        edges->first_unannounced = time;
    edges->last_unannounced = time;
}

/* A silence accounts for the unannounced wake-ups only if they all fall within it. */
static void blame_silences(TsEdges *edges)
{
    for (guint cpu = 0; cpu < edges->store->n_cpus; cpu++) {
        TsCpuEdges *own = &edges->cpus[cpu];
        own->worked_before |= edges->last_unannounced < own->first;
        own->worked_after |= edges->first_unannounced > own->last;
    }
}

void ts_edges_add_proven_gaps(TsEdges *edges, GArray *gaps)
{
    const TsStore *store = edges->store;
    if (edges->first_unannounced != TS_NO_TIME)
        blame_silences(edges);
    for (guint cpu = 0; cpu < store->n_cpus; cpu++) {
        const TsCpuEdges *own = &edges->cpus[cpu];
        if (ts_edges_is_silent(edges, cpu)) {
            if (own->worked_before || own->worked_after)
                add_gap(gaps, cpu, store->first_time, store->last_time, TS_GAP_UNTRACED);
            continue;
        }
        if (own->worked_before)
            add_gap(gaps, cpu, edges->kernel_begin, own->first, TS_GAP_LATE_START);
        if (own->worked_after)
            add_gap(gaps, cpu, own->last, edges->kernel_end, TS_GAP_EARLY_END);
    }
    for (guint cpu = store->n_cpus; cpu < TS_MAX_CPUS; cpu++)
        if (edges->unlisted[cpu])
            add_gap(gaps, cpu, store->first_time, store->last_time, TS_GAP_UNTRACED);
}

void ts_edges_add_silent_gaps(const TsEdges *edges, const TsCoverage *known, GArray *gaps)
{
    const TsStore *store = edges->store;
    for (guint cpu = 0; cpu < store->n_cpus; cpu++)
        if (ts_edges_is_silent(edges, cpu) &&
            ts_coverage_covered_ns(known, cpu, store->first_time, store->last_time) > 0)
            add_gap(gaps, cpu, store->first_time, store->last_time, TS_GAP_SILENT);
}
