/* prev_state as each kernel logs it and each program prints it. */
#include "readers/dat/dat-builder.h"
#include "support/lines.h"
#include "support/traces.h"

#define DEAD TS_N_SPAN_KINDS

static gint64 time_of(TsTrace *trace, const char *name, TsSpanKind kind)
{
    return ts_test_time_in(&ts_test_task(trace, name)->states, kind);
}

static void test_each_state(void)
{
    static const struct {
        const char *release;
        const char *idle_state;
        const char *state;
        TsSpanKind kind;
    } cases[] = {
        {"6.1.0", "R", "R+", TS_SPAN_PREEMPTED},
        {"6.1.0", "R", "P", TS_SPAN_SLEEP},
        {"6.1.0", "R", "x", TS_SPAN_SLEEP},
        {"6.1.0", "R", "I", TS_SPAN_SLEEP},
        {"6.1.0", "0", "2", TS_SPAN_BLOCKED},
        {"3.10.0-1160.el7", "R", "x", DEAD},
        {"4.9.0", "R", "x", DEAD},
        {"4.9.0", "R", "P", TS_SPAN_SLEEP},
        {"4.9.0", "0", "512", TS_SPAN_SLEEP},
        {"4.9.0", "R", "D|K", TS_SPAN_BLOCKED},
        {"4.9.0", "R", "D|N", TS_SPAN_SLEEP},
        {"3.4.0", "0", "512", TS_SPAN_PREEMPTED},
        /* The index of the state. */
        {"4.14.0", "R", "x", TS_SPAN_SLEEP},
        {"4.14.20", "R", "S|D", TS_SPAN_SLEEP},
        {"4.14.20", "R", "S|T", DEAD},
        {"4.14.20", "0", "6", DEAD},
        {"4.14.20", "0", "8", TS_SPAN_SLEEP},
        {"4.14.20", "0", "4096", TS_SPAN_PREEMPTED},
        /* One bit too high. */
        {"4.15.0", "S", "S", TS_SPAN_PREEMPTED},
        {"4.15.0", "1", "2", TS_SPAN_SLEEP},
        {"4.15.0", "1", "4", TS_SPAN_BLOCKED},
        {"4.15.0", "1", "16", TS_SPAN_SLEEP},
        {"4.15.0", "1", "32", DEAD},
        {"4.15.0", "S", "P", DEAD},
        {"4.15.0", "S", "I", TS_SPAN_SLEEP},
        {"4.15.0", "S", "R+", TS_SPAN_UNKNOWN},
        {"4.15.0", "R+", "S", TS_SPAN_PREEMPTED},
        /* A distribution has mended it. */
        {"4.18.0-553.el8", "R", "S", TS_SPAN_SLEEP},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf(
            "# os release : %s\n"
            "idle-0 [000] d..2. 1.000000: sched_switch: prev_comm=idle prev_pid=0 prev_prio=120 prev_state=%s "
            "==> next_comm=a next_pid=1 next_prio=120\n"
            "a-1 [000] d..2. 1.000010: sched_switch: prev_comm=a prev_pid=1 prev_prio=120 prev_state=%s "
            "==> next_comm=b next_pid=2 next_prio=120\n" TS_LINE(b, 2, 0, 1.000030, "tick: n=1"),
            cases[i].release, cases[i].idle_state, cases[i].state);
        g_test_message("%s on %s", cases[i].state, cases[i].release);
        const TsTask *task = ts_test_task(ts_test_load_text(text), "a");
        if (cases[i].kind == DEAD)
            g_assert_cmpint(task->death - task->birth, ==, 10 * TS_US);
        else
            g_assert_cmpint(ts_test_time_in(&task->states, cases[i].kind), ==, 20 * TS_US);
    }
}

static void test_shifted(void)
{
    TsTrace *trace = ts_test_load_fixture("task-states/shifted-states.txt");
    g_assert_cmpint(time_of(trace, "mixer", TS_SPAN_PREEMPTED), ==, 50 * TS_US);
    g_assert_cmpint(time_of(trace, "mixer", TS_SPAN_SLEEP), ==, 4700 * TS_US);
    g_assert_cmpint(time_of(trace, "kworker/1:2", TS_SPAN_SLEEP), ==, 4940 * TS_US);
    g_assert_cmpint(time_of(trace, "indexer", TS_SPAN_BLOCKED), ==, 4100 * TS_US);
}

/* A shifted kernel logs both as R+. */
static void test_idle_or_preempted(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, idle, 0, S, a, 1)
        TS_SWITCH(0, 1.000010, a, 1, R+, rcu_sched, 2)
        TS_SWITCH(0, 1.000030, rcu_sched, 2, R+, b, 3)
        TS_WAKE(sched_wakeup, 1.000040, a, 1, 0)
        TS_SWITCH(0, 1.000070, b, 3, D, rcu_sched, 2));
    // clang-format on
    g_assert_cmpint(time_of(trace, "a", TS_SPAN_SLEEP), ==, 30 * TS_US);
    g_assert_cmpint(time_of(trace, "rcu_sched", TS_SPAN_PREEMPTED), ==, 40 * TS_US);
}

static void test_indexed(void)
{
    TsTrace *trace = ts_test_load_fixture("task-states/indexed-states.dat");
    g_assert_cmpint(ts_test_task(trace, "mixer")->death - ts_trace_schedule(trace)->begin, ==, 210 * TS_US);
    g_assert_cmpint(time_of(trace, "kworker/1:2", TS_SPAN_SLEEP), ==, 3740 * TS_US);
}

static void test_parked(void)
{
    TsTrace *trace = ts_test_load_fixture("task-states/parked-before-4-14.txt");
    g_assert_cmpint(time_of(trace, "parker", TS_SPAN_SLEEP), ==, 1001000 * TS_US);
}

static void test_waking_before_last_sleep(void)
{
    TsTrace *trace = ts_test_load_fixture("task-states/waking-on-cpu-then-last-sleep.txt");
    g_assert_cmpint(time_of(trace, "dozer", TS_SPAN_SLEEP), ==, 1000000 * TS_US);
    // clang-format off
    trace = ts_test_load_text(
        TS_SWITCH(1, 1.000000, idle, 0, R, a, 1)
        TS_WAKE(sched_waking, 1.000010, a, 1, 1)
        TS_SWITCH(1, 1.005000, a, 1, S, b, 2)
        TS_SWITCH(1, 1.105000, b, 2, S, idle, 0));
    // clang-format on
    g_assert_cmpint(time_of(trace, "a", TS_SPAN_SLEEP), ==, 100000 * TS_US);
    g_assert_cmpuint(ts_trace_schedule(trace)->n_unfinished, ==, 0);
}

/* Task 7 leaves in state 64, in a trace.dat with neither sched_process_exit nor the kernel's release. */
static const TsTask *leave_in_state_64(const char *letter)
{
    const struct {
        gint32 prev_pid, prev_state, next_pid;
        char next_comm[4];
    } switches[] = {{0, 0, 7, "a"}, {7, 64, 8, "b"}, {8, 1, 9, "c"}};
    g_autofree char *print_format =
        g_strdup_printf("\"%%s\", __print_flags(REC->prev_state, \"|\", { 1, \"S\" }, { 64, \"%s\" })", letter);
    const TsTestEventFormat format = {
        "sched_switch",
        TS_TEST_FIELD("pid_t prev_pid", 8, 4) TS_TEST_FIELD("int prev_state", 12, 4)
            TS_TEST_FIELD("pid_t next_pid", 16, 4) TS_TEST_FIELD("char next_comm[4]", 20, 4),
        print_format,
    };
    TsTestDat *dat = ts_test_dat_new(
        (TsTestForm){.version = 6, .is_big_endian = G_BYTE_ORDER == G_BIG_ENDIAN, .long_size = 8});
    dat->own_event = &format;
    ts_test_dat_add_page(dat, 0, TS_SECOND);
    for (guint i = 0; i < G_N_ELEMENTS(switches); i++)
        ts_test_dat_add_own_event(dat, TS_MS, &switches[i], sizeof switches[i]);
    return ts_test_task(ts_test_load(ts_test_dat_write(dat)), "a");
}

static void test_dead_by_print_format(void)
{
    g_assert_cmpint(leave_in_state_64("x")->death, ==, TS_SECOND + 2 * TS_MS);
    g_assert_cmpint(ts_test_time_in(&leave_in_state_64("P")->states, TS_SPAN_SLEEP), ==, TS_MS);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/task-states/each", test_each_state);
    g_test_add_func("/task-states/shifted", test_shifted);
    g_test_add_func("/task-states/idle-or-preempted", test_idle_or_preempted);
    g_test_add_func("/task-states/indexed", test_indexed);
    g_test_add_func("/task-states/parked", test_parked);
    g_test_add_func("/task-states/waking-before-last-sleep", test_waking_before_last_sleep);
    g_test_add_func("/task-states/dead-by-print-format", test_dead_by_print_format);
    return g_test_run();
}
