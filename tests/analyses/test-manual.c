/* The analysis of docs/adding-an-analysis.md, which the build cuts out of that page and links with this test.
 */
#include "analyses/overview/overview.h"
#include "compare/compare.h"
#include "support/lines.h"
#include "support/reports.h"

static void test_report_and_lane(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "forks"), "count"), ==, 35);
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(1), "forks", NULL);
    g_assert_cmpint(lane->instants->n, ==, ts_test_sum(ts_test_report(trace, "forks --cpu=1"), "count"));
}

static void test_not_recorded(void)
{
    TsTrace *trace =
        ts_test_load_text(TS_HEAD("<idle>-0", 1, "d..1.", 1.000000) "cpu_idle: state=2 cpu_id=1\n");
    g_assert_cmpstr(ts_table_missing_events(ts_test_table(trace, "forks")), ==, "sched_process_fork");
    g_autoptr(TsOverview) overview = ts_overview_new(trace, NULL);
    g_assert_cmpstr(g_array_index(overview->lacks, TsLack, overview->lacks->len - 1).what, ==, "Forks");
}

static void test_comparison(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    g_autoptr(TsQuery) query = ts_query_new(trace);
    ts_options_set(query->options, "all", "");
    const TsComparedSide side = {.trace = trace, .query = query};
    g_autoptr(TsTable) changes = ts_compare_sides((TsComparedSide[]){side, side}, query->options, NULL, NULL);
    ts_assert_row(ts_test_result(changes), "subject=CPU 1 metric=forks.count_per_s");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/manual/analysis/report-and-lane", test_report_and_lane);
    g_test_add_func("/manual/analysis/not-recorded", test_not_recorded);
    g_test_add_func("/manual/analysis/comparison", test_comparison);
    return g_test_run();
}
