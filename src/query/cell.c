/* How cells and columns read to people. */
#include "base/units.h"
#include "query/table.h"

#include <glib/gi18n-lib.h>

gboolean ts_column_sorts_descending(const TsColumn *column)
{
    return ts_column_is_numeric(column) && column->type != TS_COLUMN_ID && column->type != TS_COLUMN_PRIORITY &&
           column->type != TS_COLUMN_TIME;
}

static char *format_integer(gint64 value, TsColumnType type)
{
    switch (type) {
    case TS_COLUMN_COUNT:
    case TS_COLUMN_REAL:
        return ts_format_count(value);
    case TS_COLUMN_DURATION:
        return ts_format_duration(value);
    case TS_COLUMN_TIME:
        return ts_format_time(value);
    case TS_COLUMN_PRIORITY:
        return ts_format_priority(value);
    case TS_COLUMN_BOOLEAN:
        return g_strdup(value ? _("yes") : _("no"));
    case TS_COLUMN_PERCENT:
        return g_strdup_printf("%.1f %%", (double)value);
    default:
        return g_strdup_printf("%" G_GINT64_FORMAT, value);
    }
}

static char *format_real(double value, TsColumnType type)
{
    if (type == TS_COLUMN_PERCENT_CHANGE)
        return g_strdup_printf("%+.1f %%", value);
    if (type == TS_COLUMN_PERCENT)
        return g_strdup_printf("%.1f %%", value);
    return ts_format_unit(value, type == TS_COLUMN_DURATION ? TS_UNIT_NS : TS_UNIT_NUMBER);
}

char *ts_list_format(TsCell cell, TsColumnType type, gboolean joins_runs)
{
    GString *out = g_string_new(NULL);
    g_autofree gint64 *numbers = g_new(gint64, cell.n_items);
    guint n = 0;
    for (; joins_runs && n < cell.n_items && cell.items[n].kind == TS_CELL_INTEGER; n++)
        numbers[n] = cell.items[n].integer;
    ts_append_number_list(out, numbers, n, ", ", 3);
    for (guint i = n; i < cell.n_items; i++) {
        g_autofree char *item = ts_cell_format(cell.items[i], type);
        g_string_append_printf(out, "%s%s", i ? ", " : "", item);
    }
    return g_string_free(out, FALSE);
}

char *ts_cell_format(TsCell cell, TsColumnType type)
{
    switch (cell.kind) {
    case TS_CELL_INTEGER:
        return format_integer(cell.integer, type);
    case TS_CELL_REAL:
        return format_real(cell.real, type);
    case TS_CELL_TEXT:
        return ts_text_printable(cell.text);
    case TS_CELL_LIST:
        return ts_list_format(cell, type, type != TS_COLUMN_PRIORITY);
    default:
        return g_strdup("–");
    }
}
