#include "ui/panel/table/columns.h"

#include "base/ordering.h"

#define MARGIN 4
#define LEAST_TEXT_WIDTH 130
#define SHORT_TEXT_WIDTH 360
#define MOST_SPARE_WIDTH 36

GArray *ts_table_columns_new(const TsTable *table, gboolean with_details)
{
    TsColumnFlags hidden = TS_COLUMN_JSON | (with_details ? 0 : TS_COLUMN_DETAIL);
    GArray *columns = TS_ARRAY_OF(TsShownColumn);
    for (guint i = 0; table && i < ts_table_n_columns(table); i++) {
        TsShownColumn shown = {i, ts_table_column(table, i)};
        if (!(shown.column->flags & hidden))
            g_array_append_val(columns, shown);
    }
    return columns;
}

static int capped_width(const TsShownColumn *shown, int cap)
{
    return MAX(shown->least, ts_column_is_numeric(shown->column) ? shown->wanted : MIN(shown->wanted, cap));
}

/* Gives each column what it wants, but text no more than `cap`. Returns the sum. */
static int set_widths(GArray *columns, int cap)
{
    int total = 0;
    TS_FOR_EACH (TsShownColumn, shown, columns) {
        shown->width = capped_width(shown, cap);
        total += shown->width;
    }
    return total;
}

int ts_table_columns_natural_width(GArray *columns)
{
    int total = MARGIN;
    for (guint i = 0; i < columns->len; i++)
        total += capped_width(&g_array_index(columns, TsShownColumn, i), SHORT_TEXT_WIDTH);
    return total;
}

static int widest_cap(GArray *columns, int room)
{
    const int most = MAX(room, LEAST_TEXT_WIDTH);
    return (int)TS_BISECT(cap, LEAST_TEXT_WIDTH + 1, most + 1, set_widths(columns, (int)cap) <= room) - 1;
}

int ts_table_columns_place(GArray *columns, int width)
{
    int room = width - MARGIN;
    int spare = room - set_widths(columns, widest_cap(columns, room));
    /* A last column of text takes what is left. Else the others would shift as longer texts scroll into sight.
     */
    if (columns->len > 0 &&
        !ts_column_is_numeric(g_array_index(columns, TsShownColumn, columns->len - 1).column))
        spare = 0;
    int x = MARGIN;
    TS_FOR_EACH (TsShownColumn, shown, columns) {
        shown->x = x;
        shown->width += CLAMP(spare / (int)columns->len, 0, MOST_SPARE_WIDTH);
        x += shown->width;
    }
    return x;
}
