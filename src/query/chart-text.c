/* Charts for a terminal. */
#include "query/output.h"

#include <math.h>

enum {
    BAR_WIDTH = 40,
    MATRIX_CELL_WIDTH = 8,
};

static char *column_label(const TsChart *chart, guint column)
{
    if (chart->kind != TS_CHART_HISTOGRAM)
        return ts_text_printable(chart->column_labels[column] ? chart->column_labels[column] : "");
    g_autofree char *low = ts_format_unit(chart->edges[column], chart->edge_unit);
    g_autofree char *high = ts_format_unit(chart->edges[column + 1], chart->edge_unit);
    return g_strdup_printf("%s – %s", low, high);
}

static void append_bars(GString *out, const TsChart *chart, guint row)
{
    const double *values = chart->values + (gsize)row * chart->n_columns;
    double highest = 0;
    guint label_width = 0;
    for (guint column = 0; column < chart->n_columns; column++) {
        g_autofree char *label = column_label(chart, column);
        label_width = MAX(label_width, ts_text_width(label));
    }
    for (gsize i = 0; i < (gsize)chart->n_rows * chart->n_columns; i++)
        highest = fmax(highest, chart->values[i]);
    for (guint column = 0; column < chart->n_columns; column++) {
        if (chart->kind == TS_CHART_DOTS && isnan(values[column]))
            continue;
        g_autofree char *label = column_label(chart, column);
        g_autofree char *value = ts_format_unit(values[column], chart->value_unit);
        ts_append_padded(out, label, label_width + 2, TRUE);
        ts_append_padded(out, value, MATRIX_CELL_WIDTH + 2, TRUE);
        g_string_append(out, values[column] > 0 ? " " : "");
        for (guint i = 0; i < BAR_WIDTH && i < values[column] / highest * BAR_WIDTH; i++)
            g_string_append(out, "█");
        g_string_append_c(out, '\n');
    }
}

static void append_cell(GString *out, const char *text)
{
    g_autofree char *printable = ts_text_printable(text ? text : "");
    g_string_append_c(out, ' ');
    ts_append_padded(out, printable, MATRIX_CELL_WIDTH, TRUE);
}

static void append_line(GString *out, const char *text)
{
    g_autofree char *printable = text ? ts_text_printable(text) : NULL;
    if (printable)
        g_string_append_printf(out, "%s\n", printable);
}

static void append_matrix(GString *out, const TsChart *chart)
{
    if (chart->row_title && chart->column_title)
        g_string_append_printf(out, "↓ %s  → %s\n", chart->row_title, chart->column_title);
    append_cell(out, NULL);
    for (guint column = 0; column < chart->n_columns; column++)
        append_cell(out, chart->column_labels[column]);
    g_string_append_c(out, '\n');
    for (guint row = 0; row < chart->n_rows; row++) {
        append_cell(out, chart->row_labels[row]);
        for (guint column = 0; column < chart->n_columns; column++) {
            g_autofree char *value =
                ts_format_unit(chart->values[(gsize)row * chart->n_columns + column], chart->value_unit);
            append_cell(out, value);
        }
        g_string_append_c(out, '\n');
    }
}

/* A terminal has no room for hundreds of rows. */
static void append_longest_row(GString *out, const TsChart *chart)
{
    const TsChartSegment *last = NULL;
    TS_FOR_EACH (const TsChartSegment, segment, chart->segments)
        last = last && last->end >= segment->end ? last : segment;
    if (!last)
        return;
    append_line(out, chart->row_labels[last->row]);
    append_bars(out, chart, last->row);
}

void ts_chart_write(const TsChart *chart, FILE *file)
{
    g_autoptr(GString) out = g_string_new("\n");
    append_line(out, chart->title);
    if (chart->kind == TS_CHART_MATRIX) {
        append_matrix(out, chart);
    } else if (chart->kind == TS_CHART_STACK) {
        append_longest_row(out, chart);
    } else {
        for (guint row = 0; row < chart->n_rows; row++) {
            append_line(out, chart->n_rows > 1 ? chart->row_labels[row] : NULL);
            append_bars(out, chart, row);
        }
    }
    append_line(out, chart->kind == TS_CHART_STACK ? NULL : chart->note);
    fputs(out->str, file);
}
