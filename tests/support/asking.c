#include "asking.h"

TsTable *ask_query(TsTrace *trace, const char *report, const TsQuery *query)
{
    g_autoptr(GError) error = NULL;
    TsTable *table = ts_report_run(ts_report_find(report), trace, query, NULL, &error);
    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)ts_table_unref, table);
    return table;
}

TsTable *ask(TsTrace *trace, const char *report, const char *options)
{
    g_autoptr(TsQuery) query = ts_query_new(trace);
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (guint i = 0; words[i]; i++) {
        g_auto(GStrv) pair = g_strsplit(words[i], "=", 2);
        if (g_str_equal(pair[0], "comm"))
            query->comm = g_strdup(pair[1]);
        else
            ts_options_set(query->options, pair[0], pair[1]);
    }
    return ask_query(trace, report, query);
}

TsCell cell_at(const TsTable *table, guint row, const char *key)
{
    /* No scheduling report builds text in it. */
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_assert_cmpuint(row, <, ts_table_n_rows(table));
    g_assert_cmpint(ts_table_find_column(table, key), >=, 0);
    return ts_table_cell(table, row, ts_table_find_column(table, key), scratch);
}

gint64 int_at(const TsTable *table, guint row, const char *key)
{
    const TsCell cell = cell_at(table, row, key);
    g_assert_cmpint(cell.kind, ==, TS_CELL_INTEGER);
    return cell.integer;
}

const char *text_at(const TsTable *table, guint row, const char *key)
{
    const TsCell cell = cell_at(table, row, key);
    return cell.kind == TS_CELL_TEXT ? cell.text : NULL;
}

guint row_with_int(const TsTable *table, const char *key, gint64 value)
{
    guint row = 0;
    while (cell_at(table, row, key).kind != TS_CELL_INTEGER || int_at(table, row, key) != value)
        row++;
    return row;
}

guint row_with_text(const TsTable *table, const char *key, const char *value)
{
    guint row = 0;
    while (g_strcmp0(text_at(table, row, key), value) != 0)
        row++;
    return row;
}

gint64 column_sum(const TsTable *table, const char *key)
{
    gint64 sum = 0;
    for (guint row = 0; row < ts_table_n_rows(table); row++)
        sum += int_at(table, row, key);
    return sum;
}

gboolean has_note(const TsTable *table, const char *part)
{
    g_autofree char *notes = g_strjoinv("\n", (char **)ts_table_notes(table));
    return strstr(notes, part) != NULL;
}

TsLane *load_lane(TsTrace *trace, guint cpu, const char *name)
{
    g_autoptr(GPtrArray) lanes = ts_lanes_list(trace, ts_cpu_subject(cpu), NULL, NULL);
    for (guint i = 0; i < lanes->len; i++) {
        TsLane *lane = lanes->pdata[i];
        if (g_str_equal(lane->name, name) && ts_lane_load(lane, NULL))
            return ts_lane_ref(lane);
    }
    return NULL;
}
