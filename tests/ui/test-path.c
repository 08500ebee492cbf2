/* Showing and closing the critical path, with the keyboard and the mouse. */
#include "driver.h"

#include "analyses/markers/markers.h"
#include "draw/frame.h"
#include "query/report.h"
#include "ui/panel/pages/chart-view.h"
#include "view/shown-page.h"
#include "view/shown-path.h"

#define TRACE "paths/chain.dat"

static TsShownPath shown(Driver *driver)
{
    return ts_view_get_path(driver->view, TS_SIDE_A);
}

static guint task_named(Driver *driver, const char *name)
{
    return ts_test_task(ts_view_get_trace(driver->view, TS_SIDE_A), name)->index;
}

static gboolean shows(Driver *driver, const char *task, TsRange range)
{
    return shown(driver).task == task_named(driver, task) && shown(driver).range.begin == range.begin &&
           shown(driver).range.end == range.end;
}

static TsRange find_request(Driver *driver)
{
    const TsMarkers *markers = ts_markers(ts_view_get_trace(driver->view, TS_SIDE_A), NULL, NULL);
    const TsMarkerTrack *track = ts_markers_of(markers, task_named(driver, "client"))->pdata[0];
    const TsSlice *slice = track->slices->items;
    while (!g_str_equal(ts_labels_name(markers->labels, slice->label), "request 25"))
        slice++;
    return (TsRange){slice->begin, slice->end};
}

static void point_at_request(Driver *driver)
{
    ts_view_set_pinned(driver->view, "task:client", TRUE);
    ts_view_frame(driver->view, TS_SIDE_A, find_request(driver));
    point_at_time(driver, 0, "task:client/slices", ts_range_at(find_request(driver), 0.5));
}

static void test_two_clicks(Driver *driver, gconstpointer fixtures)
{
    click_widget(find_text(find_widget(driver->window, GTK_TYPE_STACK_SWITCHER, NULL), "Slices"));
    WAIT_FOR(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL));
    driver_settle(driver);
    TsTableGrid *grid = find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL);
    guint row = 0;
    while (ts_table_target(ts_table_grid_get_table(grid), row).range.begin != find_request(driver).begin)
        row++;
    click_table_row(grid, row);
    WAIT_FOR(shows(driver, "client", find_request(driver)));
    driver_settle(driver);
    g_assert_cmpstr(ts_path_subject(driver->view, TS_SIDE_A), ==, "request 25");
    g_assert_cmpint(visible_length(driver, TS_SIDE_A), <, 3 * ts_range_length(find_request(driver)));

    g_assert_nonnull(find_widget(driver->window, TS_TYPE_CHART_VIEW, NULL));

    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    point_at(driver_area(driver, 0), ts_frame_x_of(&frame, TS_SIDE_A, ts_range_at(find_request(driver), 0.5)),
             ts_path_band(driver_row(driver, 0, TS_PATH_KEY), TS_PATH_CAUSES).top + 2);
    WAIT_FOR(find_label(driver_area(driver, 0), "janitor was preempted by indexer (real-time 50), 2"));
    xdotool("click 1");
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), "janitor"));
    g_assert_true(shows(driver, "client", find_request(driver)));

    point_at_row(driver, 0, TS_PATH_KEY, TS_LABEL_WIDTH - 10);
    xdotool("click 1");
    WAIT_FOR(!driver_has_row(driver, TS_PATH_KEY));
}

static void test_key_on_slice(Driver *driver, gconstpointer fixtures)
{
    point_at_request(driver);
    xdotool("key c");
    WAIT_FOR(shows(driver, "client", find_request(driver)));
    xdotool("key Escape");
    WAIT_FOR(shown(driver).task == TS_NO_TASK);

    point_at_request(driver);
    xdotool("click 1");
    point_at_row(driver, 0, "cpu:0", 60);
    xdotool("key c");
    WAIT_FOR(shows(driver, "client", find_request(driver)));
    xdotool("key Escape");
    WAIT_FOR(!*picked_name(driver, TS_SIDE_A));
    g_assert_true(driver_has_row(driver, TS_PATH_KEY));
}

static void test_key_on_task(Driver *driver, gconstpointer fixtures)
{
    const TsRange request = find_request(driver);
    xdotool("key c");
    WAIT_FOR(strstr(driver->toast, "Click a slice first"));
    ts_view_frame(driver->view, TS_SIDE_A, request);
    ts_view_pick(driver->view, TS_SIDE_A, task_named(driver, "front"));
    xdotool("key c");
    WAIT_FOR(shows(driver, "front", ts_view_get_range(driver->view, TS_SIDE_A)));
    ts_view_set_selection(driver->view, TS_SIDE_A, request);
    xdotool("key c");
    WAIT_FOR(shows(driver, "front", request));
}

static void test_menu(Driver *driver, gconstpointer fixtures)
{
    point_at_request(driver);
    xdotool("click 3");
    WAIT_FOR(find_label(driver->window, "Show Critical Path"));
    xdotool("key i");
    WAIT_FOR(shows(driver, "client", find_request(driver)));
}

static void test_hover_tells_causes(Driver *driver, gconstpointer fixtures)
{
    ts_view_set_pinned(driver->view, "task:janitor", TRUE);
    ts_view_frame(driver->view, TS_SIDE_A, find_request(driver));
    point_at_time(driver, 0, "task:janitor", ts_range_at(find_request(driver), 0.5));
    WAIT_FOR(find_label(driver_area(driver, 0), " ms: indexer was running (real-time 50)"));
}

static void test_report_follows(void)
{
    Driver *driver = driver_new_panel(ts_test_load_fixture(TRACE), NULL);
    const TsReport *report = ts_report_find("path");
    driver_show_page(driver, report->page);
    ts_view_set_page(driver->view, report->name);
    settle(driver->panel);
    ts_view_pick(driver->view, TS_SIDE_A, task_named(driver, "indexer"));
    ts_view_show_path(driver->view, TS_SIDE_A, task_named(driver, "client"), find_request(driver));
    TsTableGrid *grid = driver_show_page(driver, report->page);
    g_assert_cmpstr(driver_cell(driver, 0, "path_comm"), ==, "janitor");
    g_assert_cmpstr(driver_cell(driver, 0, "culprit_comm"), ==, "indexer");
    click_table_row(grid, 0);
    g_assert_true(shows(driver, "client", find_request(driver)));
    g_assert_cmpstr(driver_cell(driver, 0, "path_comm"), ==, "janitor");
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/path/two-clicks", TRACE, test_two_clicks);
    driver_add("/path/key-on-slice", TRACE, test_key_on_slice);
    driver_add("/path/key-on-task", TRACE, test_key_on_task);
    driver_add("/path/menu", TRACE, test_menu);
    driver_add("/path/hover-tells-causes", TRACE, test_hover_tells_causes);
    g_test_add_func("/path/report-follows", test_report_follows);
    return g_test_run();
}
