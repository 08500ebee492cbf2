#include "tracer-lines.h"

#define WAKEUP(time) TS_HEAD("hog-7", 0, "dNh5.", time) "7:120:R   + [000]      8: 19:R mixer\n"
#define SWITCH(time) TS_HEAD("hog-7", 0, "d..3.", time) "7:120:R ==> [000]      8: 19:R mixer\n"
#define SCHED_WAKEUP(time) TS_HEAD("hog-7", 0, "dNh5.", time) TS_WAKES(sched_wakeup, mixer, 8, 0)
#define SCHED_SWITCH(time) TS_SWITCH(0, time, hog, 7, R, mixer, 8)

static void test_worst_wait(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/wakeup-rt.txt");
    ts_assert_row(ts_test_report(trace, "tasks"), "comm=control wakeups=1 wait_max_ns=2004000");
    ts_assert_row(ts_test_report(trace, "waits"),
                  "comm=control culprit_tid=315 description=bad-driver had preemption off");
    ts_assert_has_text(first_finding(trace), "control waited 2.00 ms for CPU 0");
}

/* trace-cmd prints the worst wait from 129.596339 to 129.631668. */
static void test_wait_after_wait(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/wakeup-dl.dat");
    JsonObject *task = ts_test_row(ts_test_report(trace, "tasks"), "comm=sleep prio=-1 wakeups=116 run_ns=0");
    ts_assert_near(task, "wait_max_ns", 35329 * TS_US, TS_US);
    ts_assert_has_text(ts_trace_warnings(trace)[0], "records only from a wake-up to its switch");
    g_assert_null(ts_trace_warnings(trace)[1]);
}

static void test_culprit_after_pause(void)
{
    TsTrace *trace = ts_test_load_text(WAKEUP(1.000000), SWITCH(1.000100), WAKEUP(1.500000), SWITCH(1.500300));
    JsonObject *waits = ts_test_report(trace, "waits --tid=8");
    ts_assert_row(waits, "wait_ns=100000 culprit_tid=7");
    ts_assert_row(waits, "wait_ns=300000 culprit_tid=7");
    ts_assert_row(ts_test_report(trace, "tasks"), "tid=8 run_ns=0");
}

/* Which of the scheduler's own events are kept depends on the order of the probes. */
static void test_each_counts_once(void)
{
    static const char *const traces[] = {
        WAKEUP(1.000000) SCHED_WAKEUP(1.000000) SWITCH(1.000400) SCHED_SWITCH(1.000400),
        SCHED_WAKEUP(1.000000) WAKEUP(1.000000) SCHED_SWITCH(1.000400) SWITCH(1.000400),
        WAKEUP(1.000000) TS_WAKE(sched_waking, 1.000100, other, 9, 0) SWITCH(1.000400),
        TS_SWITCH(0, 0.999000, other, 9, S, hog, 7) WAKEUP(1.000000) SWITCH(1.000400),
    };
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++) {
        TsTrace *trace = ts_test_load_text(traces[i]);
        ts_assert_row(ts_test_report(trace, "tasks"), "tid=8 wakeups=1 wake_latency_max_ns=400000");
        g_assert_cmpuint(ts_trace_schedule(trace)->n_contradictions, ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wakeup-tracers/worst-wait", test_worst_wait);
    g_test_add_func("/wakeup-tracers/wait-after-wait", test_wait_after_wait);
    g_test_add_func("/wakeup-tracers/culprit-after-pause", test_culprit_after_pause);
    g_test_add_func("/wakeup-tracers/each-counts-once", test_each_counts_once);
    return g_test_run();
}
