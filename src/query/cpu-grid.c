#include "query/cpu-grid.h"

#include <glib/gi18n-lib.h>

#define MAX_GRID_CPUS 512

void ts_table_chart_cpu_pairs(const TsTable *table, const char *title, guint from, guint to, guint count,
                              GPtrArray *charts)
{
    const guint n_rows = ts_table_n_rows(table);
    gint64 n_cpus = ts_trace_schedule(ts_table_trace(table))->n_cpus;
    for (guint row = 0; row < n_rows; row++) {
        n_cpus = MAX(n_cpus, ts_table_cell(table, row, from, NULL).integer + 1);
        n_cpus = MAX(n_cpus, ts_table_cell(table, row, to, NULL).integer + 1);
    }
    if (n_rows == 0 || n_cpus > MAX_GRID_CPUS)
        return;
    TsChart *chart = ts_chart_new(TS_CHART_MATRIX, title, n_cpus, n_cpus);
    chart->row_title = g_strdup(_(ts_table_column(table, from)->title));
    chart->column_title = g_strdup(_(ts_table_column(table, to)->title));
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        chart->row_labels[cpu] = g_strdup_printf("%u", cpu);
        chart->column_labels[cpu] = g_strdup_printf("%u", cpu);
    }
    for (guint row = 0; row < n_rows; row++) {
        const TsCell source = ts_table_cell(table, row, from, NULL);
        if (source.kind != TS_CELL_NULL)
            chart->values[source.integer * n_cpus + ts_table_cell(table, row, to, NULL).integer] +=
                (double)ts_table_cell(table, row, count, NULL).integer;
    }
    g_ptr_array_add(charts, chart);
}
