/* Back and Forward. */
#include "view/history.h"

#include "support/reports.h"
#include "view/inspection.h"
#include "view/targets.h"

typedef struct {
    TsRange range;
    guint picked;
    gint64 inspected;
} Look;

static Look look_at(TsView *view)
{
    const TsInspected *inspected = ts_view_get_inspected(view);
    return (Look){ts_view_get_range(view, TS_SIDE_A), ts_view_get_picked(view, TS_SIDE_A),
                  inspected ? inspected->target.range.begin : TS_NO_TIME};
}

static void assert_retraces_to(TsView *view, int direction, Look wanted)
{
    double scrolls[TS_N_SIDES];
    g_assert_true(ts_view_retrace(view, direction, scrolls));
    const Look look = look_at(view);
    g_assert_cmpint(look.range.begin, ==, wanted.range.begin);
    g_assert_cmpint(look.range.end, ==, wanted.range.end);
    g_assert_cmpuint(look.picked, ==, wanted.picked);
    g_assert_cmpint(look.inspected, ==, wanted.inspected);
}

static Look jump(TsView *view, guint row)
{
    const TsTarget target = ts_table_target(ts_test_table(ts_view_get_trace(view, TS_SIDE_A), "waits"), row);
    ts_view_show_target(view, TS_SIDE_A, &target, NULL);
    return look_at(view);
}

static void test_retraces(void)
{
    g_autoptr(TsView) view = ts_view_new();
    ts_view_set_trace(view, TS_SIDE_A, ts_test_load_fixture("ab-after.dat"));
    g_assert_false(ts_view_can_retrace(view, -1));
    const Look start = look_at(view);
    jump(view, 0);
    ts_view_zoom(view, TS_SIDE_A, 3, ts_view_get_range(view, TS_SIDE_A).begin);
    const Look zoomed = look_at(view);
    const Look second = jump(view, 40);
    jump(view, 40);

    assert_retraces_to(view, -1, zoomed);
    assert_retraces_to(view, -1, start);
    g_assert_false(ts_view_can_retrace(view, -1));
    assert_retraces_to(view, 1, zoomed);
    assert_retraces_to(view, 1, second);
    g_assert_false(ts_view_can_retrace(view, 1));

    assert_retraces_to(view, -1, zoomed);
    jump(view, 7);
    g_assert_false(ts_view_can_retrace(view, 1));
}

static void test_two_traces(void)
{
    g_autoptr(TsView) view = ts_view_new();
    TsTrace *traces[] = {ts_test_load_fixture("ab-before.dat"), ts_test_load_fixture("ab-after.dat")};
    ts_view_set_traces(view, traces[0], traces[1]);
    const Look start = look_at(view);
    const TsTarget targets[] = {ts_table_target(ts_test_table(traces[0], "waits"), 0),
                                ts_table_target(ts_test_table(traces[1], "waits"), 0)};
    ts_view_show_targets(view, targets, NULL);
    const Look change = look_at(view);
    const TsRange in_b = ts_view_get_range(view, TS_SIDE_B);
    assert_retraces_to(view, -1, start);
    g_assert_true(ts_view_get_linked(view));
    g_assert_false(ts_view_can_retrace(view, -1));
    assert_retraces_to(view, 1, change);
    g_assert_cmpint(ts_view_get_range(view, TS_SIDE_B).begin, ==, in_b.begin);

    /* The places name the tasks of these traces, on these sides. */
    jump(view, 3);
    ts_view_swap(view);
    g_assert_false(ts_view_can_retrace(view, -1));
    g_assert_null(ts_view_get_inspected(view));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/history/retraces", test_retraces);
    g_test_add_func("/history/two-traces", test_two_traces);
    return g_test_run();
}
