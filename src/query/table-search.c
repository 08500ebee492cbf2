#include "query/table-search.h"

#include "query/row-picking.h"

typedef struct {
    const TsTable *table;
    const char *text;
    gboolean is_number;
    gint64 cpu; /* that the text names, or -1 */
    GArray *columns;
} Search;

static gint64 read_cpu(const char *text)
{
    gint64 cpu = -1;
    if (g_ascii_strncasecmp(text, "cpu", 3) == 0)
        g_ascii_string_to_signed(text + 3 + strspn(text + 3, " "), 10, 0, TS_MAX_CPUS, &cpu, NULL);
    return cpu;
}

static gboolean holds_cpus(const TsColumn *column)
{
    return (column->type == TS_COLUMN_ID || column->type == TS_COLUMN_LIST) && strstr(column->key, "cpu");
}

static gboolean is_searched(const Search *search, const TsColumn *column, gboolean with_details)
{
    if (column->flags & (TS_COLUMN_JSON | TS_COLUMN_SLOW))
        return FALSE;
    if ((column->flags & TS_COLUMN_DETAIL) && !with_details && !g_str_equal(column->key, "tid"))
        return FALSE;
    return !ts_column_is_numeric(column) || (column->type == TS_COLUMN_ID && search->is_number) ||
           (holds_cpus(column) && search->cpu >= 0);
}

static gboolean cell_matches(const Search *search, const TsColumn *column, TsCell cell)
{
    if (cell.kind == TS_CELL_TEXT)
        return strcasestr(cell.text, search->text) != NULL;
    for (guint i = 0; cell.kind == TS_CELL_LIST && i < cell.n_items; i++)
        if (cell_matches(search, column, cell.items[i]))
            return TRUE;
    if (cell.kind != TS_CELL_INTEGER)
        return FALSE;
    if (search->cpu >= 0)
        return holds_cpus(column) && cell.integer == search->cpu;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, cell.integer);
    return strstr(digits, search->text) != NULL;
}

static gboolean row_matches(const Search *search, guint row, GString *scratch)
{
    TS_FOR_EACH (const guint, column, search->columns)
        if (cell_matches(search, ts_table_column(search->table, *column),
                         ts_table_cell(search->table, row, *column, scratch)))
            return TRUE;
    return FALSE;
}

static guint pick_matching(gconstpointer search, guint first, guint end, guint *picked)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    guint n_picked = 0;
    for (guint row = first; row < end; row++)
        if (row_matches(search, row, scratch))
            picked[n_picked++] = row;
    return n_picked;
}

TsTable *ts_table_search(TsTable *table, const char *text, gboolean with_details, GCancellable *cancellable)
{
    g_autoptr(GArray) columns = TS_ARRAY_OF(guint);
    const Search search = {.table = table,
                           .text = text,
                           .is_number = !text[strspn(text, G_CSET_DIGITS)],
                           .cpu = read_cpu(text),
                           .columns = columns};
    for (guint column = 0; column < ts_table_n_columns(table); column++)
        if (is_searched(&search, ts_table_column(table, column), with_details))
            g_array_append_val(columns, column);
    g_autoptr(TsBulkArray) rows = ts_pick_rows(0, ts_table_n_rows(table), pick_matching, &search, cancellable);
    return rows ? ts_table_subset(table, (const guint *)rows->data, rows->len) : NULL;
}
