#include "base/sort.h"
#include "query/durations.h"
#include "query/output.h"

#include <math.h>

static const TsColumn columns[] = {
    {"comm", "Task", TS_COLUMN_TASK_NAME},
    {"ns", "Time", TS_COLUMN_DURATION},
    {"stack", "Stack", TS_COLUMN_LIST, TS_COLUMN_DETAIL},
};

static TsTable *hostile_table(void)
{
    const TsCell stack[] = {ts_cell_text("a"), ts_cell_text("b")};
    TsTable *table = ts_table_new(NULL, columns, G_N_ELEMENTS(columns));
    ts_table_add_row(table, (TsCell[]){ts_cell_text("=cmd"), ts_cell_null(), ts_cell_list(stack, 2)}, NULL);
    ts_table_add_row(table, (TsCell[]){ts_cell_text("\"x\",\033[2J"), ts_cell_int(-5), ts_cell_list(NULL, 0)},
                     NULL);
    ts_table_add_row(table, (TsCell[]){ts_cell_text("日本"), ts_cell_int(21000000), ts_cell_null()}, NULL);
    return table;
}

static void assert_written(TsOutputFormat format, const char *expected)
{
    g_autoptr(TsTable) table = hostile_table();
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    g_assert_true(ts_table_write(table, &(TsOutput){format, G_MAXUINT}, file, NULL));
    fclose(file);
    g_assert_cmpstr(text, ==, expected);
    free(text);
}

static void test_text_stays_text(void)
{
    assert_written(TS_OUTPUT_CSV,
                   "comm,ns,stack\n'=cmd,,\"a, b\"\n\"\"\"x\"\",\\x1b[2J\",-5,\n日本,21000000,\n");
    assert_written(TS_OUTPUT_JSON, "{\"rows\": [\n"
                                   "{\"comm\": \"=cmd\", \"ns\": null, \"stack\": [\"a\", \"b\"]},\n"
                                   "{\"comm\": \"\\\"x\\\",\\u001b[2J\", \"ns\": -5, \"stack\": []},\n"
                                   "{\"comm\": \"日本\", \"ns\": 21000000, \"stack\": null}\n]}\n");
    assert_written(TS_OUTPUT_TEXT, "Task            Time\n"
                                   "=cmd               –\n"
                                   "\"x\",\\x1b[2J    -5 ns\n"
                                   "日本         21.0 ms\n");
}

static void test_sorting(void)
{
    g_autoptr(TsTable) table = hostile_table();
    g_autoptr(TsTable) falling = ts_table_sorted(table, 1, TRUE);
    g_autoptr(TsTable) rising = ts_table_sorted(falling, 1, FALSE);
    g_assert_cmpint(ts_table_cell(falling, 0, 1, NULL).integer, ==, 21000000);
    g_assert_cmpint(ts_table_cell(rising, 0, 1, NULL).integer, ==, -5);
    g_assert_cmpstr(ts_table_cell(falling, 2, 0, NULL).text, ==, "=cmd");
    g_assert_cmpstr(ts_table_cell(rising, 2, 0, NULL).text, ==, "=cmd");
}

static void test_statistics(void)
{
    gint64 few[] = {40, 10, 30, 20};
    g_autoptr(TsBulkArray) durations = ts_durations_new();
    ts_bulk_array_append_many(durations, few, G_N_ELEMENTS(few));
    const TsSummary summary = ts_durations_summarise(durations);
    g_assert_cmpint(summary.p50, ==, 20);
    g_assert_cmpint(summary.p99, ==, 40);
    g_assert_cmpint(summary.mean, ==, 25);
    g_assert_cmpfloat_with_epsilon(summary.stdev, sqrt(500.0 / 3), 1e-9);

    gint64 many[5003];
    for (gint64 i = 0; i < (gint64)G_N_ELEMENTS(many); i++)
        many[i] = (i * 1234 % G_N_ELEMENTS(many) - 100) << 40;
    ts_sort_integers(many, G_N_ELEMENTS(many));
    for (gint64 i = 0; i < (gint64)G_N_ELEMENTS(many); i++)
        g_assert_cmpint(many[i], ==, (i - 100) * (G_GINT64_CONSTANT(1) << 40));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tables/text-stays-text", test_text_stays_text);
    g_test_add_func("/tables/sorting", test_sorting);
    g_test_add_func("/tables/statistics", test_statistics);
    return g_test_run();
}
