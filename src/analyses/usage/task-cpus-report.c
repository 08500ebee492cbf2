/* `task-cpus`: the time that each task ran on each CPU. */
#include "base/ordering.h"
#include "query/report.h"

static const TsColumn columns[] = {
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

typedef struct {
    gint64 run;
    gint64 open_run;
    gint64 on_all_cpus;
    guint switch_ins;
    TsTarget longest; /* names the task and the CPU */
} Row;

TS_DEFINE_ORDER(compare_rows, Row, TS_COMPARE(b->run + b->open_run, a->run + a->open_run))

/* `places` has for each CPU its latest row, plus one. */
static void count_task(const TsTask *task, const TsQuery *query, guint *places, GArray *rows)
{
    const TsSpans *states = &task->states;
    const guint first_row = rows->len;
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
        if (places[state.ref] <= first_row)
            places[state.ref] = g_array_append_vals(rows, &(Row){.longest = run}, 1)->len;
        Row *row = &g_array_index(rows, Row, places[state.ref] - 1);
        *(state.kind == TS_SPAN_RUN ? &row->run : &row->open_run) += ns;
        row->switch_ins += is_switch;
        if (ns > row->longest.range.end - row->longest.range.begin)
            row->longest = run;
    }
    for (guint i = first_row; i < rows->len; i++)
        g_array_index(rows, Row, i).on_all_cpus = total;
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_table_trace(table));
    g_autofree guint *places = g_new0(guint, schedule->n_cpus);
    g_autoptr(GArray) rows = TS_ARRAY_OF(Row);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return FALSE;
        if (ts_query_has_task(query, schedule->tasks[i]))
            count_task(schedule->tasks[i], query, places, rows);
    }
    g_array_sort(rows, compare_rows);
    TS_FOR_EACH (const Row, row, rows) {
        const TsTask *task = schedule->tasks[row->longest.task];
        const TsCell cells[] = {
            ts_cell_int(task->tid),
            ts_cell_text(task->name),
            ts_cell_int(row->longest.cpu),
            ts_cell_int(row->run),
            ts_cell_int(row->open_run),
            ts_cell_percent(row->run + row->open_run, query->range.end - query->range.begin),
            ts_cell_percent(row->run + row->open_run, row->on_all_cpus),
            ts_cell_int(row->switch_ins),
        };
        ts_table_add_row(table, cells, &row->longest);
    }
    return TRUE;
}

static const TsReport task_cpus_report = {
    .name = "task-cpus",
    .title = N_("Time per CPU"),
    .summary = N_("The time that each task ran on each CPU"),
    .page = N_("Tasks"),
    .order = TS_REPORT_TASK_CPUS,
    .columns = columns,
    .needs = {&ts_need_switches},
    .run = run,
};
TS_REGISTER(ts_report_register, task_cpus_report)
