#include "query/report.h"

#include <math.h>

enum {
    CPU,
    USAGE,
};

static const TsColumn columns[] = {
    [CPU] = {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_SUBJECT | TS_COLUMN_OF_CPU},
    [USAGE] = {"usage_pct", N_("Usage"), TS_COLUMN_PERCENT, TS_COLUMN_LEVEL,
               N_("The busy share of the known time")},
    {"busy_ns", N_("Busy"), TS_COLUMN_DURATION},
    {"open_busy_ns", N_("Inferred"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL,
     N_("Running time inferred before a CPU’s first switch or after its last")},
    {"idle_ns", N_("Idle"), TS_COLUMN_DURATION},
    {"unknown_ns", N_("Unknown"), TS_COLUMN_DURATION, 0,
     N_("Time that the trace does not cover, or in which the CPU was offline or suspended")},
    {"switches", N_("Switches"), TS_COLUMN_COUNT, TS_COLUMN_TOTAL | TS_COLUMN_SAMPLES},
    {0},
};

/* With `tasks`, only they count as busy time and as switches. */
static void add_row(TsTable *table, const TsSchedule *schedule, guint cpu, const TsQuery *query,
                    const TsTaskSet *tasks)
{
    const TsSpans *spans = &schedule->cpus[cpu];
    gint64 ns[TS_N_SPAN_KINDS] = {0};
    guint switches = 0;
    for (guint i = ts_spans_seek(spans, query->range.begin);
         i < spans->n && spans->times[i] <= query->range.end; i++) {
        const TsSpanValue value = spans->values[i];
        const gboolean counts = !tasks || (ts_span_is_running(value) && ts_task_set_has(tasks, value.ref));
        if (counts || !ts_span_is_running(value))
            ns[value.kind] += ts_spans_overlap(spans, i, query->range.begin, query->range.end);
        switches += counts && value.switched_in && ts_query_has_time(query, spans->times[i]);
    }
    const gboolean has_switches = ts_need_is_met(ts_table_trace(table), &ts_need_switches);
    const gboolean sees_idle = schedule->evidence & TS_HAS_SWITCHES;
    const gint64 busy = ts_sum_running(ns);
    const gint64 known = query->range.end - query->range.begin - ns[TS_SPAN_UNKNOWN];
    const TsCell cells[G_N_ELEMENTS(columns)] = {
        ts_cell_int(cpu),
        ts_cell_percent(busy, sees_idle ? known : 0),
        ts_cell_int_if(has_switches, busy),
        ts_cell_int_if(has_switches, ns[TS_SPAN_OPEN_RUN]),
        ts_cell_int_if(sees_idle, ns[TS_SPAN_NONE]),
        ts_cell_int(ns[TS_SPAN_UNKNOWN]),
        ts_cell_int_if(has_switches, switches),
    };
    ts_table_add_row(table, cells, &TS_ROW_TARGET(cpu, TS_NO_TASK, NULL));
}

static void chart_usage(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    if (row != TS_NO_ROW || ts_table_lacked_events(table))
        return;
    TsChart *chart = ts_chart_new(TS_CHART_BARS, _("Usage of each CPU"), 1, ts_table_n_rows(table));
    chart->value_unit = TS_UNIT_PERCENT;
    for (guint i = 0; i < chart->n_columns; i++) {
        const TsCell usage = ts_table_cell(table, i, USAGE, NULL);
        chart->values[i] = usage.kind == TS_CELL_REAL ? usage.real : NAN;
        chart->column_labels[i] =
            g_strdup_printf(_("CPU %u"), (guint)ts_table_cell(table, i, CPU, NULL).integer);
    }
    g_ptr_array_add(charts, chart);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_table_trace(table));
    g_autoptr(TsTaskSet) tasks = ts_query_filters_tasks(query) ? ts_query_tasks(query, schedule, FALSE) : NULL;

    for (guint cpu = 0; cpu < schedule->n_cpus && !g_cancellable_is_cancelled(cancellable); cpu++)
        if (ts_query_has_cpu(query, cpu))
            add_row(table, schedule, cpu, query, tasks);
    ts_table_set_charts(table, chart_usage, NULL, NULL);
    if (tasks)
        ts_table_add_note(table, _("Busy time and switches count the chosen tasks alone."));
    return TRUE;
}

static const TsReport cpus_report = {
    .name = "cpus",
    .title = N_("CPUs"),
    .summary = N_("How busy each CPU was"),
    .page = N_("CPUs"),
    .order = TS_REPORT_CPUS,
    .columns = columns,
    .needs = {&ts_need_switches},
    .comparing = {.has_bare_titles = TRUE},
    .run = run,
};
TS_REGISTER(ts_report_register, cpus_report)
