#include "analyses/run-queues/affinity.h"

#include "model/cpu-mask.h"
#include "model/scan.h"

struct TsAffinities {
    const TsSchedule *schedule;
    guint n_tasks;
    TsCounter **tasks;   /* each sample is an index into `masks`; NULL for a task without any */
    GPtrArray *masks;    /* a byte for each CPU */
    GHashTable *indexes; /* from a mask's text to its index */
    GString *text;
};

enum {
    TID,
    CPUS
};

static guint find_mask(TsAffinities *affinities, const TsEvent *event, const TsField *field)
{
    g_string_truncate(affinities->text, 0);
    ts_event_append_value(event, field, affinities->text);
    gpointer index;
    if (g_hash_table_lookup_extended(affinities->indexes, affinities->text->str, NULL, &index))
        return GPOINTER_TO_UINT(index);

    g_autoptr(GArray) cpus = TS_ARRAY_OF(guint);
    ts_event_cpu_mask(event, field, TS_MASK_TEXT_IS_LIST, cpus);
    guint8 *mask = g_malloc0(affinities->schedule->n_cpus);
    for (guint i = 0; i < cpus->len; i++) {
        if (g_array_index(cpus, guint, i) < affinities->schedule->n_cpus)
            mask[g_array_index(cpus, guint, i)] = TRUE;
    }
    g_hash_table_insert(affinities->indexes, g_strdup(affinities->text->str),
                        GUINT_TO_POINTER(affinities->masks->len));
    g_ptr_array_add(affinities->masks, mask);
    return affinities->masks->len - 1;
}

static void read_affinity(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsAffinities *affinities = state;
    const TsTask *task =
        ts_schedule_find_task(affinities->schedule, ts_event_int(event, fields[TID], TS_NO_PID), event->time);
    if (!task || !fields[CPUS])
        return;
    if (!affinities->tasks[task->index])
        affinities->tasks[task->index] = ts_counter_new();
    ts_counter_append(affinities->tasks[task->index], event->time, find_mask(affinities, event, fields[CPUS]));
}

static void free_affinities(gpointer data)
{
    TsAffinities *affinities = data;
    for (guint i = 0; i < affinities->n_tasks; i++)
        g_clear_pointer(&affinities->tasks[i], ts_counter_free);
    g_free(affinities->tasks);
    g_ptr_array_unref(affinities->masks);
    g_hash_table_unref(affinities->indexes);
    g_string_free(affinities->text, TRUE);
    g_free(affinities);
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    static const TsEventRule rule = {TS_AFFINITY_EVENTS, read_affinity, {"pid|tid", "cpus"}};
    const TsSchedule *schedule = ts_trace_schedule(trace);
    TsAffinities *affinities =
        TS_NEW(TsAffinities, schedule, schedule->n_tasks, g_new0(TsCounter *, schedule->n_tasks),
               g_ptr_array_new_with_free_func(g_free),
               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_string_new(NULL));
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    ts_scan_add_rules(scan, &rule, 1, affinities);
    ts_scan_run(scan, cancellable);
    return affinities;
}

const TsAffinities *ts_affinities(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, free_affinities};
    return ts_trace_layer(trace, &layer, cancellable);
}

const guint8 *ts_affinity_at(const TsAffinities *affinities, guint task, gint64 time)
{
    const TsCounter *changes = affinities->tasks[task];
    if (!changes)
        return NULL;
    const guint next = ts_counter_seek(changes, time + 1);
    return affinities->masks->pdata[(guint)changes->values[next ? next - 1 : 0]];
}
