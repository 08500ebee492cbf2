#include "analyses/paths/path.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

#include <pthread.h>

#define IN(flags, task, cpu, time, event) TS_HEAD(task, cpu, flags, time) event "\n"
#define WAKES(flags, task, cpu, time, comm, pid, target) \
    TS_HEAD(task, cpu, flags, time) TS_WAKES(sched_wakeup, comm, pid, target)

/* The causes were planted, and `ms` is the program's own measure of each. */
static void test_planted_causes(void)
{
    static const struct {
        int request;
        const char *cause;
        double ms;
    } planted[] = {
        {12, "path_comm=janitor cause=timer", 18.09},
        {25, "path_comm=janitor cause=task culprit_comm=indexer", 25.00},
        {38, "path_comm=backend cause=running", 15.01},
        {51, "path_comm=helper cause=running", 12.01},
        {64, "path_comm=helper cause=disk", 30.08},
        {77, "path_comm=backend cause=task culprit_comm=indexer", 19.67},
        {90, "path_comm=backend cause=timer", 41.42},
    };
    TsTrace *trace = ts_test_load_fixture("paths/chain.dat");
    JsonObject *slices = ts_test_report(trace, "slices");
    g_assert_cmpuint(ts_test_n_rows(slices), ==, 100);
    for (guint i = 0; i < G_N_ELEMENTS(planted); i++) {
        JsonObject *row = ts_test_row(slices, "name=request %d %s", planted[i].request, planted[i].cause);
        ts_assert_near(row, "cause_ns", planted[i].ms * TS_MS, TS_MS);
        g_assert_cmpint(ts_test_int(row, "run_ns") + ts_test_int(row, "runnable_ns") +
                            ts_test_int(row, "sleep_ns"),
                        ==, ts_test_int(row, "duration_ns"));
        JsonObject *path = ts_test_report(trace, "path --slice=request?%d", planted[i].request);
        g_assert_cmpint(ts_test_int(ts_test_row_at(path, 0), "ns"), ==, ts_test_int(row, "cause_ns"));
        g_assert_cmpint(ts_test_sum(path, "ns"), ==, ts_test_int(row, "duration_ns"));
        ts_assert_no_row(path, "path_comm=bystander");
    }
    ts_assert_row(ts_test_report(trace, "path --slice=request?90"), "cause=timer name=tcp_delack_timer");
}

static void test_segments(void)
{
    JsonObject *path =
        ts_test_report(ts_test_load_fixture("paths/chain.dat"), "path --slice=request?25 --segments");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(path, 0), "path_comm"), ==, "client");
    for (guint i = 1; i < ts_test_n_rows(path); i++) {
        JsonObject *before = ts_test_row_at(path, i - 1);
        g_assert_cmpint(ts_test_int(before, "ts_ns") + ts_test_int(before, "ns"), ==,
                        ts_test_int(ts_test_row_at(path, i), "ts_ns"));
    }
}

static void test_pools_and_findings(void)
{
    TsTrace *trace = ts_test_load_fixture("paths/chain.dat");
    JsonObject *pool = ts_test_row(ts_test_report(trace, "slices --by=name"),
                                   "name=request count=100 slow_count=8 path_comm=backend cause=timer");
    ts_assert_near(pool, "cause_ns", 41.42 * TS_MS / 8, 100 * TS_US);
    JsonObject *findings = ts_test_where(ts_test_report(trace, "overview"), "kind=finding");
    ts_assert_has_text(ts_test_string(ts_test_row_at(findings, 0), "text"), "“request 90” took 43.8 ms");
    g_assert_cmpstr(ts_table_target(ts_test_table(trace, "slices"), 0).lane, ==, TS_PATH_LANE);
}

static void test_pool_names(void)
{
    static const char *const names[] = {"job7", "job 12", "job #3", "job 0x1f", "h264 decode", "5", "6"};
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        g_string_append_printf(text,
                               "a-1 [000] ..... 1.%u00000: tracing_mark_write: B|1|%s\na-1 [000] ..... "
                               "1.%u50000: tracing_mark_write: E|1\n",
                               i, names[i], i);
    JsonObject *pools = ts_test_report(ts_test_load_text(text->str), "slices --by=name");
    ts_assert_row(pools, "name=job count=4 cause=null");
    ts_assert_row(pools, "name=# count=2");
    g_assert_cmpuint(ts_test_n_rows(pools), ==, 3);
    ts_assert_note(pools, "does not tell why");
}

static void test_named_events(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, idle, 0, R, a, 1)
        TS_LINE(a, 1, 0, 1.001000, "app_begin: name=login")
        TS_LINE(a, 1, 0, 1.004000, "app_end: status=0")
        TS_LINE(a, 1, 0, 1.005000, "app_begin: name=logout")
        TS_SWITCH(0, 1.006000, a, 1, S, idle, 0));
    // clang-format on
    const TsTable *table = ts_test_table(trace, "slices --begin-event=app_begin --end-event=app_e*");
    g_assert_null(ts_table_missing_events(table));
    JsonObject *slices = ts_test_result(table);
    ts_assert_row(slices, "name=login duration_ns=3000000 run_ns=3000000 open=false");
    ts_assert_row(slices, "name=logout duration_ns=1000000 open=true");
    ts_assert_note(ts_test_report(trace, "slices --begin-event=app_begin"), "name both");
    ts_assert_note(ts_test_report(trace, "slices --begin-event=app_begun --end-event=app_end"), "“app_begun”");
}

/* The worker is busy with another item when b queues the one that a waits for. */
static void test_work_queue(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(1, 1.000000, idle, 0, R, b, 2)
        TS_SWITCH(2, 1.000000, idle, 0, R, kworker/2:0, 3)
        TS_SWITCH(0, 1.000000, a, 1, D, idle, 0)
        TS_LINE(b, 2, 1, 1.007000, "workqueue_queue_work: work struct=00000000aabbccdd function=f workqueue=events req_cpu=2 cpu=2")
        TS_LINE(kworker/2:0, 3, 2, 1.008000, "workqueue_execute_start: work struct 00000000aabbccdd: function f")
        WAKES("d..2.", "kworker/2:0-3", 2, 1.010000, a, 1, 0)
        TS_LINE(kworker/2:0, 3, 2, 1.010000, "workqueue_execute_end: work struct 00000000aabbccdd: function f")
        TS_SWITCH(0, 1.010000, idle, 0, R, a, 1));
    // clang-format on
    JsonObject *path = ts_test_report(trace, "path --tid=1");
    ts_assert_row(path, "path_comm=b cause=running ns=7000000");
    ts_assert_row(path, "path_comm=kworker/2:0 cause=running ns=3000000");
}

// clang-format off
#define NET_RX_WAKES_A(task, time) \
    IN("..s1.", task, 1, time, "softirq_entry: vec=3 [action=NET_RX]") \
    WAKES("d.s2.", task, 1, time, a, 1, 0) \
    IN("..s1.", task, 1, time, "softirq_exit: vec=3 [action=NET_RX]") \
    TS_SWITCH(0, time, idle, 0, R, a, 1)
#define A_SLEEPS_WHILE_B_RUNS TS_SWITCH(1, 1.000000, idle, 0, R, b, 2) TS_SWITCH(0, 1.000000, a, 1, S, idle, 0)
// clang-format on

static void test_softirq_thread(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        A_SLEEPS_WHILE_B_RUNS
        IN("d..1.", "b-2", 1, 1.002000, "softirq_raise: vec=3 [action=NET_RX]")
        WAKES("d..2.", "b-2", 1, 1.002000, ksoftirqd/1, 9, 1)
        TS_SWITCH(1, 1.002000, b, 2, S, hog, 3)
        TS_SWITCH(1, 1.010000, hog, 3, R, ksoftirqd/1, 9)
        NET_RX_WAKES_A("ksoftirqd/1-9", 1.010000));
    // clang-format on
    JsonObject *path = ts_test_report(trace, "path --tid=1");
    ts_assert_row(path, "path_comm=b cause=running ns=2000000");
    ts_assert_row(path, "path_comm=ksoftirqd/1 cause=task culprit_comm=hog ns=8000000");
}

static void test_unseen_raise(void)
{
    JsonObject *loopback = ts_test_report(
        ts_test_load_text(A_SLEEPS_WHILE_B_RUNS NET_RX_WAKES_A("b-2", 1.010000)), "path --tid=1");
    ts_assert_row(loopback, "path_comm=b cause=running ns=10000000");
    ts_assert_note(loopback, "inferred");
    // clang-format off
    JsonObject *wire = ts_test_report(ts_test_load_text(
        A_SLEEPS_WHILE_B_RUNS
        IN("d.h1.", "b-2", 1, 1.009990, "irq_handler_entry: irq=30 name=eth0")
        IN("d.h1.", "b-2", 1, 1.009995, "irq_handler_exit: irq=30 ret=handled")
        NET_RX_WAKES_A("b-2", 1.010000)), "path --tid=1");
    // clang-format on
    ts_assert_row(wire, "path_comm=a cause=asleep name=IRQ 30 eth0 ns=10000000");
    // clang-format off
    JsonObject *delayed = ts_test_report(ts_test_load_text(
        A_SLEEPS_WHILE_B_RUNS
        IN("..s1.", "b-2", 1, 1.009980, "softirq_entry: vec=1 [action=TIMER]")
        IN("..s1.", "b-2", 1, 1.009985, "softirq_exit: vec=1 [action=TIMER]")
        IN("..s1.", "b-2", 1, 1.009990, "softirq_entry: vec=9 [action=RCU]")
        IN("..s1.", "b-2", 1, 1.009995, "softirq_exit: vec=9 [action=RCU]")
        NET_RX_WAKES_A("b-2", 1.010000)), "path --tid=1");
    // clang-format on
    ts_assert_row(delayed, "path_comm=a cause=timer ns=10000000");
}

/* As trace-cmd prints it. */
static void test_timer_name_in_text(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        A_SLEEPS_WHILE_B_RUNS
        IN("d.h1.", "b-2", 1, 1.010000, "hrtimer_expire_entry: hrtimer=0xffff1000 now=1010000000 function=hrtimer_wakeup/0x0")
        WAKES("d.h2.", "b-2", 1, 1.010000, a, 1, 0)
        IN("d.h1.", "b-2", 1, 1.010000, "hrtimer_expire_exit: hrtimer=0xffff1000")
        TS_SWITCH(0, 1.010000, idle, 0, R, a, 1));
    // clang-format on
    ts_assert_row(ts_test_report(trace, "path --tid=1"), "cause=timer name=hrtimer_wakeup");
}

static void test_loss(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        A_SLEEPS_WHILE_B_RUNS
        TS_LINE(b, 2, 1, 1.001000, "tick: n=1")
        TS_SWITCH(0, 1.001000, idle, 0, R, c, 3)
        "CPU:1 [LOST 5 EVENTS]\n"
        TS_SWITCH(1, 1.006000, d, 4, S, b, 2)
        TS_SWITCH(0, 1.007000, c, 3, S, idle, 0)
        WAKES("d..2.", "b-2", 1, 1.010000, c, 3, 0)
        TS_SWITCH(0, 1.010000, idle, 0, R, c, 3));
    // clang-format on
    g_assert_cmpint(ts_test_sum(ts_test_where(ts_test_report(trace, "path --tid=2"), "cause=unknown"), "ns"),
                    >=, 5 * TS_MS);
    ts_assert_row(ts_test_report(trace, "path --tid=3"), "path_comm=b cause=running ns=3000000");
}

typedef struct {
    const TsPaths *paths;
    guint task;
    TsRange range;
    guint n_runs;
} DeepWalk;

static void count_run(gpointer state, const TsPart *part)
{
    ((DeepWalk *)state)->n_runs += part->kind == TS_CAUSE_RUNNING;
}

static void *walk_deep(void *state)
{
    DeepWalk *walk = state;
    ts_path(walk->paths, walk->task, walk->range, (TsPartSink){count_run, walk}, NULL);
    return NULL;
}

/* All sleep, and then each wakes the one before it. */
static void test_deep_chain(void)
{
    const guint depth = 20000;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 1; i <= depth; i++)
        g_string_append_printf(text,
                               "t-%u [000] d..2. 1.000000: sched_switch: prev_comm=t prev_pid=%u prev_prio=120 "
                               "prev_state=S ==> next_comm=t next_pid=%u next_prio=120\n",
                               i, i, i + 1);
    for (guint i = depth + 1; i > 1; i--)
        g_string_append_printf(text,
                               "t-%u [000] d..2. 1.%06u: sched_wakeup: comm=t pid=%u prio=120 target_cpu=000\n"
                               "t-%u [000] d..2. 1.%06u: sched_switch: prev_comm=t prev_pid=%u prev_prio=120 "
                               "prev_state=S ==> next_comm=t next_pid=%u next_prio=120\n",
                               i, depth + 2 - i, i - 1, i, depth + 2 - i, i, i - 1);
    TsTrace *trace = ts_test_load_text(text->str);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    DeepWalk walk = {ts_paths(trace, NULL),
                     ts_schedule_find_task(schedule, 1, schedule->begin)->index,
                     {schedule->begin, schedule->end}};
    pthread_attr_t small_stack;
    pthread_t thread;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, 256 * 1024);
    g_assert_cmpint(pthread_create(&thread, &small_stack, walk_deep, &walk), ==, 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&small_stack);
    g_assert_cmpuint(walk.n_runs, ==, depth);
}

/* A damaged trace, in which two sleepers wake each other at one moment. */
static void test_cycle(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, a, 1, S, idle, 0)
        TS_SWITCH(1, 1.000000, b, 2, S, idle, 0)
        TS_SWITCH(0, 1.010000, idle, 0, R, a, 1)
        WAKES("d..2.", "a-1", 0, 1.010000, b, 2, 1)
        TS_SWITCH(0, 1.010000, a, 1, S, idle, 0)
        TS_SWITCH(1, 1.010000, idle, 0, R, b, 2)
        WAKES("d..2.", "b-2", 1, 1.010000, a, 1, 0)
        TS_SWITCH(0, 1.010000, idle, 0, R, a, 1));
    // clang-format on
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "path --tid=1"), "ns"), ==, 10 * TS_MS);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "path --tid=2"), "ns"), ==, 10 * TS_MS);
}

static void test_asking_for_a_task(void)
{
    const char *chain = ts_test_fixture("paths/chain.dat");
    ts_assert_fails(ts_test_run("report", "path", chain, NULL), 2, "--tid, --comm or --slice");
    ts_assert_fails(ts_test_run("report", "path", chain, "--comm=helper", NULL), 2, "Several tasks match");
    ts_assert_note(ts_test_report(ts_test_load(chain), "path --slice=nothing"), "No thread has a slice");
    ts_assert_note(ts_test_report(ts_test_load(chain), "path --tid=205 --cpu=1"), "whichever CPUs");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/paths/planted-causes", test_planted_causes);
    g_test_add_func("/paths/segments", test_segments);
    g_test_add_func("/paths/work-queue", test_work_queue);
    g_test_add_func("/paths/softirq-thread", test_softirq_thread);
    g_test_add_func("/paths/unseen-raise", test_unseen_raise);
    g_test_add_func("/paths/timer-name-in-text", test_timer_name_in_text);
    g_test_add_func("/paths/loss", test_loss);
    g_test_add_func("/paths/deep-chain", test_deep_chain);
    g_test_add_func("/paths/cycle", test_cycle);
    g_test_add_func("/paths/asking-for-a-task", test_asking_for_a_task);
    g_test_add_func("/slices/pools-and-findings", test_pools_and_findings);
    g_test_add_func("/slices/pool-names", test_pool_names);
    g_test_add_func("/slices/named-events", test_named_events);
    return g_test_run();
}
