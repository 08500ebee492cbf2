#include "analyses/paths/path-causes.h"
#include "compare/change.h"

/* Those of A and B come in pairs. */
typedef enum {
    SUBJECT,
    METRIC,
    TITLE,
    VALUE_A,
    VALUE_B,
    TEXT_A,
    TEXT_B,
    CHANGE,
    INTERVAL, /* only of repeated runs */
    REMARK,
    SAMPLES_A,
    SAMPLES_B,
    P_VALUE,
    SIGNIFICANT,
    FAILED,
    ONLY_IN,
    CAUSE,
    INSTANCE, /* four columns for each side */
    SUBJECT_KEY = INSTANCE + 8,
    CORRECTED_P,
    OUTLIER,
    VERDICT,
    AT_LEAST_A,
    AT_LEAST_B,
    RUNS_A,
    RUNS_B,
    SPREAD_A,
    SPREAD_B,
    HIGHEST_A,
    HIGHEST_B,
    CHANGE_LOW,
    CHANGE_HIGH,
} Column;

typedef enum {
    INSTANCE_BEGIN,
    INSTANCE_END,
    INSTANCE_CPU,
    INSTANCE_TID,
    N_INSTANCE_COLUMNS,
} InstanceColumn;

static const TsColumn columns[] = {
    [SUBJECT] = {"subject", N_("Subject"), TS_COLUMN_TASK_NAME},
    [METRIC] = {"metric", N_("Key"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    [TITLE] = {"metric_title", N_("Metric"), TS_COLUMN_TEXT},
    [VALUE_A] = {"a", N_("Value in A"), TS_COLUMN_REAL, TS_COLUMN_DETAIL},
    [VALUE_B] = {"b", N_("Value in B"), TS_COLUMN_REAL, TS_COLUMN_DETAIL},
    [TEXT_A] = {"a_text", "A", TS_COLUMN_REAL, 0, N_("Of several runs, their centre and standard deviation")},
    [TEXT_B] = {"b_text", "B", TS_COLUMN_REAL, 0, N_("Of several runs, their centre and standard deviation")},
    [CHANGE] = {"change_pct", N_("Change"), TS_COLUMN_PERCENT_CHANGE},
    [INTERVAL] = {"interval_text", N_("Confidence interval"), TS_COLUMN_REAL, 0,
                  N_("Of the change, at 95 percent")},
    [REMARK] = {"remark", N_("Remark"), TS_COLUMN_TEXT},
    [SAMPLES_A] = {"a_samples", N_("Samples in A"), TS_COLUMN_COUNT},
    [SAMPLES_B] = {"b_samples", N_("Samples in B"), TS_COLUMN_COUNT},
    [P_VALUE] = {"p_value", "p", TS_COLUMN_REAL, TS_COLUMN_DETAIL},
    [SIGNIFICANT] = {"significant", N_("Significant"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL},
    [FAILED] = {"failed", N_("Past a limit"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL},
    [ONLY_IN] = {"only_in", N_("Only in"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    [CAUSE] = {"cause", N_("Cause"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    [INSTANCE] = {"a_ts_ns", N_("Instance in A"), TS_COLUMN_TIME, TS_COLUMN_DETAIL},
    {"a_end_ns", N_("Until"), TS_COLUMN_TIME, TS_COLUMN_DETAIL},
    {"a_cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    {"a_tid", N_("TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    {"b_ts_ns", N_("Instance in B"), TS_COLUMN_TIME, TS_COLUMN_DETAIL},
    {"b_end_ns", N_("Until"), TS_COLUMN_TIME, TS_COLUMN_DETAIL},
    {"b_cpu", N_("CPU"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    {"b_tid", N_("TID"), TS_COLUMN_ID, TS_COLUMN_DETAIL},
    [SUBJECT_KEY] = {"subject_key", N_("Subject’s key"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL,
                     N_("As a limit names it, in any language")},
    [CORRECTED_P] = {"p_corrected", N_("Corrected p"), TS_COLUMN_REAL, TS_COLUMN_DETAIL,
                     N_("For the number of rows")},
    [OUTLIER] = {"outlier", N_("Outlier"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL},
    [VERDICT] = {"verdict", N_("Verdict"), TS_COLUMN_TEXT, TS_COLUMN_DETAIL},
    [AT_LEAST_A] = {"a_at_least", N_("A is a lower bound"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL},
    [AT_LEAST_B] = {"b_at_least", N_("B is a lower bound"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL},
    [RUNS_A] = {"a_runs", N_("Runs in A"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL, N_("Those that have the figure")},
    [RUNS_B] = {"b_runs", N_("Runs in B"), TS_COLUMN_COUNT, TS_COLUMN_DETAIL, N_("Those that have the figure")},
    [SPREAD_A] = {"a_spread_pct", N_("Spread in A"), TS_COLUMN_PERCENT, TS_COLUMN_DETAIL},
    [SPREAD_B] = {"b_spread_pct", N_("Spread in B"), TS_COLUMN_PERCENT, TS_COLUMN_DETAIL},
    [HIGHEST_A] = {"a_highest", N_("Highest in A"), TS_COLUMN_REAL, TS_COLUMN_DETAIL},
    [HIGHEST_B] = {"b_highest", N_("Highest in B"), TS_COLUMN_REAL, TS_COLUMN_DETAIL},
    [CHANGE_LOW] = {"change_low_pct", N_("Change from"), TS_COLUMN_PERCENT_CHANGE, TS_COLUMN_DETAIL},
    [CHANGE_HIGH] = {"change_high_pct", N_("Change to"), TS_COLUMN_PERCENT_CHANGE, TS_COLUMN_DETAIL},
};

static const char *const verdict_names[] = {
    [TS_VERDICT_HELD] = "held",
    [TS_VERDICT_INCONCLUSIVE] = "inconclusive",
    [TS_VERDICT_UNCHECKED] = "unchecked",
    [TS_VERDICT_FAILED] = "failed",
};

/* NaN for a side that lacks the subject. */
static double value_of(const TsChange *change, TsSide side)
{
    return change->sides[side].n_present > 0 ? change->sides[side].centre : NAN;
}

static gboolean is_at_least(const TsChange *change, TsSide side)
{
    return change->sides[side].n_present > 0 && change->sides[side].doubts & TS_DOUBTS_OF_LOWER_BOUND;
}

static TsCell value_text(const TsChange *change, TsSide side, GString *scratch)
{
    if (isnan(value_of(change, side)))
        return ts_cell_null();
    g_autofree char *text = ts_metric_format(change->metric, value_of(change, side));
    g_autofree char *spread = ts_format_unit(100 * change->sides[side].spread, TS_UNIT_PERCENT);
    g_string_printf(scratch, is_at_least(change, side) ? _("at least %s") : "%s", text);
    if (isfinite(change->sides[side].spread))
        g_string_append_printf(scratch, " ± %s", spread);
    return ts_cell_text(scratch->str);
}

static TsCell interval_text(const TsChange *change, GString *scratch)
{
    const double low = ts_change_interval_end(change, -1);
    const double high = ts_change_interval_end(change, 1);
    if (!isfinite(low) || !isfinite(high))
        return ts_cell_null();
    g_string_printf(scratch, "%+.3g … %+.3g %%", low, high);
    if (fmax(-low, high) >= 99.5)
        g_string_printf(scratch, "%+.0f … %+.0f %%", low, high);
    return ts_cell_text(scratch->str);
}

static const char *only_in(const TsChange *change)
{
    return ts_change_only_in(change) == TS_N_SIDES ? NULL : ts_side_letter(ts_change_only_in(change));
}

/* Starts a further clause. */
static GString *next_clause(GString *remark)
{
    return g_string_append(remark, remark->len > 0 ? "; " : "");
}

static void remark_on_outlier(const TsComparison *comparison, const TsChange *change, GString *remark)
{
    const TsSide side = ts_change_worse_side(change);
    g_autofree char *highest = ts_metric_format(change->metric, change->sides[side].highest);
    if (comparison->runs[side]->len > 1)
        g_string_printf(remark, _("outlier of %s in %s"), highest, change->sides[side].highest_run->title);
    else
        g_string_printf(remark, _("outlier in %s"), ts_side_letter(side));
}

static void remark_on_evidence(const TsComparison *comparison, const TsChange *change, GString *remark)
{
    const TsSide lone = ts_change_only_in(change);
    const double percent = ts_percent_change(value_of(change, TS_SIDE_A), value_of(change, TS_SIDE_B));
    if (lone != TS_N_SIDES && change->sides[lone].n_present < comparison->runs[lone]->len)
        g_string_printf(remark, _("only in %s, in %u of %u runs"), only_in(change),
                        change->sides[lone].n_present, comparison->runs[lone]->len);
    else if (lone != TS_N_SIDES)
        g_string_printf(remark, _("only in %s"), only_in(change));
    else if (change->is_significant || !ts_change_is_in_both(change))
        return;
    else if (change->is_outlier)
        remark_on_outlier(comparison, change, remark);
    else if (change->verdict > TS_VERDICT_HELD)
        return;
    else if (ts_comparison_is_repeated(comparison) && fabs(percent) >= 100 * TS_MIN_RELATIVE_CHANGE &&
             MIN(change->sides[TS_SIDE_A].n_values, change->sides[TS_SIDE_B].n_values) < TS_ENOUGH_RUNS)
        g_string_assign(remark, _("too few runs to tell"));
    else if (change->log_p < log(ts_comparison_level(comparison)) &&
             change->corrected_log_p >= log(ts_comparison_level(comparison)))
        g_string_assign(remark, _("not significant among so many rows"));
    else
        g_string_assign(remark, _("not significant"));
}

static TsCell remark(const TsComparison *comparison, const TsChange *change, GString *scratch)
{
    remark_on_evidence(comparison, change, scratch);
    if (change->cause)
        g_string_append_printf(
            next_clause(scratch),
            ts_change_has_grown(change) ? _("cause that grew: %s") : _("cause that shrank: %s"), change->cause);
    if (change->verdict == TS_VERDICT_FAILED)
        g_string_append(next_clause(scratch),
                        change->verdict_reason ? change->verdict_reason : _("past a limit"));
    else if (change->verdict > TS_VERDICT_HELD)
        g_string_append_printf(next_clause(scratch),
                               change->verdict == TS_VERDICT_UNCHECKED ? _("not checked: %s")
                                                                       : _("inconclusive: %s"),
                               change->verdict_reason);
    return ts_cell_text(scratch->str);
}

/* The instance itself of a quantile or a worst. Of any other figure, the window whose value is nearest to the
 * whole's, among those that have any. */
static TsTarget find_instance(const TsComparison *comparison, const TsChange *change, TsSide side)
{
    const TsFigure *figure = ts_change_shown(comparison, change, side);
    if (!figure)
        return TS_NO_TARGET;
    TsTarget target = figure->detail->target;
    if (figure->detail->distribution || change->metric->flags & TS_METRIC_IS_WORST)
        return target;
    double least = INFINITY;
    for (guint i = 0; i < TS_N_WINDOWS; i++) {
        const double value = figure->detail->windows[i];
        if (value != 0 && fabs(value - figure->value) < least) {
            least = fabs(value - figure->value);
            target.range = ts_time_window_range(comparison->shown[side]->range, i);
        }
    }
    return target;
}

static const TsTask *task_of(const TsComparison *comparison, TsSide side, guint task)
{
    return task == TS_NO_TASK ? NULL : ts_trace_schedule(comparison->shown[side]->trace)->tasks[task];
}

static TsCell instance_cell(const TsComparison *comparison, const TsChange *change, TsSide side,
                            InstanceColumn column)
{
    const TsTarget target = find_instance(comparison, change, side);
    const TsTask *task = task_of(comparison, side, target.task);
    switch (column) {
    case INSTANCE_BEGIN:
        return ts_cell_int_if(target.range.begin != TS_NO_TIME, target.range.begin);
    case INSTANCE_END:
        return ts_cell_int_if(target.range.begin != TS_NO_TIME, target.range.end);
    case INSTANCE_CPU:
        return ts_cell_int_if(target.cpu != TS_NO_CPU, target.cpu);
    default:
        return task ? ts_cell_int(task->tid) : ts_cell_null();
    }
}

static TsCell cell(gconstpointer data, guint row, guint position, GString *scratch)
{
    const TsComparison *comparison = data;
    const TsChange *change = comparison->changes->pdata[row];
    const Column column = position + (position >= INTERVAL && !ts_comparison_is_repeated(comparison));
    switch (column) {
    case SUBJECT:
        return ts_cell_text(change->subject->title);
    case SUBJECT_KEY:
        return ts_cell_text(change->subject->key);
    case METRIC:
        return ts_cell_text(change->metric->key);
    case TITLE:
        return ts_cell_text(change->metric->title);
    case VALUE_A:
    case VALUE_B:
        return ts_cell_real(value_of(change, column - VALUE_A));
    case TEXT_A:
    case TEXT_B:
        return value_text(change, column - TEXT_A, scratch);
    case CHANGE:
        return ts_cell_real(ts_percent_change(value_of(change, TS_SIDE_A), value_of(change, TS_SIDE_B)));
    case INTERVAL:
        return interval_text(change, scratch);
    case CHANGE_LOW:
    case CHANGE_HIGH:
        return ts_cell_real(ts_change_interval_end(change, column == CHANGE_LOW ? -1 : 1));
    case SAMPLES_A:
    case SAMPLES_B:
        return ts_cell_int((gint64)change->sides[column - SAMPLES_A].samples);
    case AT_LEAST_A:
    case AT_LEAST_B:
        return ts_cell_int(is_at_least(change, column - AT_LEAST_A));
    case RUNS_A:
    case RUNS_B:
        return ts_cell_int(change->sides[column - RUNS_A].n_present);
    case SPREAD_A:
    case SPREAD_B:
        return ts_cell_real(100 * change->sides[column - SPREAD_A].spread);
    case HIGHEST_A:
    case HIGHEST_B:
        return ts_cell_real(change->sides[column - HIGHEST_A].highest);
    case P_VALUE:
        return ts_cell_real(exp(change->log_p));
    case CORRECTED_P:
        return ts_cell_real(exp(change->corrected_log_p));
    case SIGNIFICANT:
        return ts_cell_int(change->is_significant);
    case OUTLIER:
        return ts_cell_int(change->is_outlier);
    case FAILED:
        return ts_cell_int(change->has_failed);
    case VERDICT:
        return ts_cell_text(verdict_names[change->verdict]);
    case ONLY_IN:
        return ts_cell_text(only_in(change));
    case CAUSE:
        return ts_cell_text(change->cause);
    case REMARK:
        return remark(comparison, change, scratch);
    default:
        return instance_cell(comparison, change, (column - INSTANCE) / N_INSTANCE_COLUMNS,
                             (column - INSTANCE) % N_INSTANCE_COLUMNS);
    }
}

/* It says only whether the subject is a task; ts_compare_target() says where a row leads. */
static TsTarget subject_target(gconstpointer data, guint row)
{
    const TsComparison *comparison = data;
    const TsChange *change = comparison->changes->pdata[row];
    const TsSide side = ts_change_shown(comparison, change, TS_SIDE_A) ? TS_SIDE_A : TS_SIDE_B;
    const TsTask *task = task_of(comparison, side, find_instance(comparison, change, side).task);
    g_autofree char *name = task ? ts_pooled_name(comparison->shown[side]->options, task->name) : NULL;
    return TS_ROW_TARGET(TS_NO_CPU, g_strcmp0(name, change->subject->key) == 0 ? task->index : TS_NO_TASK,
                         NULL);
}

static gboolean is_about_slices(const TsTable *table, guint row)
{
    const char *key = ts_table_cell(table, row, METRIC, NULL).text;
    for (guint i = 0; i < TS_N_QUANTILES; i++)
        if (key == ts_metric(TS_METRICS_OF_SLICES + i)->key)
            return TRUE;
    return FALSE;
}

TsTarget ts_compare_target(const TsTable *table, guint row, TsSide side, TsTrace *trace)
{
    const guint first = ts_table_find_column(table, columns[INSTANCE + side * N_INSTANCE_COLUMNS].key);
    TsCell cells[N_INSTANCE_COLUMNS];
    for (guint i = 0; i < N_INSTANCE_COLUMNS; i++)
        cells[i] = ts_table_cell(table, row, first + i, NULL);
    TsTarget target = TS_NO_TARGET;
    if (cells[INSTANCE_BEGIN].kind == TS_CELL_NULL)
        return target;
    target.range.begin = cells[INSTANCE_BEGIN].integer;
    target.range.end = cells[INSTANCE_END].integer;
    if (cells[INSTANCE_CPU].kind != TS_CELL_NULL)
        target.cpu = cells[INSTANCE_CPU].integer;
    if (cells[INSTANCE_TID].kind == TS_CELL_NULL)
        return target;
    target.task =
        ts_schedule_find_task(ts_trace_schedule(trace), (gint32)cells[INSTANCE_TID].integer, target.range.begin)
            ->index;
    target.lane = is_about_slices(table, row) && ts_has_paths(trace) ? TS_PATH_LANE : NULL;
    return target;
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const TsComparison *comparison = data;
    if (row != TS_NO_ROW)
        ts_add_change_charts(comparison, comparison->changes->pdata[row], charts);
}

TsTable *ts_changes_table(TsComparison *comparison)
{
    g_autoptr(GArray) own = g_array_append_vals(TS_ARRAY_OF(TsColumn), columns, G_N_ELEMENTS(columns));
    if (ts_comparison_is_repeated(comparison)) {
        g_array_index(own, TsColumn, SAMPLES_A).flags |= TS_COLUMN_DETAIL;
        g_array_index(own, TsColumn, SAMPLES_B).flags |= TS_COLUMN_DETAIL;
    } else {
        g_array_remove_index(own, INTERVAL);
    }
    TsTrace *traces[TS_N_SIDES];
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        traces[side] = comparison->shown[side] ? comparison->shown[side]->trace : NULL;
    TsTable *table = ts_table_new(traces[TS_SIDE_A], (const TsColumn *)own->data, own->len);
    const TsColouring colouring = ts_colouring_of(traces[TS_SIDE_A], traces[TS_SIDE_B]);
    ts_table_set_colouring(table, &colouring);
    ts_table_set_rows(table, comparison->changes->len,
                      &(TsRowSource){cell, subject_target, (GDestroyNotify)ts_comparison_free}, comparison);
    ts_table_set_charts(table, add_charts, comparison, NULL);
    TS_FOR_EACH_POINTER (const char, note, comparison->notes)
        ts_table_add_note(table, "%s", note);
    return table;
}
