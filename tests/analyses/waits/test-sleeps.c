/* Where tasks sleep, and who wakes them. */
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

static const char *innermost_frame(JsonObject *row)
{
    return json_array_get_string_element(json_object_get_array_member(row, "stack"), 0);
}

static void check_stacks(TsTrace *trace)
{
    JsonObject *sleeps = ts_test_report(trace, "sleeps --comm=duty10");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(sleeps, 0), "function"), ==, "do_nanosleep");
    g_assert_cmpstr(innermost_frame(ts_test_row_at(sleeps, 0)), ==, "__schedule");

    /* Whatever task its interrupt came upon. */
    JsonObject *wakers = ts_test_report(trace, "wakers --comm=duty10");
    for (guint row = 0; row < ts_test_n_rows(wakers); row++) {
        if (g_strcmp0(ts_test_string(ts_test_row_at(wakers, row), "function"), "hrtimer_wakeup") == 0)
            g_assert_cmpstr(ts_test_string(ts_test_row_at(wakers, row), "waker_kind"), ==, "timer");
    }
    g_assert_cmpstr(ts_test_string(ts_test_row_at(wakers, 0), "function"), ==, "hrtimer_wakeup");
    g_assert_cmpstr(innermost_frame(ts_test_row_at(wakers, 0)), ==, "try_to_wake_up");

    JsonObject *pong = ts_test_report(trace, "wakers --comm=pong");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(pong, 0), "waker_comm"), ==, "ping");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(pong, 0), "function"), ==, "pipe_write");
}

static void test_text_stacks(void)
{
    check_stacks(ts_test_load_fixture("waits/stacks.txt.xz"));
}

static void test_dat_stacks(void)
{
    check_stacks(ts_test_load_fixture("waits/stacks.dat"));
}

static void test_kallsyms(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, a, 1, D, swapper/0, 0)
        TS_LINE(a, 1, 0, 1.000001, "<stack trace>\n => 0xffffffff81000010\n => 0xffffffff81000120")
        TS_SWITCH(1, 1.000100, swapper/1, 0, R, a, 1));
    // clang-format on
    JsonObject *bare = ts_test_report(trace, "sleeps");
    g_assert_cmpint(ts_test_int(ts_test_row_at(bare, 0), "blocked_ns"), ==, 100000);
    g_assert_cmpint(ts_test_int(ts_test_row_at(bare, 0), "migrations"), ==, 1);
    ts_assert_note(bare, "--kallsyms");
    const char *symbols =
        ts_test_file("kallsyms", "ffffffff81000000 T schedule\r\nffffffff81000100 t wait_here\r\n", -1);
    g_assert_cmpstr(
        ts_test_string(ts_test_row_at(ts_test_report(trace, "sleeps --kallsyms=%s", symbols), 0), "function"),
        ==, "wait_here");

    const char *hidden = ts_test_file("hidden", "0000000000000000 T schedule\n", -1);
    ts_assert_fails(ts_test_run("report", "sleeps", ts_trace_path(trace), "--kallsyms", hidden, NULL), 1,
                    "as root");
}

static void test_merging(void)
{
    TsTrace *trace = ts_test_load_fixture("waits/stacks.txt.xz");
    JsonObject *apart = ts_test_report(trace, "sleeps --comm=kworker*");
    JsonObject *merged = ts_test_report(trace, "sleeps --comm=kworker* --no-stacks");
    g_assert_cmpint(ts_test_sum(merged, "total_ns"), ==, ts_test_sum(apart, "total_ns"));
    g_assert_true(ts_test_is_null(ts_test_row_at(merged, 0), "stack"));
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "wakers --comm=true --no-stacks")), >,
                     ts_test_n_rows(ts_test_report(trace, "wakers --comm=true --no-stacks --by=comm")));
    ts_assert_note(ts_test_report(ts_test_load_fixture("basic.dat"), "sleeps"), "trace-cmd record");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sleeps/stacks/text", test_text_stacks);
    g_test_add_func("/sleeps/stacks/dat", test_dat_stacks);
    g_test_add_func("/sleeps/stacks/kallsyms", test_kallsyms);
    g_test_add_func("/sleeps/merging", test_merging);
    return g_test_run();
}
