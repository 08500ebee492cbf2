/* Finding, arranging and switching lanes. */
#include "driver.h"

#include "view/view-options.h"

#define TRACE "ab-after.dat"
#define ON_LABEL 100

static guint index_of(Driver *driver, const char *key)
{
    return ts_view_find_row(driver->view, 0, TS_SIDE_A, key);
}

static void focus_row(Driver *driver, const char *key)
{
    point_at_row(driver, 0, key, ON_LABEL);
    xdotool("click 1");
    WAIT_FOR(ts_lane_area_focus_index(driver_area(driver, 0)) == index_of(driver, key));
}

static gboolean is_in_sight(Driver *driver, const TsRow *row)
{
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    return row->y >= frame.scroll && row->y + row->height <= frame.scroll + frame.height;
}

static void test_finds_task(Driver *driver, gconstpointer fixtures)
{
    xdotool("key slash");
    WAIT_FOR(GTK_IS_EDITABLE(gtk_window_get_focus(GTK_WINDOW(driver->window))));
    xdotool("type duty10");
    WAIT_FOR(driver_has_row(driver, "task:duty10") && !driver_has_row(driver, "task:duty50"));
    g_assert_false(driver_has_row(driver, "cpu:0"));
    xdotool("key Return");
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), "duty10") && driver_has_row(driver, "cpu:0"));
    WAIT_FOR(is_in_sight(driver, driver_row(driver, 0, "task:duty10")));
    g_assert_true(gtk_widget_has_focus(GTK_WIDGET(driver_area(driver, 0))));
}

static void test_escape_ends_search(Driver *driver, gconstpointer fixtures)
{
    xdotool("key slash");
    WAIT_FOR(GTK_IS_EDITABLE(gtk_window_get_focus(GTK_WINDOW(driver->window))));
    xdotool("type hog");
    WAIT_FOR(!driver_has_row(driver, "cpu:0"));
    xdotool("key Down p Escape");
    WAIT_FOR(driver_has_row(driver, "cpu:0"));
    g_assert_cmpuint(index_of(driver, "task:fifo-hog"), ==, 0);
}

static void test_keys_arrange(Driver *driver, gconstpointer fixtures)
{
    focus_row(driver, "cpu:1");
    xdotool("key alt+Up");
    WAIT_FOR(index_of(driver, "cpu:1") < index_of(driver, "cpu:0"));
    const int height = driver_row(driver, 0, "cpu:1")->height;
    xdotool("key ctrl+Down");
    WAIT_FOR(driver_row(driver, 0, "cpu:1")->height > height);
    const gboolean was_expanded = driver_row(driver, 0, "cpu:1")->is_expanded;
    xdotool("key space");
    WAIT_FOR(driver_row(driver, 0, "cpu:1")->is_expanded != was_expanded);
    xdotool("key h");
    WAIT_FOR(!driver_has_row(driver, "cpu:1"));

    xdotool("key ctrl+l");
    press(driver, "Show 1 Hidden Lane");
    WAIT_FOR(driver_has_row(driver, "cpu:1"));
    xdotool("key alt+r");
    WAIT_FOR(index_of(driver, "cpu:1") > index_of(driver, "cpu:0"));
}

static void test_mouse_arranges(Driver *driver, gconstpointer fixtures)
{
    const TsRow row = *driver_row(driver, 0, "cpu:0");
    point_at(driver_area(driver, 0), ON_LABEL, row.y + row.height - 2);
    drag_by(GDK_BUTTON_PRIMARY, 0, 20);
    WAIT_FOR(driver_row(driver, 0, "cpu:0")->height == row.height + 20);

    point_at_row(driver, 0, "cpu:2", ON_LABEL);
    drag_by(GDK_BUTTON_PRIMARY, 0, row.y - driver_row(driver, 0, "cpu:2")->y);
    WAIT_FOR(index_of(driver, "cpu:2") < index_of(driver, "cpu:0"));

    point_at_row(driver, 0, "cpu:1", ON_LABEL);
    xdotool("click 3");
    press(driver, "Pin to Top");
    WAIT_FOR(driver_row(driver, 0, "cpu:1")->is_pinned);
    g_assert_cmpuint(index_of(driver, "cpu:1"), ==, 0);
}

static void test_scrolls(Driver *driver, gconstpointer fixtures)
{
    TsLaneArea *area = driver_area(driver, 0);
    ts_view_set_expanded(driver->view, "tasks", TRUE);
    driver_settle(driver);
    xdotool("key End");
    WAIT_FOR(ts_lane_area_frame(area).scroll > 0 && is_in_sight(driver, ts_lane_area_focus_row(area)));
    g_assert_cmpuint(ts_lane_area_focus_index(area), ==, ts_view_count_rows(driver->view, 0) - 1);
    xdotool("key Home");
    WAIT_FOR(ts_lane_area_frame(area).scroll == 0);
    point_at(area, 500, 50);
    xdotool("click 5");
    WAIT_FOR(ts_lane_area_frame(area).scroll > 0);
}

static void test_topic_and_option(Driver *driver, gconstpointer fixtures)
{
    xdotool("key ctrl+l");
    WAIT_FOR(find_text(driver->window, "PELT"));
    gtk_widget_grab_focus(gtk_widget_get_ancestor(find_text(driver->window, "PELT"), GTK_TYPE_LIST_BOX_ROW));
    xdotool("key Tab");
    WAIT_FOR(GTK_IS_CHECK_BUTTON(gtk_window_get_focus(GTK_WINDOW(driver->window))));
    GtkWidget *topic = gtk_window_get_focus(GTK_WINDOW(driver->window));
    if (gtk_check_button_get_active(GTK_CHECK_BUTTON(topic)))
        click_widget(topic);
    WAIT_FOR(!driver_has_row(driver, "cpu:0/util_avg") && !driver_has_row(driver, "cpu:0/runnable_avg"));
    click_widget(topic);
    WAIT_FOR(driver_has_row(driver, "cpu:0/util_avg") && driver_has_row(driver, "cpu:0/runnable_avg"));

    gtk_widget_grab_focus(gtk_widget_get_ancestor(find_text(driver->window, "Half-life"), ADW_TYPE_COMBO_ROW));
    xdotool("key Return");
    WAIT_FOR(GTK_IS_POPOVER(gtk_widget_get_native(gtk_window_get_focus(GTK_WINDOW(driver->window)))));
    xdotool("key Down Return");
    WAIT_FOR(ts_view_get_option(driver->view, "half-life"));
}

static const TsRow *find_notice(Driver *driver)
{
    driver_settle(driver);
    for (guint i = 0; i < ts_view_count_rows(driver->view, 0); i++) {
        const TsRow *row = ts_view_get_row(driver->view, 0, i);
        if (row->lane && row->lane->kind == TS_LANE_NOTICE)
            return row;
    }
    return NULL;
}

static void test_copies_command(Driver *driver, gconstpointer fixtures)
{
    ts_view_search_rows(driver->view, "balanc");
    WAIT_FOR(find_notice(driver));
    g_autofree char *key = g_strdup(find_notice(driver)->key);
    point_at_row(driver, 0, key, 500);
    xdotool("click 1");
    WAIT_FOR(g_str_has_prefix(driver->toast, "Copied"));

    g_auto(GValue) value = G_VALUE_INIT;
    g_value_init(&value, G_TYPE_STRING);
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(driver->window));
    g_assert_true(gdk_content_provider_get_value(gdk_clipboard_get_content(clipboard), &value, NULL));
    g_assert_nonnull(strstr(g_value_get_string(&value), "timeslice record"));
}

static void test_asks_for_capacities(Driver *driver, gconstpointer fixtures)
{
    g_assert_null(find_notice(driver));
    ts_view_switch_lanes(driver->view, "simulated_pelt", TRUE);
    WAIT_FOR(find_notice(driver));
    g_autofree char *key = g_strdup(find_notice(driver)->key);
    g_assert_false(driver_has_row(driver, "cpu:0/util_avg"));
    point_at_row(driver, 0, key, 500);
    xdotool("click 1");
    WAIT_FOR(GTK_IS_EDITABLE(gtk_window_get_focus(GTK_WINDOW(driver->window))));
    xdotool("type 447,1024");
    xdotool("key Return");
    WAIT_FOR(!driver_has_row(driver, key));
    ts_view_switch_lanes(driver->view, "util_avg", TRUE);
    g_assert_cmpint(driver_row(driver, 0, "cpu:0/util_avg")->lane->kind, ==, TS_LANE_CURVES);

    press(driver, "Signals");
    WAIT_FOR(find_text(driver->window, "Simulated curves come from"));
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/lanes/finds-task", TRACE, test_finds_task);
    driver_add("/lanes/escape-ends-search", TRACE, test_escape_ends_search);
    driver_add("/lanes/keys-arrange", TRACE, test_keys_arrange);
    driver_add("/lanes/mouse-arranges", TRACE, test_mouse_arranges);
    driver_add("/lanes/scrolls", TRACE, test_scrolls);
    driver_add("/lanes/topic-and-option", TRACE, test_topic_and_option);
    driver_add("/lanes/copies-command", TRACE, test_copies_command);
    driver_add("/lanes/asks-for-capacities", "pelt/unequal-cpus.txt", test_asks_for_capacities);
    return g_test_run();
}
