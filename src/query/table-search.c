#include "query/table-search.h"

#include "base/parallel.h"

#define ROWS_PER_JOB (1 << 16)

typedef struct {
    const TsTable *table;
    const char *text;
    gboolean is_number;
    gint64 cpu; /* that the text names, or -1 */
    GArray *columns;
    GArray **found; /* by job */
    GCancellable *cancellable;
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

static void run_job(guint job, gpointer data)
{
    const Search *search = data;
    const guint first = job * ROWS_PER_JOB;
    const guint end = first + MIN(ts_table_n_rows(search->table) - first, ROWS_PER_JOB);
    g_autoptr(GString) scratch = g_string_new(NULL);
    search->found[job] = TS_ARRAY_OF(guint);
    if (g_cancellable_is_cancelled(search->cancellable))
        return;
    for (guint row = first; row < end; row++)
        if (row_matches(search, row, scratch))
            g_array_append_val(search->found[job], row);
}

TsTable *ts_table_search(TsTable *table, const char *text, gboolean with_details, GCancellable *cancellable)
{
    const guint n_jobs = ((guint64)ts_table_n_rows(table) + ROWS_PER_JOB - 1) / ROWS_PER_JOB;
    g_autoptr(GArray) columns = TS_ARRAY_OF(guint);
    g_autofree GArray **found = g_new(GArray *, n_jobs);
    Search search = {.table = table,
                     .text = text,
                     .is_number = !text[strspn(text, G_CSET_DIGITS)],
                     .cpu = read_cpu(text),
                     .columns = columns,
                     .found = found,
                     .cancellable = cancellable};
    for (guint column = 0; column < ts_table_n_columns(table); column++)
        if (is_searched(&search, ts_table_column(table, column), with_details))
            g_array_append_val(columns, column);
    ts_parallel_for(n_jobs, run_job, &search);

    g_autoptr(GArray) rows = TS_ARRAY_OF(guint);
    for (guint job = 0; job < n_jobs; job++) {
        g_array_append_vals(rows, found[job]->data, found[job]->len);
        g_array_unref(found[job]);
    }
    return g_cancellable_is_cancelled(cancellable)
               ? NULL
               : ts_table_subset(table, (const guint *)rows->data, rows->len);
}
