/* Where tasks ran, and how they moved. */
#include "support/lines.h"
#include "support/reports.h"

static void test_placement(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    JsonObject *tasks = ts_test_report(trace, "tasks");
    JsonObject *placement = ts_test_report(trace, "task-cpus");
    g_assert_cmpint(ts_test_sum(placement, "run_ns"), ==, ts_test_sum(tasks, "run_ns"));
    g_assert_cmpint(ts_test_sum(placement, "switch_ins"), ==, ts_test_sum(tasks, "switch_ins"));
    TsTable *table = ts_test_table(trace, "migrations");
    JsonObject *migrations = ts_test_result(table);
    g_assert_cmpint(ts_test_sum(migrations, "count"), ==, ts_test_sum(tasks, "migrations"));
    g_autoptr(GPtrArray) charts = ts_table_charts(table, TS_NO_ROW);
    const TsChart *matrix = charts->pdata[0];
    g_assert_cmpfloat(matrix->values[ts_test_int(ts_test_row_at(migrations, 0), "from_cpu") * 4 +
                                     ts_test_int(ts_test_row_at(migrations, 0), "to_cpu")],
                      ==, ts_test_int(ts_test_row_at(migrations, 0), "count"));
}

static void test_migration_after_gap(void)
{
    // clang-format off
    JsonObject *table = ts_test_report(ts_test_load_text(
        TS_SWITCH(0, 1.000000, swapper/0, 0, R, a, 1)
        TS_SWITCH(2, 1.000005, swapper/2, 0, R, b, 2)
        TS_SWITCH(0, 1.000010, a, 1, R, swapper/0, 0)
        "CPU:2 [LOST 5 EVENTS]\n"
        TS_SWITCH(2, 1.000100, b, 2, S, swapper/2, 0)
        TS_SWITCH(1, 1.000200, swapper/1, 0, R, a, 1)), "migrations");
    // clang-format on
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "to_cpu"), ==, 1);
    g_assert_true(ts_test_is_null(ts_test_row_at(table, 0), "from_cpu"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/usage/placement", test_placement);
    g_test_add_func("/usage/migration-after-gap", test_migration_after_gap);
    return g_test_run();
}
