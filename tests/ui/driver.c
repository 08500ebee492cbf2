#include "driver.h"

#include "ui/application.h"

#define DOUBLE_CLICK_MS 5000

static void keep_toast(Driver *driver, GVariant *text)
{
    g_free(driver->toast);
    driver->toast = g_variant_dup_string(text, NULL);
}

static void watch_toasts(Driver *driver, GActionMap *actions)
{
    driver->toast = g_strdup("");
    g_signal_connect_swapped(g_action_map_lookup_action(actions, "toast"), "activate", G_CALLBACK(keep_toast),
                             driver);
}

/* The whole window. */

static GtkApplication *start_application(void)
{
    static GtkApplication *application;
    if (!application) {
        application = GTK_APPLICATION(ts_application_new());
        g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
        g_object_set(gtk_settings_get_default(), "gtk-double-click-time", DOUBLE_CLICK_MS, NULL);
    }
    return application;
}

void driver_settle(Driver *driver)
{
    WAIT_FOR(!ts_window_is_opening(driver->window));
    settle(driver->window);
}

static void set_up(Driver *driver, gconstpointer fixtures)
{
    xdotool("mousemove 1690 1090");
    driver->window = ts_window_new(start_application(), FALSE);
    driver->view = g_object_ref(ts_window_view(driver->window));
    watch_toasts(driver, G_ACTION_MAP(driver->window));

    g_auto(GStrv) paths = g_strsplit(fixtures, " ", -1);
    for (guint i = 0; paths[i]; i++) {
        g_autofree char *name = paths[i];
        paths[i] = g_strdup(ts_test_fixture("%s", name));
    }
    if (paths[0])
        ts_window_open(driver->window, (const char *const *)paths, TS_OPEN_INSTEAD);
    gtk_window_present(GTK_WINDOW(driver->window));
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
    driver_settle(driver);
    g_assert_cmpuint(ts_view_count_sides(driver->view), ==, g_strv_length(paths));
}

/* Every test also shows that a closed window lets go of its view. */
static void tear_down(Driver *driver, gconstpointer fixtures)
{
    g_signal_handlers_disconnect_by_data(g_action_map_lookup_action(G_ACTION_MAP(driver->window), "toast"),
                                         driver);
    g_object_add_weak_pointer(G_OBJECT(driver->view), (gpointer *)&driver->view);
    g_object_unref(driver->view);
    gtk_window_close(GTK_WINDOW(driver->window));
    WAIT_FOR(!driver->view);
    g_free(driver->toast);
}

void driver_add(const char *path, const char *fixtures, void (*test)(Driver *driver, gconstpointer fixtures))
{
    g_test_add(path, Driver, fixtures, set_up, test, tear_down);
}

TsLaneArea *driver_area(Driver *driver, guint pane)
{
    return ts_timeline_area(ts_window_timeline(driver->window), pane);
}

const TsRow *driver_row(Driver *driver, guint pane, const char *key)
{
    WAIT_FOR(ts_view_find_row(driver->view, pane, pane, key) != TS_NO_ROW);
    return ts_view_get_row(driver->view, pane, ts_view_find_row(driver->view, pane, pane, key));
}

gboolean driver_has_row(Driver *driver, const char *key)
{
    return ts_view_find_row(driver->view, 0, TS_SIDE_A, key) != TS_NO_ROW;
}

void point_at_row(Driver *driver, guint pane, const char *key, double x)
{
    driver_settle(driver);
    const TsRow *row = driver_row(driver, pane, key);
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, pane));
    point_at(driver_area(driver, pane), x, ts_frame_top_of(&frame, row) + row->height / 2.0);
}

void point_at_time(Driver *driver, guint pane, const char *key, gint64 time)
{
    driver_settle(driver);
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, pane));
    point_at_row(driver, pane, key, ts_frame_x_of(&frame, pane, time));
}

gint64 visible_length(Driver *driver, TsSide side)
{
    return ts_range_length(ts_view_get_range(driver->view, side));
}

const char *picked_name(Driver *driver, TsSide side)
{
    const TsTask *task = ts_view_get_picked_task(driver->view, side);
    return task ? task->name : "";
}

const char *title_of(Driver *driver)
{
    return gtk_window_get_title(GTK_WINDOW(driver->window));
}

void press(Driver *driver, const char *text)
{
    WAIT_FOR(find_text(driver->window, text));
    click_widget(find_text(driver->window, text));
}

/* The panel alone. */

static void free_panel(gpointer data)
{
    Driver *driver = data;
    g_object_unref(driver->view);
    g_free(driver->toast);
    g_free(driver);
}

Driver *driver_new_panel(TsTrace *a, TsTrace *b)
{
    Driver *driver = g_new0(Driver, 1);
    g_test_queue_destroy(free_panel, driver);
    driver->view = ts_view_new();
    driver->panel = ts_panel_new(driver->view);
    g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), &(GActionEntry){"toast", NULL, "s"}, 1, NULL);
    watch_toasts(driver, G_ACTION_MAP(actions));
    gtk_widget_insert_action_group(GTK_WIDGET(show_alone(driver->panel)), "win", G_ACTION_GROUP(actions));
    ts_view_set_traces(driver->view, a, b);
    settle(driver->panel);
    return driver;
}

TsTableGrid *driver_show_page(Driver *driver, const char *page)
{
    gtk_stack_set_visible_child_name(find_widget(driver->panel, GTK_TYPE_STACK, "pages"), page);
    settle(driver->panel);
    return find_widget(driver->panel, TS_TYPE_TABLE_GRID, NULL);
}

const char *driver_cell(Driver *driver, guint row, const char *key)
{
    settle(driver->panel);
    TsTable *table = ts_table_grid_get_table(find_widget(driver->panel, TS_TYPE_TABLE_GRID, NULL));
    int column = ts_table_find_column(table, key);
    g_assert_cmpint(column, >=, 0);
    g_assert_cmpuint(row, <, ts_table_n_rows(table));
    g_autoptr(GString) scratch = g_string_new(NULL);
    char *text =
        ts_cell_format(ts_table_cell(table, row, column, scratch), ts_table_column(table, column)->type);
    g_test_queue_free(text);
    return text;
}

static void set_flag(gboolean *flag)
{
    *flag = TRUE;
}

void click_table_row(TsTableGrid *grid, guint row)
{
    ts_table_grid_reveal(grid, row);
    settle(grid);
    int y = 0;
    while (ts_table_grid_row_at(grid, y) != row)
        g_assert_cmpint(++y, <, gtk_widget_get_height(GTK_WIDGET(grid)));
    gboolean is_picked = FALSE;
    gulong handler = g_signal_connect_swapped(grid, "row-picked", G_CALLBACK(set_flag), &is_picked);
    click_at(grid, 40, y + 4);
    WAIT_FOR(g_atomic_int_get(&is_picked));
    g_signal_handler_disconnect(grid, handler);
    settle(grid);
}
