/* Two traces in one window, and saved views. */
#include "driver.h"

#include "support/traces.h"

#define BOTH "ab-before.dat ab-after.dat"

static gint64 first_run(Driver *driver, TsSide side, const char *name)
{
    const TsSpans *states = &ts_test_task(ts_view_get_trace(driver->view, side), name)->states;
    guint span = 0;
    while (!ts_span_is_running(states->values[span]))
        span++;
    return states->times[span];
}

static graphene_rect_t place_of(Driver *driver, guint pane)
{
    graphene_rect_t place;
    driver_settle(driver);
    g_assert_true(
        gtk_widget_compute_bounds(GTK_WIDGET(driver_area(driver, pane)), GTK_WIDGET(driver->window), &place));
    return place;
}

static void test_link(Driver *driver, gconstpointer fixtures)
{
    const gint64 whole = visible_length(driver, TS_SIDE_A);
    point_at_row(driver, 1, "cpu:1", 400);
    xdotool("key w");
    WAIT_FOR(visible_length(driver, TS_SIDE_A) < whole);
    drag_by(GDK_BUTTON_PRIMARY, 100, 0);
    WAIT_FOR(ts_view_has_selection(driver->view, TS_SIDE_A));
    const TsRange a = ts_view_get_selection(driver->view, TS_SIDE_A);
    const TsRange b = ts_view_get_selection(driver->view, TS_SIDE_B);
    g_assert_cmpint(b.begin - a.begin, ==, ts_view_get_offset(driver->view));

    xdotool("key alt+k");
    WAIT_FOR(!ts_view_get_linked(driver->view));
    const gint64 length = visible_length(driver, TS_SIDE_A);
    point_at_row(driver, 1, "cpu:1", 450);
    xdotool("key w");
    WAIT_FOR(visible_length(driver, TS_SIDE_B) < length);
    g_assert_cmpint(visible_length(driver, TS_SIDE_A), ==, length);
}

static void test_arrangements(Driver *driver, gconstpointer fixtures)
{
    g_assert_cmpfloat(place_of(driver, 1).origin.x, >, place_of(driver, 0).size.width);
    press(driver, "Stacked");
    WAIT_FOR(place_of(driver, 1).origin.x == place_of(driver, 0).origin.x);
    g_assert_cmpfloat(place_of(driver, 1).origin.y, >, place_of(driver, 0).origin.y);
    press(driver, "Interleaved");
    WAIT_FOR(!gtk_widget_get_mapped(GTK_WIDGET(driver_area(driver, 1))));
    driver_settle(driver);
    g_assert_cmpuint(ts_view_find_row(driver->view, 0, TS_SIDE_B, "cpu:1"), ==,
                     ts_view_find_row(driver->view, 0, TS_SIDE_A, "cpu:1") + 1);
}

static void test_swap_and_close(Driver *driver, gconstpointer fixtures)
{
    press(driver, "Swap A and B");
    WAIT_FOR(g_str_equal(title_of(driver), "ab-after.dat and ab-before.dat"));
    press(driver, "Close Trace A");
    WAIT_FOR(ts_view_count_sides(driver->view) == 1);
    g_assert_cmpstr(title_of(driver), ==, "ab-before.dat");
    g_assert_null(find_text(driver->window, "Swap A and B"));
}

static void test_drags_offset(Driver *driver, gconstpointer fixtures)
{
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 1));
    xdotool("key w w");
    point_at_row(driver, 1, "cpu:1", 400);
    const gint64 time = ts_frame_time_at(&frame, TS_SIDE_B, 400);
    const TsRange a = ts_view_get_range(driver->view, TS_SIDE_A);
    xdotool("keydown ctrl");
    drag_by(GDK_BUTTON_PRIMARY, 60, 0);
    xdotool("keyup ctrl");
    WAIT_FOR(G_APPROX_VALUE(ts_frame_x_of(&frame, TS_SIDE_B, time), 460, 2));
    g_assert_cmpint(ts_view_get_range(driver->view, TS_SIDE_A).begin, ==, a.begin);
    g_assert_nonnull(find_text(driver->window, "after A"));
}

static void test_aligns_on_first_run(Driver *driver, gconstpointer fixtures)
{
    xdotool("key alt+a");
    press(driver, "first run");
    xdotool("key Tab");
    xdotool("type fifo-hog");
    xdotool("key Return");
    WAIT_FOR(find_text(driver->window, "fifo-hog") && find_text(driver->window, "first run"));
    xdotool("key ctrl+a");
    xdotool("type duty10");
    xdotool("key Return");
    WAIT_FOR(!find_text(driver->window, "first run"));
    g_assert_cmpint(ts_view_get_offset(driver->view), ==,
                    first_run(driver, TS_SIDE_B, "duty10") - first_run(driver, TS_SIDE_A, "duty10"));
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/comparing/link", BOTH, test_link);
    driver_add("/comparing/arrangements", BOTH, test_arrangements);
    driver_add("/comparing/swap-and-close", BOTH, test_swap_and_close);
    driver_add("/comparing/drags-offset", BOTH, test_drags_offset);
    driver_add("/comparing/aligns-on-first-run", BOTH, test_aligns_on_first_run);
    return g_test_run();
}
