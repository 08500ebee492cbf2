/* Where tasks ran, and how they moved. */
#include "analyses/usage/task-totals.h"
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

static gconstpointer one_key(gconstpointer context, const TsTaskTotals *totals)
{
    return NULL;
}

static TsTaskTotals sum_up(const GArray *tasks)
{
    g_autoptr(GArray) sums = ts_pool_totals(tasks, NULL, one_key, NULL, NULL);
    return sums->len > 0 ? g_array_index(sums, TsTaskTotals, 0) : (TsTaskTotals){0};
}

static void test_skipping_sleepers(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    const TsRange whole = {ts_trace_schedule(trace)->begin, ts_trace_schedule(trace)->end};
    g_autoptr(TsQuery) query = ts_query_new(trace);
    guint n_skipped = 0;
    for (guint i = 0; i < 50; i++) {
        ts_query_set_range(query, trace, ts_range_at(whole, i / 50.0), ts_range_at(whole, (i + 1) / 50.0));
        g_autoptr(GArray) all = ts_total_tasks(trace, query, TS_TOTALS_PLAIN, NULL);
        g_autoptr(GArray) awake = ts_total_tasks(trace, query, TS_TOTALS_SKIP_SLEEPERS, NULL);
        const TsTaskTotals a = sum_up(all);
        const TsTaskTotals b = sum_up(awake);
        for (guint kind = 0; kind < TS_N_SPAN_KINDS; kind++)
            g_assert_true(kind == TS_SPAN_SLEEP || kind == TS_SPAN_BLOCKED || kind == TS_SPAN_UNKNOWN ||
                          a.ns[kind] == b.ns[kind]);
        g_assert_cmpuint(a.n_switch_ins, ==, b.n_switch_ins);
        g_assert_cmpuint(a.n_wakeups, ==, b.n_wakeups);
        g_assert_cmpuint(a.n_waits, ==, b.n_waits);
        n_skipped += all->len - awake->len;
    }
    g_assert_cmpuint(n_skipped, >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/usage/placement", test_placement);
    g_test_add_func("/usage/migration-after-gap", test_migration_after_gap);
    g_test_add_func("/usage/skipping-sleepers", test_skipping_sleepers);
    return g_test_run();
}
