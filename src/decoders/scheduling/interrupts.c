#include "decoders/scheduling/interrupts.h"

#include "decoders/scheduling/interrupt-events.h"
#include "model/scan.h"

#define MAX_SOFTIRQS 16

/* What tells one source from another, in the trace's own bytes. */
typedef struct {
    TsInterruptKind kind;
    gint64 number;
    TsText name;
} SourceKey;

typedef struct {
    gint64 last_time;             /* of its last entry, exit or switch */
    gboolean is_in_step;          /* whether an exit should have its entry in the trace */
    guint32 raises[MAX_SOFTIRQS]; /* the event of each pending raise, plus one */
} CpuState;

typedef struct {
    TsInterrupts *interrupts;
    TsCoverage *coverage;
    CpuState *cpus;
    GHashTable *labels;       /* by SourceKey */
    TsInterruptEvent *events; /* by class */
} Builder;

enum {
    FIELD_NUMBER,
    FIELD_NAME
};

static guint hash_key(gconstpointer data)
{
    const SourceKey *key = data;
    return (guint)key->number * 31 + (guint)key->name.length * 8 + key->kind;
}

static gboolean keys_equal(gconstpointer first, gconstpointer second)
{
    const SourceKey *a = first;
    const SourceKey *b = second;
    return a->kind == b->kind && a->number == b->number && a->name.length == b->name.length &&
           (a->name.length == 0 || memcmp(a->name.bytes, b->name.bytes, a->name.length) == 0);
}

static SourceKey key_of(const TsInterruptEvent *meaning, const TsEvent *event, const TsField *const *fields)
{
    const gint64 number = ts_event_int(event, fields[FIELD_NUMBER], TS_NO_INTERRUPT_NUMBER);
    switch (meaning->kind) {
    case TS_INTERRUPT_EVENT_HARD:
        return (SourceKey){TS_INTERRUPT_HARD, number, ts_event_text(event, fields[FIELD_NAME])};
    case TS_INTERRUPT_EVENT_SOFT:
        return (SourceKey){TS_INTERRUPT_SOFT, number};
    case TS_INTERRUPT_EVENT_VECTOR:
        return (SourceKey){TS_INTERRUPT_VECTOR, number, meaning->stem};
    default: {
        const TsText reason = ts_event_text(event, fields[FIELD_NAME]);
        return (SourceKey){TS_INTERRUPT_VECTOR, TS_NO_INTERRUPT_NUMBER, reason.length ? reason : meaning->stem};
    }
    }
}

static char *format_label(const TsInterruptSource *source)
{
    if (source->kind == TS_INTERRUPT_HARD)
        return g_strchomp(
            g_strdup_printf("IRQ %" G_GINT64_FORMAT " %s", source->number, source->name ? source->name : ""));
    if (source->kind == TS_INTERRUPT_VECTOR)
        return g_strdup(source->name);
    return source->name ? g_strdup_printf("%s softirq", source->name)
                        : g_strdup_printf("softirq %" G_GINT64_FORMAT, source->number);
}

static guint add_source(TsInterrupts *interrupts, const SourceKey *key)
{
    TsInterruptSource source = {key->kind, key->number};
    if (key->kind == TS_INTERRUPT_SOFT)
        source.name = g_strdup(ts_softirq_name(key->number));
    else if (key->name.length > 0)
        source.name = ts_text_dup(key->name);
    source.is_timer = source.name && ts_interrupt_name_is_timer(source.name);

    g_autofree char *text = format_label(&source);
    const guint label = ts_labels_add(interrupts->labels, ts_text_of(text));
    if (label == interrupts->sources->len)
        g_array_append_val(interrupts->sources, source);
    else
        g_free(source.name);
    return label;
}

static guint label_of(Builder *builder, const SourceKey *key)
{
    gpointer label;
    if (!g_hash_table_lookup_extended(builder->labels, key, NULL, &label)) {
        label = GUINT_TO_POINTER(add_source(builder->interrupts, key));
        g_hash_table_insert(builder->labels, g_memdup2(key, sizeof *key), label);
    }
    return GPOINTER_TO_UINT(label);
}

static void count_unpaired(TsUnpaired *unpaired, guint32 event)
{
    unpaired->count++;
    unpaired->first_event = MIN(unpaired->first_event, event);
}

/* Ends the slices from `depth` inwards, whose exits never came, at the last time they were seen open. */
static void abandon(Builder *builder, guint cpu, guint depth)
{
    TsSlices *slices = builder->interrupts->cpus[cpu];
    for (guint open = ts_slices_open_count(slices); open > depth; open--) {
        count_unpaired(&builder->interrupts->unpaired_entries, ts_slices_open_at(slices, open - 1)->event);
        ts_slices_leave(slices, builder->cpus[cpu].last_time, TRUE);
    }
}

/* Forgets what a loss since the CPU's last event has put in doubt. */
static void pass_losses(Builder *builder, guint cpu, gint64 time)
{
    CpuState *state = &builder->cpus[cpu];
    if (ts_coverage_first_gap(builder->coverage, cpu, state->last_time, time) == TS_NO_TIME)
        return;
    TsSlices *slices = builder->interrupts->cpus[cpu];
    while (ts_slices_open_count(slices) > 0)
        ts_slices_leave(slices, state->last_time, TRUE);
    *state = (CpuState){state->last_time};
}

/* The depth of the outermost open slice that is of one of these kinds; else the number that are open. */
static guint find_open(Builder *builder, guint cpu, TsInterruptKind kinds)
{
    TsSlices *slices = builder->interrupts->cpus[cpu];
    const guint n_open = ts_slices_open_count(slices);
    guint depth = 0;
    while (depth < n_open &&
           !(ts_interrupts_source(builder->interrupts, ts_slices_open_at(slices, depth)->label)->kind & kinds))
        depth++;
    return depth;
}

/* A slice keeps the distance in events to its raise, which fits where the delay might not. */
static gint32 take_raise(CpuState *state, gint64 vector, guint index)
{
    if (vector < 0 || vector >= MAX_SOFTIRQS || state->raises[vector] == 0)
        return 0;
    const guint distance = index - (state->raises[vector] - 1);
    state->raises[vector] = 0;
    return distance <= G_MAXINT32 ? (gint32)distance : 0;
}

static void enter(Builder *builder, const TsEvent *event, guint index, const SourceKey *key)
{
    TsSlices *slices = builder->interrupts->cpus[event->cpu];
    CpuState *state = &builder->cpus[event->cpu];
    const guint label = label_of(builder, key);
    gint32 raise = 0;
    if (key->kind == TS_INTERRUPT_SOFT) {
        /* A softirq runs inside nothing. */
        abandon(builder, event->cpu, 0);
        raise = take_raise(state, key->number, index);
        state->is_in_step = TRUE;
    } else {
        /* Nor does an interrupt run inside itself. */
        guint depth = 0;
        while (depth < ts_slices_open_count(slices) && ts_slices_open_at(slices, depth)->label != label)
            depth++;
        abandon(builder, event->cpu, depth);
    }
    ts_slices_enter(slices, event->time, label, index, raise);
}

static void leave(Builder *builder, const TsEvent *event, guint index, const SourceKey *key)
{
    TsSlices *slices = builder->interrupts->cpus[event->cpu];
    for (guint open = ts_slices_open_count(slices); open > 0; open--) {
        const TsInterruptSource *source =
            ts_interrupts_source(builder->interrupts, ts_slices_open_at(slices, open - 1)->label);
        if (source->kind == key->kind && source->number == key->number) {
            abandon(builder, event->cpu, open);
            ts_slices_leave(slices, event->time, FALSE);
            return;
        }
    }
    if (builder->cpus[event->cpu].is_in_step)
        count_unpaired(&builder->interrupts->unpaired_exits, index);
    /* A softirq is outermost, so nothing from before the trace or a loss outlasts it. */
    builder->cpus[event->cpu].is_in_step |= key->kind == TS_INTERRUPT_SOFT;
}

static void on_edge(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    if (event->cpu >= builder->interrupts->n_cpus)
        return;
    const TsInterruptEvent *meaning = &builder->events[event->klass->id];
    const SourceKey key = key_of(meaning, event, fields);
    pass_losses(builder, event->cpu, event->time);
    if (meaning->is_exit)
        leave(builder, event, index, &key);
    else
        enter(builder, event, index, &key);
    builder->cpus[event->cpu].last_time = event->time;
}

static void on_raise(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    const gint64 vector = ts_event_int(event, fields[FIELD_NUMBER], -1);
    if (event->cpu >= builder->interrupts->n_cpus || vector < 0 || vector >= MAX_SOFTIRQS)
        return;
    CpuState *state = &builder->cpus[event->cpu];
    pass_losses(builder, event->cpu, event->time);
    state->last_time = event->time;
    if (state->raises[vector] == 0)
        state->raises[vector] = index + 1;
}

/* No switch happens in a hard interrupt. A softirq may be preempted, on a real-time kernel. */
static void on_switch(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    if (event->cpu >= builder->interrupts->n_cpus)
        return;
    pass_losses(builder, event->cpu, event->time);
    abandon(builder, event->cpu, find_open(builder, event->cpu, TS_INTERRUPT_HARD | TS_INTERRUPT_VECTOR));
    builder->cpus[event->cpu].last_time = event->time;
    builder->cpus[event->cpu].is_in_step = TRUE;
}

static void bind_rules(Builder *builder, TsScan *scan)
{
    static const TsEventRule edge = {NULL, on_edge, {"irq|vec|vector", "name|reason"}};
    static const TsEventRule others[] = {
        {"softirq_raise|irq_softirq_raise", on_raise, {"vec"}},
        {"sched_switch", on_switch},
    };
    const TsStore *store = builder->interrupts->store;
    for (guint i = 0; i < store->n_classes; i++) {
        builder->events[i] = ts_interrupt_event_of(&store->classes[i]);
        if (builder->events[i].kind != TS_INTERRUPT_EVENT_NONE)
            ts_scan_bind(scan, &store->classes[i], &edge, builder);
    }
    ts_scan_add_rules(scan, others, G_N_ELEMENTS(others), builder);
}

static gboolean decode(TsTrace *trace, TsInterrupts *interrupts, GCancellable *cancellable)
{
    const TsStore *store = interrupts->store;
    g_autoptr(GHashTable) labels = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    g_autofree CpuState *cpus = g_new0(CpuState, interrupts->n_cpus);
    g_autofree TsInterruptEvent *events = g_new(TsInterruptEvent, store->n_classes);
    Builder builder = {interrupts, NULL, cpus, labels, events};
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++)
        cpus[cpu].last_time = store->first_time;

    g_autoptr(TsScan) scan = ts_scan_new(store);
    bind_rules(&builder, scan);
    g_autoptr(TsCoverage) coverage = builder.coverage = ts_trace_coverage(trace, scan);
    if (!ts_scan_run(scan, cancellable))
        return FALSE;
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++) {
        while (ts_slices_open_count(interrupts->cpus[cpu]) > 0)
            ts_slices_leave(interrupts->cpus[cpu], cpus[cpu].last_time, TRUE);
    }
    return TRUE;
}

static void free_interrupts(gpointer data)
{
    TsInterrupts *interrupts = data;
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++)
        ts_slices_free(interrupts->cpus[cpu]);
    for (guint i = 0; i < interrupts->sources->len; i++)
        g_free(ts_interrupts_source(interrupts, i)->name);
    g_array_unref(interrupts->sources);
    ts_labels_free(interrupts->labels);
    g_free(interrupts->cpus);
    g_free(interrupts);
}

static gpointer build_interrupts(TsTrace *trace, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsInterrupts *interrupts = g_new(TsInterrupts, 1);
    *interrupts = (TsInterrupts){
        .store = ts_trace_store(trace),
        .n_cpus = schedule->n_cpus,
        .cpus = g_new(TsSlices *, schedule->n_cpus),
        .labels = ts_labels_new(),
        .sources = g_array_new(FALSE, FALSE, sizeof(TsInterruptSource)),
        .unpaired_entries = {0, TS_NO_EVENT},
        .unpaired_exits = {0, TS_NO_EVENT},
    };
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++)
        interrupts->cpus[cpu] = ts_slices_new(interrupts->labels);
    if (ts_has_interrupts(interrupts->store) && !decode(trace, interrupts, cancellable)) {
        free_interrupts(interrupts);
        return NULL;
    }
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++)
        ts_slices_close(interrupts->cpus[cpu], schedule->end);
    return interrupts;
}

const TsInterrupts *ts_interrupts(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_interrupts, free_interrupts};
    return ts_trace_layer(trace, &type, cancellable);
}

gboolean ts_has_interrupts(const TsStore *store)
{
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

gint64 ts_interrupts_raise_delay(const TsInterrupts *interrupts, const TsSlice *slice)
{
    if (slice->argument == 0)
        return -1;
    return slice->begin - ts_store_slot(interrupts->store, slice->event - slice->argument)->time;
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
        if (slice->end >= slot->time && !slice->is_unfinished &&
            ts_interrupts_source(interrupts, slice->label)->kind & kinds)
            return slice;
        if (slice->depth == 0)
            break;
    }
    return NULL;
}
