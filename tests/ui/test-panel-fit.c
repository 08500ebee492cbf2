/* What does not fit the panel can still be reached. */
#include "driver.h"

#include "ui/panel/table/table-row.h"
#include "view/shown-page.h"

#define NARROW_WIDTH 640

static Driver *open_narrow_panel(void)
{
    Driver *driver = driver_new_panel(ts_test_load_fixture("ab-after.dat"), NULL);
    gtk_window_set_default_size(GTK_WINDOW(gtk_widget_get_root(driver->panel)), NARROW_WIDTH, 360);
    WAIT_FOR(gtk_widget_get_width(driver->panel) <= NARROW_WIDTH);
    settle(driver->panel);
    return driver;
}

static void test_long_notes_can_be_read_whole(void)
{
    Driver *driver = open_narrow_panel();
    TsTableGrid *grid = driver_show_page(driver, "Signals");
    click_widget(find_widget(driver->panel, GTK_TYPE_MENU_BUTTON, "read_all"));
    WAIT_FOR(find_widget(driver->panel, GTK_TYPE_LABEL, "all_notes"));
    GtkLabel *label = find_widget(driver->panel, GTK_TYPE_LABEL, "all_notes");
    for (const char *const *note = ts_table_notes(ts_table_grid_get_table(grid)); *note; note++)
        ts_assert_has_text(gtk_label_get_text(label), *note);
    xdotool("key Escape");
    driver_show_page(driver, "CPUs");
    g_assert_null(find_widget(driver->panel, GTK_TYPE_MENU_BUTTON, "read_all"));
}

static void test_the_shown_tab_is_in_sight(void)
{
    Driver *driver = open_narrow_panel();
    GtkWidget *tab = find_label(find_widget(driver->panel, GTK_TYPE_STACK_SWITCHER, NULL), "Events");
    graphene_rect_t bounds;
    g_assert_true(gtk_widget_compute_bounds(tab, driver->panel, &bounds));
    g_assert_cmpfloat(bounds.origin.x, >, NARROW_WIDTH);
    ts_view_set_page(driver->view, TS_EVENTS_PAGE_NAME);
    settle(driver->panel);
    g_assert_true(gtk_widget_compute_bounds(tab, driver->panel, &bounds));
    g_assert_cmpfloat(bounds.origin.x + bounds.size.width, <=, NARROW_WIDTH);
}

/* The grid scrolls itself in the frame in which the timeline and the details are laid out. */
static void test_a_table_that_scrolled_itself_is_not_blank(Driver *driver, gconstpointer fixtures)
{
    const TsRange all = ts_view_get_range(driver->view, TS_SIDE_A);
    ts_view_set_page(driver->view, TS_EVENTS_PAGE_NAME);
    driver_settle(driver);
    TsTableGrid *grid = find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL);
    for (guint step = 1; step < 5; step++) {
        point_at_time(driver, 0, "cpu:1", ts_range_at(all, step / 5.0));
        xdotool("click 1");
        driver_settle(driver);
        point_at(grid, 300, 80);
        xdotool("click --repeat 5 --delay 1 5");
        driver_settle(driver);
        GtkWidget *row = gtk_widget_pick(GTK_WIDGET(grid), 300, 80, GTK_PICK_DEFAULT);
        g_assert_true(TS_IS_TABLE_ROW(row));
        g_autofree char *text = ts_table_grid_dup_row_text(grid, ts_table_grid_row_at(grid, 80));
        g_assert_nonnull(text);
    }
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    g_test_add_func("/panel-fit/notes", test_long_notes_can_be_read_whole);
    g_test_add_func("/panel-fit/tab", test_the_shown_tab_is_in_sight);
    driver_add("/panel-fit/scrolled-table", "ab-after.dat", test_a_table_that_scrolled_itself_is_not_blank);
    return g_test_run();
}
