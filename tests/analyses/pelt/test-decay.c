/* Recorded signals between their samples. */
#include "formulas.h"
#include "support/lines.h"
#include "support/reports.h"

#include "model/tracks/shapes.h"

#define MARGIN 0.3
#define OF_TASK(ms, tid, value) \
    TS_MS_LINE(ms, 0, "sched_pelt_se: cpu=0 comm=t" #tid " pid=" #tid " load=" #value " util=" #value)

/* Task 7 runs until 10 ms and sleeps for the rest of 900, while its CPU idles. */
#define SLEEPER                                                                                  \
    TS_MS_SWITCH(000, 0, 0, R, 7), OF_TASK(000, 7, 800),                                         \
        TS_MS_LINE(000, 0, "sched_pelt_cfs: cpu=0 path=/ util=800"),                             \
        TS_MS_LINE(000, 0, "sched_util_est_se: cpu=0 comm=t7 pid=7 enqueued=700"),               \
        TS_MS_LINE(000, 0, "sched_cpu_capacity: cpu=0 capacity=1000"),                           \
        TS_MS_LINE(000, 0, "uclamp_util_se: cpu=0 comm=t7 pid=7 uclamp_avg=800 uclamp_min=300"), \
        TS_MS_SWITCH(010, 0, 7, S, 0), TS_MS_TICK(900, 0)

static void test_in_reports(void)
{
    TsTrace *trace = ts_test_load_text(SLEEPER);
    JsonObject *rows = ts_test_report(trace, "signals --source=recorded");
    const double mean = 800 * (10 + 32 * 1.048576 / G_LN2) / 900;
    ts_assert_near(ts_test_row(rows, "tid=7 signal=util_avg samples=1 min=0 max=800"), "mean", mean, MARGIN);
    ts_assert_near(ts_test_row(rows, "tid=7 signal=load_avg"), "mean", mean, MARGIN);
    ts_assert_near(ts_test_row(rows, "cpu=0 signal=util_avg"), "mean", mean, MARGIN);
    ts_assert_row(rows, "tid=7 signal=util_est mean=700");
    ts_assert_row(rows, "tid=7 signal=uclamp_min mean=300");
    ts_assert_row(rows, "cpu=0 signal=capacity mean=1000");
    ts_assert_no_row(ts_test_report(trace, "signals --begin=+20ms"), "signal=uclamped_avg");

    ts_assert_row(ts_test_report(trace, "samples --tid=7"), "value=800");
    ts_assert_near(ts_test_row(ts_test_report(trace, "samples --tid=7 --step=10ms"), "ts_ns=1050000000"),
                   "value", 800 * kept(40, 32), MARGIN);
    ts_assert_near(
        ts_test_row(ts_test_report(trace, "samples --tid=7 --step=10ms --half-life=8ms"), "ts_ns=1020000000"),
        "value", 800 * kept(10, 8), MARGIN);
}

static void test_in_lanes(void)
{
    TsTrace *trace = ts_test_load_text(SLEEPER);
    const TsLane *lane = ts_test_lane(trace, ts_task_subject(ts_test_task(trace, "t7")), "util_avg", NULL);
    const TsCurve *curve = &g_array_index(lane->curves, TsCurve, 0);
    g_assert_cmpstr(curve->label, ==, "recorded");
    for (int ms = 0; ms <= 900; ms++)
        g_assert_cmpfloat_with_epsilon(
            ts_shape_at((TsShape){curve->counter, curve->is_sloped}, TS_SECOND + ms * TS_MS),
            800 * kept(MAX(ms - 10, 0), 32), MARGIN);
}

static void test_waiting_keeps_load(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), OF_TASK(000, 7, 800),
                                         TS_MS_SWITCH(010, 0, 7, R, 8), TS_MS_SWITCH(050, 0, 8, S, 7)),
                       "signals --source=recorded");
    ts_assert_near(ts_test_row(rows, "tid=7 signal=util_avg"), "min", 800 * kept(40, 32), MARGIN);
    ts_assert_row(rows, "tid=7 signal=load_avg min=800");
}

static void test_without_switches(void)
{
    TsTrace *trace = ts_test_load_text(OF_TASK(000, 7, 800), OF_TASK(000, 8, 800), OF_TASK(020, 7, 700),
                                       OF_TASK(500, 7, 1), OF_TASK(500, 8, 900));
    JsonObject *rows = ts_test_report(trace, "samples --tid=7 --step=10ms");
    ts_assert_row(rows, "ts_ns=1010000000 value=800");
    ts_assert_near(ts_test_row(rows, "ts_ns=1100000000"), "value", 700 * kept(80, 32), MARGIN);
    ts_assert_row(ts_test_report(trace, "signals"), "tid=8 signal=util_avg min=800");
}

static void test_task_across_a_loss(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), OF_TASK(000, 7, 800), TS_MS_TICK(010, 0),
                                       "CPU:0 [LOST 9 EVENTS]\n", TS_MS_SWITCH(050, 0, 0, R, 7),
                                       OF_TASK(070, 7, 200), TS_MS_TICK(080, 0));
    JsonObject *rows = ts_test_report(trace, "samples --tid=7 --step=10ms");
    ts_assert_row(rows, "ts_ns=1030000000 value=null");
    ts_assert_row(rows, "ts_ns=1060000000 value=null");
    ts_assert_row(ts_test_report(trace, "signals"), "tid=7 signal=load_avg mean=500");
}

static void test_cpu_beside_a_loss(void)
{
#define BESIDE_A_LOSS(next)                                                                                \
    ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_LINE(000, 0, "sched_pelt_cfs: cpu=0 util=800"), \
                      TS_MS_TICK(001, 1), "CPU:1 [LOST 9 EVENTS]\n", TS_MS_TICK(003, 1),                   \
                      TS_MS_LINE(004, 0, "sched_pelt_cfs: cpu=0 util=" #next))
    ts_assert_row(ts_test_report(BESIDE_A_LOSS(815), "samples --cpu=0 --step=1ms"),
                  "ts_ns=1002000000 value=800");
    ts_assert_row(ts_test_report(BESIDE_A_LOSS(400), "samples --cpu=0 --step=1ms"),
                  "ts_ns=1002000000 value=null");
}

/* The kernel's clock stops, so carrying the decay on would be wrong. */
static void test_across_a_suspend(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_MS_SWITCH(000, 0, 0, R, 7), OF_TASK(000, 7, 800), TS_MS_SWITCH(010, 0, 7, S, 8),
        TS_MS_LINE(020, 0, "suspend_resume: machine_suspend[3] begin"),
        TS_MS_LINE(800, 0, "suspend_resume: machine_suspend[3] end"), TS_MS_SWITCH(820, 0, 8, S, 7));
    JsonObject *rows = ts_test_report(trace, "signals --source=recorded");
    ts_assert_near(ts_test_row(rows, "tid=7 signal=util_avg"), "min", 800 * kept(10, 32), MARGIN);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/decay/in-reports", test_in_reports);
    g_test_add_func("/decay/in-lanes", test_in_lanes);
    g_test_add_func("/decay/waiting-keeps-load", test_waiting_keeps_load);
    g_test_add_func("/decay/without-switches", test_without_switches);
    g_test_add_func("/decay/task-across-a-loss", test_task_across_a_loss);
    g_test_add_func("/decay/cpu-beside-a-loss", test_cpu_beside_a_loss);
    g_test_add_func("/decay/across-a-suspend", test_across_a_suspend);
    return g_test_run();
}
