/* From a flag to its pass, and from a wasted core to its tasks and passes. */
#include "driver.h"

#include "support/reports.h"
#include "ui/details/details-pane.h"

#define KPROBES "balance/kprobes.dat"

static GtkLabel *wait_for_detail(Driver *driver, const char *text)
{
    GtkWidget *pane;
    WAIT_FOR((pane = find_widget(driver->window, TS_TYPE_DETAILS_PANE, NULL)) && find_label(pane, text));
    driver_settle(driver);
    return find_label(pane, text);
}

static void test_flag(Driver *driver, gconstpointer fixtures)
{
    TsTrace *trace = ts_view_get_trace(driver->view, TS_SIDE_A);
    const TsTarget pass = ts_table_target(ts_test_table(trace, "passes --cpu=1 --outcome=moved"), 0);
    ts_view_set_pinned(driver->view, "cpu:1/balance", TRUE);
    driver_settle(driver);
    const TsRow *row = driver_row(driver, 0, "cpu:1/balance");
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    click_at(driver_area(driver, 0), ts_frame_x_of(&frame, TS_SIDE_A, pass.range.end) + 7,
             ts_frame_top_of(&frame, row) + row->height - 6);
    click_at(wait_for_detail(driver, "load_balance"), 40, 8);
    wait_for_detail(driver, "load_balance took");
    wait_for_detail(driver, "→ 1");
}

static void test_episode(Driver *driver, gconstpointer fixtures)
{
    const TsTable *episodes = ts_test_table(ts_view_get_trace(driver->view, TS_SIDE_A), "wasted");
    const TsRange episode = ts_table_target(episodes, 0).range;
    ts_view_frame(driver->view, TS_SIDE_A, episode);
    point_at_time(driver, 0, "wasted", ts_range_at(episode, 0.5));
    xdotool("click 1");
    wait_for_detail(driver, "Cores were wasted for");
    wait_for_detail(driver, "Waiting tasks");
    click_at(wait_for_detail(driver, ": moved"), 12, 8);
    wait_for_detail(driver, " took ");
    wait_for_detail(driver, "Outcome");
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/balancing/flag", KPROBES, test_flag);
    driver_add("/balancing/episode", KPROBES, test_episode);
    return g_test_run();
}
