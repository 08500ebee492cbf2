/* `task-cpus`: the time that each task ran on each CPU, or in each cluster. */
#include "base/ordering.h"
#include "model/topology.h"
#include "query/report.h"

static const TsOptionSpec options[] = {
    {"by", TS_OPTION_CHOICE, N_("Group by"), N_("One row for each task and CPU, or task and cluster"),
     "cpu|cluster", N_("CPU|Cluster")},
    {0},
};

static const TsColumn cpu_columns[] = {
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"cpu", N_("CPU"), TS_COLUMN_ID},
    {"run_ns", N_("Running"), TS_COLUMN_DURATION},
    {"open_run_ns", N_("Inferred"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("Running at an edge of the trace")},
    {"usage_pct", N_("Usage"), TS_COLUMN_PERCENT, 0, N_("Of this CPU’s time in the range")},
    {"share_pct", N_("Share"), TS_COLUMN_PERCENT, 0, N_("Of this task’s time on all CPUs")},
    {"switch_ins", N_("Switch-ins"), TS_COLUMN_COUNT},
    {0},
};

static const TsColumn cluster_columns[] = {
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"cluster", N_("Cluster"), TS_COLUMN_ID},
    {"run_ns", N_("Running"), TS_COLUMN_DURATION},
    {"open_run_ns", N_("Inferred"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("Running at an edge of the trace")},
    {"usage_pct", N_("Usage"), TS_COLUMN_PERCENT, 0, N_("Of one CPU’s time in the range")},
    {"share_pct", N_("Share"), TS_COLUMN_PERCENT, 0, N_("Of this task’s time on all CPUs")},
    {"switch_ins", N_("Switch-ins"), TS_COLUMN_COUNT},
    {"cpus", N_("CPUs"), TS_COLUMN_LIST, 0, N_("Those of the cluster")},
    {0},
};

static gboolean is_by_cluster(TsOptions *chosen)
{
    return g_str_equal(ts_options_get(chosen, "by", "cpu"), "cluster");
}

static const TsColumn *choose_columns(TsOptions *chosen)
{
    return is_by_cluster(chosen) ? cluster_columns : cpu_columns;
}

typedef struct {
    gint64 run;
    gint64 open_run;
    gint64 on_all_cpus;
    guint switch_ins;
    TsTarget longest; /* names the task and a CPU */
} Row;

TS_DEFINE_ORDER(compare_rows, Row, TS_COMPARE(b->run + b->open_run, a->run + a->open_run))

typedef struct {
    GArray *rows;
    const guint *stand_ins; /* by CPU: the first of those that share its rows */
    guint *places;          /* by stand-in: its latest row, plus one */
} Tally;

/* The task's rows start at `first_row`. Returns its time on all CPUs. */
static gint64 count_runs(const Tally *tally, const TsTask *task, const TsQuery *query, guint first_row)
{
    const TsSpans *states = &task->states;
    gint64 total = 0;
    for (guint i = ts_spans_seek(states, query->range.begin);
         i < states->n && states->times[i] <= query->range.end; i++) {
        const TsSpanValue state = states->values[i];
        const gboolean is_switch = state.switched_in && ts_query_has_time(query, states->times[i]);
        const gint64 ns =
            ts_span_is_running(state) ? ts_spans_overlap(states, i, query->range.begin, query->range.end) : 0;
        total += ns;
        if ((!is_switch && ns == 0) || state.ref == TS_NO_REF || !ts_query_has_cpu(query, state.ref))
            continue;
        const gint64 begin = MAX(states->times[i], query->range.begin);
        const TsTarget run = {{begin, begin + ns}, state.ref, task->index, TS_NO_EVENT};
        guint *place = &tally->places[tally->stand_ins[state.ref]];
        if (*place <= first_row)
            *place = g_array_append_vals(tally->rows, &(Row){.longest = run}, 1)->len;
        Row *row = &g_array_index(tally->rows, Row, *place - 1);
        *(state.kind == TS_SPAN_RUN ? &row->run : &row->open_run) += ns;
        row->switch_ins += is_switch;
        if (ns > row->longest.range.end - row->longest.range.begin)
            row->longest = run;
    }
    return total;
}

static void count_task(const Tally *tally, const TsTask *task, const TsQuery *query)
{
    const guint first_row = tally->rows->len;
    gint64 total = 0;
    TsQuery part;
    for (guint place = 0; ts_query_next_stay(query, task, &place, &part);)
        total += count_runs(tally, task, &part, first_row);
    for (guint i = first_row; i < tally->rows->len; i++)
        g_array_index(tally->rows, Row, i).on_all_cpus = total;
}

/* By CPU, the first that has the same number. */
static guint *find_firsts(const guint *numbers, guint n_cpus)
{
    guint *firsts = g_new0(guint, n_cpus);
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        while (numbers[firsts[cpu]] != numbers[cpu])
            firsts[cpu]++;
    return firsts;
}

/* Each CPU's cluster, or NULL if the trace does not tell. */
static guint *find_clusters(TsTable *table)
{
    TsTrace *trace = ts_table_trace(table);
    guint *clusters = ts_trace_cpu_numbers(trace, TS_PROPERTY_CPU_CLUSTERS);
    g_autofree guint *capacities = clusters ? NULL : ts_trace_capacities(trace);
    if (capacities) {
        const guint n_cpus = ts_trace_schedule(trace)->n_cpus;
        clusters = find_firsts(capacities, n_cpus);
        for (guint cpu = 0, n_clusters = 0; cpu < n_cpus; cpu++)
            clusters[cpu] = clusters[cpu] == cpu ? n_clusters++ : clusters[clusters[cpu]];
        ts_table_add_note(table, _("The clusters are inferred: CPUs of equal capacity are taken as one."));
    } else if (!clusters) {
        ts_table_add_note(table, _("The trace does not tell the clusters, so each row sums all CPUs. "
                                   "“timeslice record” records them."));
    }
    return clusters;
}

static void add_row(TsTable *table, const TsQuery *query, const Row *row, TsCell place, const guint *stand_ins)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_table_trace(table));
    const TsTask *task = schedule->tasks[row->longest.task];
    const gboolean lists_cpus = is_by_cluster(query->options);
    g_autoptr(GArray) cpus = TS_ARRAY_OF(TsCell);
    for (guint cpu = 0; lists_cpus && cpu < schedule->n_cpus; cpu++)
        if (stand_ins[cpu] == stand_ins[row->longest.cpu] && ts_query_has_cpu(query, cpu))
            g_array_append_vals(cpus, (TsCell[]){ts_cell_int(cpu)}, 1);
    const TsCell cells[] = {
        ts_cell_int(task->tid),
        ts_cell_text(task->name),
        place,
        ts_cell_int(row->run),
        ts_cell_int(row->open_run),
        ts_cell_percent(row->run + row->open_run, query->range.end - query->range.begin),
        ts_cell_percent(row->run + row->open_run, row->on_all_cpus),
        ts_cell_int(row->switch_ins),
        ts_cell_list((const TsCell *)cpus->data, cpus->len),
    };
    ts_table_add_row(table, cells, &row->longest);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_table_trace(table));
    const gboolean by_cluster = is_by_cluster(query->options);
    g_autofree guint *clusters = by_cluster ? find_clusters(table) : NULL;
    g_autofree guint *stand_ins =
        clusters ? find_firsts(clusters, schedule->n_cpus) : g_new0(guint, schedule->n_cpus);
    for (guint cpu = 0; !by_cluster && cpu < schedule->n_cpus; cpu++)
        stand_ins[cpu] = cpu;
    g_autofree guint *places = g_new0(guint, schedule->n_cpus);
    g_autoptr(GArray) rows = TS_ARRAY_OF(Row);
    const Tally tally = {.rows = rows, .stand_ins = stand_ins, .places = places};
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        if (ts_query_has_task(query, schedule->tasks[i]))
            count_task(&tally, schedule->tasks[i], query);
    }
    g_array_sort(rows, compare_rows);
    TS_FOR_EACH (const Row, row, rows) {
        const guint cpu = row->longest.cpu;
        add_row(table, query, row, clusters ? ts_cell_int(clusters[cpu]) : ts_cell_int_if(!by_cluster, cpu),
                stand_ins);
    }
    return TRUE;
}

static const TsReport task_cpus_report = {
    .name = "task-cpus",
    .title = N_("Time per CPU"),
    .summary = N_("The time that each task ran on each CPU or cluster"),
    .page = N_("Tasks"),
    .order = TS_REPORT_TASK_CPUS,
    .columns = cpu_columns,
    .choose_columns = choose_columns,
    .options = options,
    .needs = {&ts_need_switches},
    .follows_moves = TRUE,
    .run = run,
};
TS_REGISTER(ts_report_register, task_cpus_report)
