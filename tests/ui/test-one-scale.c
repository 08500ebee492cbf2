/* Interleaved traces lie under one ruler, so they have one scale. */
#include "driver.h"

static void assert_one_scale(Driver *driver)
{
    driver_settle(driver);
    g_assert_cmpint(visible_length(driver, TS_SIDE_A), ==, visible_length(driver, TS_SIDE_B));
}

static void assert_highlights_in_sight(Driver *driver)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        TsRange highlight;
        g_assert_true(ts_view_get_emphasis(driver->view, side, &highlight));
        g_assert_cmpint(highlight.begin, >=, ts_view_get_range(driver->view, side).begin);
        g_assert_cmpint(highlight.end, <=, ts_view_get_range(driver->view, side).end);
    }
}

static void zoom_with(Driver *driver, const char *input)
{
    const gint64 before = visible_length(driver, TS_SIDE_A);
    xdotool("%s", input);
    WAIT_FOR(visible_length(driver, TS_SIDE_A) != before);
    assert_one_scale(driver);
}

static void test_after_a_change(Driver *driver, gconstpointer fixtures)
{
    press(driver, "Changes");
    driver_settle(driver);
    click_table_row(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL), 0);
    WAIT_FOR(!ts_view_get_linked(driver->view));
    point_at(driver_area(driver, 0), 400, 10);
    xdotool("key w w");
    WAIT_FOR(visible_length(driver, TS_SIDE_A) < visible_length(driver, TS_SIDE_B));

    press(driver, "Interleaved");
    WAIT_FOR(ts_view_count_panes(driver->view) == 1);
    assert_one_scale(driver);
    point_at(driver_area(driver, 0), 600, 10);
    zoom_with(driver, "key s");
    zoom_with(driver, "key f");
    assert_highlights_in_sight(driver);
    zoom_with(driver, "keydown ctrl click 4 keyup ctrl");
    zoom_with(driver, "key 0");
    point_at(driver_area(driver, 0), 500, -TS_RULER_HEIGHT - TS_OVERVIEW_HEIGHT / 2.0);
    zoom_with(driver,
              "mousedown 1 mousemove_relative 30 0 sleep 0.1 mousemove_relative 30 0 sleep 0.1 mouseup 1");
    press(driver, "Swap A and B");
    assert_one_scale(driver);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/one-scale/after-a-change", "ab-before.dat ab-after.dat", test_after_a_change);
    return g_test_run();
}
