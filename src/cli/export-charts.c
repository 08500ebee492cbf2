#include "cli/export-charts.h"

#include "compare/compare.h"
#include "view/view-runs.h"

#include <glib/gi18n-lib.h>
#include <math.h>

static GPtrArray *charts_of(const TsArguments *arguments, const TsReport *report, TsView *view, TsSide side,
                            guint row, GError **error)
{
    TsTrace *trace = ts_view_get_trace(view, side);
    g_autoptr(TsQuery) query = ts_arguments_query(arguments, trace, error);
    if (query)
        query->colouring = *ts_view_get_colouring(view);
    g_autoptr(TsTable) table = query ? ts_report_run(report, trace, query, NULL, error) : NULL;
    if (!table)
        return NULL;
    const guint n_rows = ts_table_n_rows(table);
    g_autoptr(GPtrArray) whole = row == 0 ? ts_table_charts(table, TS_NO_ROW) : g_ptr_array_new();
    /* As in `report --chart`, the first row stands in for a table with no chart of its own, or with one row. */
    const gboolean wants_row = row > 0 ? row <= n_rows : n_rows == 1 || (n_rows > 0 && whole->len == 0);
    g_autoptr(GPtrArray) own = wants_row ? ts_table_charts(table, MAX(row, 1) - 1) : g_ptr_array_new();
    if (own->len > 0 || whole->len > 0)
        return own->len > 0 ? g_steal_pointer(&own) : g_steal_pointer(&whole);
    if (ts_table_missing_events(table))
        ts_fail(error, TS_ERROR_INPUT, _("The trace lacks %s. Record with: %s"), ts_table_missing_events(table),
                ts_table_missing_command(table));
    else if (row > n_rows)
        ts_fail(error, TS_ERROR_USAGE, _("The report “%s” has no row %u"), report->name, row);
    else
        ts_fail(error, TS_ERROR_INPUT, _("The report “%s” has no chart for %s"), report->name,
                ts_trace_title(trace));
    return NULL;
}

static gboolean counts_durations(const TsChart *chart)
{
    return chart->kind == TS_CHART_HISTOGRAM && chart->is_logarithmic && chart->edge_unit == TS_UNIT_NS &&
           chart->n_rows == 1;
}

/* Histograms of durations all cut their bins from one scale, so each bin finds its like. */
static TsChart *overlay(TsChart *const *pair, TsView *view)
{
    const double min = MIN(pair[0]->edges[0], pair[1]->edges[0]);
    const double max = MAX(pair[0]->edges[pair[0]->n_columns], pair[1]->edges[pair[1]->n_columns]);
    TsChart *both = ts_chart_new_durations(pair[0]->title, TS_N_SIDES, (gint64)ceil(min),
                                           max < 0x1p63 ? (gint64)ceil(max) - 1 : G_MAXINT64);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const TsChart *chart = pair[side];
        both->row_labels[side] = g_strdup(ts_trace_title(ts_view_get_trace(view, side)));
        for (guint bin = 0; bin < chart->n_columns; bin++)
            ts_chart_count(both, side, (chart->edges[bin] + chart->edges[bin + 1]) / 2, chart->values[bin]);
    }
    return both;
}

static void add_titled(GPtrArray *charts, const TsChart *chart, TsTrace *trace)
{
    TsChart *copy = ts_chart_copy(chart);
    g_free(copy->title);
    copy->title = g_strdup_printf("%s: %s", ts_trace_title(trace), chart->title);
    g_ptr_array_add(charts, copy);
}

GPtrArray *ts_export_comparison(const TsArguments *arguments, TsView *view, guint row, GError **error)
{
    TsTrace *a = ts_view_get_trace(view, TS_SIDE_A);
    TsTrace *b = ts_view_get_trace(view, TS_SIDE_B);
    if (!b) {
        ts_fail(error, TS_ERROR_USAGE, _("A comparison takes two traces"));
        return NULL;
    }
    g_autoptr(TsQuery) query_a = ts_arguments_query(arguments, a, error);
    g_autoptr(TsQuery) query_b = query_a ? ts_arguments_query(arguments, b, error) : NULL;
    const TsComparedSide sides[] = {{ts_view_get_runs(view, TS_SIDE_A), a, query_a},
                                    {ts_view_get_runs(view, TS_SIDE_B), b, query_b}};
    g_autoptr(TsTable) table = query_b ? ts_compare_sides(sides, query_a->options, NULL, error) : NULL;
    if (!table)
        return NULL;
    /* With no row named, the first that has charts. */
    for (guint i = MAX(row, 1) - 1; i < ts_table_n_rows(table) && (row == 0 || i < row); i++) {
        g_autoptr(GPtrArray) charts = ts_table_charts(table, i);
        if (charts->len > 0)
            return g_steal_pointer(&charts);
    }
    ts_fail(error, TS_ERROR_INPUT,
            row ? _("The comparison has no chart for row %u") : _("The comparison has no change with a chart"),
            row);
    return NULL;
}

GPtrArray *ts_export_charts(const TsArguments *arguments, const TsReport *report, TsView *view, guint row,
                            GError **error)
{
    g_autoptr(GPtrArray) first = charts_of(arguments, report, view, TS_SIDE_A, row, error);
    if (!first || ts_view_count_sides(view) == 1)
        return g_steal_pointer(&first);
    g_autoptr(GPtrArray) second = charts_of(arguments, report, view, TS_SIDE_B, row, error);
    if (!second)
        return NULL;
    GPtrArray *charts = g_ptr_array_new_with_free_func((GDestroyNotify)ts_chart_free);
    for (guint i = 0; i < MAX(first->len, second->len); i++) {
        TsChart *const pair[] = {i < first->len ? first->pdata[i] : NULL,
                                 i < second->len ? second->pdata[i] : NULL};
        if (pair[0] && pair[1] && counts_durations(pair[0]) && counts_durations(pair[1]) &&
            g_str_equal(pair[0]->title, pair[1]->title)) {
            g_ptr_array_add(charts, overlay(pair, view));
            continue;
        }
        for (TsSide side = 0; side < TS_N_SIDES; side++)
            if (pair[side])
                add_titled(charts, pair[side], ts_view_get_trace(view, side));
    }
    return charts;
}
