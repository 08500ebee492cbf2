#include "analyses/waits/inheritance.h"

#include "model/logger.h"

struct TsInheritance {
    GHashTable *boosts; /* a TsBulkArray for each task's index */
};

typedef struct {
    const TsStore *store;
    const TsSchedule *schedule;
    TsInheritance *inheritance;
    const TsCoverage *coverage;
    TsSetprioReader *reader;
} Builder;

static TsBoost *find_open(TsBulkArray *boosts)
{
    TsBoost *last = boosts ? &g_array_index(boosts, TsBoost, boosts->len - 1) : NULL;
    return last && last->end == TS_NO_TIME ? last : NULL;
}

/* Any CPU may log the end of a boost. One that the trace does not show cannot have, while the waiter's CPU is
 * in sight and the owner is known not to run there. */
static void end_boost(const Builder *builder, const TsTask *owner, TsBoost *boost, gint64 time,
                      gboolean is_unfinished)
{
    const gboolean is_followed =
        !is_unfinished && ts_spans_totals(&owner->states, boost->begin, time).ns[TS_SPAN_UNKNOWN] == 0;
    const guint cpu = is_followed ? ts_store_slot(builder->store, boost->event)->cpu : TS_NO_CPU;
    const gint64 gap = ts_coverage_first_gap(builder->coverage, cpu, boost->begin, time);
    boost->end = gap == TS_NO_TIME ? MAX(time, boost->begin) : gap;
    boost->is_unfinished = is_unfinished || gap != TS_NO_TIME;
}

static void on_setprio(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Builder *builder = data;
    const TsSetprio change = ts_setprio_read(builder->reader, event, fields);
    const TsTask *task = ts_schedule_find_task(builder->schedule, change.tid, event->time);
    if (!task || change.old_prio == TS_NO_PRIO)
        return;
    TsBoost boost = {.begin = event->time,
                     .end = TS_NO_TIME,
                     .event = index,
                     .waiter = TS_NO_TASK,
                     .own_prio = change.old_prio,
                     .prio = change.new_prio};

    /* The waiter logs a boost; the owner logs what is left of it when it unlocks. */
    const TsTask *running = ts_schedule_logger(builder->schedule, event);
    if (running && running != task && boost.prio < boost.own_prio)
        boost.waiter = running->index;

    TsBulkArray *boosts = g_hash_table_lookup(builder->inheritance->boosts, GUINT_TO_POINTER(task->index));
    TsBoost *open = find_open(boosts);
    if (open) {
        end_boost(builder, task, open, event->time, open->prio != boost.own_prio);
        if (!open->is_unfinished)
            boost.own_prio = open->own_prio;
    }
    if (boost.prio == TS_NO_PRIO || boost.prio >= boost.own_prio)
        return;
    if (!boosts) {
        boosts = TS_BULK_ARRAY_OF(TsBoost);
        g_hash_table_insert(builder->inheritance->boosts, GUINT_TO_POINTER(task->index), boosts);
    }
    ts_bulk_array_append(boosts, boost);
}

static void end_open_boost(gpointer task, gpointer boosts, gpointer data)
{
    const Builder *builder = data;
    TsBoost *open = find_open(boosts);
    const TsTask *owner = builder->schedule->tasks[GPOINTER_TO_UINT(task)];
    if (open)
        end_boost(builder, owner, open, owner->death, TRUE);
}

static void free_inheritance(gpointer data)
{
    TsInheritance *inheritance = data;
    g_hash_table_unref(inheritance->boosts);
    g_free(inheritance);
}

static gpointer build_inheritance(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule rule = {TS_INHERITANCE_EVENTS, on_setprio, {TS_SETPRIO_FIELDS}};
    TsInheritance *inheritance = TS_NEW(
        TsInheritance, .boosts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ts_bulk_array_free));
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    g_autoptr(TsSetprioReader) reader = ts_setprio_reader_new(ts_trace_store(trace));
    Builder builder = {.store = ts_trace_store(trace),
                       .schedule = ts_trace_schedule(trace),
                       .inheritance = inheritance,
                       .reader = reader};
    ts_scan_add_rules(scan, &rule, 1, &builder);
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    builder.coverage = coverage;
    ts_scan_run(scan, cancellable);
    g_hash_table_foreach(inheritance->boosts, end_open_boost, &builder);
    return inheritance;
}

const TsInheritance *ts_inheritance(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_inheritance, free_inheritance};
    return ts_trace_layer(trace, &type, cancellable);
}

const TsBulkArray *ts_inheritance_boosts(const TsInheritance *inheritance, guint task)
{
    return g_hash_table_lookup(inheritance->boosts, GUINT_TO_POINTER(task));
}
