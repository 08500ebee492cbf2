/* The window's legend, with real input. */
#include "driver.h"

#include "ui/bars/legend-popover.h"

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

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/legend/on-screen", "ab-after.dat", test_tells_what_is_on_screen);
    return g_test_run();
}
