#include "driver.h"

static TsTable *table_in_sight(Driver *driver)
{
    driver_settle(driver);
    return ts_table_grid_get_table(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL));
}

static TsTable *turn_to(Driver *driver, const char *tab)
{
    click_widget(find_label(find_widget(driver->window, GTK_TYPE_STACK_SWITCHER, NULL), tab));
    return table_in_sight(driver);
}

static TsTable *search_for(Driver *driver, const char *text)
{
    click_widget(find_text(driver->window, "Find a Task"));
    driver_settle(driver);
    xdotool("key ctrl+a");
    xdotool("type '%s'", text);
    WAIT_FOR(g_strcmp0(ts_view_get_search(driver->view), text) == 0);
    return table_in_sight(driver);
}

/* The rows whose cell is shown as `text`. */
static guint count_rows_with(TsTable *table, const char *key, const char *text)
{
    const int column = ts_table_find_column(table, key);
    g_autoptr(GString) scratch = g_string_new(NULL);
    guint count = 0;
    for (guint row = 0; row < ts_table_n_rows(table); row++) {
        g_autofree char *shown =
            ts_cell_format(ts_table_cell(table, row, column, scratch), ts_table_column(table, column)->type);
        count += g_str_equal(shown, text);
    }
    return count;
}

static void test_by_name_and_tid(Driver *driver, gconstpointer fixtures)
{
    const guint n_all = ts_table_n_rows(turn_to(driver, "Tasks"));
    TsTable *table = search_for(driver, "FIFO-h");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 1);
    g_assert_cmpuint(count_rows_with(table, "comm", "fifo-hog"), ==, 1);
    g_autofree char *count = g_strdup_printf("“FIFO-h” keeps 1 of %u rows", n_all);
    g_assert_nonnull(find_label(driver->window, count));

    table = search_for(driver, "393");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 1);
    g_assert_cmpuint(count_rows_with(table, "tid", "393"), ==, 1);
    g_assert_cmpuint(ts_table_n_rows(search_for(driver, "no such task")), ==, 0);
    g_assert_nonnull(find_label(driver->window, "keeps 0 of"));

    xdotool("key Escape");
    WAIT_FOR(!ts_view_get_search(driver->view));
    g_assert_cmpuint(ts_table_n_rows(table_in_sight(driver)), ==, n_all);
    g_assert_null(find_label(driver->window, "The search for"));
}

static void test_by_cpu_on_every_page(Driver *driver, gconstpointer fixtures)
{
    const guint n_events = count_rows_with(turn_to(driver, "Events"), "cpu", "2");
    g_assert_cmpuint(n_events, >, 0);
    TsTable *table = search_for(driver, "cpu 2");
    g_assert_cmpuint(ts_table_n_rows(table), ==, n_events);
    g_assert_cmpuint(count_rows_with(table, "cpu", "2"), ==, n_events);

    table = turn_to(driver, "CPUs");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 1);
    g_assert_cmpuint(count_rows_with(table, "cpu", "2"), ==, 1);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/table-search/name-and-tid", "ab-after.dat", test_by_name_and_tid);
    driver_add("/table-search/cpu", "ab-after.dat", test_by_cpu_on_every_page);
    return g_test_run();
}
