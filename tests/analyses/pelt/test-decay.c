/* Recorded signals between their samples. */
#include "support/helpers.h"

#include "model/tracks/shapes.h"

#include <math.h>

#define MARGIN 0.3
#define OF_TASK(ms, tid, value) \
    AT(ms, 0, "sched_pelt_se: cpu=0 comm=t" #tid " pid=" #tid " load=" #value " util=" #value)

/* Task 7 runs until 10 ms and sleeps for the rest of 900, while its CPU idles. */
#define SLEEPER                                                                                         \
    SWITCH(000, 0, 0, R, 7), OF_TASK(000, 7, 800), AT(000, 0, "sched_pelt_cfs: cpu=0 path=/ util=800"), \
        AT(000, 0, "sched_util_est_se: cpu=0 comm=t7 pid=7 enqueued=700"),                              \
        AT(000, 0, "sched_cpu_capacity: cpu=0 capacity=1000"),                                          \
        AT(000, 0, "uclamp_util_se: cpu=0 comm=t7 pid=7 uclamp_avg=800 uclamp_min=300"),                \
        SWITCH(010, 0, 7, S, 0), MARK(900, 0)

static double kept(double ms, double half_life)
{
    return pow(0.5, ms / 1.048576 / half_life);
}

static void test_in_reports(void)
{
    const char *path = TRACE(SLEEPER);
    JsonArray *rows = ROWS("signals", path, "--source", "recorded");
    const double mean = 800 * (10 + 32 * 1.048576 / G_LN2) / 900;
    assert_near(row_with(rows, "tid=7 signal=util_avg samples=1 min=0 max=800"), "mean", mean, MARGIN);
    assert_near(row_with(rows, "tid=7 signal=load_avg"), "mean", mean, MARGIN);
    assert_near(row_with(rows, "cpu=0 signal=util_avg"), "mean", mean, MARGIN);
    assert_row(rows, "tid=7 signal=util_est mean=700");
    assert_row(rows, "tid=7 signal=uclamp_min mean=300");
    assert_row(rows, "cpu=0 signal=capacity mean=1000");
    assert_no_row(ROWS("signals", path, "--begin", "+20ms"), "signal=uclamped_avg");

    assert_row(ROWS("samples", path, "--tid", "7"), "value=800");
    assert_near(row_with(ROWS("samples", path, "--tid", "7", "--step", "10ms"), "ts_ns=1050000000"), "value",
                800 * kept(40, 32), MARGIN);
    assert_near(row_with(ROWS("samples", path, "--tid", "7", "--step", "10ms", "--half-life", "8ms"),
                         "ts_ns=1020000000"),
                "value", 800 * kept(10, 8), MARGIN);
}

static void test_in_lanes(void)
{
    TsTrace *trace = ts_test_load(TRACE(SLEEPER));
    const TsLane *lane = find_lane(trace, TS_NO_CPU, ts_test_task(trace, "t7")->index, "util_avg", NULL);
    const TsCurve *curve = &g_array_index(lane->curves, TsCurve, 0);
    g_assert_cmpstr(curve->label, ==, "recorded");
    for (int ms = 0; ms <= 900; ms++)
        g_assert_cmpfloat_with_epsilon(
            ts_shape_at((TsShape){curve->counter, curve->is_sloped}, START + ms * MS),
            800 * kept(MAX(ms - 10, 0), 32), MARGIN);
}

static void test_waiting_keeps_load(void)
{
    JsonArray *rows = ROWS(
        "signals",
        TRACE(SWITCH(000, 0, 0, R, 7), OF_TASK(000, 7, 800), SWITCH(010, 0, 7, R, 8), SWITCH(050, 0, 8, S, 7)),
        "--source", "recorded");
    assert_near(row_with(rows, "tid=7 signal=util_avg"), "min", 800 * kept(40, 32), MARGIN);
    assert_row(rows, "tid=7 signal=load_avg min=800");
}

static void test_without_switches(void)
{
    const char *path = TRACE(OF_TASK(000, 7, 800), OF_TASK(000, 8, 800), OF_TASK(020, 7, 700),
                             OF_TASK(500, 7, 1), OF_TASK(500, 8, 900));
    JsonArray *rows = ROWS("samples", path, "--tid", "7", "--step", "10ms");
    assert_row(rows, "ts_ns=1010000000 value=800");
    assert_near(row_with(rows, "ts_ns=1100000000"), "value", 700 * kept(80, 32), MARGIN);
    assert_row(ROWS("signals", path), "tid=8 signal=util_avg min=800");
}

static void test_task_across_a_loss(void)
{
    const char *path =
        TRACE(SWITCH(000, 0, 0, R, 7), OF_TASK(000, 7, 800), MARK(010, 0), "CPU:0 [LOST 9 EVENTS]\n",
              SWITCH(050, 0, 0, R, 7), OF_TASK(070, 7, 200), MARK(080, 0));
    JsonArray *rows = ROWS("samples", path, "--tid", "7", "--step", "10ms");
    assert_row(rows, "ts_ns=1030000000 value=null");
    assert_row(rows, "ts_ns=1060000000 value=null");
    assert_row(ROWS("signals", path), "tid=7 signal=load_avg mean=500");
}

static void test_cpu_beside_a_loss(void)
{
#define BESIDE_A_LOSS(next)                                                                    \
    TRACE(SWITCH(000, 0, 0, R, 7), AT(000, 0, "sched_pelt_cfs: cpu=0 util=800"), MARK(001, 1), \
          "CPU:1 [LOST 9 EVENTS]\n", MARK(003, 1), AT(004, 0, "sched_pelt_cfs: cpu=0 util=" #next))
    assert_row(ROWS("samples", BESIDE_A_LOSS(815), "--cpu", "0", "--step", "1ms"),
               "ts_ns=1002000000 value=800");
    assert_row(ROWS("samples", BESIDE_A_LOSS(400), "--cpu", "0", "--step", "1ms"),
               "ts_ns=1002000000 value=null");
}

/* The kernel's clock stops, so carrying the decay on would be wrong. */
static void test_across_a_suspend(void)
{
    const char *path = TRACE(SWITCH(000, 0, 0, R, 7), OF_TASK(000, 7, 800), SWITCH(010, 0, 7, S, 8),
                             AT(020, 0, "suspend_resume: machine_suspend[3] begin"),
                             AT(800, 0, "suspend_resume: machine_suspend[3] end"), SWITCH(820, 0, 8, S, 7));
    JsonArray *rows = ROWS("signals", path, "--source", "recorded");
    assert_near(row_with(rows, "tid=7 signal=util_avg"), "min", 800 * kept(10, 32), MARGIN);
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
