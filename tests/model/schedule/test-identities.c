/* Which task an id or a name stands for. */
#include "model/logger.h"
#include "support/lines.h"
#include "support/traces.h"

static void assert_logger(TsTrace *trace, guint index, const char *name)
{
    const TsEvent event = ts_store_event(ts_trace_store(trace), index);
    g_assert_cmpstr(ts_event_task_name(trace, &event), ==, name);
}

static void assert_name(TsTrace *trace, gint32 tid, const char *name)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_assert_cmpstr(ts_schedule_find_task(schedule, tid, schedule->end)->name, ==, name);
}

static void test_lttng_vtid(void)
{
    TsTrace *trace = ts_test_load_fixture("identities/lttng-vtid");
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_assert_cmpint(schedule->tasks[schedule->wakeups[0].waker]->tid, ==, 7001);
    assert_logger(trace, 1, "hostchore");
    assert_logger(trace, 2, "boxed");
    assert_logger(trace, 5, "sleeper");
}

static void test_perf_in_container(void)
{
    TsTrace *trace = ts_test_load_fixture("identities/perf-in-container.txt");
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_assert_cmpuint(schedule->n_tasks, ==, 2);
    g_assert_cmpint(schedule->tasks[schedule->wakeups[1].waker]->tid, ==, 710);
    assert_logger(trace, 7, "indexer");
}

static void test_compact_rename(void)
{
    assert_name(ts_test_load_fixture("identities/perfetto-compact-rename.pftrace"), 502, "grinder");
}

static void test_rename_without_pid(void)
{
    TsTrace *trace = ts_test_load_fixture("identities/task-rename-without-pid.txt");
    assert_name(trace, 1001, "boss");
    assert_name(trace, 1002, "helper");
    // clang-format off
    trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, make, 3, S, a, 1)
        TS_SWITCH(1, 1.000000, idle, 0, R, sh, 2)
        TS_LINE(a, 1, 0, 1.000010, "task_rename: oldcomm=a newcomm=own oom_score_adj=0")
        TS_LINE(a, 1, 0, 1.000020, "task_rename: oldcomm=other newcomm=theirs oom_score_adj=0")
        TS_LINE(sh, 2, 1, 1.000030, "task_rename: oldcomm=sh newcomm=make oom_score_adj=0")
        TS_LINE(sh, 2, 1, 1.000040, "sched_process_exec: filename=/bin/make pid=2 old_pid=2"));
    // clang-format on
    assert_name(trace, 1, "own");
    assert_name(trace, 2, "make");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/identities/lttng-vtid", test_lttng_vtid);
    g_test_add_func("/identities/perf-in-container", test_perf_in_container);
    g_test_add_func("/identities/compact-rename", test_compact_rename);
    g_test_add_func("/identities/rename-without-pid", test_rename_without_pid);
    return g_test_run();
}
