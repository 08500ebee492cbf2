/* No interrupt, timer, boost, idle state or frequency has a figure across a gap, whatever its cause. */
#include "support/lines.h"
#include "support/reports.h"

// clang-format off
static const char suspend[] =
    TS_SWITCH(0, 1.000000, swapper/0, 0, R, a, 1)
    TS_SWITCH(1, 1.000000, swapper/1, 0, R, b, 2)
    TS_LINE(a, 1, 0, 1.000000, "cpu_frequency: state=800000 cpu_id=1")
    TS_LINE(b, 2, 1, 1.000100, "sched_pi_setprio: comm=a pid=1 oldprio=120 newprio=9")
    TS_SWITCH(1, 1.000200, b, 2, D, swapper/1, 0)
    TS_HEAD("<idle>-0", 1, "d..2.", 1.000300) "cpu_idle: state=2 cpu_id=1\n"
    TS_LINE(a, 1, 0, 1.001000, "suspend_resume: machine_suspend[3] begin")
    TS_LINE(a, 1, 0, 61.001000, "suspend_resume: machine_suspend[3] end")
    TS_LINE(a, 1, 0, 61.001100, "sched_pi_setprio: comm=a pid=1 oldprio=9 newprio=120")
    TS_HEAD("<idle>-0", 1, "d..2.", 61.002000) "cpu_idle: state=4294967295 cpu_id=1\n";

static const char offline[] =
    TS_SWITCH(0, 1.000000, swapper/0, 0, R, a, 1)
    TS_SWITCH(1, 1.000000, b, 2, S, swapper/1, 0)
    TS_LINE(a, 1, 0, 1.000000, "cpu_frequency: state=800000 cpu_id=0")
    TS_LINE(a, 1, 0, 1.000000, "cpu_frequency: state=800000 cpu_id=1")
    TS_HEAD("<idle>-0", 1, "d..2.", 1.000100) "cpu_idle: state=2 cpu_id=1\n"
    TS_LINE(a, 1, 0, 1.001000, "sched_cpu_hotplug: cpu 1 offline error=0")
    TS_SWITCH(0, 5.000000, a, 1, S, swapper/0, 0);

/* CPU 1's buffer fills up: the tasks that are woken there never run. */
static const char early_end[] =
    TS_SWITCH(0, 1.000000, swapper/0, 0, R, a, 1)
    TS_SWITCH(1, 1.000000, swapper/1, 0, R, b, 2)
    TS_LINE(b, 2, 1, 1.000000, "cpu_frequency: state=800000 cpu_id=1")
    TS_SWITCH(1, 1.001000, b, 2, S, swapper/1, 0)
    TS_HEAD("<idle>-0", 1, "d..2.", 1.002000) "cpu_idle: state=2 cpu_id=1\n"
    TS_HEAD("a-1", 0, "d..2.", 2.000000) TS_WAKES(sched_waking, b, 2, 1)
    TS_HEAD("a-1", 0, "d..2.", 2.000001) TS_WAKES(sched_wakeup, b, 2, 1)
    TS_HEAD("a-1", 0, "d..2.", 3.000000) TS_WAKES(sched_waking, b, 2, 1)
    TS_HEAD("a-1", 0, "d..2.", 3.000001) TS_WAKES(sched_wakeup, b, 2, 1)
    TS_SWITCH(0, 5.000000, a, 1, S, swapper/0, 0);

/* Only CPU 0 is traced, as when one isolated CPU is studied. */
static const char untraced[] =
    "# tracer: nop\n"
    "# entries-in-buffer/entries-written: 14/14   #P:2\n"
    TS_LINE(a, 1, 0, 1.000000, "cpu_frequency: state=800000 cpu_id=0")
    TS_HEAD("a-1", 0, "d..2.", 1.000001) TS_WAKES(sched_waking, b, 2, 1)
    TS_HEAD("a-1", 0, "d..2.", 1.000002) TS_WAKES(sched_wakeup, b, 2, 1)
    TS_HEAD("a-1", 0, "d..2.", 1.000003) "hrtimer_start: hrtimer=0xffff0010 function=hrtimer_wakeup expires=1001000000 "
                             "softexpires=1001000000 mode=ABS\n"
    TS_SWITCH(0, 1.000010, a, 1, S, swapper/0, 0)
    TS_HEAD("<idle>-0", 0, "d..2.", 1.000020) "cpu_idle: state=1 cpu_id=0\n"
    TS_HEAD("<idle>-0", 0, "d..2.", 1.001020) "cpu_idle: state=4294967295 cpu_id=0\n"
    TS_HEAD("<idle>-0", 0, "d.h1.", 1.001030) "hrtimer_expire_entry: hrtimer=0xffff0010 function=hrtimer_wakeup "
                                     "now=1001030000\n"
    TS_HEAD("<idle>-0", 0, "d.h2.", 1.001031) TS_WAKES(sched_waking, a, 1, 0)
    TS_HEAD("<idle>-0", 0, "d.h2.", 1.001032) TS_WAKES(sched_wakeup, a, 1, 0)
    TS_HEAD("<idle>-0", 0, "d.h1.", 1.001033) "hrtimer_expire_exit: hrtimer=0xffff0010\n"
    TS_SWITCH(0, 1.001040, swapper/0, 0, R, a, 1)
    TS_HEAD("a-1", 0, "d..2.", 1.002001) TS_WAKES(sched_waking, b, 2, 1)
    TS_HEAD("a-1", 0, "d..2.", 1.002002) TS_WAKES(sched_wakeup, b, 2, 1);
// clang-format on

static void test_suspend(void)
{
    TsTrace *trace = ts_test_load_text(suspend);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "idle"), "total_ns"), ==, 700000);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "freq"), "total_ns"), ==, 1000000);
    g_assert_true(ts_test_is_null(ts_test_row_at(ts_test_report(trace, "inheritance"), 0), "duration_ns"));
}

static void test_offline(void)
{
    TsTrace *trace = ts_test_load_text(offline);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "idle"), "total_ns"), <=, 900000);
    JsonObject *freq = ts_test_report(trace, "freq");
    g_assert_cmpint(ts_test_int(ts_test_row(freq, "cpu=0"), "total_ns"), ==, 4 * TS_SECOND);
    g_assert_cmpint(ts_test_int(ts_test_row(freq, "cpu=1"), "total_ns"), <=, 1000000);
}

static void test_early_end(void)
{
    TsTrace *trace = ts_test_load_text(early_end);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "idle"), "total_ns"), ==, 0);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "freq"), "total_ns"), ==, 2000000);
}

static void test_untraced(void)
{
    TsTrace *trace = ts_test_load_text(untraced);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "idle"), "total_ns"), ==, 1000000);
    g_assert_cmpint(
        ts_test_int(ts_test_row_at(ts_test_report(trace, "latency --comm=a --from=timer"), 0), "max_ns"), ==,
        40000);
    JsonObject *freq = ts_test_report(trace, "freq");
    g_assert_cmpuint(ts_test_n_rows(freq), ==, 0);
    ts_assert_note(freq, "a gap in the trace");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gaps/suspend", test_suspend);
    g_test_add_func("/gaps/offline", test_offline);
    g_test_add_func("/gaps/early-end", test_early_end);
    g_test_add_func("/gaps/untraced", test_untraced);
    return g_test_run();
}
