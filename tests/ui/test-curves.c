/* Showing, switching and resizing lanes of curves. */
#include "driver.h"

#include "draw/frame.h"

#define ANALYZER "sched-analyzer/arm64.perfetto-trace.xz"
#define ON_LABEL 100

static GtkCheckButton *find_box(Driver *driver, const char *title)
{
    GtkWidget *list = find_widget(driver->window, GTK_TYPE_LIST_BOX, "topic_list");
    WAIT_FOR(find_label(list, title));
    return GTK_CHECK_BUTTON(gtk_widget_get_ancestor(find_label(list, title), GTK_TYPE_CHECK_BUTTON));
}

static void open_topic(Driver *driver, const char *title)
{
    xdotool("key ctrl+l");
    WAIT_FOR(find_widget(driver->window, GTK_TYPE_LIST_BOX, "topic_list"));
    driver_settle(driver);
    click_widget(find_label(find_widget(driver->window, GTK_TYPE_LIST_BOX, "topic_list"), title));
    driver_settle(driver);
}

static void click_row_leading_to(Driver *driver, guint cpu, const char *lane)
{
    TsTableGrid *grid = find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL);
    TsTable *table = ts_table_grid_get_table(grid);
    for (guint row = 0; row < ts_table_n_rows(table); row++) {
        const TsTarget target = ts_table_target(table, row);
        if (target.cpu == cpu && target.task == TS_NO_TASK && g_strcmp0(target.lane, lane) == 0) {
            click_table_row(grid, row);
            return;
        }
    }
    g_assert_not_reached();
}

static void test_boxes_tell_the_truth(Driver *driver, gconstpointer fixtures)
{
    press(driver, "Signals");
    driver_settle(driver);
    open_topic(driver, "Load balancing");
    GtkCheckButton *whole = find_box(driver, "Overutilized");
    g_assert_false(gtk_check_button_get_active(whole));
    click_row_leading_to(driver, TS_NO_CPU, "overutilized");
    WAIT_FOR(driver_has_row(driver, "overutilized"));
    g_assert_true(gtk_check_button_get_active(whole));
    g_assert_false(gtk_check_button_get_inconsistent(whole));
    click_widget(whole);
    WAIT_FOR(!driver_has_row(driver, "overutilized"));

    GtkCheckButton *partial = find_box(driver, "Misfit load");
    click_row_leading_to(driver, 1, "misfit");
    WAIT_FOR(driver_has_row(driver, "cpu:1/misfit"));
    g_assert_true(gtk_check_button_get_inconsistent(partial));
    click_widget(partial);
    WAIT_FOR(!driver_has_row(driver, "cpu:1/misfit"));
    g_assert_false(gtk_check_button_get_active(partial) || gtk_check_button_get_inconsistent(partial));
    click_widget(partial);
    WAIT_FOR(driver_has_row(driver, "cpu:0/misfit") && driver_has_row(driver, "cpu:1/misfit"));
    g_assert_false(gtk_check_button_get_inconsistent(partial));
}

static void test_resizes_every_cpu(Driver *driver, gconstpointer fixtures)
{
    ts_view_switch_lanes(driver->view, "util_avg", TRUE);
    driver_settle(driver);
    TsLaneArea *area = driver_area(driver, 0);
    const TsRow row = *driver_row(driver, 0, "cpu:1/util_avg");
    point_at(area, ON_LABEL, row.y + row.height - 2);
    drag_by(GDK_BUTTON_PRIMARY, 0, 30);
    WAIT_FOR(driver_row(driver, 0, "cpu:1/util_avg")->height == row.height + 30);
    g_assert_cmpint(driver_row(driver, 0, "cpu:0/util_avg")->height, ==, row.height + 30);
    g_assert_cmpint(driver_row(driver, 0, "cpu:3/util_avg")->height, ==, row.height + 30);
    const TsFrame frame = ts_lane_area_frame(area);
    g_assert_cmpint(ts_frame_top_of(&frame, driver_row(driver, 0, "cpu:1/util_avg")), ==, row.y);
}

static void test_shows_signals(Driver *driver, gconstpointer fixtures)
{
    point_at_row(driver, 0, "cpu:1", ON_LABEL);
    xdotool("click 1 key u");
    WAIT_FOR(driver_has_row(driver, "cpu:1/signals"));
    g_assert_cmpint(driver_row(driver, 0, "cpu:1/signals")->y, ==, 0);
    xdotool("key u");
    WAIT_FOR(!driver_has_row(driver, "cpu:1/signals"));

    point_at_row(driver, 0, "cpu:0/util_avg", ON_LABEL);
    xdotool("click 3");
    press(driver, "Show Signals");
    WAIT_FOR(driver_has_row(driver, "cpu:0/signals"));
    driver_settle(driver);
    click_at(driver_area(driver, 0), TS_EXPANDER_WIDTH / 2.0, 10);
    WAIT_FOR(!driver_has_row(driver, "cpu:0/signals"));
}

static gboolean is_in_sight(Driver *driver, guint pane, const char *key)
{
    const TsRow *row = driver_row(driver, pane, key);
    return row->y + row->height <= ts_lane_area_frame(driver_area(driver, pane)).height;
}

static void shrink_to_laptop(Driver *driver)
{
    xdotool("getactivewindow windowsize 1366 768");
    WAIT_FOR(gtk_widget_get_height(GTK_WIDGET(driver->window)) <= 768);
    driver_settle(driver);
    driver_settle(driver);
}

static void test_small_screen(Driver *driver, gconstpointer fixtures)
{
    shrink_to_laptop(driver);
    WAIT_FOR(is_in_sight(driver, 0, "tasks"));
    g_assert_true(is_in_sight(driver, 0, "cpu:0/util_avg"));
}

static void test_small_screen_stacked(Driver *driver, gconstpointer fixtures)
{
    shrink_to_laptop(driver);
    press(driver, "Stacked");
    driver_settle(driver);
    WAIT_FOR(is_in_sight(driver, 0, "cpu:2") && is_in_sight(driver, 1, "cpu:2"));
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/curves/boxes-tell-the-truth", ANALYZER, test_boxes_tell_the_truth);
    driver_add("/curves/resizes-every-cpu", "ab-after.dat", test_resizes_every_cpu);
    driver_add("/curves/shows-signals", ANALYZER, test_shows_signals);
    driver_add("/curves/small-screen", ANALYZER, test_small_screen);
    driver_add("/curves/small-screen-stacked", "ab-before.dat ab-after.dat", test_small_screen_stacked);
    return g_test_run();
}
