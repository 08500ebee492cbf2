#include "support/lines.h"
#include "support/pixels.h"

#define X(ms) (TS_LABEL_WIDTH + (ms))

/* One second. t1 waits behind t2's second run and for 0.4 ms behind t4; t3 runs on another CPU meanwhile. */
static TsView *show_story(void)
{
    return ts_test_view(
        ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 2), TS_MS_SWITCH(000, 1, 0, R, 3),
                          TS_MS_SWITCH(100, 0, 2, S, 0), TS_MS_SWITCH(200, 0, 0, R, 2), TS_MS_WAKE(300, 0, 1),
                          TS_MS_SWITCH(400, 0, 2, S, 1), TS_MS_SWITCH(500, 0, 1, S, 0),
                          TS_MS_SWITCH(600, 0, 0, R, 4), TS_MS_WAKE(600, 0, 1),
                          TS_SWITCH(0, 1.600400, t4, 4, S, t1, 1), TS_SWITCH(0, 1.600600, t1, 1, S, t0, 0),
                          TS_MS_SWITCH(700, 0, 0, R, 4), TS_SWITCH(0, 1.700400, t4, 4, S, t0, 0),
                          TS_SWITCH(1, 2.000000, t3, 3, S, t0, 0)),
        NULL);
}

static void pick(TsView *view, const char *name)
{
    ts_view_pick(view, TS_SIDE_A, ts_test_task(ts_view_get_trace(view, TS_SIDE_A), name)->index);
}

static int count(TsView *view, const char *row, int ms, const char *name)
{
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, row, 1);
    return ts_test_count_in_column(image, X(ms), ts_test_task_colour(view, name));
}

static void test_runs_in_the_way(void)
{
    g_autoptr(TsView) view = show_story();
    const int full = count(view, "cpu:0", 90, "t2");
    pick(view, "t1");
    ts_view_load(view, NULL);
    g_assert_cmpint(full, >, 10);
    g_assert_cmpint(count(view, "cpu:0", 90, "t2"), ==, 0);
    g_assert_cmpint(count(view, "cpu:0", 350, "t2"), ==, full);
    g_assert_cmpint(count(view, "cpu:0", 450, "t1"), ==, full);
    g_assert_cmpint(count(view, "cpu:1", 350, "t3"), ==, 0);
    g_assert_cmpfloat_with_epsilon(count(view, "cpu:0", 600, "t4"), 0.4 * full, 1.1);
    g_assert_cmpfloat_with_epsilon(count(view, "cpu:0", 600, "t1"), 0.2 * full, 1.1);
    g_assert_cmpint(count(view, "cpu:0", 700, "t4"), ==, 0);
}

/* The answer for an earlier pick must not stay. */
static void test_worker(void)
{
    g_autoptr(TsView) view = show_story();
    static const char *const picks[] = {"t1", "t3"};
    for (guint i = 0; i < G_N_ELEMENTS(picks); i++) {
        pick(view, picks[1 - i]);
        ts_view_request_rows(view, 0, 0, 500);
        pick(view, picks[i]);
        for (ts_view_request_rows(view, 0, 0, 500); ts_view_is_loading(view);
             ts_view_request_rows(view, 0, 0, 500))
            g_main_context_iteration(NULL, TRUE);
        g_assert_cmpint(count(view, "cpu:0", 350, "t2") > 0, ==, i == 0);
    }
}

/* The strip has more spans than the CPU has runs, and none of them is dimmed. */
static void test_interrupts(void)
{
    g_autoptr(GString) text = g_string_new(TS_MS_SWITCH(000, 0, 0, R, 1));
    for (int ms = 100; ms < 900; ms += 20)
        g_string_append_printf(text,
                               "t1-1 [000] d.h1. 1.%d000: irq_handler_entry: irq=5 name=eth\n"
                               "t1-1 [000] d.h1. 1.%d000: irq_handler_exit: irq=5 ret=handled\n",
                               ms, ms + 10);
    g_autoptr(TsView) view = ts_test_view(
        ts_test_load_text(text->str, TS_MS_SWITCH(900, 0, 1, S, 2), TS_SWITCH(0, 2.000000, t2, 2, S, t0, 0)),
        NULL);
    pick(view, "t2");
    ts_view_load(view, NULL);
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:0", 1);
    g_assert_cmpint(ts_test_count_in_column(image, X(885), ts_theme_get(FALSE)->interrupt), >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/culprits/runs-in-the-way", test_runs_in_the_way);
    g_test_add_func("/culprits/worker", test_worker);
    g_test_add_func("/culprits/interrupts", test_interrupts);
    return g_test_run();
}
