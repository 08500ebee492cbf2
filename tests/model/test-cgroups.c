/* Which cgroup and which process each task belongs to. */
#include "model/cgroups.h"
#include "model/processes.h"
#include "support/containers-trace.h"
#include "support/traces.h"

#define FORKS(ms, parent, child) \
    TS_BY(parent, ms, 0,         \
          "sched_process_fork: comm=t" #parent " pid=" #parent " child_comm=t" #child " child_pid=" #child)
#define START TS_RUNS(000, 0, 0, R, 10)
#define END TS_RUNS(100, 0, 10, S, 0)

static const TsTask *task_of(TsTrace *trace, gint32 tid)
{
    return ts_schedule_find_task(ts_trace_schedule(trace), tid, G_MAXINT64 / 2);
}

static const char *cgroup_at(TsTrace *trace, gint32 tid, int ms)
{
    return ts_cgroup_of_task(ts_cgroups(trace, NULL), task_of(trace, tid)->index, TS_SECOND + ms * TS_MS);
}

static void test_moves(void)
{
    TsTrace *trace = ts_test_load_text(TS_CONTAINERS_TRACE);
    g_assert_null(cgroup_at(trace, 10, 9));
    g_assert_cmpstr(cgroup_at(trace, 10, 10), ==, "/shop/api");
    g_assert_cmpstr(cgroup_at(trace, 11, 29), ==, "/shop/api");
    g_assert_cmpstr(cgroup_at(trace, 11, 30), ==, "/batch");
    g_assert_null(cgroup_at(trace, 20, 50));
    g_assert_cmpstr(ts_cgroup_of_id(ts_cgroups(trace, NULL), 8), ==, "/batch");
    g_assert_null(ts_cgroup_of_id(ts_cgroups(trace, NULL), 9));
}

static void test_children(void)
{
    TsTrace *trace =
        ts_test_load_text(START, TS_ATTACHES(001, 0, 7, "/a", 10), TS_CLONES(002, 10, 11, 1200000),
                          FORKS(003, 10, 11), TS_CLONES(004, 10, 12, 200004100), FORKS(005, 10, 12),
                          FORKS(006, 10, 13), TS_ATTACHES(050, 0, 8, "/b", 10), END);
    g_assert_cmpstr(cgroup_at(trace, 11, 60), ==, "/a");
    /* It was cloned straight into some cgroup. */
    g_assert_null(cgroup_at(trace, 12, 10));
    /* It may be a thread that moved, or a process that stayed. */
    g_assert_cmpstr(cgroup_at(trace, 13, 10), ==, "/a");
    g_assert_null(cgroup_at(trace, 13, 60));
}

static void test_hierarchies(void)
{
    TsTrace *trace = ts_test_load_text(
        START, TS_EXECS(001, 10), TS_CLONES(002, 10, 11, 3d0f00), TS_ATTACHES(010, 2, 7, "/top-app", 11),
        TS_ATTACHES(011, 3, 7, "/memory", 11), TS_ATTACHES(020, 2, 8, "/background", 10), END);
    guint hierarchy;
    g_assert_true(ts_cgroups_chose_hierarchy(ts_cgroups(trace, NULL), &hierarchy));
    g_assert_cmpuint(hierarchy, ==, 2);
    g_assert_cmpstr(cgroup_at(trace, 11, 15), ==, "/top-app");
    g_assert_null(cgroup_at(trace, 10, 15));
    /* Where threads move one by one, the leader may have gone alone. */
    g_assert_cmpstr(cgroup_at(trace, 10, 25), ==, "/background");
    g_assert_null(cgroup_at(trace, 11, 25));
    g_assert_null(ts_cgroup_of_id(ts_cgroups(trace, NULL), 7));
}

static void test_transfer(void)
{
    TsTrace *trace = ts_test_load_text(
        START, TS_EXECS(001, 10), TS_CLONES(002, 10, 11, 3d0f00),
        TS_BY(10, 010, 0, "cgroup_transfer_tasks: dst_root=1 dst_id=1 dst_level=0 dst_path=/ pid=10 comm=t10"),
        END);
    g_assert_cmpstr(cgroup_at(trace, 10, 20), ==, "/");
    g_assert_null(cgroup_at(trace, 11, 20));
}

static void test_samples(void)
{
    TsTrace *trace = ts_test_load_text(
        START, TS_BY(10, 010, 0, "sched_pelt_se: cpu=0 path=(null) comm=t10 pid=10 load=1 util=1"),
        TS_BY(10, 020, 0, "sched_pelt_se: cpu=0 path=/group comm=(null) pid=-1 load=1 util=1"),
        TS_BY(10, 030, 0, "sched_pelt_se: cpu=0 path=/own comm=t10 pid=10 load=1 util=1"), END);
    g_assert_null(cgroup_at(trace, 10, 25));
    g_assert_cmpstr(cgroup_at(trace, 10, 35), ==, "/own");
}

#define NAMES(ms, id, parent, name) \
    TS_BY(10, ms, 0, "sched_cgroup_name: cgroup=" #id " parent=" #parent " name=" name)
#define FINDS(ms, tid, tgid, id) \
    TS_BY(10, ms, 0, "sched_task_cgroup: pid=" #tid " tgid=" #tgid " comm=t" #tid " cgroup=" #id)
#define MOVES(ms, tid, id, threadgroup) \
    TS_BY(10, ms, 0, "sched_cgroup_move: cgroup=" #id " pid=" #tid " threadgroup=" #threadgroup)

static void test_recorder(void)
{
    TsTrace *trace = ts_test_load_text(START, FINDS(005, 10, 10, 3), NAMES(006, 3, 2, "api"),
                                       NAMES(007, 2, 1, "shop"), NAMES(008, 1, 0, "root"),
                                       FINDS(009, 11, 10, 3), FORKS(010, 10, 12), FINDS(012, 12, 12, 1),
                                       MOVES(020, 10, 2, 1), MOVES(030, 10, 3, 0), FINDS(040, 12, 12, 2), END);
    g_assert_cmpstr(cgroup_at(trace, 10, 0), ==, "/shop/api");
    g_assert_cmpint(task_of(trace, 11)->tgid, ==, 10);
    /* It was cloned straight into another cgroup, and its move was lost. */
    g_assert_cmpstr(cgroup_at(trace, 12, 10), ==, "/");
    g_assert_cmpstr(cgroup_at(trace, 12, 39), ==, "/");
    g_assert_cmpstr(cgroup_at(trace, 12, 40), ==, "/shop");
    /* The process moves, and then its leader alone. */
    g_assert_cmpstr(cgroup_at(trace, 11, 19), ==, "/shop/api");
    g_assert_cmpstr(cgroup_at(trace, 11, 20), ==, "/shop");
    g_assert_cmpstr(cgroup_at(trace, 10, 30), ==, "/shop/api");
    g_assert_cmpstr(cgroup_at(trace, 11, 30), ==, "/shop");
}

static void test_broken_ancestry(void)
{
    TsTrace *trace =
        ts_test_load_text(START, NAMES(001, 3, 2, "orphan"), NAMES(002, 4, 5, "a"), NAMES(003, 5, 4, "b"),
                          FINDS(004, 10, 10, 3), FINDS(005, 11, 11, 4), END);
    g_assert_false(ts_cgroups_are_known(ts_cgroups(trace, NULL)));
}

static void test_globs(void)
{
    g_assert_true(ts_cgroup_matches("/shop", "/shop/api/v2"));
    g_assert_true(ts_cgroup_matches("/shop/", "/shop/api"));
    g_assert_true(ts_cgroup_matches("/shop/", "/shop"));
    g_assert_true(ts_cgroup_matches("*/api", "/shop/api/v2"));
    g_assert_true(ts_cgroup_matches("/", "/shop"));
    g_assert_true(ts_cgroup_matches("/a\\x2db.slice", "/a\\x2db.slice/c"));
    g_assert_false(ts_cgroup_matches("/shop", "/shopping"));
    g_assert_false(ts_cgroup_matches("/shop/*", "/shop"));
    g_assert_false(ts_cgroup_matches("*", NULL));
}

static void test_processes(void)
{
    TsTrace *trace =
        ts_test_load_text(START, TS_CLONES(002, 10, 11, 3d0f00), TS_CLONES(003, 11, 12, 3d0f00),
                          FORKS(004, 10, 13), "t12-12 (     10) [001] d..2. 1.005000: tick: n=1\n", END);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    for (gint32 tid = 10; tid <= 12; tid++)
        g_assert_true(ts_task_leader(schedule, task_of(trace, tid)) == task_of(trace, 10));
    g_assert_cmpint(task_of(trace, 13)->tgid, ==, TS_NO_PID);
    g_assert_cmpuint(ts_count_tasks_without_process(schedule), ==, 1);
}

/* Without task_newtask, only the way in which it ends tells a leader. */
static void test_zombies(void)
{
    TsTrace *trace = ts_test_load_fixture("paths/chain.dat");
    g_assert_cmpint(ts_test_task(trace, "client")->tgid, ==, 205);
    g_assert_cmpint(ts_test_task(trace, "janitor")->tgid, ==, TS_NO_PID);
}

static void test_reused_pid(void)
{
    TsTrace *trace = ts_test_load_text(START, TS_CLONES(001, 10, 11, 1200000), TS_RUNS(002, 1, 0, R, 11),
                                       TS_RUNS(003, 1, 11, Z, 0), TS_CLONES(004, 10, 11, 1200000), END);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsTask *later = task_of(trace, 11);
    g_assert_cmpint(ts_task_process_number(schedule, later), !=,
                    ts_task_process_number(schedule, schedule->tasks[later->earlier_life]));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cgroups/moves", test_moves);
    g_test_add_func("/cgroups/children", test_children);
    g_test_add_func("/cgroups/hierarchies", test_hierarchies);
    g_test_add_func("/cgroups/transfer", test_transfer);
    g_test_add_func("/cgroups/samples", test_samples);
    g_test_add_func("/cgroups/recorder", test_recorder);
    g_test_add_func("/cgroups/broken-ancestry", test_broken_ancestry);
    g_test_add_func("/cgroups/globs", test_globs);
    g_test_add_func("/processes/shared-evidence", test_processes);
    g_test_add_func("/processes/zombies", test_zombies);
    g_test_add_func("/processes/reused-pid", test_reused_pid);
    return g_test_run();
}
