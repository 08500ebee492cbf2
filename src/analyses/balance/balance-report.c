#include "analyses/balance/balance.h"
#include "analyses/balance/phase-chart.h"
#include "base/units.h"
#include "query/report.h"

#include <math.h>

#define LONG_PASS_NS 1000000

static const TsColumn columns[] = {
    {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_SUBJECT | TS_COLUMN_OF_CPU, N_("The CPU that did the work")},
    {"phase", N_("Phase"), TS_COLUMN_TEXT, TS_COLUMN_SUBJECT},
    {"count", N_("Passes"), TS_COLUMN_COUNT, TS_COLUMN_TOTAL | TS_COLUMN_SAMPLES},
    {"total_ns", N_("Total"), TS_COLUMN_DURATION, TS_COLUMN_TOTAL, N_("The phases inside it included")},
    {"mean_ns", N_("Mean"), TS_COLUMN_DURATION},
    {"max_ns", N_("Longest"), TS_COLUMN_DURATION},
    {"moving_count", N_("Passes that moved"), TS_COLUMN_COUNT, 0, N_("Passes that moved at least one task")},
    {"moved_tasks", N_("Tasks moved"), TS_COLUMN_COUNT},
    {0},
};

typedef struct {
    guint cpu;
    TsPhase phase;
    gint64 count;
    long double total;
    gint64 min;
    gint64 max;
    guint longest; /* a slice */
    gint64 n_moving;
    gint64 n_moved;
} Tally;

typedef struct {
    const TsBalance *balance;
    TsQuery *query;
    GArray *tallies; /* one for each row */
    guint n_unfinished;
} Rows;

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_query_free(rows->query);
    g_array_unref(rows->tallies);
    g_free(rows);
}

static void tally_cpu(Rows *rows, guint number)
{
    const TsCpuBalance *cpu = &rows->balance->cpus[number];
    Tally tallies[TS_N_PHASES] = {0};
    for (guint i = ts_slices_seek(cpu->slices, rows->query->range.begin);
         i < cpu->slices->n && ts_query_has_time(rows->query, cpu->slices->items[i].begin); i++) {
        const TsSlice *slice = &cpu->slices->items[i];
        const TsPass *pass = ts_balance_pass(cpu, i);
        Tally *tally = &tallies[slice->label];
        rows->n_unfinished += slice->is_unfinished;
        if (slice->is_unfinished)
            continue;
        if (tally->count == 0 || pass->duration > tally->max) {
            tally->max = pass->duration;
            tally->longest = i;
        }
        tally->min = tally->count++ ? MIN(tally->min, pass->duration) : pass->duration;
        tally->total += pass->duration;
        tally->n_moving += ts_pass_count_moved(pass) > 0;
        tally->n_moved += ts_pass_count_moved(pass);
    }
    for (TsPhase phase = 0; phase < TS_N_PHASES; phase++) {
        tallies[phase].cpu = number;
        tallies[phase].phase = phase;
        if (tallies[phase].count > 0)
            g_array_append_val(rows->tallies, tallies[phase]);
    }
}

/* Takes `query`. NULL only if cancelled. */
static Rows *tally_rows(TsTrace *trace, TsQuery *query, GCancellable *cancellable)
{
    Rows *rows = TS_NEW(Rows, ts_balance(trace, cancellable), query, TS_ARRAY_OF(Tally));
    if (!rows->balance) {
        free_rows(rows);
        return NULL;
    }
    for (guint cpu = 0; cpu < rows->balance->n_cpus; cpu++) {
        if (ts_query_has_cpu(query, cpu))
            tally_cpu(rows, cpu);
    }
    return rows;
}

static TsTarget longest_pass(const Rows *rows, const Tally *tally)
{
    return ts_pass_target(rows->balance, (TsPassRef){tally->cpu, tally->longest});
}

static TsChart *chart_durations(const Rows *rows, const Tally *tally)
{
    g_autofree char *title =
        g_strdup_printf(_("Duration of %s on CPU %u"), ts_phase_name(tally->phase), tally->cpu);
    TsChart *chart = ts_chart_new_durations(title, 1, tally->min, tally->max);
    const TsCpuBalance *cpu = &rows->balance->cpus[tally->cpu];
    for (guint i = ts_slices_seek(cpu->slices, rows->query->range.begin);
         i < cpu->slices->n && ts_query_has_time(rows->query, cpu->slices->items[i].begin); i++) {
        if (cpu->slices->items[i].label == tally->phase && !cpu->slices->items[i].is_unfinished)
            ts_chart_count(chart, 0, (double)ts_balance_pass(cpu, i)->duration, 1);
    }
    return chart;
}

static TsChart *chart_phases(const Rows *rows)
{
    double totals[TS_N_PHASES] = {0};
    TS_FOR_EACH (const Tally, tally, rows->tallies)
        totals[tally->phase] += (double)tally->total;
    TsChart *chart = ts_chart_new_phases(_("Time in each phase"), rows->balance, totals);
    chart->value_unit = TS_UNIT_NS;
    chart->note = g_strdup(_("A phase includes those that it calls."));
    return chart;
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Rows *rows = data;
    if (row != TS_NO_ROW)
        g_ptr_array_add(charts, chart_durations(rows, &g_array_index(rows->tallies, Tally, row)));
    else if (rows->tallies->len > 0)
        g_ptr_array_add(charts, chart_phases(rows));
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    Rows *rows = tally_rows(ts_table_trace(table), ts_query_copy(query), cancellable);
    if (!rows)
        return FALSE;
    TS_FOR_EACH (const Tally, tally, rows->tallies) {
        const TsCell cells[] = {
            ts_cell_int(tally->cpu),
            ts_cell_text(ts_phase_name(tally->phase)),
            ts_cell_int(tally->count),
            ts_cell_total(tally->total),
            ts_cell_int(llroundl(tally->total / tally->count)),
            ts_cell_int(tally->max),
            ts_cell_int_if(rows->balance->tells_moves, tally->n_moving),
            ts_cell_int_if(rows->balance->tells_moves, tally->n_moved),
        };
        const TsTarget target = longest_pass(rows, tally);
        ts_table_add_row(table, cells, &target);
    }
    ts_table_add_pass_notes(table, rows->balance, rows->n_unfinished);
    ts_table_set_charts(table, add_charts, rows, free_rows);
    return TRUE;
}

static void warn(TsTrace *trace, TsOptions *options, GStrvBuilder *warnings, GCancellable *cancellable)
{
    const TsBalance *balance = ts_balance(trace, cancellable);
    if (balance && balance->has_junk_cpus)
        g_strv_builder_add(
            warnings, _("The numbers of the CPUs being balanced are junk in this trace, and were dropped."));
}

static void find(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    Rows *rows = tally_rows(trace, ts_query_new(trace), cancellable);
    if (!rows)
        return;
    const Tally *worst = NULL;
    TS_FOR_EACH (const Tally, tally, rows->tallies)
        if (tally->max >= (worst ? worst->max : LONG_PASS_NS))
            worst = tally;
    if (worst) {
        g_autofree char *duration = ts_format_duration(worst->max);
        ts_findings_add(findings, 0.35, report->name, longest_pass(rows, worst),
                        _("One pass of %s took %s on CPU %u"), ts_phase_name(worst->phase), duration,
                        worst->cpu);
    }
    free_rows(rows);
}

static const TsReport balance_report = {
    .name = "balance",
    .title = N_("Phases"),
    .summary = N_("The load balancer's phases on each CPU, and how many passes moved a task"),
    .page = N_("Balance"),
    .order = TS_REPORT_BALANCE,
    .columns = columns,
    .needs = {&ts_need_balance},
    .run = run,
    .ignores_tasks = TRUE,
    .warn = warn,
    .find = find,
};
TS_REGISTER(ts_report_register, balance_report)
