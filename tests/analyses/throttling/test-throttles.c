#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

#include "analyses/pelt/simulation.h"
#include "analyses/run-queues/run-queues.h"
#include "analyses/throttling/throttles.h"
#include "model/tracks/shapes.h"

#define SWITCH TS_MS_SWITCH
#define END TS_MS_TICK(200, 0)

/* A switch between two priorities. */
#define TURN(ms, cpu, from, from_prio, state, to, to_prio)                                   \
    TS_MS_LINE(ms, cpu,                                                                      \
               "sched_switch: prev_comm=t" #from " prev_pid=" #from " prev_prio=" #from_prio \
               " prev_state=" #state " ==> next_comm=t" #to " next_pid=" #to " next_prio=" #to_prio)
#define WAKE_AT_PRIO(ms, cpu, tid, prio) \
    TS_MS_LINE(ms, cpu, "sched_wakeup: comm=t" #tid " pid=" #tid " prio=" #prio " target_cpu=00" #cpu)
#define TIMER(ms, cpu, function) \
    TS_MS_LINE(ms, cpu, "hrtimer_expire_entry: hrtimer=0x10 function=" #function " now=1")
#define REFILL(ms) TIMER(ms, 0, sched_cfs_period_timer)
#define JOIN(tid, id, path)                                                                            \
    TS_MS_LINE(000, 0,                                                                                 \
               "cgroup_attach_task: dst_root=0 dst_id=" #id " dst_level=1 dst_path=" path " pid=" #tid \
               " comm=t" #tid)
#define PROBE(ms, tid, cpu, event) "t" #tid "-" #tid " [00" #cpu "] d..2. 1." #ms "000: " event "\n"
#define THROTTLE(ms, tid, cpu, id, result) \
    PROBE(ms, tid, cpu, "throttle_cfs_rq: (a <- b) cpu=" #cpu " cgroup=" #id " throttled=" #result)
#define THROTTLE_ENTRY(ms, tid, cpu, id) PROBE(ms, tid, cpu, "throttle_cfs_rq: (a) cpu=" #cpu " cgroup=" #id)
#define UNTHROTTLE(ms, cpu, id) PROBE(ms, 0, cpu, "unthrottle_cfs_rq: (a) cpu=" #cpu " cgroup=" #id)

/* Task 7 is passed over for idle on CPU 0 from 10 to 60 ms. */
#define EVICTED SWITCH(000, 0, 0, R, 7), SWITCH(010, 0, 7, R, 0)
#define RESTORED SWITCH(060, 0, 0, R, 7), SWITCH(070, 0, 7, S, 0)

/* As "t7:10-60 t8:20-200+", in milliseconds. Freed when the test ends. */
static const char *list_throttles(TsTrace *trace)
{
    const TsThrottleList all = ts_throttles_all(ts_throttles(trace, NULL));
    GString *text = g_string_new(NULL);
    for (const TsThrottle *throttle = all.items; all.n > 0 && throttle < all.items + all.n; throttle++)
        g_string_append_printf(text, "%s%s:%d-%d%s", text->len > 0 ? " " : "",
                               ts_trace_schedule(trace)->tasks[throttle->task]->name,
                               (int)((throttle->range.begin - TS_SECOND) / TS_MS),
                               (int)((throttle->range.end - TS_SECOND) / TS_MS), throttle->is_open ? "+" : "");
    char *listed = g_string_free(text, FALSE);
    g_test_queue_free(listed);
    return listed;
}

#define assert_throttles(expected, ...) \
    g_assert_cmpstr(list_throttles(ts_test_load_text(__VA_ARGS__)), ==, expected)

static void test_passed_over(void)
{
    assert_throttles("t7:10-60", EVICTED, RESTORED);
    assert_throttles("t7:10-200+", EVICTED, END);
    assert_throttles("t7:10-60", SWITCH(000, 0, 5, S, 0), TS_MS_WAKE(010, 0, 7), TS_MS_WAKE(020, 0, 5),
                     SWITCH(020, 0, 0, R, 5), SWITCH(030, 0, 5, S, 0), RESTORED);
    assert_throttles("t7:10-60", SWITCH(000, 0, 5, S, 0), TS_MS_WAKE(010, 0, 7),
                     TS_MS_LINE(012, 0, "cpu_idle: state=1 cpu_id=0"), RESTORED);
}

static void test_neighbours(void)
{
    assert_throttles("t7:10-60", SWITCH(000, 0, 0, R, 7), SWITCH(010, 0, 7, R, 5), SWITCH(030, 0, 5, S, 0),
                     SWITCH(031, 0, 0, R, 5), SWITCH(060, 0, 5, S, 7));
    /* After the refill, it waits for the neighbour. */
    assert_throttles("t7:10-50", EVICTED, SWITCH(031, 0, 0, R, 5), REFILL(050), SWITCH(060, 0, 5, S, 7));
    /* Two tasks under one quota take turns before and after it holds them. */
    assert_throttles("t7:20-60 t8:20-60", SWITCH(000, 0, 0, R, 7), SWITCH(010, 0, 7, R, 8),
                     SWITCH(020, 0, 8, R, 0), SWITCH(060, 0, 0, R, 7), SWITCH(070, 0, 7, S, 8));
    assert_throttles("t7:10-60 t8:20-70", JOIN(7, 3, "/a"), JOIN(8, 4, "/b"), SWITCH(000, 0, 0, R, 7),
                     SWITCH(010, 0, 7, R, 8), SWITCH(020, 0, 8, R, 0), SWITCH(060, 0, 0, R, 7),
                     SWITCH(070, 0, 7, S, 8));
}

#define BUSY_CPU                                                                                     \
    SWITCH(000, 1, 0, R, 8), EVICTED, SWITCH(012, 1, 8, R, 5), REFILL(059), SWITCH(060, 0, 0, R, 7), \
        SWITCH(065, 1, 5, S, 8)

static void test_company(void)
{
    TsTrace *trace = ts_test_load_text(JOIN(7, 3, "/a"), JOIN(8, 3, "/a"), BUSY_CPU);
    JsonObject *rows = ts_test_report(trace, "throttles --tid=8");
    ts_assert_row(rows, "ts_ns=1012000000 duration_ns=47000000 cgroup=/a cpu=1 source=inferred");
    ts_assert_note(rows, "another task under the same limit");
    assert_throttles("t7:10-59", JOIN(7, 3, "/a"), JOIN(8, 4, "/b"), BUSY_CPU);
    assert_throttles("t7:10-59", BUSY_CPU);
}

static void test_woken_while_throttled(void)
{
    assert_throttles("t7:10-60", SWITCH(000, 0, 5, S, 0), TS_MS_WAKE(010, 0, 7), REFILL(060), RESTORED);
    assert_throttles("t7:10-60 t7:80-160", EVICTED, RESTORED, TS_MS_WAKE(080, 0, 7), SWITCH(160, 0, 0, R, 7));
    assert_throttles("t7:10-60", EVICTED, RESTORED, TS_MS_WAKE(080, 0, 7), SWITCH(083, 0, 0, R, 7));
}

static void test_stalled_cpus(void)
{
    assert_throttles("", SWITCH(000, 0, 5, S, 0), TS_MS_WAKE(010, 0, 7), RESTORED);
    assert_throttles("", SWITCH(000, 0, 5, S, 0), TS_MS_WAKE(010, 0, 7),
                     TS_MS_LINE(059, 0, "cpu_idle: state=4294967295 cpu_id=0"), RESTORED);
    assert_throttles("", SWITCH(000, 0, 5, S, 0), TS_MS_WAKE(057, 0, 7), REFILL(060), RESTORED);
    /* The waker freezes before it has queued the task. */
    assert_throttles("", SWITCH(000, 0, 0, R, 5), TS_MS_HEAD(010, 1) TS_WAKES(sched_waking, t7, 7, 0),
                     SWITCH(020, 0, 5, S, 0), TS_MS_WAKE(060, 0, 7), RESTORED);
    assert_throttles("t7:10-60", EVICTED, RESTORED, TS_MS_LINE(080, 0, "irq_handler_entry: irq=3 name=disk"),
                     TS_MS_WAKE(080, 0, 7), TS_MS_LINE(099, 0, "irq_handler_exit: irq=3 ret=handled"),
                     SWITCH(100, 0, 0, R, 7));
}

static void test_migrations(void)
{
    assert_throttles("", SWITCH(000, 0, 0, R, 7), SWITCH(000, 1, 0, R, 5), SWITCH(010, 0, 7, R, 6),
                     TS_MS_MIGRATE(011, 0, 7, 0, 1), SWITCH(011, 0, 6, S, 0), SWITCH(060, 1, 5, S, 7));
    assert_throttles("", SWITCH(000, 0, 0, R, 7), SWITCH(000, 1, 0, R, 5), SWITCH(010, 0, 7, R, 6),
                     SWITCH(011, 0, 6, S, 0), SWITCH(060, 1, 5, S, 7));
    assert_throttles("t7:10-40", SWITCH(000, 1, 0, R, 5), EVICTED, TS_MS_MIGRATE(040, 0, 7, 0, 1),
                     SWITCH(060, 1, 5, S, 7));
}

static void test_gaps(void)
{
    assert_throttles("", EVICTED, "CPU:0 [LOST 40 EVENTS]\n", RESTORED);
    assert_throttles("t7:10-30+", EVICTED, SWITCH(020, 0, 0, R, 5), SWITCH(030, 0, 5, S, 0),
                     "CPU:0 [LOST 40 EVENTS]\n", RESTORED);
}

static void test_no_refill_came(void)
{
    assert_throttles("", EVICTED, TIMER(030, 0, tick_sched_timer), RESTORED);
    assert_throttles("t7:10-60", EVICTED, TIMER(030, 0, 0xffffffff81000000), RESTORED);
}

#define YIELDS_TO_FAIR TURN(000, 0, 0, 120, R, 7, 49), TURN(010, 0, 7, 49, R, 5, 120)
#define TAKES_OVER TURN(060, 0, 5, 120, R, 7, 49)

static void test_real_time(void)
{
    TsTrace *trace =
        ts_test_load_text(YIELDS_TO_FAIR, WAKE_AT_PRIO(058, 0, 8, 60), TIMER(060, 0, sched_rt_period_timer),
                          TAKES_OVER, TURN(090, 0, 7, 49, S, 8, 60));
    g_assert_cmpstr(list_throttles(trace), ==, "t7:10-60 t8:58-60");
    ts_assert_row(ts_test_report(trace, "throttles"), "tid=7 kind=real-time");
    assert_throttles("t7:10-60", TURN(000, 0, 0, 120, R, 7, 49), TURN(010, 0, 7, 49, R, 0, 120),
                     TURN(060, 0, 0, 120, R, 7, 49));
    /* Either may be the fair server's turn. */
    assert_throttles("", YIELDS_TO_FAIR, TIMER(030, 0, sched_rt_period_timer), TAKES_OVER);
    assert_throttles("", YIELDS_TO_FAIR, TAKES_OVER);
    /* A fair task has preemption off. */
    assert_throttles("", TURN(000, 0, 0, 120, R, 5, 120), WAKE_AT_PRIO(010, 0, 7, 49), TAKES_OVER);
}

#define RUNS_OUT(event)                                                                      \
    TURN(000, 0, 0, 120, R, 7, -1), PROBE(010, 7, 0, event), TURN(010, 0, 7, -1, R, 5, 120), \
        TURN(060, 0, 5, 120, R, 7, -1)

static void test_deadline(void)
{
    JsonObject *rows = ts_test_report(ts_test_load_text(RUNS_OUT("tick: n=1")), "throttles");
    ts_assert_row(rows, "tid=7 kind=deadline duration_ns=50000000");
    ts_assert_note(rows, "sched_yield");
    assert_throttles("", RUNS_OUT("sys_sched_yield()"));
    assert_throttles("", RUNS_OUT("sys_enter_sched_yield: __syscall_nr=24"));
    assert_throttles("", TURN(000, 0, 0, 120, R, 7, -1), TURN(010, 0, 7, -1, R, 8, -1),
                     TURN(060, 0, 8, -1, S, 7, -1));
}

/* No CPU idles, so nothing could be inferred. */
static void test_probes(void)
{
    TsTrace *trace = ts_test_load_text(SWITCH(000, 0, 0, R, 7), THROTTLE(010, 7, 0, 3, 1),
                                       SWITCH(010, 0, 7, R, 5), SWITCH(020, 0, 5, R, 6), UNTHROTTLE(050, 0, 3),
                                       SWITCH(055, 0, 6, S, 5), SWITCH(060, 0, 5, S, 7));
    g_assert_cmpstr(list_throttles(trace), ==, "t7:10-50");
    ts_assert_row(ts_test_report(trace, "throttles"), "source=recorded cgroup=null");
    g_autofree char *words = ts_throttle_describe(ts_throttles_all(ts_throttles(trace, NULL)).items);
    g_assert_cmpstr(words, ==, "Throttled by the quota of cgroup 3");

    assert_throttles("t7:30-50", SWITCH(000, 0, 0, R, 7), THROTTLE(010, 7, 0, 3, 0), SWITCH(010, 0, 7, R, 5),
                     SWITCH(020, 0, 5, S, 7), THROTTLE(030, 7, 0, 3, 1), SWITCH(030, 0, 7, R, 6),
                     UNTHROTTLE(050, 0, 3), SWITCH(060, 0, 6, S, 7));
    assert_throttles("t7:30-50", SWITCH(000, 0, 0, R, 7), THROTTLE_ENTRY(010, 7, 0, 3), SWITCH(010, 0, 7, R, 5),
                     SWITCH(020, 0, 5, S, 7), THROTTLE_ENTRY(030, 7, 0, 3), SWITCH(030, 0, 7, R, 6),
                     UNTHROTTLE(050, 0, 3), SWITCH(060, 0, 6, S, 7));
    assert_throttles("t7:10-150", SWITCH(000, 0, 0, R, 7), THROTTLE(010, 7, 0, 3, 1), SWITCH(010, 0, 7, R, 5),
                     UNTHROTTLE(050, 0, 3), UNTHROTTLE(150, 0, 3), SWITCH(160, 0, 5, S, 7));
}

static void test_probes_at_the_ends(void)
{
    assert_throttles("t7:10-50 t7:70-200+", JOIN(7, 3, "/a"), SWITCH(000, 0, 0, R, 5), TS_MS_WAKE(010, 0, 7),
                     UNTHROTTLE(050, 0, 3), SWITCH(060, 0, 5, S, 7), THROTTLE(070, 7, 0, 3, 1),
                     SWITCH(070, 0, 7, R, 6), END);
}

static void test_nested_cgroups(void)
{
    TsTrace *trace =
        ts_test_load_text(JOIN(7, 3, "/a"), JOIN(8, 4, "/a/b"), JOIN(9, 5, "/ab"), SWITCH(000, 0, 0, R, 7),
                          THROTTLE(010, 7, 0, 3, 1), SWITCH(010, 0, 7, R, 5), TS_MS_WAKE(020, 0, 8),
                          TS_MS_WAKE(020, 0, 9), UNTHROTTLE(050, 0, 3), END);
    g_assert_cmpstr(list_throttles(trace), ==, "t7:10-50 t8:20-50");
    ts_assert_row(ts_test_report(trace, "throttles"), "tid=8 cgroup=/a");
}

/* A newer kernel lets each task run until it returns to user space. */
static void test_task_by_task(void)
{
    assert_throttles("t7:12-50 t8:24-50", JOIN(7, 3, "/a"), JOIN(8, 3, "/a"), SWITCH(000, 0, 0, R, 7),
                     THROTTLE(010, 7, 0, 3, 1), SWITCH(012, 0, 7, R, 5), TS_MS_WAKE(020, 0, 8),
                     SWITCH(023, 0, 5, R, 8), SWITCH(024, 0, 8, R, 5), UNTHROTTLE(050, 0, 3), END);
}

static void test_report(void)
{
    TsTrace *trace = ts_test_load_text(EVICTED, SWITCH(060, 0, 0, R, 7), SWITCH(070, 0, 7, R, 0), END);
    TsTable *table = ts_test_table(trace, "throttles");
    JsonObject *rows = ts_test_result(table);
    g_assert_true(ts_test_row_at(rows, 0) ==
                  ts_test_row(rows, "ts_ns=1070000000 tid=7 comm=t7 duration_ns=130000000 kind=quota "
                                    "source=inferred cgroup=null cpu=0 open=true"));
    g_assert_cmpint(ts_table_target(table, 1).range.end, ==, TS_SECOND + 60 * TS_MS);
    ts_assert_note(rows, "turned idle");
    ts_assert_note(rows, "Without probes");
    ts_assert_row(ts_test_report(trace, "throttles --begin=+20ms --end=+30ms"), "tid=7");
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "throttles --cpu=1")), ==, 0);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "throttles --comm=other")), ==, 0);
    ts_assert_has_text(ts_test_run("report", "overview", ts_trace_path(trace), NULL)->out,
                       "t7 was throttled for at least 180 ms, probably by a quota");
}

static void test_finding(void)
{
    TsTrace *trace = ts_test_load_fixture("throttling/quota.dat");
    const TsReport *report = ts_report_find("throttles");
    g_autoptr(GArray) findings = TS_ARRAY_OF(TsFinding);
    report->find(report, trace, findings, NULL);
    g_assert_cmpuint(findings->len, ==, 1);
    const TsFinding *finding = &g_array_index(findings, TsFinding, 0);
    g_autofree char *text = finding->text;
    g_assert_cmpstr(text, ==, "api-0 and 2 other tasks were throttled for 926 ms by the quota of /api.scope");
    g_assert_cmpfloat(finding->weight, >=, 0.85);
    g_assert_cmpuint(finding->target.task, ==, ts_test_task(trace, "api-0")->index);
    g_assert_cmpint(ts_range_length(finding->target.range), >, 90 * TS_MS);
}

/* Task 7 is throttled until 50 ms and then waits for task 5, while CPU 1 idles. */
static void test_wastes_no_core(void)
{
    TsTrace *trace = ts_test_load_text(SWITCH(000, 1, 6, S, 0), EVICTED, TS_MS_WAKE(030, 0, 5),
                                       SWITCH(030, 0, 0, R, 5), REFILL(050), SWITCH(060, 0, 5, S, 7), END);
    JsonObject *rows = ts_test_report(trace, "wasted");
    ts_assert_row(rows, "ts_ns=1050000000 waiting_tids=[7]");
    g_assert_cmpint(ts_test_sum(rows, "wasted_ns"), ==, 10 * TS_MS);
    const TsCounter *length = ts_queue_lengths(trace, NULL)->cpus->pdata[0];
    g_assert_cmpfloat(ts_counter_at(length, TS_SECOND + 20 * TS_MS), ==, 0);
    g_assert_cmpfloat(ts_counter_at(length, TS_SECOND + 40 * TS_MS), ==, 1);
    g_assert_cmpfloat(ts_counter_at(length, TS_SECOND + 55 * TS_MS), ==, 2);
}

static void test_adds_no_load(void)
{
    TsTrace *trace = ts_test_load_text(EVICTED, REFILL(050), RESTORED);
    const TsSignalSet *set = ts_simulated_signals(trace, &(TsSignalSettings){TS_KERNEL_HALF_LIFE}, NULL);
    const TsShape runnable = {ts_signal_set_find(set, ts_cpu_subject(0), "runnable_avg")->counter, TRUE};
    const TsShape util = {ts_signal_set_find(set, ts_cpu_subject(0), "util_avg")->counter, TRUE};
    const gint64 refill = TS_SECOND + 50 * TS_MS;
    g_assert_cmpfloat_with_epsilon(ts_shape_at(runnable, refill), ts_shape_at(util, refill), 1);
    g_assert_cmpfloat(ts_shape_at(runnable, refill + 10 * TS_MS), >,
                      ts_shape_at(util, refill + 10 * TS_MS) + 100);
}

static void assert_witness(TsTrace *trace, const char *cells, guint n_rows, gint64 witness_ns)
{
    JsonObject *rows = ts_test_report(trace, "throttles");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, n_rows);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(rows, "%s", cells)), ==, n_rows);
    g_assert_cmpint(ABS(ts_test_sum(rows, "duration_ns") - witness_ns), <, witness_ns / 200);
}

/* The witness is throttled_usec of cpu.stat. */
static const struct {
    const char *fixture;
    guint n_rows;
    gint64 witness_ns;
} quotas[] = {
    {"throttling/quota.dat", 15, 926574 * TS_US},
    {"throttling/quota-7.3.dat", 17, 1152427 * TS_US},
};

static void test_recorded_quotas(void)
{
    for (guint i = 0; i < G_N_ELEMENTS(quotas); i++)
        assert_witness(ts_test_load_fixture(quotas[i].fixture), "kind=quota source=recorded cgroup=/api.scope",
                       quotas[i].n_rows, quotas[i].witness_ns);
}

static TsTrace *load_without(const char *fixture, const char *events)
{
    const char *folder = ts_test_folder();
    g_autofree char *script =
        g_strdup_printf("trace-cmd report -t \"$F/%s\" | grep -Ev '%s' >trace.txt", fixture, events);
    g_assert_cmpint(ts_test_shell(folder, script)->status, ==, 0);
    g_autofree char *path = g_build_filename(folder, "trace.txt", NULL);
    return ts_test_load(path);
}

static void test_inferred_quotas(void)
{
    g_autofree char *program = g_find_program_in_path("trace-cmd");
    if (!program) {
        g_test_skip("trace-cmd is not installed");
        return;
    }
    const char *const left_out[] = {"throttle_cfs_rq", "throttle_cfs_rq|hrtimer_|cgroup_"};
    for (guint i = 0; i < G_N_ELEMENTS(quotas); i++)
        for (guint k = 0; k < G_N_ELEMENTS(left_out); k++)
            assert_witness(load_without(quotas[i].fixture, left_out[k]), "kind=quota source=inferred",
                           quotas[i].n_rows, quotas[i].witness_ns);
}

static void test_recorded_budgets(void)
{
    /* The wait in the task's schedstat. */
    assert_witness(ts_test_load_fixture("throttling/deadline.dat"), "kind=deadline comm=overrun", 20,
                   897965340);
    /* The thread measured four late starts, of 28.22 ms and three times 30.22 ms. */
    JsonObject *control =
        ts_test_report(ts_test_load_fixture("throttling/real-time.txt.xz"), "throttles --comm=control");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(control, "kind=real-time")), ==, 4);
    g_assert_cmpint(ABS(ts_test_sum(control, "duration_ns") - 118882695), <, 400 * TS_US);
}

static void test_nothing_in_other_recordings(void)
{
    const char *const fixtures[] = {
        "throttling/rt-server.dat",
        "basic.dat",
        "ab-after.dat",
        "pelt/eevdf.tar.xz",
        "coverage/hotplug.dat",
        "coverage/lost-midstream.dat",
        "realtime/preempt-rt.dat",
    };
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++)
        g_assert_cmpstr(list_throttles(ts_test_load_fixture(fixtures[i])), ==, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/throttles/passed-over", test_passed_over);
    g_test_add_func("/throttles/neighbours", test_neighbours);
    g_test_add_func("/throttles/company", test_company);
    g_test_add_func("/throttles/woken-while-throttled", test_woken_while_throttled);
    g_test_add_func("/throttles/stalled-cpus", test_stalled_cpus);
    g_test_add_func("/throttles/migrations", test_migrations);
    g_test_add_func("/throttles/gaps", test_gaps);
    g_test_add_func("/throttles/no-refill-came", test_no_refill_came);
    g_test_add_func("/throttles/real-time", test_real_time);
    g_test_add_func("/throttles/deadline", test_deadline);
    g_test_add_func("/throttles/probes", test_probes);
    g_test_add_func("/throttles/probes-at-the-ends", test_probes_at_the_ends);
    g_test_add_func("/throttles/nested-cgroups", test_nested_cgroups);
    g_test_add_func("/throttles/task-by-task", test_task_by_task);
    g_test_add_func("/throttles/report", test_report);
    g_test_add_func("/throttles/finding", test_finding);
    g_test_add_func("/throttles/wastes-no-core", test_wastes_no_core);
    g_test_add_func("/throttles/adds-no-load", test_adds_no_load);
    g_test_add_func("/throttles/recorded-quotas", test_recorded_quotas);
    g_test_add_func("/throttles/inferred-quotas", test_inferred_quotas);
    g_test_add_func("/throttles/recorded-budgets", test_recorded_budgets);
    g_test_add_func("/throttles/nothing-in-other-recordings", test_nothing_in_other_recordings);
    return g_test_run();
}
