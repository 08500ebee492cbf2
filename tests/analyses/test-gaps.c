/* No interrupt, timer, boost, idle state or frequency has a figure across a gap, whatever its cause. */
#include "support/asking.h"

// clang-format off
#define AT(task, cpu, time) task " [00" #cpu "] d..2. " time ": "
#define IDLE "<idle>-0"

static const char suspend[] =
    AT(IDLE, 0, "1.000000") SWITCH("swapper/0", 0, "R", "a", 1)
    AT(IDLE, 1, "1.000000") SWITCH("swapper/1", 0, "R", "b", 2)
    AT("a-1", 0, "1.000000") "cpu_frequency: state=800000 cpu_id=1\n"
    AT("b-2", 1, "1.000100") "sched_pi_setprio: comm=a pid=1 oldprio=120 newprio=9\n"
    AT("b-2", 1, "1.000200") SWITCH("b", 2, "D", "swapper/1", 0)
    AT(IDLE, 1, "1.000300") "cpu_idle: state=2 cpu_id=1\n"
    AT("a-1", 0, "1.001000") "suspend_resume: machine_suspend[3] begin\n"
    AT("a-1", 0, "61.001000") "suspend_resume: machine_suspend[3] end\n"
    AT("a-1", 0, "61.001100") "sched_pi_setprio: comm=a pid=1 oldprio=9 newprio=120\n"
    AT(IDLE, 1, "61.002000") "cpu_idle: state=4294967295 cpu_id=1\n";

static const char offline[] =
    AT(IDLE, 0, "1.000000") SWITCH("swapper/0", 0, "R", "a", 1)
    AT("b-2", 1, "1.000000") SWITCH("b", 2, "S", "swapper/1", 0)
    AT("a-1", 0, "1.000000") "cpu_frequency: state=800000 cpu_id=0\n"
    AT("a-1", 0, "1.000000") "cpu_frequency: state=800000 cpu_id=1\n"
    AT(IDLE, 1, "1.000100") "cpu_idle: state=2 cpu_id=1\n"
    AT("a-1", 0, "1.001000") "sched_cpu_hotplug: cpu 1 offline error=0\n"
    AT("a-1", 0, "5.000000") SWITCH("a", 1, "S", "swapper/0", 0);

/* CPU 1's buffer fills up: the tasks that are woken there never run. */
static const char early_end[] =
    AT(IDLE, 0, "1.000000") SWITCH("swapper/0", 0, "R", "a", 1)
    AT(IDLE, 1, "1.000000") SWITCH("swapper/1", 0, "R", "b", 2)
    AT("b-2", 1, "1.000000") "cpu_frequency: state=800000 cpu_id=1\n"
    AT("b-2", 1, "1.001000") SWITCH("b", 2, "S", "swapper/1", 0)
    AT(IDLE, 1, "1.002000") "cpu_idle: state=2 cpu_id=1\n"
    AT("a-1", 0, "2.000000") WAKE("sched_waking", "b", 2, 1)
    AT("a-1", 0, "2.000001") WAKE("sched_wakeup", "b", 2, 1)
    AT("a-1", 0, "3.000000") WAKE("sched_waking", "b", 2, 1)
    AT("a-1", 0, "3.000001") WAKE("sched_wakeup", "b", 2, 1)
    AT("a-1", 0, "5.000000") SWITCH("a", 1, "S", "swapper/0", 0);

/* Only CPU 0 is traced, as when one isolated CPU is studied. */
static const char untraced[] =
    "# tracer: nop\n"
    "# entries-in-buffer/entries-written: 14/14   #P:2\n"
    AT("a-1", 0, "1.000000") "cpu_frequency: state=800000 cpu_id=0\n"
    AT("a-1", 0, "1.000001") WAKE("sched_waking", "b", 2, 1)
    AT("a-1", 0, "1.000002") WAKE("sched_wakeup", "b", 2, 1)
    AT("a-1", 0, "1.000003") "hrtimer_start: hrtimer=0xffff0010 function=hrtimer_wakeup expires=1001000000 "
                             "softexpires=1001000000 mode=ABS\n"
    AT("a-1", 0, "1.000010") SWITCH("a", 1, "S", "swapper/0", 0)
    AT(IDLE, 0, "1.000020") "cpu_idle: state=1 cpu_id=0\n"
    AT(IDLE, 0, "1.001020") "cpu_idle: state=4294967295 cpu_id=0\n"
    LINE(IDLE, 0, "d.h1.", "001030") "hrtimer_expire_entry: hrtimer=0xffff0010 function=hrtimer_wakeup "
                                     "now=1001030000\n"
    LINE(IDLE, 0, "d.h2.", "001031") WAKE("sched_waking", "a", 1, 0)
    LINE(IDLE, 0, "d.h2.", "001032") WAKE("sched_wakeup", "a", 1, 0)
    LINE(IDLE, 0, "d.h1.", "001033") "hrtimer_expire_exit: hrtimer=0xffff0010\n"
    AT(IDLE, 0, "1.001040") SWITCH("swapper/0", 0, "R", "a", 1)
    AT("a-1", 0, "1.002001") WAKE("sched_waking", "b", 2, 1)
    AT("a-1", 0, "1.002002") WAKE("sched_wakeup", "b", 2, 1);
// clang-format on

static void test_suspend(void)
{
    TsTrace *trace = ts_test_load_text(suspend);
    g_assert_cmpint(column_sum(ask(trace, "idle", ""), "total_ns"), ==, 700000);
    g_assert_cmpint(column_sum(ask(trace, "freq", ""), "total_ns"), ==, 1000000);
    g_assert_cmpint(cell_at(ask(trace, "inheritance", ""), 0, "duration_ns").kind, ==, TS_CELL_NULL);
}

static void test_offline(void)
{
    TsTrace *trace = ts_test_load_text(offline);
    g_assert_cmpint(column_sum(ask(trace, "idle", ""), "total_ns"), <=, 900000);
    const TsTable *freq = ask(trace, "freq", "");
    g_assert_cmpint(int_at(freq, row_with_int(freq, "cpu", 0), "total_ns"), ==, 4 * SECOND_1);
    g_assert_cmpint(int_at(freq, row_with_int(freq, "cpu", 1), "total_ns"), <=, 1000000);
}

static void test_early_end(void)
{
    TsTrace *trace = ts_test_load_text(early_end);
    g_assert_cmpint(column_sum(ask(trace, "idle", ""), "total_ns"), ==, 0);
    g_assert_cmpint(column_sum(ask(trace, "freq", ""), "total_ns"), ==, 2000000);
}

static void test_untraced(void)
{
    TsTrace *trace = ts_test_load_text(untraced);
    g_assert_cmpint(column_sum(ask(trace, "idle", ""), "total_ns"), ==, 1000000);
    g_assert_cmpint(int_at(ask(trace, "latency", "comm=a from=timer"), 0, "max_ns"), ==, 40000);
    const TsTable *freq = ask(trace, "freq", "");
    g_assert_cmpuint(ts_table_n_rows(freq), ==, 0);
    g_assert_true(has_note(freq, "a gap in the trace"));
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
