/* From the overview to a late cycle, with the keyboard and the mouse. */
#include "driver.h"

#include "draw/frame.h"
#include "support/lines.h"
#include "ui/panel/pages/chart-view.h"
#include "ui/panel/pages/option-bar.h"
#include "view/shown-path.h"

#define LANE "task:control/cycles"

static gint64 deadline_of_lane(Driver *driver)
{
    const TsLane *lane = ts_row_loaded_lane(driver_row(driver, 0, LANE));
    return lane ? lane->deadline : 0;
}

static void test_first_finding(Driver *driver, gconstpointer fixtures)
{
    WAIT_FOR(find_label(driver->window, "control overran its period"));
    click_widget(find_label(driver->window, "control overran its period"));
    WAIT_FOR(find_label(driver->window, "Cycle of control, 4.11 ms late"));
    g_assert_nonnull(find_label(driver->window, "Priority inversion on a lock held by logger"));
    g_assert_cmpint(ts_range_length(ts_view_get_path(driver->view, TS_SIDE_A).range) / (10 * TS_US), ==, 910);
    WAIT_FOR(deadline_of_lane(driver) == 5 * TS_MS);
    WAIT_FOR(find_widget(driver->window, TS_TYPE_CHART_VIEW, NULL));

    driver_settle(driver);
    g_assert_false(
        TS_IS_CHART_VIEW(gtk_widget_get_next_sibling(find_widget(driver->window, TS_TYPE_CHART_VIEW, NULL))));
    click_widget(find_widget(find_widget(driver->window, TS_TYPE_OPTION_BAR, NULL), GTK_TYPE_ENTRY, NULL));
    xdotool("type 3ms");
    xdotool("key Return");
    WAIT_FOR(deadline_of_lane(driver) == 3 * TS_MS);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/late-cycles/first-finding", "realtime/inversion.dat", test_first_finding);
    return g_test_run();
}
