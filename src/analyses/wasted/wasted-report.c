#include "analyses/balance/balance.h"
#include "analyses/wasted/wasted-episode.h"
#include "base/ordering.h"
#include "base/units.h"
#include "model/schedule/kernel-age.h"
#include "model/topology.h"
#include "query/report.h"

#include <math.h>

#define NOTABLE_WASTE_NS 2000000
#define FAIR_AGREEMENT 0.8

enum {
    TIME,
    DURATION,
    WASTED,
    WAITING_TIDS,
    IDLE_CPUS,
    CROWDED_CPUS,
    ONE_CPU_TIDS,
    NEAREST_IDLE,
    WAITING_COMMS,
    PASSES,
};

static const TsColumn columns[] = {
    {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    {"duration_ns", N_("Duration"), TS_COLUMN_DURATION},
    {"wasted_ns", N_("Wasted"), TS_COLUMN_DURATION, TS_COLUMN_TOTAL,
     N_("The idle CPUs or the waiting tasks, whichever were fewer, summed over time")},
    {"waiting_tids", N_("Waiting TIDs"), TS_COLUMN_LIST, TS_COLUMN_DETAIL},
    {"idle_cpus", N_("Idle CPUs"), TS_COLUMN_LIST},
    {"crowded_cpus", N_("Crowded CPUs"), TS_COLUMN_LIST, 0, N_("The CPUs on which tasks waited")},
    {"one_cpu_tids", N_("Seen on one CPU"), TS_COLUMN_LIST, TS_COLUMN_DETAIL,
     N_("Waiting tasks that only ever ran on one CPU, and so may be pinned")},
    {"nearest_idle", N_("Nearest idle CPU"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL,
     N_("Whether an idle CPU shared a cluster or a node with a crowded one, or all were remote")},
    {"waiting_comms", N_("Waiting tasks"), TS_COLUMN_LIST, 0, N_("The one that waited longest is first")},
    {"passes", N_("Balance passes"), TS_COLUMN_COUNT, 0,
     N_("The passes that looked for a task to pull meanwhile")},
    {0},
};

typedef struct {
    gint64 begin;
    gint64 end;
    double wasted_ns;
    const TsSlice *whole; /* of which the query may take a part */
} Episode;

typedef struct {
    const TsWasted *wasted;
    const TsBalance *balance;
    TsBulkArray *episodes; /* the largest first */
    guint *clusters;       /* these two may be NULL */
    guint *nodes;
} Rows;

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_bulk_array_free(rows->episodes);
    g_free(rows->clusters);
    g_free(rows->nodes);
    g_free(rows);
}

static TsCell list_tasks(const TsWasted *wasted, const Episode *episode, guint column, GString *scratch)
{
    g_autoptr(GArray) tasks = ts_wasted_waiting_tasks(wasted, episode->begin, episode->end);
    if (!tasks || tasks->len == 0)
        return ts_cell_null();
    ts_shares_rank(tasks);
    for (guint i = 0; i < tasks->len; i++) {
        const guint task = g_array_index(tasks, TsShare, i).index;
        if (column == WAITING_COMMS)
            ts_scratch_list_add(scratch, ts_cell_text(wasted->schedule->tasks[task]->name));
        else if (column == WAITING_TIDS || g_array_index(wasted->only_cpus, guint, task) != TS_NO_CPU)
            ts_scratch_list_add(scratch, ts_cell_int(wasted->schedule->tasks[task]->tid));
    }
    return ts_scratch_list(scratch);
}

/* Takes `taken`. */
static TsCell list_cpus(GArray *taken, GString *scratch)
{
    g_autoptr(GArray) cpus = taken;
    for (guint i = 0; i < cpus->len; i++)
        ts_scratch_list_add(scratch, ts_cell_int(g_array_index(cpus, TsShare, i).index));
    return ts_scratch_list(scratch);
}

static gboolean share_a_group(const guint *groups, guint n_cpus, const GArray *idle, const GArray *crowded)
{
    for (guint i = 0; groups && i < idle->len; i++) {
        const guint a = g_array_index(idle, TsShare, i).index;
        for (guint k = 0; k < crowded->len; k++) {
            const guint b = g_array_index(crowded, TsShare, k).index;
            if (a != b && MAX(a, b) < n_cpus && groups[a] == groups[b])
                return TRUE;
        }
    }
    return FALSE;
}

static const char *find_nearest(const Rows *rows, const Episode *episode)
{
    if (!rows->clusters && !rows->nodes)
        return NULL;
    const guint n_cpus = rows->wasted->schedule->n_cpus;
    g_autoptr(GArray) idle = ts_wasted_idle_cpus(rows->wasted, episode->begin, episode->end);
    g_autoptr(GArray) crowded = ts_wasted_crowded_cpus(rows->wasted, episode->begin, episode->end);
    if (share_a_group(rows->clusters, n_cpus, idle, crowded))
        return "cluster";
    return share_a_group(rows->nodes, n_cpus, idle, crowded) ? "node" : "remote";
}

static TsCell cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Rows *rows = data;
    const Episode *episode = &g_array_index(rows->episodes, Episode, row);
    switch (column) {
    case TIME:
        return ts_cell_int(episode->begin);
    case DURATION:
        return ts_cell_int(episode->end - episode->begin);
    case WASTED:
        return ts_cell_total(episode->wasted_ns);
    case IDLE_CPUS:
        return list_cpus(ts_wasted_idle_cpus(rows->wasted, episode->begin, episode->end), scratch);
    case CROWDED_CPUS:
        return list_cpus(ts_wasted_crowded_cpus(rows->wasted, episode->begin, episode->end), scratch);
    case NEAREST_IDLE:
        return ts_cell_text(find_nearest(rows, episode));
    case PASSES:
        return ts_cell_int_if(
            rows->balance->traced_phases != 0,
            ts_balance_count_searches(rows->balance, (TsRange){episode->begin, episode->end}));
    default:
        return list_tasks(rows->wasted, episode, column, scratch);
    }
}

static TsTarget target_of(const Episode *episode)
{
    return (TsTarget){
        {episode->whole->begin, episode->whole->end}, TS_NO_CPU, TS_NO_TASK, TS_NO_EVENT, "wasted"};
}

static TsTarget target(gconstpointer data, guint row)
{
    return target_of(&g_array_index(((const Rows *)data)->episodes, Episode, row));
}

static TsChart *chart_lengths(const TsBulkArray *episodes)
{
    const Episode *items = (const Episode *)episodes->data;
    gint64 shortest = G_MAXINT64;
    gint64 longest = 0;
    for (guint i = 0; i < episodes->len; i++) {
        shortest = MIN(shortest, items[i].end - items[i].begin);
        longest = MAX(longest, items[i].end - items[i].begin);
    }
    TsChart *chart = ts_chart_new_durations(_("Wasted time by length of episode"), 1, shortest, longest);
    chart->value_unit = TS_UNIT_NS;
    for (guint i = 0; i < episodes->len; i++)
        ts_chart_count(chart, 0, (double)(items[i].end - items[i].begin), items[i].wasted_ns);
    return chart;
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Rows *rows = data;
    if (row != TS_NO_ROW) {
        const Episode *episode = &g_array_index(rows->episodes, Episode, row);
        ts_episode_add_charts(ts_table_trace(table), rows->wasted, episode->begin, episode->end, charts);
    } else if (rows->episodes->len > 0) {
        g_ptr_array_add(charts, chart_lengths(rows->episodes));
    }
}

/* Takes `taken`. */
static gboolean has_cpu(const TsQuery *query, GArray *taken)
{
    g_autoptr(GArray) cpus = taken;
    for (guint i = 0; i < cpus->len; i++) {
        if (ts_query_has_cpu(query, g_array_index(cpus, TsShare, i).index))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_wanted(const TsWasted *wasted, const TsQuery *query, const TsChosenWaits *chosen,
                          Episode episode)
{
    if (query->cpus && !has_cpu(query, ts_wasted_idle_cpus(wasted, episode.begin, episode.end)) &&
        !has_cpu(query, ts_wasted_crowded_cpus(wasted, episode.begin, episode.end)))
        return FALSE;
    return !chosen || ts_chosen_waits_meet(chosen, episode.begin, episode.end);
}

TS_DEFINE_ORDER(compare_waste, Episode, TS_COMPARE(b->wasted_ns, a->wasted_ns))

static TsBulkArray *rank_episodes(const TsWasted *wasted, const TsQuery *query, GCancellable *cancellable)
{
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, wasted->schedule, FALSE);
    g_autoptr(TsChosenWaits) chosen =
        ts_query_filters_tasks(query) ? ts_chosen_waits_new(wasted, tasks, query->range, cancellable) : NULL;
    TsBulkArray *episodes = TS_BULK_ARRAY_OF(Episode);
    const TsSlices *all = wasted->episodes;
    const guint next = ts_slices_seek(all, query->range.begin);
    for (guint i = next ? next - 1 : 0; i < all->n && all->items[i].begin < query->range.end; i++) {
        if (ts_is_cancelled_at(i, cancellable))
            return episodes;
        Episode episode = {MAX(all->items[i].begin, query->range.begin),
                           MIN(all->items[i].end, query->range.end), .whole = &all->items[i]};
        if (episode.end <= episode.begin || !is_wanted(wasted, query, chosen, episode))
            continue;
        episode.wasted_ns = ts_wasted_ns(wasted, episode.begin, episode.end);
        ts_bulk_array_append(episodes, episode);
    }
    ts_bulk_array_sort(episodes, compare_waste);
    return episodes;
}

static gboolean has_queues(const TsNeed *need, TsTrace *trace)
{
    const TsRunQueues *queues = ts_run_queues(trace, NULL);
    return queues->n_cpus > 0 &&
           (!queues->counts_sleepers || ts_trace_schedule(trace)->evidence & TS_HAS_SWITCHES);
}

static const TsNeed need_queues = {
    .title = N_("Run queues"),
    .events = "sched_switch, sched_wakeup, sched_migrate_task",
    .spellings = "sched_switch",
    .is_met = has_queues,
    .recipes = &ts_scheduler_recipe,
};

/* Of recorded and derived lengths. */
static gboolean disagree(const TsRunQueues *queues)
{
    return queues->agreeing_ns < FAIR_AGREEMENT * queues->compared_ns;
}

static double agreeing_percent(const TsRunQueues *queues)
{
    return floor(1000 * queues->agreeing_ns / queues->compared_ns) / 10;
}

static void warn(TsTrace *trace, TsOptions *options, GStrvBuilder *warnings, GCancellable *cancellable)
{
    const TsRunQueues *queues =
        ts_has_recorded_lengths(trace, cancellable) ? ts_run_queues(trace, cancellable) : NULL;
    if (!queues || !disagree(queues))
        return;
    g_autofree char *warning = g_strdup_printf(
        _("The recorded run-queue lengths disagree with the switches: they are equal only %.1f %% "
          "of the time. The recorded ones are used."),
        agreeing_percent(queues));
    g_strv_builder_add(warnings, warning);
}

static void add_notes(TsTable *table, const TsWasted *wasted)
{
    const TsRunQueues *queues = wasted->queues;
    if (queues->counts_sleepers)
        ts_table_add_note(
            table, "%s",
            ts_kernel_age(ts_trace_store(ts_table_trace(table)), "6.12") == TS_KERNEL_SINCE
                ? _("This kernel keeps some sleeping tasks in nr_running (delayed dequeue). They are left out.")
                : _("The recorded nr_running still counts some tasks after they go to sleep. They are left "
                    "out."));
    if (!ts_need_is_met(ts_table_trace(table), &need_queues))
        return;
    if (queues->compared_ns > 0 && !disagree(queues))
        ts_table_add_note(
            table,
            _("The recorded run-queue lengths are used. Those derived from the switches equal them "
              "%.1f %% of the time."),
            agreeing_percent(queues));
    if (!queues->has_waits && queues->is_recorded)
        ts_table_add_note(table, _("The trace has no wake-ups, so the waiting tasks cannot be named."));
    else if (!queues->has_waits)
        ts_table_add_note(table, _("The trace has no wake-ups, so only preempted tasks are seen to wait."));
    ts_table_add_note(
        table, "%s",
        wasted->affinities
            ? _("Only tasks whose affinity allows an idle CPU are counted.")
            : _("Affinity is not in the trace: a waiting task may not be allowed on the idle CPUs."));
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    static const TsRowSource source = {cell, target, free_rows};
    const TsWasted *wasted = ts_wasted(trace, cancellable);
    const TsBalance *balance = ts_balance(trace, cancellable);
    if (!wasted || !balance)
        return FALSE;
    Rows *rows = TS_NEW(Rows, wasted, balance, rank_episodes(wasted, query, cancellable),
                        ts_trace_cpu_numbers(trace, TS_PROPERTY_CPU_CLUSTERS),
                        ts_trace_cpu_numbers(trace, TS_PROPERTY_CPU_NODES));
    ts_table_set_rows(table, rows->episodes->len, &source, rows);
    ts_table_set_charts(table, add_charts, rows, NULL);
    add_notes(table, wasted);
    return !g_cancellable_is_cancelled(cancellable);
}

static gboolean all_seem_pinned(const TsWasted *wasted, const Episode *episode)
{
    g_autoptr(GArray) tasks = ts_wasted_waiting_tasks(wasted, episode->begin, episode->end);
    for (guint i = 0; tasks && i < tasks->len; i++) {
        if (!ts_task_seems_pinned(wasted, g_array_index(tasks, TsShare, i).index))
            return FALSE;
    }
    return tasks && tasks->len > 0;
}

static void find(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    const TsWasted *wasted = ts_wasted(trace, cancellable);
    Episode worst = {0};
    for (guint i = 0; wasted && i < wasted->episodes->n; i++) {
        const TsSlice *slice = &wasted->episodes->items[i];
        const Episode episode = {slice->begin, slice->end, ts_wasted_ns(wasted, slice->begin, slice->end),
                                 slice};
        if (episode.wasted_ns > worst.wasted_ns)
            worst = episode;
    }
    if (worst.wasted_ns < NOTABLE_WASTE_NS)
        return;
    g_autofree char *duration = ts_format_duration(worst.end - worst.begin);
    g_autofree char *unused = ts_format_unit(worst.wasted_ns, TS_UNIT_NS);
    const gboolean may_be_pinned = all_seem_pinned(wasted, &worst);
    const char *format =
        may_be_pinned
            ? _("For %s, CPUs idled while tasks that may be pinned waited; %s of CPU time went unused")
            : _("For %s, CPUs idled while tasks waited; %s of CPU time went unused");
    /* 10 ms is worth a look, and a second is what the reader came for. */
    const double weight = CLAMP(0.45 + 0.2 * log10(worst.wasted_ns / 1e7), 0.3, 0.95) - 0.2 * may_be_pinned;
    ts_findings_add(findings, weight, report->name, target_of(&worst), format, duration, unused);
}

static const TsReport wasted_report = {
    .name = "wasted",
    .title = N_("Wasted cores"),
    .summary = N_("Episodes in which CPUs idled while tasks waited, the worst first"),
    .page = N_("Wasted cores"),
    .order = TS_REPORT_WASTED,
    .columns = columns,
    .needs = {&need_queues},
    .run = run,
    .warn = warn,
    .find = find,
};
TS_REGISTER(ts_report_register, wasted_report)
