/* The totals of tasks, pooled by name, by process and by cgroup. */
#include "analyses/usage/task-totals.h"
#include "analyses/waits/wait-selection.h"
#include "compare/measuring.h"
#include "model/processes.h"

/* With fewer, the run time per wake-up mostly tells how long the trace is. */
#define MIN_WAKEUPS 10

typedef struct {
    TsMetricFamily family;
    guint n_figures;
    TsTotalsKeyFunc name_of; /* from the TsMeasuring to a TsSubjectName, or NULL to leave the task out */
} Grouping;

static gconstpointer task_name(gconstpointer measuring, const TsTaskTotals *totals)
{
    return ((const TsMeasuring *)measuring)->task_names[totals->task->index];
}

static gconstpointer all_tasks(gconstpointer measuring, const TsTaskTotals *totals)
{
    return ((const TsMeasuring *)measuring)->all_tasks;
}

static gconstpointer process_name(gconstpointer context, const TsTaskTotals *totals)
{
    TsMeasuring *measuring = (TsMeasuring *)context;
    if (totals->task->tgid <= 0)
        return NULL;
    g_autofree char *name = ts_pooled_name(measuring->query->options,
                                           ts_process_name(ts_trace_schedule(measuring->trace), totals->task));
    return ts_measuring_plain_name(measuring, name);
}

static gconstpointer cgroup_name(gconstpointer measuring, const TsTaskTotals *totals)
{
    return totals->cgroup ? ts_measuring_plain_name((TsMeasuring *)measuring, totals->cgroup) : NULL;
}

static const Grouping by_name = {TS_METRICS_OF_TASKS, TS_N_TASK_FIGURES, task_name};
static const Grouping together = {TS_METRICS_OF_TASKS, TS_N_TASK_FIGURES, all_tasks};
static const Grouping by_process = {TS_METRICS_OF_PROCESSES, TS_N_GROUP_FIGURES, process_name};
static const Grouping by_cgroup = {TS_METRICS_OF_CGROUPS, TS_N_GROUP_FIGURES, cgroup_name};

/* What a pool's totals do not tell of its members. */
typedef struct {
    TsDoubts doubts;
    gboolean has_other_name;
} Members;

static TsTarget target_of(const Grouping *by, const TsTaskTotals *pool)
{
    TsTarget target = by == &by_name ? pool->longest_run : TS_NO_TARGET;
    target.process = by == &by_process ? pool->task : NULL;
    target.cgroup = by == &by_cgroup ? pool->cgroup : NULL;
    return target;
}

static void put_pool(TsMeasuring *measuring, const Grouping *by, const TsTimeWindow *window,
                     const TsTaskTotals *pool, const TsSubjectName *name, const Members *members)
{
    const double seconds = (double)window->awake_ns / 1e9;
    const double running = (double)ts_totals_running(pool);
    const double values[TS_N_TASK_FIGURES] = {
        [TS_TASK_RUN] = running / seconds,
        [TS_TASK_RUNNABLE] = (double)(pool->ns[TS_SPAN_WAKING] + pool->ns[TS_SPAN_PREEMPTED]) / seconds,
        [TS_TASK_THROTTLED] = (double)pool->throttled_ns / seconds,
        [TS_TASK_WORST_WAIT] = (double)ts_range_length(pool->worst_wait.range),
        [TS_TASK_SWITCH_INS] = pool->n_switch_ins / seconds,
        [TS_TASK_MIGRATIONS] = pool->n_migrations / seconds,
        [TS_TASK_RUN_PER_WAKEUP] = running / MAX(pool->n_wakeups, 1),
    };
    for (TsTaskFigure which = 0; which < by->n_figures; which++) {
        TsFigure figure = {
            .subject = name,
            .value = values[which],
            .samples = pool->n_switch_ins,
            .doubts = members->doubts & TS_DOUBT_GAP,
            .repeats_task = by == &by_process && !members->has_other_name,
        };
        TsFigureDetail detail = {.target = target_of(by, pool)};
        if (which == TS_TASK_WORST_WAIT) {
            if (pool->n_waits == 0)
                continue;
            figure.samples = pool->n_waits;
            figure.doubts = members->doubts | (pool->worst_wait.is_open ? TS_DOUBT_OPEN : 0);
            detail.target = ts_wait_target(&pool->worst_wait);
        } else if (which == TS_TASK_RUN_PER_WAKEUP) {
            /* A gap may move a ratio either way. */
            if (figure.doubts || pool->n_wakeups < (window->number == TS_WHOLE_RUN ? MIN_WAKEUPS : 1))
                continue;
            figure.samples = pool->n_wakeups;
        }
        ts_measuring_put(measuring, by->family + which, window, figure, &detail);
    }
}

static void put_pools(TsMeasuring *measuring, const Grouping *by, const TsTimeWindow *window,
                      const GArray *tasks)
{
    if (!tasks || !measuring->digest->metrics[by->family].is_told)
        return;
    g_autoptr(GHashTable) members = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    TS_FOR_EACH (const TsTaskTotals, totals, tasks) {
        gconstpointer name = by->name_of(measuring, totals);
        Members *own = g_hash_table_lookup(members, name);
        if (!own)
            g_hash_table_insert(members, (gpointer)name, own = g_new0(Members, 1));
        own->doubts |= ts_measuring_doubts(measuring, window, totals->task);
        own->has_other_name |= name != task_name(measuring, totals);
        /* A whole task may have gone unseen. */
        own->doubts |= by == &together && !window->is_in_view ? TS_DOUBT_GAP : 0;
    }
    g_autoptr(GArray) pools = ts_pool_totals(tasks, measuring, by->name_of, NULL, NULL);
    TS_FOR_EACH (const TsTaskTotals, pool, pools) {
        const TsSubjectName *name = by->name_of(measuring, pool);
        if (name)
            put_pool(measuring, by, window, pool, name, g_hash_table_lookup(members, name));
    }
}

static void measure_window(TsMeasuring *measuring, const TsTimeWindow *window)
{
    g_autoptr(TsQuery) query = ts_time_window_query(window, measuring->trace, measuring->query);
    /* Of many tasks, most sleep through a window. If that is in view, their figures in it start out right. */
    const TsTotalsFlags flags =
        window->number != TS_WHOLE_RUN && window->is_in_view ? TS_TOTALS_SKIP_SLEEPERS : TS_TOTALS_PLAIN;
    g_autoptr(GArray) tasks = ts_total_tasks(measuring->trace, query, flags, measuring->cancellable);
    put_pools(measuring, &by_name, window, tasks);
    put_pools(measuring, &together, window, tasks);
    put_pools(measuring, &by_process, window, tasks);
    if (!measuring->digest->metrics[by_cgroup.family].is_told)
        return;
    g_autoptr(GArray) stays =
        ts_total_tasks(measuring->trace, query, flags | TS_TOTALS_SPLIT_CGROUPS, measuring->cancellable);
    put_pools(measuring, &by_cgroup, window, stays);
}

/* Without its own events, a group says so only once, and not for each topic. */
static void declare(TsMeasuring *measuring, const Grouping *by, const char *lack)
{
    const gboolean has_wakeups = ts_need_is_met(measuring->trace, &ts_need_wakeups);
    for (TsTaskFigure which = 0; which < by->n_figures; which++) {
        const gboolean needs_wakeups =
            which == TS_TASK_RUNNABLE || which == TS_TASK_WORST_WAIT || which == TS_TASK_RUN_PER_WAKEUP;
        if (!needs_wakeups)
            ts_measuring_declare(measuring, by->family + which, 1, lack);
        else if (!lack)
            ts_measuring_declare(measuring, by->family + which, 1, has_wakeups ? NULL : ts_need_wakeups.events);
    }
}

void ts_measure_tasks(TsMeasuring *measuring)
{
    const TsSchedule *schedule = ts_trace_schedule(measuring->trace);
    if (!ts_need_is_met(measuring->trace, &ts_need_switches)) {
        declare(measuring, &by_name, ts_need_switches.events);
        return;
    }
    const TsCgroups *cgroups = ts_cgroups(measuring->trace, measuring->cancellable);
    if (!cgroups)
        return;
    declare(measuring, &by_name, NULL);
    declare(measuring, &by_process,
            ts_count_tasks_without_process(schedule) < schedule->n_tasks ? NULL : _("process ids"));
    declare(measuring, &by_cgroup, ts_cgroups_are_known(cgroups) ? NULL : _("the events that tell them"));
    measure_window(measuring, &measuring->windows[TS_WHOLE_RUN]);
    for (guint i = 0; i < measuring->n_windows && !g_cancellable_is_cancelled(measuring->cancellable); i++)
        measure_window(measuring, &measuring->windows[i]);
}
