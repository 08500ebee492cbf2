/* Opening and saving through GTK's file chooser. */
#include "driver.h"

#include "ui/recent.h"

/* Puts a path into the file chooser that `keys` open, and accepts it. */
static void choose_path(Driver *driver, const char *keys, const char *path)
{
    xdotool("key %s", keys);
    answer_chooser(path);
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
    driver_settle(driver);
}

static void test_file_then_recent(Driver *driver, gconstpointer fixtures)
{
    const char *path = ts_test_fixture("basic.dat");
    choose_path(driver, "ctrl+o", path);
    g_assert_cmpstr(title_of(driver), ==, "basic.dat");
    g_assert_nonnull(find_text(driver->window, "4 CPUs"));
    g_assert_true(driver_has_row(driver, "cpu:3"));

    g_action_group_activate_action(G_ACTION_GROUP(driver->window), "close-traces", NULL);
    press(driver, "basic.dat");
    WAIT_FOR(g_str_equal(title_of(driver), "basic.dat"));

    g_action_group_activate_action(G_ACTION_GROUP(driver->window), "close-traces", NULL);
    press(driver, "Remove From the List");
    WAIT_FOR(!find_text(driver->window, "basic.dat"));
    g_auto(GStrv) recent = ts_recent_list();
    g_assert_false(g_strv_contains((const char *const *)recent, path));
}

static void test_folder(Driver *driver, gconstpointer fixtures)
{
    const char *path = ts_test_fixture("lttng-analyses");
    choose_path(driver, "ctrl+shift+o", path);
    g_assert_cmpstr(title_of(driver), ==, "lttng-analyses");

    g_autofree char *folder =
        g_path_get_dirname(ts_test_file("trace.txt", "  bash-136  [005] d..2.  0.000001: e:\n", -1));
    choose_path(driver, "ctrl+shift+o", folder);
    g_assert_nonnull(find_text(driver->window, "6 CPUs"));
}

static void test_second_by_dialog(Driver *driver, gconstpointer fixtures)
{
    const char *path = ts_test_fixture("ab-after.dat");
    choose_path(driver, "ctrl+d", path);
    g_assert_cmpstr(title_of(driver), ==, "ab-before.dat and ab-after.dat");
}

static void test_saved_view(Driver *driver, gconstpointer fixtures)
{
    g_autofree char *path = g_build_filename(ts_test_folder(), "look.timeslice", NULL);
    const char *other = ts_test_fixture("basic.dat");
    point_at_row(driver, 0, "cpu:2", 400);
    xdotool("click 1 key w w p m");
    WAIT_FOR(ts_view_get_markers(driver->view, TS_SIDE_A)->len == 1);
    const TsRange range = ts_view_get_range(driver->view, TS_SIDE_A);
    choose_path(driver, "ctrl+s", path);
    WAIT_FOR(g_str_equal(driver->toast, "View saved"));

    ts_window_open(driver->window, (const char *const[]){other, NULL}, TS_OPEN_INSTEAD);
    driver_settle(driver);
    ts_view_reset_rows(driver->view);
    ts_window_open(driver->window, (const char *const[]){path, NULL}, TS_OPEN_BESIDE);
    g_assert_true(driver_row(driver, 0, "cpu:2")->is_pinned);
    g_assert_cmpstr(title_of(driver), ==, "basic.dat");

    choose_path(driver, "ctrl+o", path);
    g_assert_cmpstr(title_of(driver), ==, "ab-before.dat and ab-after.dat");
    g_assert_cmpint(ts_view_get_range(driver->view, TS_SIDE_A).begin, ==, range.begin);
    g_assert_cmpint(ts_view_get_range(driver->view, TS_SIDE_A).end, ==, range.end);
    g_assert_cmpuint(ts_view_get_markers(driver->view, TS_SIDE_A)->len, ==, 1);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/choosers/file-then-recent", "", test_file_then_recent);
    driver_add("/choosers/folder", "", test_folder);
    driver_add("/choosers/second-by-dialog", "ab-before.dat", test_second_by_dialog);
    driver_add("/choosers/saved-view", "ab-before.dat ab-after.dat", test_saved_view);
    return g_test_run();
}
