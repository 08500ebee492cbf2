/* Totals by process, cgroup, name and cluster, and the filters of processes and cgroups. */
#include "support/containers-trace.h"
#include "support/programs.h"
#include "support/reports.h"

static void assert_ms(JsonObject *row, const char *key, int ms)
{
    g_assert_cmpint(ts_test_int(row, key), ==, ms * TS_MS);
}

static void test_groups(void)
{
    TsTrace *trace = ts_test_load_text(TS_CONTAINERS_TRACE);
    JsonObject *processes = ts_test_report(trace, "tasks --by=process");
    g_assert_cmpint(ts_test_int(ts_test_row_at(processes, 0), "tgid"), ==, 10);
    assert_ms(ts_test_row(processes, "comm=t10 tasks=2"), "run_ns", 80);
    assert_ms(ts_test_row(processes, "tgid=null comm=t20"), "run_ns", 45);
    ts_assert_note(processes, "does not tell the process of 3 tasks");
    JsonObject *cgroups = ts_test_report(trace, "tasks --by=cgroup");
    assert_ms(ts_test_row(cgroups, "cgroup=/shop/api tasks=2"), "run_ns", 30);
    assert_ms(ts_test_row(cgroups, "cgroup=/batch tasks=2"), "run_ns", 40);
    assert_ms(ts_test_row(cgroups, "cgroup=null tasks=4"), "run_ns", 70);
    ts_assert_row(ts_test_report(trace, "tasks --end=+25ms"), "tid=11 cgroup=/shop/api");
}

static void test_busy_process_is_noted(void)
{
    TsTrace *trace =
        ts_test_load_text(TS_RUNS(000, 0, 0, R, 10), TS_EXECS(001, 10), TS_CLONES(002, 10, 11, 3d0f00),
                          TS_CLONES(003, 10, 12, 3d0f00), TS_RUNS(010, 0, 10, S, 11),
                          TS_RUNS(020, 0, 11, S, 12), TS_RUNS(030, 0, 12, S, 0));
    ts_assert_note(ts_test_report(trace, "tasks"), "The 3 threads of t10 ran 30.0");
    ts_assert_no_note(ts_test_report(trace, "tasks --end=+15ms"), "Group by process");
}

static void test_groups_add_up(void)
{
    static const char *const groupings[] = {"process", "cgroup", "comm"};
    static const char *const filters[] = {"", " --begin=+12ms --end=+30ms", " --begin=+30ms", " --pid=10",
                                          " --cgroup=/batch"};
    static const char *const keys[] = {"run_ns",     "open_run_ns", "runnable_ns", "sleep_ns",
                                       "unknown_ns", "switch_ins",  "wakeups",     "throttled_ns"};
    TsTrace *traces[] = {ts_test_load_text(TS_CONTAINERS_TRACE), ts_test_load_fixture("basic.dat")};
    for (guint trace = 0; trace < G_N_ELEMENTS(traces); trace++)
        for (guint filter = 0; filter < G_N_ELEMENTS(filters); filter++) {
            JsonObject *tasks = ts_test_report(traces[trace], "tasks%s", filters[filter]);
            for (guint by = 0; by < G_N_ELEMENTS(groupings); by++) {
                JsonObject *groups =
                    ts_test_report(traces[trace], "tasks --by=%s%s", groupings[by], filters[filter]);
                for (guint key = 0; key < G_N_ELEMENTS(keys); key++)
                    g_assert_cmpint(ts_test_sum(groups, keys[key]), ==, ts_test_sum(tasks, keys[key]));
            }
        }
}

static void test_filters(void)
{
    TsTrace *trace = ts_test_load_text(TS_CONTAINERS_TRACE);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "tasks --pid=10"), "run_ns"), ==, 80 * TS_MS);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "tasks --cgroup=/shop"), "run_ns"), ==, 30 * TS_MS);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "task-cpus --cgroup=/shop"), "run_ns"), ==, 30 * TS_MS);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "tasks --cgroup=/shop --begin=+30ms")), ==, 0);
    JsonObject *latency = ts_test_report(trace, "latency --cgroup=/shop");
    g_assert_cmpint(ts_test_int(ts_test_row(latency, "comm=t11"), "tid"), ==, 11);
    ts_assert_no_row(latency, "comm=t20");
    ts_assert_note(latency, "for a part of the range");
    ts_assert_no_note(ts_test_report(trace, "latency --cgroup=/batch --begin=+30ms"),
                      "for a part of the range");
}

static void test_untold(void)
{
    TsTrace *trace = ts_test_load_text(TS_RUNS(000, 0, 0, R, 10), TS_RUNS(010, 0, 10, S, 0));
    JsonObject *root = ts_test_report(trace, "tasks --cgroup=/");
    g_assert_cmpuint(ts_test_n_rows(root), ==, 0);
    ts_assert_note(root, "does not tell the cgroup of any task");
    ts_assert_note(ts_test_report(trace, "cpus --pid=10"), "does not tell which process");
    JsonObject *clusters = ts_test_report(trace, "task-cpus --by=cluster");
    ts_assert_row(clusters, "tid=10 cluster=null");
    ts_assert_note(clusters, "does not tell the clusters");
}

static void test_clusters(void)
{
    TsTrace *trace = ts_test_load_fixture("../../data/example.trace");
    JsonObject *cpus = ts_test_report(trace, "task-cpus --comm=video-decoder");
    JsonObject *clusters = ts_test_report(trace, "task-cpus --comm=video-decoder --by=cluster");
    g_assert_cmpint(ts_test_sum(clusters, "run_ns"), ==, ts_test_sum(cpus, "run_ns"));
    g_assert_cmpint(ts_test_int(ts_test_row(clusters, "cluster=1 cpus=[2,3]"), "run_ns"), ==,
                    ts_test_sum(ts_test_report(trace, "tasks --comm=video-decoder --cpu=2-3"), "run_ns"));
}

static void test_worst_wait(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_CONTAINERS_TRACE, TS_BY(0, 110, 1, "sched_wakeup: comm=t30 pid=30 prio=120 target_cpu=001"),
        TS_BY(0, 130, 0, "tick: n=1"));
    JsonObject *tasks = ts_test_report(trace, "tasks");
    assert_ms(ts_test_row(tasks, "tid=20"), "wake_latency_max_ns", 2);
    assert_ms(ts_test_row(tasks, "tid=20"), "wait_max_ns", 15);
    assert_ms(ts_test_row(ts_test_report(trace, "tasks --end=+50ms"), "tid=20"), "wait_max_ns", 2);
    assert_ms(ts_test_row(ts_test_report(trace, "tasks --cpu=1"), "tid=30"), "wait_max_ns", 20);
    g_assert_true(ts_test_is_null(ts_test_row(tasks, "tid=10"), "wait_max_ns"));
}

static void test_throttled(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_RUNS(000, 0, 0, R, 10), TS_RUNS(010, 0, 10, R, 0),
        TS_BY(0, 099, 0, "hrtimer_expire_entry: hrtimer=0xa0 function=sched_cfs_period_timer now=1099000000"),
        TS_BY(0, 099, 0, "hrtimer_expire_exit: hrtimer=0xa0"), TS_RUNS(100, 0, 0, R, 10),
        TS_RUNS(110, 0, 10, S, 0));
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "tasks"), "throttled_ns"), >=, 89 * TS_MS);
    assert_ms(ts_test_row(ts_test_report(trace, "tasks --begin=+20ms --end=+50ms"), "tid=10"), "throttled_ns",
              30);
}

static void test_commands(void)
{
    const char *path = ts_test_join((const char *const[]){TS_CONTAINERS_TRACE, NULL});
    JsonObject *events = ts_test_json(ts_test_run("events", path, "--json", "--cgroup", "/shop", NULL));
    g_assert_cmpuint(ts_test_n_rows(events), ==, 2);
    events = ts_test_json(ts_test_run("events", path, "--json", "--pid", "10", NULL));
    g_assert_cmpuint(ts_test_n_rows(events), ==, 7);
    const TsTestRun *changes = ts_test_run("compare", path, path, "--all", "--json", "--pid", "10", NULL);
    ts_assert_row(ts_test_json(changes), "subject=t11 metric=run_ns_per_s");
    ts_assert_no_row(ts_test_json(changes), "subject=t20");
    ts_assert_has_text(changes->err, "does not tell the process of 3 tasks");
    ts_assert_fails(ts_test_run("report", "tasks", path, "--pid", "ten", NULL), 2, "ten");
}

/* Only the second form has the kernel's own word on each task's process. */
static void test_processes_agree_with_the_kernel(void)
{
    JsonObject *derived = ts_test_report(ts_test_load_fixture("basic.dat"), "tasks");
    JsonObject *told = ts_test_report(ts_test_load_fixture("basic/tracefs-tgid.txt.xz"), "tasks");
    ts_assert_row(derived, "comm=pong tgid=206");
    for (guint i = 0; i < ts_test_n_rows(derived); i++) {
        JsonObject *row = ts_test_row_at(derived, i);
        JsonObject *truth = ts_test_row(told, "tid=%d", (int)ts_test_int(row, "tid"));
        if (!ts_test_is_null(row, "tgid") && !ts_test_is_null(truth, "tgid"))
            g_assert_cmpint(ts_test_int(row, "tgid"), ==, ts_test_int(truth, "tgid"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/groups/totals", test_groups);
    g_test_add_func("/groups/busy-process", test_busy_process_is_noted);
    g_test_add_func("/groups/add-up", test_groups_add_up);
    g_test_add_func("/groups/filters", test_filters);
    g_test_add_func("/groups/untold", test_untold);
    g_test_add_func("/groups/clusters", test_clusters);
    g_test_add_func("/groups/worst-wait", test_worst_wait);
    g_test_add_func("/groups/throttled", test_throttled);
    g_test_add_func("/groups/commands", test_commands);
    g_test_add_func("/groups/processes-agree-with-the-kernel", test_processes_agree_with_the_kernel);
    return g_test_run();
}
