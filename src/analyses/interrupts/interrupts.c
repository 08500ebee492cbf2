#include "analyses/interrupts/interrupts.h"

#include "analyses/interrupts/interrupt-events.h"
#include "analyses/interrupts/interrupts-building.h"

#include <glib/gi18n-lib.h>

static void free_interrupts(gpointer data)
{
    TsInterrupts *interrupts = data;
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++) {
        ts_slices_free(interrupts->cpus[cpu]);
        ts_bulk_array_free(interrupts->end_events[cpu]);
    }
    for (guint i = 0; i < interrupts->sources->len; i++)
        g_free(ts_interrupts_source(interrupts, i)->name);
    g_array_unref(interrupts->sources);
    ts_labels_free(interrupts->labels);
    ts_bulk_array_free(interrupts->split_runs);
    g_free(interrupts->end_events);
    g_free(interrupts->cpus);
    g_free(interrupts);
}

static gpointer build_interrupts(TsTrace *trace, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsInterrupts *interrupts =
        TS_NEW(TsInterrupts, .store = ts_trace_store(trace), .n_cpus = schedule->n_cpus,
               .cpus = g_new(TsSlices *, schedule->n_cpus), .labels = ts_labels_new(),
               .sources = TS_ARRAY_OF(TsInterruptSource), .unpaired_entries = {0, TS_NO_EVENT},
               .unpaired_exits = {0, TS_NO_EVENT}, .end_events = g_new(TsBulkArray *, schedule->n_cpus),
               .split_runs = TS_BULK_ARRAY_OF(TsSplitRun));
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++) {
        interrupts->cpus[cpu] = ts_slices_new(interrupts->labels);
        interrupts->end_events[cpu] = TS_BULK_ARRAY_OF(guint32);
    }
    if (ts_need_is_met(trace, &ts_need_interrupts))
        ts_interrupts_decode(interrupts, trace, cancellable);
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++)
        ts_slices_close(interrupts->cpus[cpu], schedule->end);
    return interrupts;
}

const TsInterrupts *ts_interrupts(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_interrupts, free_interrupts};
    return ts_trace_layer(trace, &type, cancellable);
}

static gboolean has_interrupts(const TsNeed *need, TsTrace *trace)
{
    const TsStore *store = ts_trace_store(trace);
    for (guint i = 0; i < store->n_classes; i++) {
        const TsInterruptEvent meaning = ts_interrupt_event_of(&store->classes[i]);
        if (meaning.kind != TS_INTERRUPT_EVENT_NONE && !meaning.is_exit)
            return TRUE;
    }
    return FALSE;
}

const char *ts_interrupt_kind_name(TsInterruptKind kind)
{
    return kind == TS_INTERRUPT_HARD ? "hard" : kind == TS_INTERRUPT_SOFT ? "soft" : "vector";
}

const TsSlice *ts_interrupts_around(const TsInterrupts *interrupts, guint32 event, TsInterruptKind kinds)
{
    const TsSlot *slot = ts_store_slot(interrupts->store, event);
    if (slot->cpu >= interrupts->n_cpus)
        return NULL;
    const TsSlices *slices = interrupts->cpus[slot->cpu];
    guint i = ts_slices_seek(slices, slot->time);
    while (i < slices->n && slices->items[i].event < event)
        i++;
    while (i-- > 0) {
        const TsSlice *slice = &slices->items[i];
        if (!slice->is_unfinished && g_array_index(interrupts->end_events[slot->cpu], guint32, i) >= event &&
            ts_interrupts_source(interrupts, slice->label)->kind & kinds)
            return slice;
        if (slice->depth == 0)
            break;
    }
    return NULL;
}

static const TsRecipe recipes[] = {
    /* x86 has events of its own for the timer and the other vectors. perf may not sample all of them. */
    {"x86_64", " -e irq -e irq_vectors", ",irq_*,x86_irq_vectors_*",
     " -e 'irq:*' -e 'irq_vectors:local_timer_*'", ""},
    /* So has PowerPC, but LTTng has no probes for them. */
    {"ppc*", " -e irq -e 'powerpc:timer_interrupt_*'", ",irq_*", " -e 'irq:*' -e 'powerpc:timer_interrupt_*'",
     ""},
    {NULL, " -e irq", ",irq_*", " -e 'irq:*'", ""},
};

const TsNeed ts_need_interrupts = {
    .title = N_("Interrupts"),
    .events = "irq_handler_entry, softirq_entry",
    .spellings = "irq_handler_entry|softirq_entry|irq_softirq_entry",
    .is_met = has_interrupts,
    .gravity = TS_NEEDED_FOR_CAUSES,
    .recipes = recipes,
    .signals = "irq",
};
