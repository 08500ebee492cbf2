#include "query/table.h"

#include "base/bulk-array.h"
#include "base/ordering.h"
#include "base/sort.h"
#include "query/cell-arena.h"

#include <wchar.h>

/* The rows from ts_table_add_row(). */
typedef struct {
    guint n_columns;
    TsBulkArray *cells; /* an item is those of a whole row */
    TsBulkArray *targets;
    TsCellArena *arena;
} StoredRows;

struct TsTable {
    TsTrace *trace;
    TsHolder *holder;
    TsColumn *columns;
    guint n_columns;
    guint n_rows;
    TsRowSource source;
    gpointer data;
    TsChartFunc chart_func;
    gpointer chart_data;
    GDestroyNotify free_chart_data;
    TsColouring colouring;
    GPtrArray *notes;
    guint n_warnings;
    char *missing_events;
    char *missing_command;

    /* A sorted or narrowed table is a copy of the above, which `original` owns. */
    TsTable *original;
    guint *order;
};

static TsCell stored_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    const StoredRows *rows = data;
    return g_array_index(rows->cells, TsCell, (gsize)row * rows->n_columns + column);
}

static TsTarget stored_target(gconstpointer data, guint row)
{
    return g_array_index(((const StoredRows *)data)->targets, TsTarget, row);
}

static void free_stored(gpointer data)
{
    StoredRows *rows = data;
    ts_bulk_array_free(rows->cells);
    ts_bulk_array_free(rows->targets);
    ts_cell_arena_free(rows->arena);
    g_free(rows);
}

TsTable *ts_table_new(TsTrace *trace, const TsColumn *columns, guint n_columns)
{
    StoredRows *rows = TS_NEW(StoredRows, n_columns, ts_bulk_array_new(n_columns * sizeof(TsCell)),
                              TS_BULK_ARRAY_OF(TsTarget), ts_cell_arena_new());
    TsTable *table = g_atomic_rc_box_new(TsTable);
    *table = (TsTable){
        .trace = trace ? g_object_ref(trace) : NULL,
        .holder = ts_holder_ref(ts_holder_current()),
        .columns = g_memdup2(columns, n_columns * sizeof *columns),
        .n_columns = n_columns,
        .source = {stored_cell, stored_target, free_stored},
        .data = rows,
        .colouring = ts_colouring_of(trace, NULL),
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    g_ptr_array_add(table->notes, NULL);
    return table;
}

void ts_table_set_rows(TsTable *table, guint n_rows, const TsRowSource *source, gpointer data)
{
    free_stored(table->data);
    table->n_rows = n_rows;
    table->source = *source;
    table->data = data;
}

void ts_table_show_column(TsTable *table, guint column)
{
    table->columns[column].flags &= ~TS_COLUMN_DETAIL;
}

TsTable *ts_table_ref(TsTable *table)
{
    return g_atomic_rc_box_acquire(table);
}

static void clear_table(gpointer data)
{
    TsTable *table = data;
    if (table->original) {
        ts_bulk_free(table->order);
        ts_table_unref(table->original);
        return;
    }
    if (table->free_chart_data)
        table->free_chart_data(table->chart_data);
    if (table->source.free)
        table->source.free(table->data);
    g_ptr_array_unref(table->notes);
    g_free(table->columns);
    g_free(table->missing_events);
    g_free(table->missing_command);
    ts_holder_unref(table->holder);
    g_clear_object(&table->trace);
}

void ts_table_unref(TsTable *table)
{
    if (table)
        g_atomic_rc_box_release_full(table, clear_table);
}

void ts_table_add_row(TsTable *table, const TsCell *cells, const TsTarget *target)
{
    StoredRows *rows = table->data;
    ts_bulk_array_append_many(rows->cells, cells, 1);
    TsCell *kept = &g_array_index(rows->cells, TsCell, (gsize)table->n_rows * table->n_columns);
    for (guint column = 0; column < table->n_columns; column++)
        kept[column] = ts_cell_arena_keep(rows->arena, cells[column]);
    ts_bulk_array_append_many(rows->targets, target ? target : &TS_NO_TARGET, 1);
    table->n_rows++;
}

/* What is said of a table holds in any order of its rows. */
static TsTable *original_of(const TsTable *table)
{
    return table->original ? table->original : (TsTable *)table;
}

static guint original_row(const TsTable *table, guint row)
{
    return table->order && row != TS_NO_ROW ? table->order[row] : row;
}

void ts_table_set_charts(TsTable *table, TsChartFunc func, gpointer data, GDestroyNotify free_data)
{
    table = original_of(table);
    table->chart_func = func;
    table->chart_data = data;
    table->free_chart_data = free_data;
}

void ts_table_add_warning(TsTable *table, const char *text)
{
    g_ptr_array_insert(table->notes, table->n_warnings++, g_strdup(text));
}

guint ts_table_n_warnings(const TsTable *table)
{
    return table->n_warnings;
}

void ts_table_add_note(TsTable *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_insert(table->notes, table->notes->len - 1, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void ts_table_set_missing(TsTable *table, const char *events, const char *command)
{
    table = original_of(table);
    g_free(table->missing_events);
    g_free(table->missing_command);
    table->missing_events = g_strdup(events);
    table->missing_command = g_strdup(command);
}

TsTrace *ts_table_trace(const TsTable *table)
{
    return table->trace;
}

TsHolder *ts_table_holder(const TsTable *table)
{
    return table->holder;
}

guint ts_table_n_rows(const TsTable *table)
{
    return table->n_rows;
}

guint ts_table_n_columns(const TsTable *table)
{
    return table->n_columns;
}

const TsColumn *ts_table_column(const TsTable *table, guint column)
{
    return &table->columns[column];
}

int ts_table_find_column(const TsTable *table, const char *key)
{
    for (guint column = 0; column < table->n_columns; column++)
        if (g_str_equal(table->columns[column].key, key))
            return column;
    return -1;
}

gboolean ts_table_is_slow(const TsTable *table)
{
    return table->source.prefetch != NULL;
}

void ts_table_prefetch(const TsTable *table, guint first, guint count)
{
    if (!ts_table_is_slow(table) || first >= table->n_rows)
        return;
    guint rows[TS_PREFETCH_ROWS];
    count = MIN(MIN(count, TS_PREFETCH_ROWS), table->n_rows - first);
    for (guint i = 0; i < count; i++)
        rows[i] = original_row(table, first + i);
    table->source.prefetch(table->data, rows, count);
}

TsCell ts_table_cell(const TsTable *table, guint row, guint column, GString *scratch)
{
    if (scratch)
        g_string_truncate(scratch, 0);
    return table->source.cell(table->data, original_row(table, row), column, scratch);
}

TsTarget ts_table_target(const TsTable *table, guint row)
{
    return table->source.target ? table->source.target(table->data, original_row(table, row)) : TS_NO_TARGET;
}

void ts_table_set_colouring(TsTable *table, const TsColouring *colouring)
{
    table->colouring = *colouring;
}

const TsColouring *ts_table_colouring(const TsTable *table)
{
    return &table->colouring;
}

/* -1 if there is none. */
static int find_tid_column(const TsTable *table, guint name_column)
{
    g_autoptr(GString) key = g_string_new(table->columns[name_column].key);
    return g_string_replace(key, "comm", "tid", 1) ? ts_table_find_column(table, key->str) : -1;
}

guint ts_table_named_task(const TsTable *table, guint row, guint column)
{
    if (!table->trace)
        return TS_NO_TASK;
    const TsSchedule *schedule = ts_trace_schedule(table->trace);
    const TsTarget target = ts_table_target(table, row);
    const TsTask *task = target.task < schedule->n_tasks ? schedule->tasks[target.task] : NULL;
    g_autoptr(GString) scratch = g_string_new(NULL);
    const int tid_column = find_tid_column(table, column);
    const TsCell cell = ts_table_cell(table, row, tid_column >= 0 ? (guint)tid_column : column, scratch);
    if (cell.kind == TS_CELL_INTEGER && !(task && task->tid == cell.integer))
        task = ts_schedule_find_task(schedule, (gint32)cell.integer,
                                     target.range.begin == TS_NO_TIME ? schedule->end : target.range.begin);
    else if (cell.kind != TS_CELL_INTEGER &&
             !(task && cell.kind == TS_CELL_TEXT && g_str_equal(task->name, cell.text)))
        task = NULL;
    return task ? task->index : TS_NO_TASK;
}

GPtrArray *ts_table_charts(TsTable *table, guint row)
{
    TsTable *original = original_of(table);
    GPtrArray *charts = g_ptr_array_new_with_free_func((GDestroyNotify)ts_chart_free);
    if (original->chart_func)
        original->chart_func(original, original_row(table, row), original->chart_data, charts);
    TS_FOR_EACH_POINTER (TsChart, chart, charts)
        chart->colouring = table->colouring;
    return charts;
}

const char *const *ts_table_notes(const TsTable *table)
{
    return (const char *const *)table->notes->pdata;
}

const char *ts_table_lacked_events(const TsTable *table)
{
    return original_of(table)->missing_events;
}

const char *ts_table_missing_events(const TsTable *table)
{
    return ts_table_missing_command(table) ? ts_table_lacked_events(table) : NULL;
}

const char *ts_table_missing_command(const TsTable *table)
{
    return original_of(table)->missing_command;
}

typedef struct {
    TsCell cell;
    guint row;
} SortKey;

static double as_real(TsCell cell)
{
    return cell.kind == TS_CELL_REAL ? cell.real : cell.integer;
}

static int compare_keys(gconstpointer a, gconstpointer b, gpointer descending)
{
    const TsCell x = ((const SortKey *)a)->cell;
    const TsCell y = ((const SortKey *)b)->cell;
    if (x.kind == TS_CELL_NULL || y.kind == TS_CELL_NULL)
        return TS_COMPARE(x.kind == TS_CELL_NULL, y.kind == TS_CELL_NULL);
    int order;
    if (x.kind == TS_CELL_INTEGER && y.kind == TS_CELL_INTEGER)
        order = TS_COMPARE(x.integer, y.integer);
    else if (x.kind == TS_CELL_TEXT && y.kind == TS_CELL_TEXT)
        order = g_ascii_strcasecmp(x.text, y.text);
    else if (x.kind == TS_CELL_TEXT || y.kind == TS_CELL_TEXT)
        order = TS_COMPARE(x.kind, y.kind);
    else
        order = TS_COMPARE(as_real(x), as_real(y));
    return descending ? -order : order;
}

static guint *sort_rows(const TsTable *table, guint column, gboolean descending)
{
    g_autoptr(TsCellArena) texts = ts_cell_arena_new();
    g_autoptr(GString) scratch = g_string_new(NULL);
    ts_autobulk SortKey *keys = ts_bulk_new(SortKey, table->n_rows);
    for (guint row = 0; row < table->n_rows; row++) {
        if (row % TS_PREFETCH_ROWS == 0 && table->columns[column].type == TS_COLUMN_TEXT)
            ts_table_prefetch(table, row, TS_PREFETCH_ROWS);
        const TsCell cell = ts_table_cell(table, row, column, scratch);
        g_autofree char *joined = cell.kind == TS_CELL_LIST ? ts_cell_format(cell, TS_COLUMN_LIST) : NULL;
        keys[row] = (SortKey){ts_cell_arena_keep(texts, joined ? ts_cell_text(joined) : cell),
                              original_row(table, row)};
    }
    if (table->n_rows > 1)
        ts_sort_items(keys, table->n_rows, sizeof *keys, compare_keys, GINT_TO_POINTER(descending));
    guint *order = ts_bulk_new(guint, table->n_rows);
    for (guint row = 0; row < table->n_rows; row++)
        order[row] = keys[row].row;
    return order;
}

/* NULL if the source has no ranks for the column. */
static guint *sort_rows_by_rank(const TsTable *table, guint column, gboolean descending)
{
    if (!table->source.rank)
        return NULL;
    ts_autobulk guint *order = ts_bulk_new(guint, table->n_rows);
    for (guint row = 0; row < table->n_rows; row++)
        order[row] = original_row(table, row);
    if (!table->source.rank(table->data, column, order, table->n_rows))
        return NULL;
    guint highest = 0;
    for (guint row = 0; row < table->n_rows; row++)
        highest = order[row] == TS_NO_ROW ? highest : MAX(highest, order[row]);
    ts_autobulk gint64 *keys = ts_bulk_new(gint64, table->n_rows);
    for (guint row = 0; row < table->n_rows; row++) {
        const guint rank = descending ? highest - order[row] : order[row];
        keys[row] = (order[row] == TS_NO_ROW ? highest + 1 : rank) * (gint64)table->n_rows + row;
    }
    ts_sort_integers(keys, table->n_rows);
    for (guint row = 0; row < table->n_rows; row++)
        order[row] = original_row(table, keys[row] % table->n_rows);
    return g_steal_pointer(&order);
}

/* Takes `order`. */
static TsTable *reordered(TsTable *table, guint *order, guint n_rows)
{
    TsTable *copy = g_atomic_rc_box_dup(sizeof *table, table);
    copy->original = ts_table_ref(original_of(table));
    copy->order = order;
    copy->n_rows = n_rows;
    return copy;
}

TsTable *ts_table_sorted(TsTable *table, guint column, gboolean descending)
{
    guint *order = sort_rows_by_rank(table, column, descending);
    return reordered(table, order ? order : sort_rows(table, column, descending), table->n_rows);
}

TsTable *ts_table_subset(TsTable *table, const guint *rows, guint n_rows)
{
    guint *order = ts_bulk_new(guint, n_rows);
    for (guint i = 0; i < n_rows; i++)
        order[i] = original_row(table, rows[i]);
    return reordered(table, order, n_rows);
}

guint ts_table_place_of(const TsTable *table, guint original)
{
    G_STATIC_ASSERT(sizeof(wchar_t) == sizeof *table->order);
    if (!table->order)
        return original < table->n_rows ? original : TS_NO_ROW;
    /* The C library searches millions of rows in a few milliseconds. */
    const wchar_t *found = wmemchr((const wchar_t *)table->order, (wchar_t)original, table->n_rows);
    return found ? found - (const wchar_t *)table->order : TS_NO_ROW;
}

TsSubject ts_target_owner(TsTrace *trace, const TsTarget *target)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    if (target->task != TS_NO_TASK)
        return ts_task_subject(schedule->tasks[target->task]);
    return ts_cpu_subject(target->cpu < schedule->n_cpus ? target->cpu : TS_NO_CPU);
}
