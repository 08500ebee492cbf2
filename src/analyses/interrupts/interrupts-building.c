#include "analyses/interrupts/interrupts-building.h"

#include "analyses/interrupts/interrupt-events.h"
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
    gint64 whole_until;           /* no gap begins before this, from `last_time` on */
    gboolean is_in_step;          /* whether an exit should have its entry in the trace */
    guint32 raises[MAX_SOFTIRQS]; /* the event of each pending raise, plus one */
    GHashTable *switched_out;     /* by tid, the softirq that a task left the CPU in: a TsSplitRun's argument */
    GHashTable *seen_in_softirq;  /* the tids that have entered or left one since the last gap */
    gint32 tid;                   /* that the last switch brought in, or TS_NO_PID */
    gboolean is_tid_seen;         /* so that only a task's first softirq after a switch costs a look-up */
} CpuState;

/* Most classes have one source, or the same many times in a row. */
typedef struct {
    TsInterruptEvent meaning;
    SourceKey last_key; /* of an entry; its kind is 0 before the first */
    guint last_label;
} ClassState;

typedef struct {
    TsInterrupts *interrupts;
    const TsSchedule *schedule;
    const TsCoverage *coverage;
    CpuState *cpus;
    GHashTable *labels; /* by SourceKey */
    ClassState *classes;
} Builder;

enum {
    FIELD_NUMBER,
    FIELD_NAME
};

enum {
    FIELD_PREV_TID,
    FIELD_NEXT_TID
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
           (a->name.length == 0 || a->name.bytes == b->name.bytes ||
            memcmp(a->name.bytes, b->name.bytes, a->name.length) == 0);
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

static guint label_of(Builder *builder, ClassState *klass, const SourceKey *key)
{
    if (keys_equal(key, &klass->last_key))
        return klass->last_label;
    gpointer label;
    if (!g_hash_table_lookup_extended(builder->labels, key, NULL, &label)) {
        label = GUINT_TO_POINTER(add_source(builder->interrupts, key));
        g_hash_table_insert(builder->labels, g_memdup2(key, sizeof *key), label);
    }
    klass->last_key = *key;
    return klass->last_label = GPOINTER_TO_UINT(label);
}

static void count_unpaired(TsUnpaired *unpaired, guint32 event)
{
    unpaired->count++;
    unpaired->first_event = MIN(unpaired->first_event, event);
}

static void open_slice(Builder *builder, const TsEvent *event, guint index, guint label, gint32 argument)
{
    const guint32 no_end = TS_NO_EVENT;
    ts_slices_enter(builder->interrupts->cpus[event->cpu], event->time, label, index, argument);
    ts_bulk_array_append(builder->interrupts->end_events[event->cpu], no_end);
}

/* Ends the innermost slice at an exit or a switch, and returns it. */
static TsSlice *close_slice(Builder *builder, const TsEvent *event, guint index)
{
    TsSlices *slices = builder->interrupts->cpus[event->cpu];
    TsSlice *slice = ts_slices_open_at(slices, ts_slices_open_count(slices) - 1);
    g_array_index(builder->interrupts->end_events[event->cpu], guint32, slice - slices->items) = index;
    ts_slices_leave(slices, event->time, FALSE);
    return slice;
}

static void add_stretch(TsSplitRun *split, const TsSlice *slice)
{
    split->run.duration += slice->end - slice->begin;
    split->run.end = slice->end;
}

/* Ends the slices from `depth` inwards, whose exits never came, at the last time they were seen open. */
static void abandon(Builder *builder, guint cpu, guint depth)
{
    TsInterrupts *interrupts = builder->interrupts;
    TsSlices *slices = interrupts->cpus[cpu];
    for (guint open = ts_slices_open_count(slices); open > depth; open--) {
        count_unpaired(&interrupts->unpaired_entries,
                       ts_interrupts_run(interrupts, ts_slices_open_at(slices, open - 1)).event);
        ts_slices_leave(slices, builder->cpus[cpu].last_time, TRUE);
    }
}

static void forget_cpu(Builder *builder, guint cpu)
{
    CpuState *state = &builder->cpus[cpu];
    TsSlices *slices = builder->interrupts->cpus[cpu];
    while (ts_slices_open_count(slices) > 0)
        ts_slices_leave(slices, state->last_time, TRUE);
    g_clear_pointer(&state->switched_out, g_hash_table_unref);
    g_clear_pointer(&state->seen_in_softirq, g_hash_table_unref);
    *state = (CpuState){.last_time = state->last_time, .tid = TS_NO_PID};
}

/* Forgets what a gap since the CPU's last event has put in doubt. */
static inline void pass_gaps(Builder *builder, guint cpu, gint64 time)
{
    CpuState *state = &builder->cpus[cpu];
    if (G_LIKELY(time < state->whole_until))
        return;
    if (!ts_coverage_is_whole(builder->coverage, cpu, state->last_time, time))
        forget_cpu(builder, cpu);
    const gint64 gap = ts_coverage_first_gap(builder->coverage, cpu, time, G_MAXINT64);
    state->whole_until = gap == TS_NO_TIME ? G_MAXINT64 : gap;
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

/* Returns whether this is the running task's first sign of a softirq since the last gap. */
static gboolean note_softirq(CpuState *state)
{
    if (state->is_tid_seen || state->tid <= 0)
        return FALSE;
    state->is_tid_seen = TRUE;
    if (!state->seen_in_softirq)
        state->seen_in_softirq = g_hash_table_new(NULL, NULL);
    return g_hash_table_add(state->seen_in_softirq, GINT_TO_POINTER(state->tid));
}

/* A softirq may be preempted, or block on a lock, but it does not sleep. */
static gboolean may_be_in_unseen_softirq(const TsSchedule *schedule, gint32 tid, gint64 time)
{
    const TsTask *task = ts_schedule_find_task(schedule, tid, time);
    const guint now = task ? ts_spans_at(&task->states, time) : TS_NO_SPAN;
    if (now == TS_NO_SPAN)
        return TRUE;
    for (guint i = now + 1; i-- > 0;) {
        const TsSpanKind kind = task->states.values[i].kind;
        if (kind == TS_SPAN_UNKNOWN || kind == TS_SPAN_SLEEP)
            return kind == TS_SPAN_UNKNOWN;
    }
    return task->birth <= schedule->begin;
}

static void enter(Builder *builder, const TsEvent *event, guint index, const SourceKey *key)
{
    TsSlices *slices = builder->interrupts->cpus[event->cpu];
    CpuState *state = &builder->cpus[event->cpu];
    const guint label = label_of(builder, &builder->classes[event->klass->id], key);
    gint32 raise = 0;
    if (key->kind == TS_INTERRUPT_SOFT) {
        /* A softirq runs inside nothing. */
        abandon(builder, event->cpu, 0);
        raise = take_raise(state, key->number, index);
        state->is_in_step = TRUE;
        note_softirq(state);
    } else {
        /* Nor does an interrupt run inside itself. */
        guint depth = 0;
        while (depth < ts_slices_open_count(slices) && ts_slices_open_at(slices, depth)->label != label)
            depth++;
        abandon(builder, event->cpu, depth);
    }
    open_slice(builder, event, index, label, raise);
}

/* The exit of a hard IRQ has no name, and PowerPC's vectors have no number. */
static gboolean is_exit_of(const TsInterruptSource *source, const SourceKey *key, TsInterruptEventKind kind)
{
    return source->kind == key->kind && source->number == key->number &&
           (kind != TS_INTERRUPT_EVENT_VECTOR || ts_text_equals(key->name, source->name));
}

static void leave(Builder *builder, const TsEvent *event, guint index, const SourceKey *key)
{
    TsInterrupts *interrupts = builder->interrupts;
    TsSlices *slices = interrupts->cpus[event->cpu];
    for (guint open = ts_slices_open_count(slices); open > 0; open--) {
        if (!is_exit_of(ts_interrupts_source(interrupts, ts_slices_open_at(slices, open - 1)->label), key,
                        builder->classes[event->klass->id].meaning.kind))
            continue;
        abandon(builder, event->cpu, open);
        const TsSlice *slice = close_slice(builder, event, index);
        if (slice->argument < 0) {
            TsSplitRun *split = ts_interrupts_split_run(interrupts, slice->argument);
            add_stretch(split, slice);
            split->run.is_unfinished = FALSE;
        }
        return;
    }
    CpuState *state = &builder->cpus[event->cpu];
    const gboolean is_soft = key->kind == TS_INTERRUPT_SOFT;
    const gboolean began_unseen =
        is_soft && note_softirq(state) && may_be_in_unseen_softirq(builder->schedule, state->tid, event->time);
    if (state->is_in_step && !began_unseen)
        count_unpaired(&interrupts->unpaired_exits, index);
    /* A softirq is outermost, so nothing from before the trace or a gap outlasts it. */
    state->is_in_step |= is_soft;
}

static void on_edge(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    if (event->cpu >= builder->interrupts->n_cpus)
        return;
    const TsInterruptEvent *meaning = &builder->classes[event->klass->id].meaning;
    const SourceKey key = key_of(meaning, event, fields);
    pass_gaps(builder, event->cpu, event->time);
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
    pass_gaps(builder, event->cpu, event->time);
    state->last_time = event->time;
    if (state->raises[vector] == 0)
        state->raises[vector] = index + 1;
}

/* The open softirq leaves the CPU with its task. */
static void switch_out(Builder *builder, const TsEvent *event, guint index, gint32 tid)
{
    TsInterrupts *interrupts = builder->interrupts;
    CpuState *state = &builder->cpus[event->cpu];
    TsSlice *slice = close_slice(builder, event, index);
    if (slice->argument < 0) {
        add_stretch(ts_interrupts_split_run(interrupts, slice->argument), slice);
    } else {
        TsSplitRun split = {.run = ts_interrupts_run(interrupts, slice), .label = slice->label};
        split.run.is_unfinished = TRUE;
        ts_bulk_array_append(interrupts->split_runs, split);
        slice->argument = -(gint32)interrupts->split_runs->len;
    }
    ts_interrupts_split_run(interrupts, slice->argument)->run.n_preemptions++;
    if (!state->switched_out)
        state->switched_out = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(state->switched_out, GINT_TO_POINTER(tid), GINT_TO_POINTER(slice->argument));
}

/* No switch happens in a hard interrupt. On a real-time kernel a softirq belongs to the task that entered it:
 * it stops and goes on with that task, which cannot migrate meanwhile. */
static void on_switch(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    Builder *builder = data;
    if (event->cpu >= builder->interrupts->n_cpus)
        return;
    CpuState *state = &builder->cpus[event->cpu];
    pass_gaps(builder, event->cpu, event->time);
    if (ts_slices_open_count(builder->interrupts->cpus[event->cpu]) > 0) {
        const gint32 prev = ts_event_int(event, fields[FIELD_PREV_TID], TS_NO_PID);
        const guint n_soft = find_open(builder, event->cpu, TS_INTERRUPT_HARD | TS_INTERRUPT_VECTOR);
        abandon(builder, event->cpu, prev == 0 ? 0 : n_soft);
        if (prev != 0 && n_soft > 0)
            switch_out(builder, event, index, prev);
    }
    state->last_time = event->time;
    state->is_in_step = TRUE;
    state->tid = ts_event_int(event, fields[FIELD_NEXT_TID], TS_NO_PID);
    state->is_tid_seen = FALSE;

    gpointer resumed;
    if (state->switched_out &&
        g_hash_table_steal_extended(state->switched_out, GINT_TO_POINTER(state->tid), NULL, &resumed)) {
        const gint32 argument = GPOINTER_TO_INT(resumed);
        open_slice(builder, event, index, ts_interrupts_split_run(builder->interrupts, argument)->label,
                   argument);
        note_softirq(state);
    }
}

static void bind_rules(Builder *builder, TsScan *scan)
{
    static const TsEventRule edge = {NULL, on_edge, {"irq|vec|vector", "name|reason"}};
    static const TsEventRule others[] = {
        {TS_SOFTIRQ_RAISE_EVENTS, on_raise, {"vec"}},
        {"sched_switch", on_switch, {"prev_tid|prev_pid", "next_tid|next_pid"}},
    };
    const TsStore *store = builder->interrupts->store;
    for (guint i = 0; i < store->n_classes; i++) {
        builder->classes[i].meaning = ts_interrupt_event_of(&store->classes[i]);
        if (builder->classes[i].meaning.kind != TS_INTERRUPT_EVENT_NONE)
            ts_scan_bind(scan, &store->classes[i], &edge, builder);
    }
    ts_scan_add_rules(scan, others, G_N_ELEMENTS(others), builder);
}

/* Only its exit confirms that a softirq was still under way each time its task came back. */
static void doubt_unfinished_runs(TsInterrupts *interrupts, TsSlices *slices)
{
    for (guint i = 0; interrupts->split_runs->len > 0 && i < slices->n; i++) {
        TsSlice *slice = &slices->items[i];
        if (slice->argument < 0)
            slice->is_unfinished = ts_interrupts_split_run(interrupts, slice->argument)->run.is_unfinished;
    }
}

void ts_interrupts_decode(TsInterrupts *interrupts, TsTrace *trace, GCancellable *cancellable)
{
    const TsStore *store = interrupts->store;
    g_autoptr(GHashTable) labels = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL);
    g_autofree CpuState *cpus = g_new(CpuState, interrupts->n_cpus);
    g_autofree ClassState *classes = g_new0(ClassState, store->n_classes);
    Builder builder = {.interrupts = interrupts,
                       .schedule = ts_trace_schedule(trace),
                       .cpus = cpus,
                       .labels = labels,
                       .classes = classes};
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++)
        cpus[cpu] = (CpuState){.last_time = store->first_time, .whole_until = G_MININT64, .tid = TS_NO_PID};

    g_autoptr(TsScan) scan = ts_scan_new(store);
    bind_rules(&builder, scan);
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    builder.coverage = coverage;
    ts_scan_run(scan, cancellable);
    for (guint cpu = 0; cpu < interrupts->n_cpus; cpu++) {
        forget_cpu(&builder, cpu);
        doubt_unfinished_runs(interrupts, interrupts->cpus[cpu]);
    }
}
