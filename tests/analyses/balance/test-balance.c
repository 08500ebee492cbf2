#include "support/helpers.h"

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
    const char *path =
        TRACE(AT(000, 1, "load_balance_exit: ret=0x0"), AT(001, 1, "sched_balance_softirq__entry: n=0"),
              AT(002, 1, "load_balance_entry: this_cpu=0 idle=0"), MIGRATE(003, 1, 7, 1, 0),
              AT(004, 1, "load_balance_exit: ret=0x1"), AT(005, 1, "load_balance_entry: this_cpu=1 idle=0"),
              AT(008, 1, "load_balance_exit: ret=0x0"), AT(009, 1, "sched_balance_softirq__exit: n=0"),
              MIGRATE(010, 1, 7, 0, 1));
    JsonArray *rows = ROWS("balance", path);
    assert_row(rows,
               "cpu=1 phase=load_balance count=2 total_ns=5000000 max_ns=3000000 moving_count=1 moved_tasks=1");
    assert_row(rows, "cpu=1 phase=run_rebalance_domains count=1 total_ns=8000000 moved_tasks=1");
    assert_row(ROWS("balance", path, "--begin", "+5ms"), "count=1 phase=load_balance moved_tasks=0");

    const TsLane *lane = find_lane(ts_test_load(path), 1, TS_NO_TASK, "balance", NULL);
    g_assert_cmpuint(lane->slices->items[1].depth, ==, 1);
    assert_has_text(describe_item(lane, 1), "Balanced CPU 0");
    assert_has_text(describe_item(lane, 1), "(7) from CPU 1 to CPU 0");
    assert_has_text(describe_item(lane, 2), "Moved no task");
}

#define ENTER(ms, phase) AT(ms, 0, "sched_balance_entry: phase=" #phase " cpu=0 level=-1")
#define LEAVE(ms, phase) AT(ms, 0, "sched_balance_exit: phase=" #phase " moved=-1")

static void test_missing_exits(void)
{
    const char *path = TRACE(ENTER(000, pick_next_task_fair), ENTER(001, newidle_balance),
                             LEAVE(002, newidle_balance), ENTER(010, pick_next_task_fair),
                             LEAVE(011, pick_next_task_fair), ENTER(020, balance_fair), SWITCH(021, 0, 0, R, 7),
                             LEAVE(030, balance_fair), ENTER(040, run_rebalance_domains), MARK(900, 0));
    const TsTestRun *run = RUN("balance", path);
    JsonArray *rows = json_object_get_array_member(ts_test_json(run), "rows");
    g_assert_cmpuint(json_array_get_length(rows), ==, 2);
    assert_row(rows, "phase=pick_next_task_fair count=1 total_ns=1000000 moved_tasks=null");
    assert_has_text(run->err, "3 passes have no exit");
    const TsSlices *slices = ts_balance(ts_test_load(path), NULL)->cpus[0].slices;
    g_assert_cmpuint(slices->n_rows, ==, 2);
    g_assert_cmpint(slices->items[0].end, ==, START + 2 * MS);
    g_assert_cmpint(slices->items[slices->n - 1].end, ==, START + 40 * MS);
}

static void test_pass_across_a_gap(void)
{
    const char *path = TRACE(ENTER(000, load_balance), "CPU:0 [LOST 9 EVENTS]\n", LEAVE(500, load_balance),
                             ENTER(600, load_balance), LEAVE(601, load_balance));
    assert_row(ROWS("balance", path), "phase=load_balance count=1 max_ns=1000000");
}

static void test_softirq_in_nohz_balance(void)
{
    JsonArray *rows = ROWS("balance", TRACE(ENTER(000, nohz_idle_balance), ENTER(001, run_rebalance_domains),
                                            LEAVE(002, run_rebalance_domains), LEAVE(003, nohz_idle_balance)));
    assert_row(rows, "phase=nohz_idle_balance total_ns=3000000");
}

static void test_function_graph(void)
{
    JsonArray *rows =
        ROWS("balance", TRACE("# tracer: function_graph\n",
                              "  1.000000 |   0)   sh-9   |               |  pick_next_task_fair() {\n",
                              "  1.000001 |   0)   sh-9   |               |    update_curr() {\n",
                              "  1.000002 |   0)   sh-9   |   0.900 us    |    }\n",
                              "  1.000003 |   0)   sh-9   |   1.532 us    |    sched_balance_newidle();\n",
                              "  1.000006 |   0)   sh-9   |   6.206 us    |  }\n"));
    assert_row(rows, "phase=pick_next_task_fair count=1 total_ns=6206");
    assert_row(rows, "phase=newidle_balance count=1 total_ns=1532");
}

static void test_analyzer(void)
{
    const TsTestRun *run = RUN("balance", fixture(JUNK_FIXTURE));
    assert_row(json_object_get_array_member(ts_test_json(run), "rows"), "cpu=3 phase=load_balance count=227");
    assert_has_text(run->err, "junk");
    const TsLane *lane = find_lane(ts_test_load_fixture(JUNK_FIXTURE), 3, TS_NO_TASK, "balance", NULL);
    g_assert_cmpuint(lane->slices->n_rows, ==, 3);
    g_assert_null(strstr(describe_item(lane, 0), "Balanced"));
}

static void test_ipis(void)
{
    const char *path =
        TRACE(AT(000, 0, "ipi_send_cpu: cpu=1 callsite=wakeup_preempt+0x37/0x70 callback=0x0"),
              AT(001, 0, "ipi_send_cpu: cpu=1 callsite=wakeup_preempt+0x37/0x70 callback=0x0"),
              AT(002, 1,
                 "ipi_send_cpumask: cpumask=00000001,00000010 callsite=on_each+0x1/0x2 callback=flush+0x0/0x9"),
              AT(003, 1, "ipi_send_cpumask: cpumask=10 callsite=on_each+0x1/0x2 callback=flush+0x0/0x9"),
              AT(004, 1, "ipi_raise: target_mask=00000010 (Function call interrupts)"));
    JsonArray *rows = ROWS("ipis", path);
    g_assert_cmpuint(json_array_get_length(rows), ==, 3);
    assert_row(rows, "cpu=0 target_cpu=1 callsite=wakeup_preempt callback=(reschedule) count=2");
    assert_row(rows, "cpu=1 target_cpu=4 callsite=on_each callback=flush count=2");
    assert_row(rows, "cpu=1 target_cpu=32 count=1");
    const TsLane *lane = find_lane(ts_test_load(path), 0, TS_NO_TASK, "ipis", NULL);
    g_assert_cmpuint(lane->instants->items[0].link_cpu, ==, 1);
    assert_has_text(describe_item(lane, 0), "wakeup_preempt");
}

static void test_ipi_lists(void)
{
#define SEND(ms, mask, site) \
    AT(ms, 0, "ipi_send_cpumask: cpumask=" mask " callsite=" site "+0x24 callback=f+0x0")
    JsonArray *rows = ROWS("ipis", TRACE(SEND(000, "1-3,10", "a"), SEND(001, "5,7", "b")));
    g_assert_cmpuint(json_array_get_length(rows), ==, 6);
    assert_row(rows, "callsite=a target_cpu=2");
    assert_row(rows, "callsite=a target_cpu=10");
    assert_row(rows, "callsite=b target_cpu=5");
    assert_row(rows, "callsite=b target_cpu=7");

    rows = ROWS("ipis", TRACE(SEND(000, "12", "a"), SEND(001, "0", "b")));
    assert_row(rows, "callsite=a target_cpu=12");
    assert_row(rows, "callsite=b target_cpu=0");
    g_assert_cmpuint(json_array_get_length(rows), ==, 2);

    assert_row(ROWS("ipis", TRACE(SEND(000, "10000000", "a"))), "target_cpu=28");
    assert_row(ROWS("ipis", TRACE(SEND(000, "08", "a"))), "target_cpu=3");
    assert_row(ROWS("ipis", TRACE(AT(000, 1, "ipi_raise: target_mask=5 (Rescheduling interrupts)"))),
               "target_cpu=5");
}

static void test_arm_ipis(void)
{
    JsonArray *rows =
        ROWS("ipis", TRACE(AT(000, 1, "ipi_raise: target_mask=00000000,00000005 (Rescheduling interrupts)")));
    assert_row(rows, "cpu=1 target_cpu=0 count=1");
    assert_row(rows, "cpu=1 target_cpu=2 count=1");
}

static void test_idle_misses(void)
{
    TsTrace *trace = ts_test_load(TRACE(AT(000, 0, "cpu_idle_miss: cpu_id=0 state=1 type=below"),
                                        AT(001, 0, "cpu_idle_miss: cpu_id=0 state=2 type=above")));
    const TsLane *lane = find_lane(trace, 0, TS_NO_TASK, "idle_misses", NULL);
    assert_has_text(ts_labels_name(lane->instants->labels, lane->instants->items[0].label), "shallow");
    assert_has_text(ts_labels_name(lane->instants->labels, lane->instants->items[1].label), "deep");
    assert_has_text(describe_item(lane, 1), "state 2");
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
    g_test_add_func("/balance/ipis", test_ipis);
    g_test_add_func("/balance/ipi-lists", test_ipi_lists);
    g_test_add_func("/balance/arm-ipis", test_arm_ipis);
    g_test_add_func("/balance/idle-misses", test_idle_misses);
    return g_test_run();
}
