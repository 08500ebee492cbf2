#include "support/lines.h"
#include "support/reports.h"

#include "analyses/balance/balance.h"

static void test_function_names(void)
{
    g_assert_cmpint(ts_phase_of_function(ts_text_of("_nohz_idle_balance.isra.0")), ==,
                    TS_PHASE_NOHZ_IDLE_BALANCE);
    g_assert_cmpint(ts_phase_of_function(ts_text_of("sched_balance_rq.constprop.0")), ==,
                    TS_PHASE_LOAD_BALANCE);
    g_assert_cmpint(ts_phase_of_function(ts_text_of("newidle_balance()")), ==, TS_PHASE_NEWIDLE_BALANCE);
    g_assert_cmpint(ts_phase_of_function(ts_text_of("sched_balance_trigger")), ==, TS_N_PHASES);
}

static void test_probes(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_MS_LINE(000, 1, "load_balance_exit: ret=0x0"),
        TS_MS_LINE(001, 1, "sched_balance_softirq__entry: n=0"),
        TS_MS_LINE(002, 1, "load_balance_entry: this_cpu=0 idle=0"), TS_MS_MIGRATE(003, 1, 7, 1, 0),
        TS_MS_LINE(004, 1, "load_balance_exit: ret=0x1"),
        TS_MS_LINE(005, 1, "load_balance_entry: this_cpu=1 idle=0"),
        TS_MS_LINE(008, 1, "load_balance_exit: ret=0x0"),
        TS_MS_LINE(009, 1, "sched_balance_softirq__exit: n=0"), TS_MS_MIGRATE(010, 1, 7, 0, 1));
    JsonObject *rows = ts_test_report(trace, "balance");
    ts_assert_row(
        rows, "cpu=1 phase=load_balance count=2 total_ns=5000000 max_ns=3000000 moving_count=1 moved_tasks=1");
    ts_assert_row(rows, "cpu=1 phase=run_rebalance_domains count=1 total_ns=8000000 moved_tasks=1");
    ts_assert_row(ts_test_report(trace, "balance --begin=+5ms"), "count=1 phase=load_balance moved_tasks=0");

    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(1), "balance", NULL);
    g_assert_cmpuint(lane->slices->items[1].depth, ==, 1);
    ts_assert_has_text(ts_test_hover(lane, 1), "Balanced CPU 0");
    ts_assert_has_text(ts_test_hover(lane, 1), "(7) from CPU 1 to CPU 0");
    ts_assert_has_text(ts_test_hover(lane, 2), "Moved no task");
}

#define ENTER(ms, phase) TS_MS_LINE(ms, 0, "sched_balance_entry: phase=" #phase " cpu=0 level=-1")
#define LEAVE(ms, phase) TS_MS_LINE(ms, 0, "sched_balance_exit: phase=" #phase " moved=-1")

static void test_missing_exits(void)
{
    TsTrace *trace = ts_test_load_text(ENTER(000, pick_next_task_fair), ENTER(001, newidle_balance),
                                       LEAVE(002, newidle_balance), ENTER(010, pick_next_task_fair),
                                       LEAVE(011, pick_next_task_fair), ENTER(020, balance_fair),
                                       TS_MS_SWITCH(021, 0, 0, R, 7), LEAVE(030, balance_fair),
                                       ENTER(040, run_rebalance_domains), TS_MS_TICK(900, 0));
    JsonObject *rows = ts_test_report(trace, "balance");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 2);
    ts_assert_row(rows, "phase=pick_next_task_fair count=1 total_ns=1000000 moved_tasks=null");
    ts_assert_note(rows, "3 passes have no exit");
    const TsSlices *slices = ts_balance(trace, NULL)->cpus[0].slices;
    g_assert_cmpuint(slices->n_rows, ==, 2);
    g_assert_cmpint(slices->items[0].end, ==, TS_SECOND + 2 * TS_MS);
    g_assert_cmpint(slices->items[slices->n - 1].end, ==, TS_SECOND + 40 * TS_MS);
}

static void test_pass_across_a_gap(void)
{
    TsTrace *trace =
        ts_test_load_text(ENTER(000, load_balance), "CPU:0 [LOST 9 EVENTS]\n", LEAVE(500, load_balance),
                          ENTER(600, load_balance), LEAVE(601, load_balance));
    ts_assert_row(ts_test_report(trace, "balance"), "phase=load_balance count=1 max_ns=1000000");
}

static void test_softirq_in_nohz_balance(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_text(ENTER(000, nohz_idle_balance), ENTER(001, run_rebalance_domains),
                                         LEAVE(002, run_rebalance_domains), LEAVE(003, nohz_idle_balance)),
                       "balance");
    ts_assert_row(rows, "phase=nohz_idle_balance total_ns=3000000");
}

static void test_function_graph(void)
{
    JsonObject *rows = ts_test_report(
        ts_test_load_text("# tracer: function_graph\n",
                          "  1.000000 |   0)   sh-9   |               |  pick_next_task_fair() {\n",
                          "  1.000001 |   0)   sh-9   |               |    update_curr() {\n",
                          "  1.000002 |   0)   sh-9   |   0.900 us    |    }\n",
                          "  1.000003 |   0)   sh-9   |   1.532 us    |    sched_balance_newidle();\n",
                          "  1.000006 |   0)   sh-9   |   6.206 us    |  }\n"),
        "balance");
    ts_assert_row(rows, "phase=pick_next_task_fair count=1 total_ns=6206");
    ts_assert_row(rows, "phase=newidle_balance count=1 total_ns=1532");
}

static void test_analyzer(void)
{
    TsTrace *trace = ts_test_load_fixture("sched-analyzer/x86-balance.perfetto-trace.xz");
    JsonObject *rows = ts_test_report(trace, "balance");
    ts_assert_row(rows, "cpu=3 phase=load_balance count=227");
    ts_assert_note(rows, "junk");
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(3), "balance", NULL);
    g_assert_cmpuint(lane->slices->n_rows, ==, 3);
    g_assert_null(strstr(ts_test_hover(lane, 0), "Balanced"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/balance/function-names", test_function_names);
    g_test_add_func("/balance/probes", test_probes);
    g_test_add_func("/balance/missing-exits", test_missing_exits);
    g_test_add_func("/balance/pass-across-a-gap", test_pass_across_a_gap);
    g_test_add_func("/balance/softirq-in-nohz-balance", test_softirq_in_nohz_balance);
    g_test_add_func("/balance/function-graph", test_function_graph);
    g_test_add_func("/balance/analyzer", test_analyzer);
    return g_test_run();
}
