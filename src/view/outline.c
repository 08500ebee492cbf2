#include "view/outline.h"

#include "base/bulk.h"
#include "base/ordering.h"
#include "base/parallel.h"
#include "model/processes.h"
#include "model/task-ranking.h"
#include "view/activity.h"
#include "view/cpu-digests.h"

#include <glib/gi18n-lib.h>

/* A shorter track is indexed in no time when it is first painted. */
#define LONG_TRACK 20000

static const char *keep(TsOutline *outline, char *text)
{
    const char *kept = g_string_chunk_insert(outline->strings, text);
    g_free(text);
    return kept;
}

static void add_owner(TsOutline *outline, const char *key, TsSubject owner)
{
    g_hash_table_insert(outline->owners, (gpointer)key, g_memdup2(&owner, sizeof owner));
}

const TsSubject *ts_outline_find(const TsOutline *outline, const char *key)
{
    return g_hash_table_lookup(outline->owners, key);
}

const TsGroup *ts_outline_find_group(const TsOutline *outline, const char *key)
{
    return g_hash_table_lookup(outline->groups, key);
}

const TsGroup *ts_outline_group_of(const TsOutline *outline, const TsTarget *target)
{
    TS_FOR_EACH (const TsGroup, cgroup, outline->cgroups)
        if (cgroup->subject.cgroup == target->cgroup)
            return cgroup;
    TS_FOR_EACH (const TsGroup, process, outline->processes)
        for (guint i = 0; target->process && process->activity && i < process->members->len; i++)
            if (g_array_index(process->members, guint, i) == target->process->index)
                return process;
    return NULL;
}

/* "task:sh", then "task:sh#2". `uses` counts the keys given out. */
static const char *unique_key(TsOutline *outline, GHashTable *uses, const char *kind, const char *name)
{
    const char *plain = keep(outline, g_strconcat(kind, ":", name, NULL));
    const char *key = plain;
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, plain));
    while (g_hash_table_contains(uses, key))
        key = keep(outline, g_strdup_printf("%s#%u", plain, ++count));
    g_hash_table_insert(uses, (gpointer)key, GUINT_TO_POINTER(1));
    g_hash_table_insert(uses, (gpointer)plain, GUINT_TO_POINTER(MAX(count, 1)));
    return key;
}

static void clear_group(gpointer group)
{
    g_array_unref(((TsGroup *)group)->members);
}

static GArray *new_groups(void)
{
    GArray *groups = TS_ARRAY_OF(TsGroup);
    g_array_set_clear_func(groups, clear_group);
    return groups;
}

/* `places` maps each id to its group's index, plus one. The result lasts until the next call. */
static TsGroup *join_group(GArray *groups, GHashTable *places, gconstpointer id, guint member)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, id));
    if (place == 0) {
        const TsGroup group = {.subject = TS_TRACE_SUBJECT, .members = TS_ARRAY_OF(guint)};
        place = g_array_append_val(groups, group)->len;
        g_hash_table_insert(places, (gpointer)id, GUINT_TO_POINTER(place));
    }
    TsGroup *group = &g_array_index(groups, TsGroup, place - 1);
    const GArray *members = group->members;
    if (members->len == 0 || g_array_index(members, guint, members->len - 1) != member)
        g_array_append_val(group->members, member);
    return group;
}

static void group_cpus(TsOutline *outline, TsTrace *trace, const char *property, const char *kind,
                       const char *title)
{
    const char *numbers = ts_store_property(ts_trace_store(trace), property);
    const guint n_cpus = ts_trace_schedule(trace)->n_cpus;
    g_auto(GStrv) ids = g_strsplit(numbers ? numbers : "", ",", -1);
    if (outline->clusters->len > 0 || g_strv_length(ids) < n_cpus)
        return;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        const gint id = (gint)g_ascii_strtoll(ids[cpu], NULL, 10);
        join_group(outline->clusters, places, GINT_TO_POINTER(id), cpu)->caption = (TsCaption){
            keep(outline, g_strdup_printf("%s:%d", kind, id)), keep(outline, g_strdup_printf(title, id))};
    }
    if (outline->clusters->len == 1 || outline->clusters->len == n_cpus)
        g_array_set_size(outline->clusters, 0);
}

static void name_cpus(TsOutline *outline, TsTrace *trace)
{
    const guint n_cpus = ts_trace_schedule(trace)->n_cpus;
    outline->cpus = g_new(TsCaption, n_cpus);
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        outline->cpus[cpu] = (TsCaption){keep(outline, g_strdup_printf("cpu:%u", cpu)),
                                         keep(outline, g_strdup_printf(_("CPU %u"), cpu))};
        add_owner(outline, outline->cpus[cpu].key, ts_cpu_subject(cpu));
    }
    group_cpus(outline, trace, TS_PROPERTY_CPU_NODES, "node", _("Node %d"));
    group_cpus(outline, trace, TS_PROPERTY_CPU_CLUSTERS, "cluster", _("Cluster %d"));
}

static void name_tasks(TsOutline *outline, const TsSchedule *schedule, const guint *ranking)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    outline->tasks = g_new(TsCaption, schedule->n_tasks);

    for (guint rank = 0; rank < schedule->n_tasks; rank++) {
        const guint i = ranking[rank];
        const TsTask *task = schedule->tasks[i];
        const char *title = keep(outline, ts_text_printable(task->name));
        outline->tasks[i] = (TsCaption){unique_key(outline, uses, "task", title), title};
        add_owner(outline, outline->tasks[i].key, ts_task_subject(task));
    }
}

TS_DEFINE_ORDER(compare_groups, TsGroup, TS_COMPARE(b->run_ns, a->run_ns))

static void rank_groups(TsOutline *outline, GArray *groups)
{
    g_array_sort(groups, compare_groups);
    TS_FOR_EACH (TsGroup, group, groups)
        if (group->activity)
            g_hash_table_insert(outline->groups, (gpointer)group->caption.key, group);
}

static void group_processes(TsOutline *outline, TsTrace *trace, const guint *ranking)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint rank = 0; rank < schedule->n_tasks; rank++) {
        const TsTask *task = schedule->tasks[ranking[rank]];
        gconstpointer id = GINT_TO_POINTER(ts_task_process_number(schedule, task));
        join_group(outline->processes, places, id, task->index)->run_ns +=
            (double)ts_trace_ranking(trace)->tasks[task->index].run_ns;
    }
    /* Saved views hold these keys, which number the processes of one name by their busiest threads. */
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    TS_FOR_EACH (TsGroup, process, outline->processes) {
        if (process->members->len == 1)
            continue;
        const TsTask *busiest = schedule->tasks[g_array_index(process->members, guint, 0)];
        const TsTask *leader = ts_task_leader(schedule, busiest);
        const char *name = outline->tasks[(leader ? leader : busiest)->index].title;
        process->subject = ts_process_subject(busiest->tgid);
        process->caption =
            (TsCaption){unique_key(outline, uses, "process", name),
                        keep(outline, g_strdup_printf(_("%s, process %d"), name, busiest->tgid))};
        process->activity =
            ts_list_activity(outline->activities, trace, process->subject, name, process->members);
    }
    rank_groups(outline, outline->processes);
}

static void group_cgroups(TsOutline *outline, TsTrace *trace, const TsCgroups *cgroups, const guint *ranking)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint rank = 0; rank < schedule->n_tasks; rank++) {
        const TsTask *task = schedule->tasks[ranking[rank]];
        const TsCgroupStays stays = ts_cgroup_stays(cgroups, task->index);
        for (guint i = 0; i < stays.n; i++) {
            if (!stays.items[i].path)
                continue;
            const TsRange stay = ts_cgroup_stay_range(stays, i);
            const TsSpanTotals totals = ts_spans_totals(&task->states, stay.begin, stay.end);
            TsGroup *cgroup = join_group(outline->cgroups, places, stays.items[i].path, task->index);
            cgroup->subject = ts_cgroup_subject(stays.items[i].path);
            cgroup->run_ns += (double)ts_sum_running(totals.ns);
        }
    }
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    TS_FOR_EACH (TsGroup, cgroup, outline->cgroups) {
        const char *path = keep(outline, ts_text_printable(cgroup->subject.cgroup));
        cgroup->caption = (TsCaption){unique_key(outline, uses, "cgroup", path), path};
        cgroup->activity = ts_list_activity(outline->activities, trace, cgroup->subject, path, cgroup->members);
    }
    rank_groups(outline, outline->cgroups);
}

static void name_and_group(TsOutline *outline, TsTrace *trace, GCancellable *cancellable)
{
    name_cpus(outline, trace);
    const guint *ranking = ts_trace_ranking(trace)->order;
    name_tasks(outline, ts_trace_schedule(trace), ranking);
    group_processes(outline, trace, ranking);
    const TsCgroups *cgroups = ts_cgroups(trace, cancellable);
    if (cgroups)
        group_cgroups(outline, trace, cgroups, ranking);
}

typedef struct {
    TsOutline *outline;
    TsTrace *trace;
    GCancellable *cancellable;
} Building;

/* The names are one job, and each CPU and each task is another. */
static void build_part(guint job, gpointer data)
{
    const Building *building = data;
    const TsSchedule *schedule = ts_trace_schedule(building->trace);
    if (g_cancellable_is_cancelled(building->cancellable))
        return;
    if (job == 0) {
        name_and_group(building->outline, building->trace, building->cancellable);
    } else if (job <= schedule->n_cpus) {
        const TsSpans *spans = &schedule->cpus[job - 1];
        ts_spans_prepare(spans);
        building->outline->digests->pdata[job - 1] =
            ts_digest_new(spans, ts_trace_extent(building->trace), TS_COARSE_BUCKETS, building->cancellable);
    } else {
        const TsSpans *states = &schedule->tasks[job - 1 - schedule->n_cpus]->states;
        if (states->n > LONG_TRACK)
            ts_spans_prepare(states);
    }
}

static void sum_up_cpus(TsOutline *outline, TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autofree gint64 *edges = g_new(gint64, TS_OVERVIEW_BUCKETS + 1);
    g_autofree TsSpanColumn *columns = g_new(TsSpanColumn, TS_OVERVIEW_BUCKETS);
    for (guint i = 0; i <= TS_OVERVIEW_BUCKETS; i++)
        edges[i] = ts_range_at(ts_trace_extent(trace), (double)i / TS_OVERVIEW_BUCKETS);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        ts_spans_columns(&schedule->cpus[cpu], edges, TS_OVERVIEW_BUCKETS, columns);
        for (guint i = 0; i < TS_OVERVIEW_BUCKETS; i++) {
            const gint64 *ns = columns[i].totals.ns;
            outline->busy[i] +=
                (float)ts_sum_running(ns) / (float)MAX(edges[i + 1] - edges[i], 1) / (float)schedule->n_cpus;
        }
    }
}

static gpointer build_outline(TsTrace *trace, GCancellable *cancellable)
{
    TsOutline *outline = TS_NEW(
        TsOutline, .strings = g_string_chunk_new(4096),
        .owners = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free), .clusters = new_groups(),
        .processes = new_groups(), .cgroups = new_groups(), .groups = g_hash_table_new(g_str_hash, g_str_equal),
        .activities = ts_lanes_new(), .digests = g_ptr_array_new_with_free_func(ts_bulk_free));
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_ptr_array_set_size(outline->digests, (gint)schedule->n_cpus);
    ts_parallel_for(1 + schedule->n_cpus + schedule->n_tasks, build_part,
                    &(Building){outline, trace, cancellable});
    if (!g_cancellable_is_cancelled(cancellable))
        sum_up_cpus(outline, trace);
    return outline;
}

static void free_outline(gpointer data)
{
    TsOutline *outline = data;
    g_free(outline->cpus);
    g_ptr_array_unref(outline->digests);
    g_free(outline->tasks);

    g_array_unref(outline->clusters);
    g_array_unref(outline->processes);
    g_array_unref(outline->cgroups);
    g_ptr_array_unref(outline->activities);
    g_hash_table_unref(outline->groups);
    g_hash_table_unref(outline->owners);
    g_string_chunk_free(outline->strings);
    g_free(outline);
}

const TsLayerType ts_outline_layer = {build_outline, free_outline};

TsRange ts_trace_extent(TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const gint64 begin = MIN(ts_time_add(schedule->begin, 0), TS_TIME_LIMIT - 1);
    return (TsRange){begin, MAX(ts_time_add(schedule->end, 0), begin + 1)};
}

guint ts_trace_busiest_named(TsTrace *trace, const char *name)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const guint *order = ts_trace_ranking(trace)->order;
    for (guint rank = 0; rank < schedule->n_tasks; rank++)
        if (g_str_equal(schedule->tasks[order[rank]]->name, name))
            return order[rank];
    return TS_NO_TASK;
}
