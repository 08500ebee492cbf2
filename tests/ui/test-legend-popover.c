/* The window's legend, with real input. */
#include "driver.h"

#include "draw/legend.h"
#include "ui/bars/legend-popover.h"
#include "ui/timeline/timeline.h"

static GtkWidget *find_legend(Driver *driver)
{
    return find_widget(driver->window, TS_TYPE_LEGEND_POPOVER, NULL);
}

static void test_tells_what_is_on_screen(Driver *driver, gconstpointer fixtures)
{
    xdotool("key l");
    WAIT_FOR(find_legend(driver) && find_label(find_legend(driver), "fifo-hog"));
    GtkWidget *entry = gtk_window_get_focus(GTK_WINDOW(driver->window));
    g_assert_true(GTK_IS_FLOW_BOX_CHILD(entry));
    g_assert_true(gtk_test_accessible_has_property(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_PROPERTY_LABEL));
    xdotool("key l");
    WAIT_FOR(!find_legend(driver));

    ts_view_search_rows(driver->view, "duty10");
    press(driver, "Legend");
    WAIT_FOR(find_legend(driver) && find_label(find_legend(driver), "Tasks"));
    g_assert_null(find_label(find_legend(driver), "fifo-hog"));
    xdotool("key Escape");
    WAIT_FOR(!find_legend(driver));
}

/* Which CPUs are open depends on the pane's height, and so what is in sight. */
static void test_has_the_rows_of_the_pane(Driver *driver, gconstpointer fixtures)
{
    gtk_window_set_default_size(GTK_WINDOW(driver->window), 1000, 520);
    WAIT_FOR(gtk_widget_get_height(GTK_WIDGET(driver->window)) <= 520);
    driver_settle(driver);
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    g_autoptr(GArray) groups =
        ts_legend_collect(ts_lane_area_painter(driver_area(driver, 0)), &frame, 1, 1, 17);
    xdotool("key l");
    WAIT_FOR(find_legend(driver) && find_label(find_legend(driver), "Tasks"));
    TS_FOR_EACH (const TsLegendGroup, group, groups)
        TS_FOR_EACH (const TsLegendEntry, entry, group->entries)
            g_assert_true(entry->swatch.shape == TS_SHAPE_NONE || find_label(find_legend(driver), entry->name));
    xdotool("key Escape");
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/legend/on-screen", "ab-after.dat", test_tells_what_is_on_screen);
    driver_add("/legend/rows-of-the-pane", "ab-after.dat", test_has_the_rows_of_the_pane);
    return g_test_run();
}
