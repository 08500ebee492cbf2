#include "query/query.h"

#include "base/units.h"

TsQuery *ts_query_new(TsTrace *trace)
{
    TsQuery *query = TS_NEW(TsQuery, .options = ts_options_new());
    ts_query_set_range(query, trace, G_MININT64, G_MAXINT64);
    return query;
}

TsQuery *ts_query_copy(const TsQuery *query)
{
    TsQuery *copy = g_memdup2(query, sizeof *query);
    copy->cpus = query->cpus ? g_array_copy(query->cpus) : NULL;
    copy->tids = query->tids ? g_array_copy(query->tids) : NULL;
    copy->comm = g_strdup(query->comm);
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

gboolean ts_query_has_cpu(const TsQuery *query, guint cpu)
{
    return !query->cpus || ts_number_list_contains(query->cpus, cpu);
}

gboolean ts_query_has_task(const TsQuery *query, const TsTask *task)
{
    return (!query->tids || ts_number_list_contains(query->tids, task->tid)) &&
           (!query->comm || ts_glob_matches(query->comm, task->name));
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
