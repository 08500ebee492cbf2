/* The rows of processes and cgroups. */
#include "details/hover.h"
#include "draw/frame.h"
#include "support/containers-trace.h"
#include "support/pixels.h"
#include "support/reports.h"
#include "view/targets.h"

#define X(ms) (TS_LABEL_WIDTH + 10 * (ms) + 5)

static TsView *new_view(const char *lanes)
{
    return ts_test_view(ts_test_load_text(TS_CONTAINERS_TRACE), lanes);
}

/* Of the groups and the tasks. */
static void assert_keys(TsView *view, const char *expected)
{
    g_autoptr(GString) keys = g_string_new("");
    const TsRow *row;
    for (guint i = 0; (row = ts_view_get_row(view, 0, i)); i++)
        if (row->kind == TS_ROW_GROUP || row->kind == TS_ROW_TASK)
            g_string_append_printf(keys, "%s%s", keys->len ? " " : "", row->key);
    g_assert_cmpstr(keys->str, ==, expected);
}

static void test_order(void)
{
    g_autoptr(TsView) view = new_view(NULL);
    assert_keys(view, "cgroups cgroup:/batch cgroup:/shop/api tasks process:t10 task:t20 task:t30 task:t5");
    ts_view_set_hidden(view, "tasks", TRUE);
    ts_view_set_expanded(view, "cgroup:/batch", TRUE);
    ts_view_set_pinned(view, "cgroup:/shop/api", TRUE);
    ts_view_set_pinned(view, "cgroup:/batch/task:t11", TRUE);
    assert_keys(view, "cgroup:/shop/api cgroup:/batch/task:t11 cgroups cgroup:/batch cgroup:/batch/task:t10");
    ts_view_reset_rows(view);
    ts_view_search_rows(view, "t11");
    assert_keys(view, "tasks process:t10 task:t11");
    ts_view_search_rows(view, "shop");
    assert_keys(view, "cgroups cgroup:/shop/api");
}

static void test_chosen(void)
{
    g_autoptr(TsView) process = new_view("pid:9-10,10");
    assert_keys(process, "process:t10 task:t10 task:t11");
    g_autoptr(TsView) cgroup = new_view("cgroup:/shop");
    assert_keys(cgroup, "cgroup:/shop/api cgroup:/shop/api/task:t10 cgroup:/shop/api/task:t11");
    g_assert_false(ts_view_choose_rows(cgroup, "cgroup:/other", NULL));
}

static void assert_heights(TsView *view, const char *key, const int *halves)
{
    static const int times[] = {5, 15, 25, 35, 45, 65};
    const TsBand body = ts_row_body(ts_test_view_row(view, key));
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, key, 1);
    const TsColour bar = ts_test_pixel(image, X(25), (int)body.bottom - 1);
    for (guint i = 0; i < G_N_ELEMENTS(times); i++)
        g_assert_cmpint(ts_test_count_in_column(image, X(times[i]), bar), ==,
                        lround(halves[i] * (body.bottom - body.top) / 2));
}

static void test_painted(void)
{
    g_autoptr(TsView) view = new_view(NULL);
    assert_heights(view, "process:t10", (const int[]){1, 1, 2, 2, 1, 0});
    assert_heights(view, "cgroup:/shop/api", (const int[]){0, 1, 2, 0, 0, 0});
}

static void test_hover(void)
{
    g_autoptr(TsView) view = new_view("pid:10");
    const TsFrame frame = ts_test_frame(view);
    const TsHit hit = ts_hit_test(&frame, X(25), ts_test_view_row(view, "process:t10")->y + 10);
    g_autofree char *text = ts_hit_describe(&frame, &hit, NULL);
    ts_assert_has_text(text, "t10, process 10\n2 running");
    ts_assert_has_text(text, "2 threads ran 80.0");
}

static void note_key(TsView *view, TsSide side, const char *key, GString *revealed)
{
    g_string_assign(revealed, key);
}

static void test_targets(void)
{
    g_autoptr(TsView) view = new_view("cpus");
    g_autoptr(GString) revealed = g_string_new("");
    g_signal_connect(view, "row-revealed", G_CALLBACK(note_key), revealed);
    static const char *const cases[][2] = {{"process", "process:t10"},
                                           {"cgroup --cgroup=/batch", "cgroup:/batch"}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TsTarget target =
            ts_table_target(ts_test_table(ts_view_get_trace(view, TS_SIDE_A), "tasks --by=%s", cases[i][0]), 0);
        ts_view_show_target(view, TS_SIDE_A, &target, NULL);
        g_assert_cmpstr(revealed->str, ==, cases[i][1]);
        g_assert_cmpuint(ts_view_find_row(view, 0, TS_SIDE_A, cases[i][1]), !=, TS_NO_ROW);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/group-rows/order", test_order);
    g_test_add_func("/group-rows/chosen", test_chosen);
    g_test_add_func("/group-rows/painted", test_painted);
    g_test_add_func("/group-rows/hover", test_hover);
    g_test_add_func("/group-rows/targets", test_targets);
    return g_test_run();
}
