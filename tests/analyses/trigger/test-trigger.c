/* What a triggered recording says of itself, and where it opens. */
#include "analyses/overview/overview.h"
#include "base/work.h"
#include "support/lines.h"
#include "support/reports.h"
#include "view/inspection.h"
#include "view/shown-trigger.h"

/* t2 waits behind t3 from 110 to 310 ms. Then it wakes t4, which has slept since 101 ms. */
#define BEFORE_STALL                                                                             \
    TS_MS_SWITCH(000, 1, 0, R, 4), TS_MS_SWITCH(000, 0, 0, R, 2), TS_MS_SWITCH(050, 0, 2, S, 0), \
        TS_MS_SWITCH(101, 1, 4, S, 0), TS_MS_SWITCH_TO_PRIO(105, 0, 0, R, 3, 19), TS_MS_WAKE(110, 0, 2)
#define STALL                                    \
    BEFORE_STALL, TS_MS_SWITCH(310, 0, 3, S, 2), \
        TS_HEAD("t2-2", 0, "d..2.", 1.311000) TS_WAKES(sched_wakeup, t4, 4, 1), TS_MS_SWITCH(312, 1, 0, R, 4)
#define STOP_ON_WAIT(pid, begin, end)                                                              \
    TS_MS_LINE(400, 0,                                                                             \
               "stop_on_wait: pid=" #pid " tgid=2 comm=t" #pid " begin_ns=" #begin " end_ns=" #end \
               " limit_ns=50000000")
#define STOP_ON_MARKER(pid) \
    TS_MS_LINE(400, 0, "stop_on_marker: time_ns=1315000000 pid=" #pid " cpu=1 text=late")

static void assert_first_finding(TsTrace *trace, const char *text)
{
    g_autoptr(TsOverview) overview = ts_overview_new(trace, NULL);
    g_assert_cmpstr(g_array_index(overview->findings, TsFinding, 0).text, ==, text);
}

static void test_wait(void)
{
    TsTrace *trace = ts_test_load_text(STALL, STOP_ON_WAIT(2, 1110001000, 1309999000));
    assert_first_finding(trace,
                         "The recording stopped because t2 waited 200 ms for a CPU, with a limit of 50.0 ms. "
                         "The largest part, 200 ms: t3 was running (real-time 80).");
    ts_assert_row(ts_test_report(trace, "trigger"), "ts_ns=1160001000 trigger=wait tid=2 limit_ns=50000000 "
                                                    "delay_ns=200000000 open=false cause=task culprit_tid=3");
}

static void test_open_wait(void)
{
    TsTrace *trace = ts_test_load_text(BEFORE_STALL, STOP_ON_WAIT(2, 1110001000, 0));
    JsonObject *result = ts_test_report(trace, "trigger");
    ts_assert_row(result, "delay_ns=290000000 open=true culprit_tid=3");
    ts_assert_note(result, "waited at least 290 ms");
}

static void test_hog_that_never_leaves(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_LINE(hog, 3, 1, 1.000000, "sched_task_cgroup: pid=3 tgid=3 comm=hog cgroup=1"),
        TS_MS_SWITCH(010, 0, 5, S, 6), TS_HEAD("hog-3", 1, "d.h2.", 1.110000) TS_WAKES(sched_wakeup, t2, 2, 1),
        TS_MS_SWITCH(300, 0, 6, S, 5),
        TS_LINE(hog, 3, 1, 1.399000, "sched_cpu_owner: pid=3 tgid=3 comm=hog prio=19"),
        TS_MS_LINE(400, 1,
                   "stop_on_wait: pid=2 tgid=2 comm=t2 begin_ns=1110001000 end_ns=0 limit_ns=50000000"));
    JsonObject *result = ts_test_report(trace, "trigger");
    ts_assert_row(result, "open=true cause=task culprit_comm=hog cause_ns=290000000");
    ts_assert_note(result, "hog was running (real-time 80)");
    ts_assert_row(ts_test_report(trace, "waits --tid=2"), "cause=task culprit_comm=hog");
}

static void test_wait_that_the_trace_lacks(void)
{
    TsTrace *trace = ts_test_load_text(STALL, STOP_ON_WAIT(9, 1110000000, 1200000000));
    assert_first_finding(trace,
                         "The recording stopped because t9 waited 90.0 ms for a CPU, with a limit of 50.0 ms. "
                         "The trace lacks the events that would tell why.");
    ts_assert_row(ts_test_report(trace, "trigger"), "tid=9 comm=t9 delay_ns=null cause=null");
}

static void test_marker_follows_the_path(void)
{
    TsTrace *trace = ts_test_load_text(STALL, STOP_ON_MARKER(4));
    JsonObject *result = ts_test_report(trace, "trigger");
    ts_assert_row(result, "trigger=marker tid=4 marker=late path_tid=2 culprit_tid=3 cause_ns=200000000");
    ts_assert_note(result, "t2 waited behind t3");
    ts_assert_no_note(result, "Around then");
}

static void test_marker_of_a_watchdog(void)
{
    TsTrace *trace = ts_test_load_text(STALL, TS_MS_SWITCH(314, 1, 4, S, 5), STOP_ON_MARKER(5));
    assert_first_finding(trace,
                         "The recording stopped at the marker “late”. Around then, t2 waited 200 ms for a CPU. "
                         "The largest part, 200 ms: t3 was running (real-time 80).");
}

static void test_absurd_numbers(void)
{
    TsTrace *trace = ts_test_load_text(STALL, STOP_ON_WAIT(2, 9223372036854775807, -5));
    ts_assert_row(ts_test_report(trace, "overview"), "subject=trigger");
}

static void finish_work(void)
{
    while (ts_work_is_pending())
        g_main_context_iteration(NULL, TRUE);
}

static void test_opening(void)
{
    TsTrace *trace = ts_test_load_text(STALL, STOP_ON_WAIT(2, 1110001000, 1309999000));
    g_autoptr(TsView) view = ts_view_new();
    ts_view_set_trace(view, TS_SIDE_A, trace);
    const GArray *markers = ts_view_get_markers(view, TS_SIDE_A);
    g_assert_cmpuint(markers->len, ==, 1);
    g_assert_cmpint(g_array_index(markers, TsMarker, 0).time, ==, 1160001000);

    ts_view_go_to_trigger(view);
    finish_work();
    g_assert_cmpint(ts_view_get_inspected(view)->target.range.begin, ==, 1110 * TS_MS);
    g_assert_cmpint(ts_view_get_picked_task(view, TS_SIDE_A)->tid, ==, 2);

    /* Whoever has moved on meanwhile is left alone. */
    ts_view_inspect(view, TS_SIDE_A, NULL);
    ts_view_go_to_trigger(view);
    ts_view_zoom(view, TS_SIDE_A, 10, 1200 * TS_MS);
    finish_work();
    g_assert_null(ts_view_get_inspected(view));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trigger/wait", test_wait);
    g_test_add_func("/trigger/open-wait", test_open_wait);
    g_test_add_func("/trigger/hog-that-never-leaves", test_hog_that_never_leaves);
    g_test_add_func("/trigger/wait-that-the-trace-lacks", test_wait_that_the_trace_lacks);
    g_test_add_func("/trigger/marker-follows-the-path", test_marker_follows_the_path);
    g_test_add_func("/trigger/marker-of-a-watchdog", test_marker_of_a_watchdog);
    g_test_add_func("/trigger/absurd-numbers", test_absurd_numbers);
    g_test_add_func("/trigger/opening", test_opening);
    return g_test_run();
}
