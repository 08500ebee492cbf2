#include "compare/change.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef enum {
    SUBJECT,
    METRIC,
    TITLE,
    VALUE_A,
    VALUE_B,
    TEXT_A,
    TEXT_B,
    CHANGE,
    REMARK,
    SAMPLES_A,
    SAMPLES_B,
    P_VALUE,
    SIGNIFICANT,
    FAILED,
    ONLY_IN,
    CAUSE,
    INSTANCE, /* then four columns for each side */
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
    [TEXT_A] = {"a_text", "A", TS_COLUMN_REAL},
    [TEXT_B] = {"b_text", "B", TS_COLUMN_REAL},
    [CHANGE] = {"change_pct", N_("Change"), TS_COLUMN_PERCENT_CHANGE},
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
};

typedef struct {
    TsTrace *traces[TS_N_SIDES];
    GRegex *worker_number;
    GPtrArray *changes;
} Rows;

static TsCell value_text(const TsChange *change, TsSide side, GString *scratch)
{
    static const TsUnit units[] = {
        [TS_MEASURE_LATENCY] = TS_UNIT_NS,      [TS_MEASURE_DURATION] = TS_UNIT_NS,
        [TS_MEASURE_TIME_PER_S] = TS_UNIT_NS,   [TS_MEASURE_COUNT_PER_S] = TS_UNIT_NUMBER,
        [TS_MEASURE_PERCENT] = TS_UNIT_PERCENT, [TS_MEASURE_NUMBER] = TS_UNIT_NUMBER,
    };
    if (isnan(change->values[side]))
        return ts_cell_null();
    g_autofree char *text = ts_format_unit(change->values[side], units[change->measure]);
    const gboolean is_rate =
        change->measure == TS_MEASURE_TIME_PER_S || change->measure == TS_MEASURE_COUNT_PER_S;
    g_string_printf(scratch, "%s%s", text, is_rate ? "/s" : "");
    return ts_cell_text(scratch->str);
}

static const char *only_in(const TsChange *change)
{
    return isnan(change->values[0]) ? "B" : isnan(change->values[1]) ? "A" : NULL;
}

static TsCell remark(const TsChange *change, GString *scratch)
{
    if (only_in(change))
        g_string_printf(scratch, _("only in %s"), only_in(change));
    else if (!change->is_significant)
        g_string_assign(scratch, _("not significant"));
    else if (change->cause)
        g_string_printf(scratch,
                        change->values[1] > change->values[0] ? _("cause that grew: %s")
                                                              : _("cause that shrank: %s"),
                        change->cause);
    if (change->has_failed)
        g_string_append_printf(scratch, "%s%s", scratch->len ? "; " : "", _("past a limit"));
    return ts_cell_text(scratch->str);
}

static TsCell instance_cell(const Rows *rows, const TsChange *change, TsSide side, InstanceColumn column)
{
    const TsTarget *target = &change->targets[side];
    switch (column) {
    case INSTANCE_BEGIN:
        return ts_cell_int_if(target->range.begin != TS_NO_TIME, target->range.begin);
    case INSTANCE_END:
        return ts_cell_int_if(target->range.begin != TS_NO_TIME, target->range.end);
    case INSTANCE_CPU:
        return ts_cell_int_if(target->cpu != TS_NO_CPU, target->cpu);
    default:
        return target->task == TS_NO_TASK
                   ? ts_cell_null()
                   : ts_cell_int(ts_trace_schedule(rows->traces[side])->tasks[target->task]->tid);
    }
}

static TsCell cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const TsChange *change = ((const Rows *)data)->changes->pdata[row];
    switch ((Column)column) {
    case SUBJECT:
        return ts_cell_text(change->subject);
    case METRIC:
        return ts_cell_text(change->metric);
    case TITLE:
        return ts_cell_text(change->title);
    case VALUE_A:
    case VALUE_B:
        return ts_cell_real(change->values[column - VALUE_A]);
    case TEXT_A:
    case TEXT_B:
        return value_text(change, column - TEXT_A, scratch);
    case CHANGE:
        return ts_cell_real(ts_change_percent(change));
    case SAMPLES_A:
    case SAMPLES_B:
        return ts_cell_int(change->samples[column - SAMPLES_A]);
    case P_VALUE:
        return ts_cell_real(exp(change->log_p));
    case SIGNIFICANT:
        return ts_cell_int(change->is_significant);
    case FAILED:
        return ts_cell_int(change->has_failed);
    case ONLY_IN:
        return ts_cell_text(only_in(change));
    case CAUSE:
        return ts_cell_text(change->cause);
    case REMARK:
        return remark(change, scratch);
    default:
        return instance_cell(data, change, (column - INSTANCE) / N_INSTANCE_COLUMNS,
                             (column - INSTANCE) % N_INSTANCE_COLUMNS);
    }
}

/* It says only whether the subject is a task; ts_compare_target() says where a row leads. */
static TsTarget subject_target(gconstpointer data, guint row)
{
    const Rows *rows = data;
    const TsChange *change = rows->changes->pdata[row];
    const TsSide side = change->targets[0].task == TS_NO_TASK;
    TsTarget target = TS_NO_TARGET;
    if (change->targets[side].task == TS_NO_TASK)
        return target;
    const TsTask *task = ts_trace_schedule(rows->traces[side])->tasks[change->targets[side].task];
    g_autofree char *name = ts_pooled_name(rows->worker_number, task->name);
    target.task = g_str_equal(name, change->subject) ? task->index : TS_NO_TASK;
    return target;
}

TsTarget ts_compare_target(const TsTable *table, guint row, TsSide side, TsTrace *trace)
{
    TsCell cells[N_INSTANCE_COLUMNS];
    for (guint i = 0; i < N_INSTANCE_COLUMNS; i++)
        cells[i] = ts_table_cell(table, row, INSTANCE + side * N_INSTANCE_COLUMNS + i, NULL);
    TsTarget target = TS_NO_TARGET;
    if (cells[INSTANCE_BEGIN].kind == TS_CELL_NULL)
        return target;
    target.range.begin = cells[INSTANCE_BEGIN].integer;
    target.range.end = cells[INSTANCE_END].integer;
    if (cells[INSTANCE_CPU].kind != TS_CELL_NULL)
        target.cpu = cells[INSTANCE_CPU].integer;
    if (cells[INSTANCE_TID].kind != TS_CELL_NULL)
        target.task =
            ts_schedule_find_task(ts_trace_schedule(trace), cells[INSTANCE_TID].integer, target.range.begin)
                ->index;
    return target;
}

static gint64 latency_at(const Rows *rows, const TsChange *change, TsSide side, guint position)
{
    return ts_trace_schedule(rows->traces[side])
        ->wakeups[g_array_index(change->waits[side], guint32, position)]
        .latency;
}

/* In shares of each side's wake-ups, since their numbers differ. */
static TsChart *overlay_histograms(const Rows *rows, const TsChange *change)
{
    g_autofree char *title = g_strdup_printf(_("Wake-up latency of %s"), change->subject);
    TsChart *chart = ts_chart_new_durations(title, TS_N_SIDES,
                                            MIN(latency_at(rows, change, 0, 0), latency_at(rows, change, 1, 0)),
                                            MAX(latency_at(rows, change, 0, change->waits[0]->len - 1),
                                                latency_at(rows, change, 1, change->waits[1]->len - 1)));
    chart->value_unit = TS_UNIT_PERCENT;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        chart->row_labels[side] = g_strdup_printf("%c: %s", 'A' + side, ts_trace_title(rows->traces[side]));
        for (guint i = 0; i < change->waits[side]->len; i++)
            ts_chart_count(chart, side, latency_at(rows, change, side, i), 100.0 / change->waits[side]->len);
    }
    return chart;
}

static void add_charts(TsTable *table, guint row, gconstpointer data, GPtrArray *charts)
{
    const Rows *rows = data;
    const TsChange *change = row == TS_NO_ROW ? NULL : rows->changes->pdata[row];
    if (!change || change->measure != TS_MEASURE_LATENCY)
        return;
    g_ptr_array_add(charts, overlay_histograms(rows, change));
    g_autoptr(TsChart) causes = ts_chart_causes(rows->traces, rows->worker_number, change, NULL);
    if (causes->n_columns > 0)
        g_ptr_array_add(charts, g_steal_pointer(&causes));
}

static void free_rows(gpointer data)
{
    Rows *rows = data;
    g_ptr_array_unref(rows->changes);
    g_clear_pointer(&rows->worker_number, g_regex_unref);
    g_object_unref(rows->traces[1]);
    g_free(rows);
}

TsTable *ts_changes_table(TsComparison *comparison)
{
    Rows *rows = TS_NEW(Rows, {comparison->traces[0], g_object_ref(comparison->traces[1])},
                        comparison->worker_number ? g_regex_ref(comparison->worker_number) : NULL,
                        g_ptr_array_ref(comparison->changes));
    TsTable *table = ts_table_new(comparison->traces[0], columns, G_N_ELEMENTS(columns));
    const TsColouring colouring = ts_colouring_of(comparison->traces[0], comparison->traces[1]);
    ts_table_set_colouring(table, &colouring);
    ts_table_set_rows(table, rows->changes->len, &(TsRowSource){cell, subject_target, free_rows}, rows);
    ts_table_set_charts(table, add_charts, rows, NULL);
    for (guint i = 0; i < comparison->notes->len; i++)
        ts_table_add_note(table, "%s", (const char *)comparison->notes->pdata[i]);
    return table;
}
