#include "model/task-ranking.h"

#include "base/containers.h"
#include "base/ordering.h"

/* FNV-1a. */
TsNameHash ts_name_hash(const char *name)
{
    guint64 hash = 0xcbf29ce484222325;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (guchar)*c) * 0x100000001b3;
    return hash ^ (hash >> 32);
}

gint ts_compare_busy_names(gconstpointer a, gconstpointer b)
{
    const TsBusyName *first = a;
    const TsBusyName *second = b;
    return first->share == second->share ? TS_COMPARE(first->name, second->name)
                                         : TS_COMPARE(second->share, first->share);
}

static gint compare_tasks(gconstpointer a, gconstpointer b, gpointer data)
{
    const TsTaskRank *tasks = data;
    return TS_COMPARE(tasks[*(const guint *)b].run_ns, tasks[*(const guint *)a].run_ns);
}

static void sum_runs(TsRanking *ranking, const TsSchedule *schedule)
{
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        const TsSpans *spans = &schedule->cpus[cpu];
        for (guint i = 0; i < spans->n; i++)
            if (ts_span_is_running(spans->values[i]) && spans->values[i].ref < schedule->n_tasks)
                ranking->tasks[spans->values[i].ref].run_ns += spans->times[i + 1] - spans->times[i];
    }
}

typedef struct {
    TsBusyName busy; /* first, to be compared as one */
    guint n_tasks;
} Name;

static void rank_names(TsRanking *ranking, const TsSchedule *schedule)
{
    double total = 1;
    for (guint i = 0; i < schedule->n_tasks; i++)
        total += (double)ranking->tasks[i].run_ns;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsTaskRank *task = &ranking->tasks[ranking->order[i]];
        task->name = ts_name_hash(schedule->tasks[ranking->order[i]]->name);
        Name *name = g_hash_table_lookup(names, &task->name);
        if (!name) {
            name = TS_NEW(Name, .busy.name = task->name);
            g_hash_table_insert(names, &task->name, name);
        }
        name->busy.share += (double)task->run_ns / total;
        task->n_busier_namesakes = name->n_tasks++;
    }
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(names), ts_compare_busy_names);
    for (const GList *link = sorted; link && ranking->n_names < TS_N_BUSIEST_NAMES; link = link->next)
        ranking->names[ranking->n_names++] = ((const Name *)link->data)->busy;
}

TsRanking ts_rank_tasks(const TsSchedule *schedule)
{
    TsRanking ranking = {.tasks = g_new0(TsTaskRank, schedule->n_tasks + 1),
                         .order = g_new(guint, schedule->n_tasks + 1)};
    sum_runs(&ranking, schedule);
    for (guint i = 0; i < schedule->n_tasks; i++)
        ranking.order[i] = i;
    g_qsort_with_data(ranking.order, (gint)schedule->n_tasks, sizeof(guint), compare_tasks, ranking.tasks);
    rank_names(&ranking, schedule);
    return ranking;
}

void ts_ranking_clear(TsRanking *ranking)
{
    g_free(ranking->tasks);
    g_free(ranking->order);
}
