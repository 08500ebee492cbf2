#include "query/query.h"

#include "base/units.h"

TsQuery *ts_query_new(TsTrace *trace)
{
    TsQuery *query = TS_NEW(TsQuery, .options = ts_options_new(), .colouring = ts_colouring_of(trace, NULL));
    ts_query_set_range(query, trace, G_MININT64, G_MAXINT64);
    return query;
}

TsQuery *ts_query_copy(const TsQuery *query)
{
    TsQuery *copy = g_memdup2(query, sizeof *query);
    copy->cpus = query->cpus ? g_array_copy(query->cpus) : NULL;
    copy->tids = query->tids ? g_array_copy(query->tids) : NULL;
    copy->comm = g_strdup(query->comm);
    copy->pids = query->pids ? g_array_copy(query->pids) : NULL;
    copy->cgroup = g_strdup(query->cgroup);
    copy->cgroup_paths = query->cgroup_paths ? g_hash_table_ref(query->cgroup_paths) : NULL;
    copy->options = ts_options_copy(query->options);
    return copy;
}

void ts_query_free(TsQuery *query)
{
    if (!query)
        return;
    g_clear_pointer(&query->cpus, g_array_unref);
    g_clear_pointer(&query->tids, g_array_unref);
    g_clear_pointer(&query->options, g_hash_table_unref);
    g_clear_pointer(&query->pids, g_array_unref);
    g_clear_pointer(&query->cgroup_paths, g_hash_table_unref);
    g_free(query->cgroup);
    g_free(query->comm);
    g_free(query);
}

void ts_query_set_range(TsQuery *query, TsTrace *trace, gint64 begin, gint64 end)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    query->range.begin = CLAMP(begin, schedule->begin, schedule->end);
    query->range.end = CLAMP(end, query->range.begin, schedule->end);
    query->includes_end = end >= schedule->end && begin <= schedule->end;
}

void ts_query_set_tid(TsQuery *query, gint32 tid)
{
    g_clear_pointer(&query->tids, g_array_unref);
    query->tids = TS_ARRAY_OF(TsNumberRange);
    g_array_append_vals(query->tids, &(TsNumberRange){tid, tid}, 1);
}

gboolean ts_query_set_cgroup(TsQuery *query, TsTrace *trace, const char *glob, GCancellable *cancellable)
{
    if (!glob)
        return TRUE;
    query->cgroups = ts_cgroups(trace, cancellable);
    if (!query->cgroups)
        return FALSE;
    g_free(query->cgroup);
    g_clear_pointer(&query->cgroup_paths, g_hash_table_unref);
    query->cgroup = g_strdup(glob);
    query->cgroup_paths = g_hash_table_new(NULL, NULL);
    for (guint task = 0; task < ts_trace_schedule(trace)->n_tasks; task++) {
        const TsCgroupStays stays = ts_cgroup_stays(query->cgroups, task);
        for (guint i = 0; i < stays.n; i++)
            if (ts_cgroup_matches(glob, stays.items[i].path))
                g_hash_table_add(query->cgroup_paths, (gpointer)stays.items[i].path);
    }
    return TRUE;
}

gboolean ts_query_has_cpu(const TsQuery *query, guint cpu)
{
    return !query->cpus || ts_number_list_contains(query->cpus, cpu);
}

static gboolean has_cgroup(const TsQuery *query, const char *path)
{
    return !query->cgroup || g_hash_table_contains(query->cgroup_paths, path);
}

gboolean ts_query_next_stay(const TsQuery *query, const TsTask *task, guint *place, TsQuery *part)
{
    *part = *query;
    if (!query->cgroups)
        return (*place)++ == 0;
    const TsCgroupStays stays = ts_cgroup_stays(query->cgroups, task->index);
    while (*place < stays.n) {
        const char *path = stays.items[*place].path;
        const TsRange stay = ts_cgroup_stay_range(stays, (*place)++);
        if (stay.end > task->birth && ts_query_meets(query, stay.begin, stay.end) && has_cgroup(query, path)) {
            part->range = (TsRange){MAX(stay.begin, query->range.begin), MIN(stay.end, query->range.end)};
            part->includes_end = query->includes_end && stay.end > query->range.end;
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean has_identity(const TsQuery *query, const TsTask *task)
{
    return (!query->tids || ts_number_list_contains(query->tids, task->tid)) &&
           (!query->pids || (task->tgid > 0 && ts_number_list_contains(query->pids, task->tgid))) &&
           (!query->comm || ts_glob_matches(query->comm, task->name));
}

gboolean ts_query_has_task(const TsQuery *query, const TsTask *task)
{
    TsQuery part;
    return has_identity(query, task) && (!query->cgroup || ts_query_next_stay(query, task, &(guint){0}, &part));
}

gboolean ts_query_has_task_at(const TsQuery *query, const TsTask *task, gint64 time)
{
    return has_identity(query, task) &&
           (!query->cgroup || has_cgroup(query, ts_cgroup_of_task(query->cgroups, task->index, time)));
}

TsTaskSet *ts_query_tasks(const TsQuery *query, const TsSchedule *schedule, gboolean merges_names)
{
    TsTaskSet *tasks = g_malloc(sizeof *tasks + schedule->n_tasks * sizeof *tasks->stand_ins);
    tasks->n_tasks = schedule->n_tasks;
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsTask *task = schedule->tasks[i];
        tasks->stand_ins[i] = ts_query_has_task(query, task) ? i : TS_NO_TASK;
        if (!merges_names || tasks->stand_ins[i] == TS_NO_TASK)
            continue;
        const TsTask *first = g_hash_table_lookup(firsts, task->name);
        if (first)
            tasks->stand_ins[i] = first->index;
        else
            g_hash_table_insert(firsts, (gpointer)task->name, task);
    }
    return tasks;
}
