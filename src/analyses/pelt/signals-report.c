#include "analyses/pelt/distribution.h"
#include "analyses/pelt/families.h"
#include "analyses/pelt/recorded.h"
#include "analyses/pelt/simulation.h"

#include <math.h>

/* A simulated curve cannot know where it started, and takes this long to forget that. */
#define WARM_UP_NS 300000000

static const TsColumn columns[] = {
    {"cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_SUBJECT | TS_COLUMN_OF_CPU},
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME, TS_COLUMN_SUBJECT},
    {"signal", N_("Signal"), TS_COLUMN_TEXT, TS_COLUMN_SUBJECT},
    {"source", N_("Source"), TS_COLUMN_TEXT, TS_COLUMN_SUBJECT},
    {"samples", N_("Samples"), TS_COLUMN_COUNT, TS_COLUMN_SAMPLES},
    {"min", N_("Min"), TS_COLUMN_REAL},
    {"max", N_("Max"), TS_COLUMN_REAL},
    {"mean", N_("Mean"), TS_COLUMN_REAL, TS_COLUMN_LEVEL, N_("Weighted by time")},
    {"error", N_("Error"), TS_COLUMN_REAL, 0,
     N_("Mean absolute difference of the simulated curve from the recorded samples, after its first 300 ms")},
    {"cgroup", N_("Cgroup"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    {0},
};

typedef struct {
    TsQuery *query;
    TsSignalSettings *settings; /* keeps the signals */
    GPtrArray *signals;         /* one for each row */
} Rows;

static void free_rows(gpointer data)
{
    Rows *rows = data;
    ts_query_free(rows->query);
    ts_signal_settings_unref(rows->settings);
    g_ptr_array_unref(rows->signals);
    g_free(rows);
}

static void select_signal(TsSelection *selection, TsTable *table, const Rows *rows, const TsSignal *signal)
{
    ts_selection_init_signal(selection, ts_table_trace(table), rows->query, signal);
}

static double find_error(TsTable *table, const Rows *rows, const TsSignal *simulated, const TsSignal *recorded)
{
    g_auto(TsSelection) selection;
    const TsShape held = {recorded->counter};
    ts_selection_init(&selection, ts_table_trace(table), rows->query, recorded->subject, held, held);
    g_autoptr(TsBulkArray) samples = ts_selection_samples(&selection);
    double sum = 0;
    guint count = 0;
    for (guint i = 0; i < samples->len; i++) {
        const guint sample = g_array_index(samples, guint, i);
        const double value = ts_shape_at((TsShape){simulated->counter, TRUE}, recorded->counter->times[sample]);
        if (!isnan(value) && recorded->counter->times[sample] - simulated->counter->times[0] >= WARM_UP_NS) {
            sum += fabs(value - recorded->counter->values[sample]);
            count++;
        }
    }
    return count ? sum / count : NAN;
}

static void add_row(TsTable *table, Rows *rows, const TsSignal *signal, const TsSignalSet *recorded)
{
    g_auto(TsSelection) selection;
    select_signal(&selection, table, rows, signal);
    const TsCurveSummary summary =
        ts_shape_summarise(selection.shape, selection.begin, selection.last, selection.end);
    if (isnan(summary.min))
        return;
    g_autoptr(TsBulkArray) samples = ts_selection_samples(&selection);
    const TsSubject subject = signal->subject;
    const TsSignal *truth = signal->is_simulated ? ts_signal_set_find(recorded, subject, signal->name) : NULL;
    const TsCell cells[] = {
        ts_cell_int_if(subject.cpu != TS_NO_CPU, subject.cpu),
        ts_cell_int_if(subject.tid != TS_NO_PID, subject.tid),
        ts_cell_text(signal->comm),
        ts_cell_text(signal->full_name),
        ts_cell_text(signal->is_simulated ? "simulated" : "recorded"),
        ts_cell_int(samples->len),
        ts_signal_cell(summary.min, selection.shape.is_sloped),
        ts_signal_cell(summary.max, selection.shape.is_sloped),
        ts_cell_real(summary.mean),
        ts_signal_cell(truth ? find_error(table, rows, signal, truth) : NAN, TRUE),
        ts_cell_text(subject.cgroup),
    };
    const TsTarget target = ts_signal_target(ts_table_trace(table), signal);
    ts_table_add_row(table, cells, &target);
    g_ptr_array_add(rows->signals, (gpointer)signal);
}

static void add_rows(TsTable *table, Rows *rows, const TsSignalSet *set, const TsSignalSet *recorded,
                     GCancellable *cancellable)
{
    const char *pattern = ts_options_get(rows->query->options, "signal", "");
    /* util_avg is what people come for, so it leads. */
    for (int wants_util = TRUE; wants_util >= FALSE; wants_util--)
        for (guint i = 0; i < set->signals->len && !g_cancellable_is_cancelled(cancellable); i++) {
            const TsSignal *signal = set->signals->pdata[i];
            if (g_str_equal(signal->full_name, "util_avg") == wants_util &&
                (!*pattern || ts_glob_matches(pattern, signal->full_name)) &&
                ts_query_has_signal(rows->query, ts_table_trace(table), signal))
                add_row(table, rows, signal, recorded);
        }
    ts_table_add_signal_notes(table, set);
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Rows *rows = data;
    if (row == TS_NO_ROW)
        return;
    const TsSignal *signal = rows->signals->pdata[row];
    g_auto(TsSelection) selection;
    select_signal(&selection, table, rows, signal);
    ts_distribution_add_charts(&selection, signal->full_name, charts);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    g_autoptr(TsSignalSettings) settings = ts_signal_settings_new(trace, query->options, cancellable, error);
    const TsSignalSet *recorded = settings ? ts_recorded_signals(trace, settings, cancellable) : NULL;
    if (!recorded)
        return FALSE;
    Rows *rows = TS_NEW(Rows, ts_query_copy(query), ts_signal_settings_ref(settings), g_ptr_array_new());
    ts_table_set_charts(table, add_charts, rows, free_rows);

    const char *source = ts_options_get(query->options, "source", "all");
    if (!g_str_equal(source, "simulated"))
        add_rows(table, rows, recorded, recorded, cancellable);
    if (!g_str_equal(source, "recorded")) {
        const TsSignalSet *simulated = ts_simulated_signals(trace, settings, cancellable);
        if (!simulated)
            return FALSE;
        add_rows(table, rows, simulated, recorded, cancellable);
    }
    if (rows->signals->len == 0 && recorded->signals->len == 0)
        ts_table_require(table, &ts_need_pelt);
    return TRUE;
}

static void warn(TsTrace *trace, TsOptions *options, GStrvBuilder *warnings, GCancellable *cancellable)
{
    if (g_str_equal(ts_options_get(options, "source", "all"), "simulated"))
        return;
    g_autoptr(TsSignalSettings) settings =
        options ? ts_signal_settings_new(trace, options, cancellable, NULL) : NULL;
    const TsSignalSet *recorded = ts_recorded_signals(trace, settings, cancellable);
    for (guint i = 0; recorded && i < recorded->warnings->len; i++)
        g_strv_builder_add(warnings, recorded->warnings->pdata[i]);
}

static void find(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    const TsSignal *signal = recorded ? ts_signal_set_find(recorded, TS_TRACE_SUBJECT, "overutilized") : NULL;
    const double share = signal ? ts_counter_mean(signal->counter, schedule->begin, schedule->end) : NAN;
    if (!(share >= 0.1 && share <= 1))
        return;
    g_autofree char *percent = ts_format_unit(100 * share, TS_UNIT_PERCENT);
    ts_findings_add(findings, 0.3 + 0.2 * share, report->name, ts_signal_target(trace, signal),
                    _("The system was overutilized for %s of the time, which turns energy-aware placement off"),
                    percent);
}

static const TsOptionSpec options[] = {
    {"signal", TS_OPTION_TEXT, N_("Signal"), N_("Only the signals whose name matches, such as util_*"), "GLOB",
     N_("e.g. util_*")},
    {"source", TS_OPTION_CHOICE, N_("Source"), N_("Which curves to list"), "all|recorded|simulated",
     N_("All|Recorded|Simulated")},
    TS_RUNNING_OPTION,
    TS_SIGNAL_OPTIONS,
    {NULL},
};

static const TsReport signals_report = {
    .name = "signals",
    .title = N_("Signals"),
    .summary = N_("PELT and other curves of each CPU and task, recorded and simulated"),
    .page = TS_SIGNALS_PAGE,
    .order = TS_REPORT_SIGNALS,
    .columns = columns,
    .helped_by = {&ts_need_pelt},
    /* Simulated curves follow from the running time, which is compared already. */
    .comparing = {.option = "source", .value = "recorded"},
    .options = options,
    .run = run,
    .warn = warn,
    .find = find,
};
TS_REGISTER(ts_report_register, signals_report)
