/* `tasks`: the totals of each task, process, cgroup or name. */
#include "analyses/usage/task-totals.h"
#include "analyses/waits/unfinished.h"
#include "base/units.h"
#include "model/gap-notes.h"
#include "model/processes.h"
#include "query/membership.h"
#include "query/report.h"

typedef enum {
    BY_TASK,
    BY_PROCESS,
    BY_CGROUP,
    BY_COMM,
} Grouping;

static const TsOptionSpec options[] = {
    {"by", TS_OPTION_CHOICE, N_("Group by"), N_("One row for each task, process, cgroup or name"),
     "task|process|cgroup|comm", N_("Task|Process|Cgroup|Name")},
    {0},
};

// clang-format off
#define FIGURE_COLUMNS \
    {"run_ns", N_("Running"), TS_COLUMN_DURATION, 0, \
     N_("Time between a switch-in and a switch-out, interrupts included")}, \
    {"open_run_ns", N_("Inferred"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL, \
     N_("Running time inferred before a CPU’s first switch or after its last")}, \
    {"usage_pct", N_("Usage"), TS_COLUMN_PERCENT, 0, N_("Of one CPU, with the inferred time")}, \
    {"runnable_ns", N_("Runnable"), TS_COLUMN_DURATION, 0, \
     N_("Woken or preempted, and waiting for a CPU")}, \
    {"sleep_ns", N_("Asleep"), TS_COLUMN_DURATION}, \
    {"uninterruptible_ns", N_("Uninterruptible"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL, \
     N_("A part of the time asleep")}, \
    {"unknown_ns", N_("Unknown"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL}, \
    {"switch_ins", N_("Switch-ins"), TS_COLUMN_COUNT}, \
    {"migrations", N_("Migrations"), TS_COLUMN_COUNT}, \
    {"wakeups", N_("Wake-ups"), TS_COLUMN_COUNT}, \
    {"wake_latency_max_ns", N_("Worst wake-up"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL, \
     N_("The longest from a wake-up to running")}, \
    {"cpus", N_("CPUs"), TS_COLUMN_LIST, TS_COLUMN_DETAIL}, \
    {"cpu_run_ns", N_("Running on each (ns)"), TS_COLUMN_LIST, TS_COLUMN_DETAIL}, \
    {"open_wait_ns", N_("Open, at least"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL, \
     N_("The longest wait whose start or end is not in the trace")}, \
    {"wakeups_left_out", N_("Left out"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL, \
     N_("Wake-ups whose wait the trace does not show to its end")}, \
    {"elsewhere_ns", N_("Elsewhere"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL, \
     N_("Time that belongs to none of the chosen CPUs")}, \
    {"wait_max_ns", N_("Worst wait"), TS_COLUMN_DURATION, 0, \
     N_("The longest wait for a CPU, after a wake-up or a preemption. An open one counts as far as it is seen")}, \
    {"throttled_ns", N_("Throttled"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL, \
     N_("The part of the runnable time in which it was held back. It may be inferred, as “throttles” tells")}
// clang-format on

static const TsColumn task_columns[] = {
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"tgid", N_("Process"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    {"prio", N_("Priority"), TS_COLUMN_PRIORITY, 0, N_("The last in the range, under Linux")},
    {"prios", N_("All priorities"), TS_COLUMN_PRIORITY, TS_COLUMN_DETAIL},
    FIGURE_COLUMNS,
    {"cgroup", N_("Cgroup"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL, N_("The last in the range")},
    {"oob_prio", N_("Out-of-band priority"), TS_COLUMN_ID, TS_COLUMN_DETAIL,
     N_("The last in the range under a plugin’s scheduler, on its own scale: larger is more urgent")},
    {0},
};

static const TsColumn process_columns[] = {
    {"tgid", N_("PID"), TS_COLUMN_ID},
    {"comm", N_("Process"), TS_COLUMN_TASK_NAME},
    {"tasks", N_("Threads"), TS_COLUMN_COUNT},
    FIGURE_COLUMNS,
    {0},
};

static const TsColumn cgroup_columns[] = {
    {"cgroup", N_("Cgroup"), TS_COLUMN_TEXT, 0, N_("Without the cgroups below it")},
    {"tasks", N_("Tasks"), TS_COLUMN_COUNT},
    FIGURE_COLUMNS,
    {0},
};

static const TsColumn comm_columns[] = {
    {"comm", N_("Name"), TS_COLUMN_TASK_NAME},
    {"tasks", N_("Tasks"), TS_COLUMN_COUNT},
    FIGURE_COLUMNS,
    {0},
};

static Grouping read_grouping(TsOptions *chosen)
{
    const char *by = ts_options_get(chosen, "by", "task");
    return g_str_equal(by, "process")  ? BY_PROCESS
           : g_str_equal(by, "cgroup") ? BY_CGROUP
           : g_str_equal(by, "comm")   ? BY_COMM
                                       : BY_TASK;
}

static const TsColumn *choose_columns(TsOptions *chosen)
{
    static const TsColumn *const columns[] = {
        [BY_TASK] = task_columns,
        [BY_PROCESS] = process_columns,
        [BY_CGROUP] = cgroup_columns,
        [BY_COMM] = comm_columns,
    };
    return columns[read_grouping(chosen)];
}

#define APPEND_CELLS(array, ...)                                  \
    do {                                                          \
        const TsCell cells_[] = {__VA_ARGS__};                    \
        g_array_append_vals(array, cells_, G_N_ELEMENTS(cells_)); \
    } while (0)

/* Fills `prios` with each that the task had in the range, and returns the last. */
static TsCell list_prios(const TsTask *task, const TsQuery *query, GArray *prios)
{
    const TsPriorities of_linux = ts_task_linux_prios(task);
    const TsCounter *changes = of_linux.changes;
    TsCell last = ts_cell_int_if(of_linux.last != TS_NO_PRIO, of_linux.last);
    if (!changes) {
        g_array_append_vals(prios, &last, of_linux.last != TS_NO_PRIO);
        return last;
    }
    const guint first = MAX(ts_counter_seek(changes, query->range.begin + 1), 1) - 1;
    for (guint i = first; i < changes->n && (i == first || ts_query_has_time(query, changes->times[i])); i++) {
        last = ts_cell_int(changes->values[i]);
        guint seen = 0;
        while (seen < prios->len && g_array_index(prios, TsCell, seen).integer != last.integer)
            seen++;
        g_array_append_vals(prios, &last, seen == prios->len);
    }
    return last;
}

static TsCell last_foreign_prio(const TsTask *task, const TsQuery *query)
{
    if (!ts_is_foreign_prio(task->prio))
        return ts_cell_null();
    const TsCounter *changes = task->prios;
    const double prio =
        changes ? changes->values[MAX(ts_counter_seek(changes, query->range.end), 1) - 1] : task->prio;
    return ts_cell_int(TS_FOREIGN_PRIO_ZERO - (int)prio);
}

/* The cells borrow `prios`. */
static void append_subject(GArray *cells, const TsSchedule *schedule, const TsQuery *query,
                           const TsTaskTotals *totals, GArray *prios)
{
    const TsTask *task = totals->task;
    const TsCell tgid = ts_cell_int_if(task->tgid > 0, task->tgid);
    switch (read_grouping(query->options)) {
    case BY_TASK: {
        const TsCell last_prio = list_prios(task, query, prios);
        APPEND_CELLS(cells, ts_cell_int(task->tid), ts_cell_text(task->name), tgid, last_prio,
                     ts_cell_list((const TsCell *)prios->data, prios->len));
        break;
    }
    case BY_PROCESS:
        APPEND_CELLS(cells, tgid, ts_cell_text(ts_process_name(schedule, task)), ts_cell_int(totals->n_tasks));
        break;
    case BY_CGROUP:
        APPEND_CELLS(cells, ts_cell_text(totals->cgroup), ts_cell_int(totals->n_tasks));
        break;
    case BY_COMM:
        APPEND_CELLS(cells, ts_cell_text(task->name), ts_cell_int(totals->n_tasks));
        break;
    }
}

static TsTarget target_of(const TsTaskTotals *totals, Grouping by)
{
    TsTarget target = TS_NO_TARGET;
    if (by == BY_CGROUP)
        target.cgroup = totals->cgroup;
    else if (by == BY_PROCESS && totals->n_tasks > 1)
        target.process = totals->task;
    else
        target = totals->longest_run;
    return target;
}

static TsCell total_if(gboolean is_known, long double total)
{
    return is_known ? ts_cell_total(total) : ts_cell_null();
}

static void add_row(TsTable *table, const TsQuery *query, const TsTaskTotals *totals)
{
    TsTrace *trace = ts_table_trace(table);
    const gboolean has_switches = ts_need_is_met(trace, &ts_need_switches);
    const gboolean has_wakeups = has_switches && ts_need_is_met(trace, &ts_need_wakeups);
    const gint64 length = has_switches ? ts_range_length(query->range) : 0;
    const long double *ns = totals->ns;
    const guint n_shares = totals->shares->len;
    g_autofree TsCell *cpus = g_new(TsCell, n_shares);
    g_autofree TsCell *cpu_ns = g_new(TsCell, n_shares);
    for (guint i = 0; i < n_shares; i++) {
        cpus[i] = ts_cell_int(g_array_index(totals->shares, TsCpuShare, i).cpu);
        cpu_ns[i] = ts_cell_total(g_array_index(totals->shares, TsCpuShare, i).ns);
    }
    g_autoptr(GArray) prios = TS_ARRAY_OF(TsCell);
    g_autoptr(GArray) cells = TS_ARRAY_OF(TsCell);
    append_subject(cells, ts_trace_schedule(trace), query, totals, prios);
    const TsCell figures[] = {
        total_if(has_switches, ns[TS_SPAN_RUN]),
        total_if(has_switches, ns[TS_SPAN_OPEN_RUN]),
        length > 0 ? ts_cell_real(100.0 * (double)ts_totals_running(totals) / (double)length) : ts_cell_null(),
        total_if(has_wakeups, ns[TS_SPAN_WAKING] + ns[TS_SPAN_PREEMPTED]),
        total_if(has_wakeups, ns[TS_SPAN_SLEEP] + ns[TS_SPAN_BLOCKED]),
        total_if(has_wakeups, ns[TS_SPAN_BLOCKED]),
        total_if(has_switches, ns[TS_SPAN_UNKNOWN]),
        ts_cell_int_if(has_switches, totals->n_switch_ins),
        ts_cell_int_if(has_switches, totals->n_migrations),
        ts_cell_int_if(has_wakeups, totals->n_wakeups),
        ts_cell_int_if(totals->n_wakeups > 0, totals->worst_latency),
        ts_cell_list(cpus, n_shares),
        ts_cell_list(cpu_ns, n_shares),
        ts_cell_int_if(has_wakeups && totals->worst_open_wait > 0, totals->worst_open_wait),
        ts_cell_int_if(has_wakeups, totals->n_wakeups_left_out),
        total_if(has_switches, totals->elsewhere_ns),
        ts_cell_int_if(has_wakeups && totals->n_waits > 0, ts_range_length(totals->worst_wait.range)),
        total_if(has_switches, totals->throttled_ns),
    };
    g_array_append_vals(cells, figures, G_N_ELEMENTS(figures));
    const Grouping by = read_grouping(query->options);
    if (by == BY_TASK)
        APPEND_CELLS(cells, ts_cell_text(totals->cgroup), last_foreign_prio(totals->task, query));
    const TsTarget target = target_of(totals, by);
    ts_table_add_row(table, (const TsCell *)cells->data, &target);
}

/* These columns take room on screen only where they tell something. */
static void show_telling_columns(TsTable *table, const GArray *rows)
{
    gboolean is_open = FALSE;
    gboolean is_throttled = FALSE;
    gboolean has_cgroup = FALSE;
    gboolean has_foreign_prio = FALSE;
    TS_FOR_EACH (const TsTaskTotals, totals, rows) {
        is_open |= totals->worst_open_wait > 0;
        is_throttled |= totals->throttled_ns > 0;
        has_foreign_prio |= ts_is_foreign_prio(totals->task->prio);
        has_cgroup |= totals->cgroup != NULL;
    }
    if (is_open)
        ts_table_show_column(table, ts_table_find_column(table, "open_wait_ns"));
    if (is_throttled)
        ts_table_show_column(table, ts_table_find_column(table, "throttled_ns"));
    if (has_foreign_prio && ts_table_find_column(table, "oob_prio") >= 0) {
        ts_table_show_column(table, ts_table_find_column(table, "oob_prio"));
        ts_table_add_note(table, "%s",
                          _("“Priority” is Linux’s. Out of band, a thread has its “Out-of-band priority”."));
    }
    if (has_cgroup && ts_table_find_column(table, "cgroup") >= 0)
        ts_table_show_column(table, ts_table_find_column(table, "cgroup"));
}

static void chart_cpus(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    if (row == TS_NO_ROW)
        return;
    const int comm = ts_table_find_column(table, "comm");
    const TsCell name =
        ts_table_cell(table, row, comm >= 0 ? comm : ts_table_find_column(table, "cgroup"), NULL);
    const TsCell cpus = ts_table_cell(table, row, ts_table_find_column(table, "cpus"), NULL);
    const TsCell times = ts_table_cell(table, row, ts_table_find_column(table, "cpu_run_ns"), NULL);
    if (cpus.n_items == 0 || name.kind != TS_CELL_TEXT)
        return;
    const guint task = comm >= 0 ? ts_table_named_task(table, row, comm) : TS_NO_TASK;
    g_autofree char *title = g_strdup_printf(_("Where %s ran"), name.text);
    TsChart *chart = ts_chart_new(TS_CHART_BARS, title, 1, cpus.n_items);
    chart->value_unit = TS_UNIT_NS;
    for (guint i = 0; i < cpus.n_items; i++) {
        chart->values[i] =
            times.items[i].kind == TS_CELL_REAL ? times.items[i].real : (double)times.items[i].integer;
        chart->column_labels[i] = g_strdup_printf(_("CPU %u"), (guint)cpus.items[i].integer);
        if (task != TS_NO_TASK)
            ts_chart_colour_column(chart, i, ts_table_trace(table), task);
        else if (comm >= 0)
            chart->colour_names[i] = g_strdup(name.text);
    }
    g_ptr_array_add(charts, chart);
}

static gconstpointer process_of(gconstpointer schedule, const TsTaskTotals *totals)
{
    return GINT_TO_POINTER(ts_task_process_number(schedule, totals->task));
}

static gconstpointer cgroup_of(gconstpointer schedule, const TsTaskTotals *totals)
{
    return totals->cgroup;
}

static gconstpointer name_of(gconstpointer schedule, const TsTaskTotals *totals)
{
    return totals->task->name;
}

static GArray *list_rows(GArray *tasks, const TsSchedule *schedule, Grouping by)
{
    if (by == BY_TASK)
        return g_array_ref(tasks);
    if (by == BY_COMM)
        return ts_pool_totals(tasks, schedule, name_of, g_str_hash, g_str_equal);
    return ts_pool_totals(tasks, schedule, by == BY_PROCESS ? process_of : cgroup_of, NULL, NULL);
}

/* A filter of the same kind has its own note. */
static void note_unknown_members(TsTable *table, const TsQuery *query, Grouping by)
{
    TsTrace *trace = ts_table_trace(table);
    g_autofree char *unknown = by == BY_PROCESS && !query->pids ? ts_describe_unknown_processes(trace)
                               : by == BY_CGROUP && !query->cgroup
                                   ? ts_describe_unknown_cgroups(trace, ts_cgroups(trace, NULL))
                                   : NULL;
    if (unknown)
        ts_table_add_note(table, "%s", unknown);
}

/* Many brief threads hide their process from a list of tasks. */
static void note_busy_process(TsTable *table, GArray *tasks)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_table_trace(table));
    g_autoptr(GArray) processes = list_rows(tasks, schedule, BY_PROCESS);
    const TsTaskTotals *busiest = processes->len > 0 ? &g_array_index(processes, TsTaskTotals, 0) : NULL;
    if (!busiest || ts_totals_running(busiest) <= 2 * ts_totals_running(&g_array_index(tasks, TsTaskTotals, 0)))
        return;
    g_autofree char *name = ts_text_printable(ts_process_name(schedule, busiest->task));
    g_autofree char *count = ts_format_count(busiest->n_tasks);
    g_autofree char *total = ts_cell_format(ts_cell_total(ts_totals_running(busiest)), TS_COLUMN_DURATION);
    ts_table_add_note(table, _("The %s threads of %s ran %s in all. Group by process to see such totals."),
                      count, name, total);
}

static void note_limits(TsTable *table, const TsQuery *query)
{
    TsTrace *trace = ts_table_trace(table);
    if (!ts_need_is_met(trace, &ts_need_switches))
        return;
    if (ts_need_is_met(trace, &ts_need_wakeups))
        ts_table_note_unfinished(table, query);
    else
        ts_table_add_note(table,
                          _("Without sched_waking or sched_wakeup, waiting cannot be told from sleeping."));
    if (ts_is_partly_traced(trace) || ts_may_have_lost_scheduling(trace))
        ts_table_add_note(
            table, _("A task may have run in its unknown time, so its totals and usage are lower bounds."));
    if (query->cpus)
        ts_table_add_note(table,
                          _("A task’s times count only while it ran on, waited for or had last left a chosen "
                            "CPU. The rest of its life is in the column “Elsewhere”."));
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    const Grouping by = read_grouping(query->options);
    g_autoptr(GArray) tasks =
        ts_total_tasks(trace, query, by == BY_CGROUP ? TS_TOTALS_SPLIT_CGROUPS : TS_TOTALS_PLAIN, cancellable);
    if (!tasks)
        return FALSE;
    g_autoptr(GArray) rows = list_rows(tasks, ts_trace_schedule(trace), by);
    TS_FOR_EACH (const TsTaskTotals, totals, rows)
        add_row(table, query, totals);
    show_telling_columns(table, rows);
    ts_table_set_charts(table, chart_cpus, NULL, NULL);
    note_unknown_members(table, query, by);
    if (by == BY_TASK)
        note_busy_process(table, tasks);
    note_limits(table, query);
    return TRUE;
}

static const TsReport tasks_report = {
    .name = "tasks",
    .title = N_("Tasks"),
    .summary = N_("How long each task, process or cgroup ran, waited and slept"),
    .page = N_("Tasks"),
    .order = TS_REPORT_TASKS,
    .columns = task_columns,
    .choose_columns = choose_columns,
    .options = options,
    .needs = {&ts_need_switches},
    .helped_by = {&ts_need_wakeups},
    .follows_moves = TRUE,
    .run = run,
};
TS_REGISTER(ts_report_register, tasks_report)
