#include "analyses/waits/unfinished.h"
#include "base/ordering.h"
#include "base/parallel.h"
#include "model/gap-notes.h"
#include "model/schedule/open-waits.h"
#include "query/report.h"

static const TsColumn columns[] = {
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME, TS_COLUMN_SUBJECT},
    {"tgid", N_("Process"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    {"prio", N_("Priority"), TS_COLUMN_PRIORITY, 0, N_("The last in the range")},
    {"prios", N_("All priorities"), TS_COLUMN_PRIORITY, TS_COLUMN_DETAIL},
    {"run_ns", N_("Running"), TS_COLUMN_DURATION, TS_COLUMN_TOTAL,
     N_("Time between a switch-in and a switch-out, interrupts included")},
    {"open_run_ns", N_("Inferred"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("Running time inferred before a CPU’s first switch or after its last")},
    {"usage_pct", N_("Usage"), TS_COLUMN_PERCENT, 0, N_("Of one CPU, with the inferred time")},
    {"runnable_ns", N_("Runnable"), TS_COLUMN_DURATION, TS_COLUMN_TOTAL,
     N_("Woken or preempted, and waiting for a CPU")},
    {"sleep_ns", N_("Asleep"), TS_COLUMN_DURATION},
    {"uninterruptible_ns", N_("Uninterruptible"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("A part of the time asleep")},
    {"unknown_ns", N_("Unknown"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {"switch_ins", N_("Switch-ins"), TS_COLUMN_COUNT, TS_COLUMN_TOTAL | TS_COLUMN_SAMPLES},
    {"migrations", N_("Migrations"), TS_COLUMN_COUNT, TS_COLUMN_TOTAL},
    {"wakeups", N_("Wake-ups"), TS_COLUMN_COUNT},
    {"wake_latency_max_ns", N_("Worst wait"), TS_COLUMN_DURATION, 0,
     N_("The longest from a wake-up to running")},
    {"cpus", N_("CPUs"), TS_COLUMN_LIST, TS_COLUMN_DETAIL},
    {"cpu_run_ns", N_("Running on each (ns)"), TS_COLUMN_LIST, TS_COLUMN_DETAIL},
    {"open_wait_ns", N_("Open, at least"), TS_COLUMN_DURATION, 0,
     N_("The longest wait whose start or end is not in the trace")},
    {"wakeups_left_out", N_("Left out"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL,
     N_("Wake-ups whose wait the trace does not show to its end")},
    {"elsewhere_ns", N_("Elsewhere"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("Time that belongs to none of the chosen CPUs")},
    {0},
};

typedef struct {
    guint cpu;
    gint64 ns;
} CpuShare;

typedef struct {
    const TsTask *task; /* NULL if the filter leaves it out */
    gint64 ns[TS_N_SPAN_KINDS];
    gint64 elsewhere_ns;
    gint64 open_wait_ns;
    guint n_left_out;
    guint switch_ins;
    guint migrations;
    guint wakeups;
    gint64 worst_latency;
    guint longest_run; /* a span, or TS_NO_SPAN */
    guint n_shares;
    CpuShare *shares;
} Account;

typedef struct {
    const TsSchedule *schedule;
    const TsQuery *query;
    Account *accounts;
    gboolean *has_cpu;
    guint n_jobs;
} Job;

static gint64 running_ns(const Account *account)
{
    return account->ns[TS_SPAN_RUN] + account->ns[TS_SPAN_OPEN_RUN];
}

/* `cpu_ns` comes zeroed and is left so. */
static void take_shares(Account *account, gint64 *cpu_ns, guint n_cpus)
{
    account->shares = g_new(CpuShare, account->n_shares);
    for (guint cpu = 0, i = 0; cpu < n_cpus && i < account->n_shares; cpu++)
        if (cpu_ns[cpu] > 0) {
            account->shares[i++] = (CpuShare){cpu, cpu_ns[cpu]};
            cpu_ns[cpu] = 0;
        }
}

static void add_states(const Job *job, Account *account, gint64 *cpu_ns)
{
    const TsQuery *query = job->query;
    const TsSpans *states = &account->task->states;
    gint64 longest = 0;
    for (guint i = ts_spans_seek(states, query->range.begin);
         i < states->n && states->times[i] <= query->range.end; i++) {
        const TsSpanValue value = states->values[i];
        const gint64 ns = ts_spans_overlap(states, i, query->range.begin, query->range.end);
        if (query->cpus && (value.ref == TS_NO_REF || !job->has_cpu[value.ref])) {
            account->elsewhere_ns += ns;
            continue;
        }
        account->ns[value.kind] += ns;
        if (value.switched_in && ts_query_has_time(query, states->times[i])) {
            account->switch_ins++;
            account->migrations += value.migrated;
        }
        if (ts_span_is_running(value) && ns > 0) {
            account->n_shares += cpu_ns[value.ref] == 0;
            cpu_ns[value.ref] += ns;
            account->longest_run = ns > longest ? i : account->longest_run;
            longest = MAX(longest, ns);
        }
    }
    take_shares(account, cpu_ns, job->schedule->n_cpus);
    const TsOpenWait open = ts_task_longest_open_wait(account->task, query->range.begin, query->range.end,
                                                      query->cpus ? job->has_cpu : NULL);
    account->open_wait_ns = open.end - open.begin;
}

static void add_wakeups(const Job *job)
{
    const TsSchedule *schedule = job->schedule;
    for (guint i = ts_schedule_seek_wakeup(schedule, job->query->range.begin);
         i < schedule->n_wakeups && ts_query_has_time(job->query, schedule->wakeups[i].time); i++) {
        const TsWakeup *wakeup = &schedule->wakeups[i];
        Account *account = &job->accounts[wakeup->task];
        if (job->has_cpu[wakeup->cpu]) {
            account->wakeups++;
            account->worst_latency = MAX(account->worst_latency, wakeup->latency);
        }
    }
    g_autoptr(GPtrArray) unfinished = ts_select_unfinished(schedule, job->query);
    for (guint i = 0; i < unfinished->len; i++)
        job->accounts[((const TsWakeup *)unfinished->pdata[i])->task].n_left_out++;
}

static void account_for_tasks(guint part, gpointer data)
{
    const Job *job = data;
    g_autofree gint64 *cpu_ns = g_new0(gint64, job->schedule->n_cpus);
    for (guint i = part; i < job->schedule->n_tasks; i += job->n_jobs) {
        const TsTask *task = job->schedule->tasks[i];
        if (task->birth > job->query->range.end || task->death < job->query->range.begin ||
            !ts_query_has_task(job->query, task))
            continue;
        Account account = {task, .longest_run = TS_NO_SPAN};
        add_states(job, &account, cpu_ns);
        job->accounts[i] = account;
    }
}

/* Fills `prios` with each that the task had in the range, and returns the last. */
static TsCell list_prios(const TsTask *task, const TsQuery *query, GArray *prios)
{
    const TsCounter *changes = task->prios;
    TsCell last = ts_cell_int_if(task->prio != TS_NO_PRIO, task->prio);
    if (!changes) {
        g_array_append_vals(prios, &last, task->prio != TS_NO_PRIO);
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

static TsTarget target_of(const Account *account)
{
    const TsSpans *states = &account->task->states;
    TsTarget target = TS_ROW_TARGET(TS_NO_CPU, account->task->index, NULL);
    if (account->longest_run != TS_NO_SPAN) {
        target.range.begin = states->times[account->longest_run];
        target.range.end = states->times[account->longest_run + 1];
        target.cpu = states->values[account->longest_run].ref;
    }
    return target;
}

static void add_row(TsTable *table, const Job *job, const Account *account)
{
    const TsTask *task = account->task;

    const gboolean has_switches = ts_need_is_met(ts_table_trace(table), &ts_need_switches);
    const gboolean has_wakeups = has_switches && ts_need_is_met(ts_table_trace(table), &ts_need_wakeups);
    const gint64 length = ts_range_length(job->query->range);
    g_autoptr(GArray) prios = TS_ARRAY_OF(TsCell);
    const TsCell last_prio = list_prios(task, job->query, prios);
    g_autofree TsCell *cpus = g_new(TsCell, account->n_shares);
    g_autofree TsCell *cpu_ns = g_new(TsCell, account->n_shares);
    for (guint i = 0; i < account->n_shares; i++) {
        cpus[i] = ts_cell_int(account->shares[i].cpu);
        cpu_ns[i] = ts_cell_int(account->shares[i].ns);
    }
    const TsCell cells[G_N_ELEMENTS(columns)] = {
        ts_cell_int(task->tid),
        ts_cell_text(task->name),
        ts_cell_int_if(task->tgid > 0, task->tgid),
        last_prio,
        ts_cell_list((const TsCell *)prios->data, prios->len),
        ts_cell_int_if(has_switches, account->ns[TS_SPAN_RUN]),
        ts_cell_int_if(has_switches, account->ns[TS_SPAN_OPEN_RUN]),
        ts_cell_percent(running_ns(account), has_switches ? length : 0),
        ts_cell_int_if(has_wakeups, account->ns[TS_SPAN_WAKING] + account->ns[TS_SPAN_PREEMPTED]),
        ts_cell_int_if(has_wakeups, account->ns[TS_SPAN_SLEEP] + account->ns[TS_SPAN_BLOCKED]),
        ts_cell_int_if(has_wakeups, account->ns[TS_SPAN_BLOCKED]),
        ts_cell_int_if(has_switches, account->ns[TS_SPAN_UNKNOWN]),
        ts_cell_int_if(has_switches, account->switch_ins),
        ts_cell_int_if(has_switches, account->migrations),
        ts_cell_int_if(has_wakeups, account->wakeups),
        ts_cell_int_if(account->wakeups > 0, account->worst_latency),
        ts_cell_list(cpus, account->n_shares),
        ts_cell_list(cpu_ns, account->n_shares),
        ts_cell_int_if(has_wakeups && account->open_wait_ns > 0, account->open_wait_ns),
        ts_cell_int_if(has_wakeups, account->n_left_out),
        ts_cell_int_if(has_switches, account->elsewhere_ns),
    };
    const TsTarget target = target_of(account);
    ts_table_add_row(table, cells, &target);
}

static int compare_accounts(const void *a, const void *b)
{
    const Account *x = a;
    const Account *y = b;
    if (running_ns(x) != running_ns(y))
        return TS_COMPARE(running_ns(y), running_ns(x));
    return TS_COMPARE(x->task ? x->task->index : 0, y->task ? y->task->index : 0);
}

static void chart_cpus(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    if (row == TS_NO_ROW)
        return;
    const TsCell name = ts_table_cell(table, row, ts_table_find_column(table, "comm"), NULL);
    const TsCell cpus = ts_table_cell(table, row, ts_table_find_column(table, "cpus"), NULL);
    const TsCell times = ts_table_cell(table, row, ts_table_find_column(table, "cpu_run_ns"), NULL);
    if (cpus.n_items == 0)
        return;
    g_autofree char *title = g_strdup_printf(_("Where %s ran"), name.text);
    TsChart *chart = ts_chart_new(TS_CHART_BARS, title, 1, cpus.n_items);
    chart->value_unit = TS_UNIT_NS;
    for (guint i = 0; i < cpus.n_items; i++) {
        chart->values[i] = times.items[i].integer;
        chart->column_labels[i] = g_strdup_printf(_("CPU %u"), (guint)cpus.items[i].integer);
        chart->colour_names[i] = g_strdup(name.text);
    }
    g_ptr_array_add(charts, chart);
}

static gboolean took_part(const Account *account)
{
    return running_ns(account) || account->ns[TS_SPAN_WAKING] || account->ns[TS_SPAN_PREEMPTED] ||
           account->switch_ins;
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autofree Account *accounts = g_new0(Account, schedule->n_tasks + 1);
    g_autofree gboolean *has_cpu = g_new(gboolean, schedule->n_cpus);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        has_cpu[cpu] = ts_query_has_cpu(query, cpu);
    Job job = {schedule, query, accounts, has_cpu, 8 * ts_parallel_width()};
    ts_parallel_for(job.n_jobs, account_for_tasks, &job);
    add_wakeups(&job);
    qsort(accounts, schedule->n_tasks, sizeof *accounts, compare_accounts);

    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (accounts[i].task && (!query->cpus || took_part(&accounts[i])))
            add_row(table, &job, &accounts[i]);
        g_free(accounts[i].shares);
    }
    ts_table_set_charts(table, chart_cpus, NULL, NULL);
    if (!ts_need_is_met(trace, &ts_need_switches))
        return TRUE;
    if (ts_need_is_met(trace, &ts_need_wakeups))
        ts_table_note_unfinished(table, query);
    else
        ts_table_add_note(table,
                          _("Without sched_waking or sched_wakeup, waiting cannot be told from sleeping."));
    if (ts_is_partly_traced(trace) || ts_trace_has_losses(trace))
        ts_table_add_note(
            table, _("A task may have run in its unknown time, so its totals and usage are lower bounds."));
    if (query->cpus)
        ts_table_add_note(table,
                          _("A task’s times count only while it ran on, waited for or had last left a chosen "
                            "CPU. The rest of its life is in the column “Elsewhere”."));
    return TRUE;
}

static const TsReport tasks_report = {
    .name = "tasks",
    .title = N_("Tasks"),
    .summary = N_("How long each task ran, waited and slept"),
    .page = N_("Tasks"),
    .order = TS_REPORT_TASKS,
    .columns = columns,
    .needs = {&ts_need_switches},
    .helped_by = {&ts_need_wakeups},
    .comparing = {.is_roll_call = TRUE, .has_bare_metrics = TRUE, .sum_title = N_("All tasks")},
    .run = run,
};
TS_REGISTER(ts_report_register, tasks_report)
