#include "analyses/pelt/distribution.h"
#include "analyses/pelt/families.h"
#include "analyses/pelt/recorded.h"
#include "analyses/pelt/simulation.h"
#include "base/units.h"

#include <math.h>

enum {
    TIME,
    VALUE
};

static const TsColumn columns[] = {
    {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    {"value", N_("Value"), TS_COLUMN_REAL},
    {0},
};

static const TsColumn bin_columns[] = {
    {"from", N_("From"), TS_COLUMN_REAL},
    {"below", N_("Below"), TS_COLUMN_REAL},
    {"samples", N_("Samples"), TS_COLUMN_COUNT},
    {"ns", N_("Time"), TS_COLUMN_DURATION},
    {"residency_pct", N_("Residency"), TS_COLUMN_PERCENT},
    {0},
};

typedef struct {
    TsSignalSettings *settings; /* keeps the signal */
    TsCounter *difference;      /* or NULL */
    char *name;
    TsSelection selection;
    TsTarget target;
    TsBulkArray *samples; /* guint; NULL if the rows are steps */
    gint64 first_step;
    gint64 step;
} Curve;

static void free_curve(gpointer data)
{
    Curve *curve = data;
    ts_selection_clear(&curve->selection);
    g_clear_pointer(&curve->difference, ts_counter_free);
    ts_bulk_array_free(curve->samples);
    ts_signal_settings_unref(curve->settings);
    g_free(curve->name);
    g_free(curve);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Curve, free_curve)

static gint64 row_time(const Curve *curve, guint row)
{
    if (!curve->samples)
        return curve->first_step + row * curve->step;
    return curve->selection.whole.counter->times[g_array_index(curve->samples, guint, row)];
}

static TsCell cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const Curve *curve = data;
    if (column == TIME)
        return ts_cell_int(row_time(curve, row));
    const double value = curve->samples
                             ? curve->selection.whole.counter->values[g_array_index(curve->samples, guint, row)]
                             : ts_shape_at(curve->selection.shape, row_time(curve, row));
    return ts_signal_cell(value, curve->difference || curve->selection.shape.is_sloped);
}

static TsTarget target(gconstpointer data, guint row)
{
    const Curve *curve = data;
    TsTarget place = curve->target;
    place.range.begin = place.range.end = row_time(curve, row);
    return place;
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Curve *curve = data;
    if (row == TS_NO_ROW)
        ts_distribution_add_charts(&curve->selection, curve->name, charts);
}

/* The steps count from the range's start, and cover the part of it that the curve has. */
static gboolean count_steps(Curve *curve, const char *text, guint *n_rows, GError **error)
{
    if (!ts_parse_duration(text, &curve->step, error))
        return FALSE;
    const TsSelection *selection = &curve->selection;
    const TsCounter *counter = selection->whole.counter;
    guint first = 0;
    while (first + 1 < counter->n && isnan(counter->values[first]))
        first++;
    gint64 last = counter->end;
    for (guint i = counter->n; i > first && isnan(counter->values[i - 1]); i--)
        last = counter->times[i - 1] - 1;
    const gint64 length = MIN(selection->last, last) - selection->begin;
    if (curve->step <= 0 || length / curve->step >= G_MAXINT32)
        return ts_fail(error, TS_ERROR_USAGE, _("The step “%s” is too short for this range."), text);
    const gint64 lead = MAX(counter->times[first] - selection->begin, 0);
    const gint64 skipped = lead / curve->step + (lead % curve->step != 0);
    *n_rows = length < 0 ? 0 : MAX(length / curve->step + 1 - skipped, 0);
    curve->first_step = *n_rows ? selection->begin + skipped * curve->step : 0;
    return TRUE;
}

static void list_bins(TsTable *table, const Curve *curve)
{
    const TsDistribution bins = ts_distribution_of(&curve->selection);
    for (guint i = 0; i < bins.n_bins; i++) {
        const TsCell cells[] = {
            ts_cell_real(bins.first + i * bins.width),
            ts_cell_real(bins.first + (i + 1) * bins.width),
            ts_cell_int_if(!curve->selection.whole.is_sloped, bins.samples[i]),
            ts_cell_total(round(bins.ns[i])),
            ts_cell_real(100 * bins.ns[i] / bins.total_ns),
        };
        ts_table_add_row(table, cells, &curve->target);
    }
}

static const TsColumn *choose_columns(TsOptions *options)
{
    return g_str_equal(ts_options_get(options, "by", "time"), "value") ? bin_columns : columns;
}

/* Takes `taken`. */
static gboolean add_rows(TsTable *table, const TsQuery *query, Curve *taken, GError **error)
{
    static const TsRowSource source = {cell, target};
    g_autoptr(Curve) curve = taken;
    const char *step = ts_options_get(query->options, "step", "");
    guint n_rows = 0;
    if (*step && !count_steps(curve, step, &n_rows, error))
        return FALSE;
    if (!*step) {
        curve->samples = ts_selection_samples(&curve->selection);
        n_rows = curve->samples->len;
    }
    if (choose_columns(query->options) == bin_columns)
        list_bins(table, curve);
    else
        ts_table_set_rows(table, n_rows, &source, curve);
    ts_table_set_charts(table, add_charts, g_steal_pointer(&curve), free_curve);
    return TRUE;
}

/* Leaves `found` NULL if there is none. */
static gboolean find_only(TsTrace *trace, const TsQuery *query, const TsSignalSet *set, const TsSignal **found,
                          GError **error)
{
    const char *name = ts_options_get(query->options, "signal", "");
    name = *name ? name : "util_avg";
    TS_FOR_EACH_POINTER (const TsSignal, signal, set->signals) {
        if (!g_str_equal(signal->full_name, name) || signal->counter->times[0] > query->range.end ||
            signal->counter->end < query->range.begin || !ts_query_has_signal(query, trace, signal))
            continue;
        if (*found && signal->subject.tid != TS_NO_PID && (*found)->subject.tid == signal->subject.tid)
            return ts_fail(error, TS_ERROR_USAGE,
                           _("Tid %d was reused: choose a time range with one of its tasks."),
                           signal->subject.tid);
        if (*found)
            return ts_fail(error, TS_ERROR_NEEDS_TASK, _("Several CPUs or tasks have %s: choose one of them."),
                           name);
        *found = signal;
    }
    return TRUE;
}

static Curve *new_curve(TsTrace *trace, const TsQuery *query, const TsSignal *signal, const TsSignal *base)
{
    Curve *curve = TS_NEW(Curve, .target = ts_signal_target(trace, signal));
    curve->name =
        base ? g_strdup_printf(_("simulated less recorded %s"), signal->name) : g_strdup(signal->full_name);
    if (base) {
        curve->difference = ts_shape_subtract((TsShape){signal->counter, TRUE}, base->counter);
        const TsShape shape = {curve->difference};
        ts_selection_init(&curve->selection, trace, query, signal->subject, shape, shape);
    } else {
        ts_selection_init_signal(&curve->selection, trace, query, signal);
    }
    return curve;
}

static void tell_of_no_curve(TsTable *table, const TsSignalSet *recorded, const TsSignalSet *searched)
{
    if (recorded->signals->len == 0)
        ts_table_require(table, &ts_need_pelt);
    ts_table_add_note(table, _("There is no such curve. The signals report lists them all."));
    if (searched != recorded && searched->signals->len == 0)
        ts_table_add_signal_notes(table, searched);
}

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    g_autoptr(TsSignalSettings) settings = ts_signal_settings_new(trace, query->options, cancellable, error);
    const TsSignalSet *recorded = settings ? ts_recorded_signals(trace, settings, cancellable) : NULL;
    const char *source = ts_options_get(query->options, "source", "best");
    const TsSignal *signal = NULL;
    if (!recorded || (!g_str_equal(source, "simulated") && !find_only(trace, query, recorded, &signal, error)))
        return FALSE;

    const gboolean wants_difference = g_str_equal(source, "difference");
    const TsSignal *base = wants_difference ? g_steal_pointer(&signal) : NULL;
    const TsSignalSet *set = recorded;
    if (!signal && !g_str_equal(source, "recorded")) {
        set = ts_simulated_signals(trace, settings, cancellable);
        if (!set || (!wants_difference && !find_only(trace, query, set, &signal, error)))
            return FALSE;
        if (base)
            signal = ts_signal_set_find(set, base->subject, base->full_name);
    }
    if (!signal) {
        tell_of_no_curve(table, recorded, set);
        return TRUE;
    }
    Curve *curve = new_curve(trace, query, signal, base);
    curve->settings = ts_signal_settings_ref(settings);
    for (guint i = 0; i < set->warnings->len; i++)
        ts_table_add_warning(table, set->warnings->pdata[i]);
    ts_table_add_signal_notes(table, set);
    return add_rows(table, query, curve, error);
}

static const TsOptionSpec options[] = {
    {"signal", TS_OPTION_TEXT, N_("Signal"), N_("The signal's name; util_avg unless given"), "NAME",
     N_("e.g. load_avg")},
    {"source", TS_OPTION_CHOICE, N_("Source"), N_("Which curve; the best is the recorded one, if there is one"),
     "best|recorded|simulated|difference", N_("Best|Recorded|Simulated|Difference")},
    {"step", TS_OPTION_TEXT, N_("Step"), N_("Give the value at even steps instead of each sample"), "DURATION",
     N_("e.g. 1ms")},
    {"by", TS_OPTION_CHOICE, N_("Rows"), N_("A row for each sample, or for each band of values"), "time|value",
     N_("By time|By value")},
    TS_RUNNING_OPTION,
    TS_SIGNAL_OPTIONS,
    {NULL},
};

static const TsReport samples_report = {
    .name = "samples",
    .title = N_("Samples"),
    .summary = N_("The values of one signal of one CPU or task, or their histogram and residency"),
    .page = TS_SIGNALS_PAGE,
    .order = TS_REPORT_SAMPLES,
    .columns = columns,
    .choose_columns = choose_columns,
    .helped_by = {&ts_need_pelt},
    .options = options,
    .run = run,
};
TS_REGISTER(ts_report_register, samples_report)
