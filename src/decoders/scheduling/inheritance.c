#include "decoders/scheduling/inheritance.h"

#include "model/scan.h"

#define LTTNG_PRIO_SHIFT 100

struct TsInheritance {
    GHashTable *boosts; /* a GArray for each task's index */
};

typedef struct {
    const TsSchedule *schedule;
    TsInheritance *inheritance;
    TsCoverage *coverage;
    int prio_shift;
} Builder;

enum {
    FIELD_TID,
    FIELD_OLD,
    FIELD_NEW
};

static gint16 read_prio(const TsEvent *event, const TsField *field, int shift)
{
    const gint64 prio = ts_event_int(event, field, G_MAXINT64);
    return prio > -1000 && prio < 1000 ? (gint16)(prio + shift) : TS_NO_PRIO;
}

static TsBoost *find_open(GArray *boosts)
{
    TsBoost *last = boosts ? &g_array_index(boosts, TsBoost, boosts->len - 1) : NULL;
    return last && last->end == TS_NO_TIME ? last : NULL;
}

static void end_boost(const Builder *builder, TsBoost *boost, gint64 time, gboolean is_unfinished)
{
    const gint64 loss = ts_coverage_first_gap(builder->coverage, TS_NO_CPU, boost->begin, time);
    boost->end = loss == TS_NO_TIME ? MAX(time, boost->begin) : loss;
    boost->is_unfinished = is_unfinished || loss != TS_NO_TIME;
}

static void on_setprio(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Builder *builder = data;

    const gint32 tid = ts_event_int(event, fields[FIELD_TID], TS_NO_PID);
    const TsTask *task = ts_schedule_find_task(builder->schedule, tid, event->time);
    TsBoost boost = {event->time,
                     TS_NO_TIME,
                     index,
                     TS_NO_TASK,
                     read_prio(event, fields[FIELD_OLD], builder->prio_shift),
                     read_prio(event, fields[FIELD_NEW], builder->prio_shift)};
    if (!task || boost.own_prio == TS_NO_PRIO || boost.prio == TS_NO_PRIO)
        return;

    /* The waiter logs a boost; the owner logs what is left of it when it unlocks. */
    const TsTask *running = event->cpu < builder->schedule->n_cpus
                                ? ts_schedule_owner(builder->schedule, event->cpu, event->time)
                                : NULL;
    if (ts_event_pid(event) > 0)
        running = ts_schedule_find_task(builder->schedule, ts_event_pid(event), event->time);
    if (running && running != task && boost.prio < boost.own_prio)
        boost.waiter = running->index;

    GArray *boosts = g_hash_table_lookup(builder->inheritance->boosts, GUINT_TO_POINTER(task->index));
    TsBoost *open = find_open(boosts);
    if (open) {
        end_boost(builder, open, event->time, open->prio != boost.own_prio);
        if (!open->is_unfinished)
            boost.own_prio = open->own_prio;
    }
    if (boost.prio >= boost.own_prio)
        return;
    if (!boosts) {
        boosts = g_array_new(FALSE, FALSE, sizeof(TsBoost));
        g_hash_table_insert(builder->inheritance->boosts, GUINT_TO_POINTER(task->index), boosts);
    }
    g_array_append_val(boosts, boost);
}

static void end_open_boost(gpointer task, gpointer boosts, gpointer data)
{
    const Builder *builder = data;
    TsBoost *open = find_open(boosts);
    if (open)
        end_boost(builder, open, builder->schedule->tasks[GPOINTER_TO_UINT(task)]->death, TRUE);
}

static void free_inheritance(gpointer data)
{
    TsInheritance *inheritance = data;
    g_hash_table_unref(inheritance->boosts);
    g_free(inheritance);
}

static gpointer build_inheritance(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule rule = {TS_INHERITANCE_EVENTS, on_setprio, {"tid|pid", "oldprio", "newprio"}};
    TsInheritance *inheritance = g_new(TsInheritance, 1);
    inheritance->boosts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    const char *tracer = ts_store_property(ts_trace_store(trace), TS_PROPERTY_TRACER);
    Builder builder = {ts_trace_schedule(trace), inheritance, NULL,
                       g_strcmp0(tracer, "lttng") == 0 ? LTTNG_PRIO_SHIFT : 0};
    ts_scan_add_rules(scan, &rule, 1, &builder);
    g_autoptr(TsCoverage) coverage = builder.coverage = ts_trace_coverage(trace, scan);
    if (!ts_scan_run(scan, cancellable)) {
        free_inheritance(inheritance);
        return NULL;
    }
    g_hash_table_foreach(inheritance->boosts, end_open_boost, &builder);
    return inheritance;
}

const TsInheritance *ts_inheritance(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType type = {build_inheritance, free_inheritance};
    return ts_trace_layer(trace, &type, cancellable);
}

const GArray *ts_inheritance_boosts(const TsInheritance *inheritance, guint task)
{
    return g_hash_table_lookup(inheritance->boosts, GUINT_TO_POINTER(task));
}
