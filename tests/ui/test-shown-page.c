#include "driver.h"

#include "ui/panel/pages/page.h"
#include "view/saved-view.h"
#include "view/shown-page.h"

static const char *page_in_sight(Driver *driver)
{
    driver_settle(driver);
    GtkWidget *page = find_widget(driver->window, TS_TYPE_PAGE, NULL);
    return page ? gtk_widget_get_name(page) : NULL;
}

static void test_a_view_keeps_its_page_and_report(Driver *driver, gconstpointer fixtures)
{
    g_assert_cmpstr(page_in_sight(driver), ==, "overview");
    click_widget(find_label(find_widget(driver->window, GTK_TYPE_STACK_SWITCHER, NULL), "Latency"));
    WAIT_FOR(!g_str_equal(ts_view_get_page(driver->view), "overview"));
    g_autofree char *first = g_strdup(page_in_sight(driver));
    g_assert_cmpstr(ts_view_get_page(driver->view), ==, first);
    gtk_drop_down_set_selected(find_widget(driver->window, GTK_TYPE_DROP_DOWN, "chooser"), 1);
    g_autofree char *second = g_strdup(ts_view_get_page(driver->view));
    g_assert_cmpstr(second, !=, first);

    const char *path = ts_test_file("kept.timeslice", "", -1);
    g_assert_true(ts_view_save(driver->view, path, NULL));
    ts_view_set_traces(driver->view, NULL, NULL);
    ts_window_open(driver->window, (const char *const[]){path, NULL}, TS_OPEN_INSTEAD);
    g_assert_cmpstr(page_in_sight(driver), ==, second);
    g_assert_cmpuint(gtk_drop_down_get_selected(find_widget(driver->window, GTK_TYPE_DROP_DOWN, "chooser")), ==,
                     1);
}

static void test_a_page_that_is_asked_for_comes_into_sight(Driver *driver, gconstpointer fixtures)
{
    const TsStore *store = ts_trace_store(ts_view_get_trace(driver->view, TS_SIDE_A));
    const gint64 time = ts_store_slot(store, store->n_events / 2)->time;
    xdotool("key F9");
    WAIT_FOR(!page_in_sight(driver));
    ts_view_set_page(driver->view, "of-an-absent-plugin");
    g_assert_null(page_in_sight(driver));

    ts_view_set_highlight(driver->view, TS_SIDE_A, (TsRange){time, time + 1000});
    ts_view_set_page(driver->view, TS_EVENTS_PAGE_NAME);
    g_assert_cmpstr(page_in_sight(driver), ==, "events");
    g_assert_cmpuint(ts_table_grid_get_selected(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL)), ==,
                     ts_store_find_time(store, time));
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/page/kept", "ab-after.dat", test_a_view_keeps_its_page_and_report);
    driver_add("/page/asked-for", "ab-after.dat", test_a_page_that_is_asked_for_comes_into_sight);
    return g_test_run();
}
