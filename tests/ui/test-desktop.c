/* What the window keeps between runs, and what it asks of the desktop. */
#include "driver.h"

#include "base/paths.h"

#include <glib/gstdio.h>

static void test_the_maximised_state_comes_back(Driver *driver, gconstpointer fixtures)
{
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(driver->window));
    const int usual_width = gtk_widget_get_width(GTK_WIDGET(driver->window));
    for (guint run = 0; run < 3; run++) {
        GtkWindow *window = GTK_WINDOW(ts_window_new(application, FALSE));
        gtk_window_present(window);
        WAIT_FOR(gtk_window_is_active(window));
        settle(window);
        const gboolean is_maximised = run == 1;
        g_assert_cmpint(gtk_window_is_maximized(window), ==, is_maximised);
        WAIT_FOR((gtk_widget_get_width(GTK_WIDGET(window)) > usual_width) == is_maximised);
        if (run < 2) {
            point_at(find_widget(window, ADW_TYPE_WINDOW_TITLE, NULL), 4, 4);
            xdotool("click --repeat 2 --delay 20 1");
            WAIT_FOR((gtk_widget_get_width(GTK_WIDGET(window)) > usual_width) != is_maximised);
            settle(window);
        }
        gtk_window_close(window);
    }
}

static const char *copy_fixture(const char *folder, const char *subfolder)
{
    char *path = g_build_filename(folder, subfolder, "out", "trace.dat", NULL);
    g_test_queue_free(path);
    g_autofree char *parent = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(parent, 0700), ==, 0);
    g_assert_cmpint(symlink(ts_test_fixture("basic.dat"), path), ==, 0);
    return path;
}

static void test_recent_tells_traces_and_views_apart(Driver *driver, gconstpointer fixtures)
{
    const char *folder = ts_test_folder();
    ts_window_open(driver->window,
                   (const char *const[]){copy_fixture(folder, "monday"), copy_fixture(folder, "friday"), NULL},
                   TS_OPEN_INSTEAD);
    driver_settle(driver);
    ts_view_set_filter(driver->view, "sched_waking");
    g_autofree char *view = g_build_filename(folder, "stall.timeslice", NULL);
    g_action_group_activate_action(G_ACTION_GROUP(driver->window), "write-view",
                                   g_variant_new_bytestring(view));
    WAIT_FOR(*driver->toast);
    ts_view_set_filter(driver->view, NULL);
    g_action_group_activate_action(G_ACTION_GROUP(driver->window), "close-traces", NULL);
    driver_settle(driver);

    g_assert_cmpstr(gtk_label_get_text(find_label(driver->window, "monday/out/trace")), ==,
                    "monday/out/trace.dat");
    g_assert_cmpstr(gtk_label_get_text(find_label(driver->window, "friday/out/trace")), ==,
                    "friday/out/trace.dat");
    GtkWidget *row =
        gtk_widget_get_ancestor(find_label(driver->window, "stall.timeslice"), GTK_TYPE_LIST_BOX_ROW);
    g_assert_nonnull(find_label(row, "Saved view"));
    press(driver, "stall.timeslice");
    WAIT_FOR(ts_view_count_sides(driver->view) == 2);
    g_assert_cmpstr(ts_view_get_filter(driver->view), ==, "sched_waking");
}

/* The only handler is the test's own: see main(). */
static void test_help_opens_the_manual(Driver *driver, gconstpointer fixtures)
{
    g_assert_null(g_app_info_get_default_for_type("text/html", FALSE));
    g_autofree char *manual = ts_manual_path();
    xdotool("key F1");
    WAIT_FOR(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
    ts_assert_has_text(adw_message_dialog_get_body(find_dialog(ADW_TYPE_MESSAGE_DIALOG)), manual);
    xdotool("key Return");
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));

    g_autofree char *opened = g_build_filename(ts_test_folder(), "opened", NULL);
    g_autofree char *command = g_strdup_printf("ln -s %%f '%s'", opened);
    g_autoptr(GAppInfo) handler =
        g_app_info_create_from_commandline(command, "Mock", G_APP_INFO_CREATE_NONE, NULL);
    g_assert_true(g_app_info_set_as_default_for_type(handler, "text/html", NULL));
    xdotool("key F1");
    WAIT_FOR(g_file_test(opened, G_FILE_TEST_IS_SYMLINK));
    ts_assert_has_text(ts_test_contents(opened), "<title>Timeslice</title>");
    g_app_info_delete(handler);
    g_app_info_reset_type_associations("text/html");
}

static void assert_link_works(const char *folder, const char *page, const char *link)
{
    g_auto(GStrv) parts = g_strsplit(link, "#", 2);
    g_autofree char *path = g_build_filename(folder, *parts[0] ? parts[0] : page, NULL);
    g_autofree char *anchor = parts[1] ? g_strdup_printf(" id=\"%s\"", parts[1]) : NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || (anchor && !strstr(ts_test_contents(path), anchor)))
        g_test_fail_printf("%s has a broken link to %s", page, link);
}

static void test_the_links_of_the_manual_work(void)
{
    g_autofree char *index = ts_manual_path();
    g_autofree char *folder = g_path_get_dirname(index);
    g_autoptr(GDir) pages = g_dir_open(folder, 0, NULL);
    g_autoptr(GRegex) links = g_regex_new("<(?:a href|img src)=\"(?!https?:)([^\"]+)\"", 0, 0, NULL);
    guint n_links = 0;
    for (const char *page; (page = g_dir_read_name(pages));) {
        if (!g_str_has_suffix(page, ".html"))
            continue;
        g_autofree char *path = g_build_filename(folder, page, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(links, ts_test_contents(path), 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *link = g_match_info_fetch(match, 1);
            assert_link_works(folder, page, link);
            n_links++;
        }
    }
    g_assert_cmpuint(n_links, >, 100);
}

/* Leaves GTK its icons, types and schemas, but no application that could open a page. */
static void hide_applications(void)
{
    static const char *const kept[] = {"glib-2.0", "icons", "mime"};
    g_autofree char *folder = g_build_filename(g_getenv("G_TEST_BUILDDIR"), "home", "bare-share", NULL);
    g_mkdir_with_parents(folder, 0700);
    for (guint i = 0; i < G_N_ELEMENTS(kept); i++) {
        g_autofree char *system = g_build_filename("/usr/share", kept[i], NULL);
        g_autofree char *link = g_build_filename(folder, kept[i], NULL);
        g_unlink(link);
        g_assert_cmpint(symlink(system, link), ==, 0);
    }
    g_setenv("XDG_DATA_DIRS", folder, TRUE);
}

int main(int argc, char **argv)
{
    hide_applications();
    display_init(&argc, &argv);
    g_test_add_func("/desktop/manual-links", test_the_links_of_the_manual_work);
    driver_add("/desktop/help", "", test_help_opens_the_manual);
    driver_add("/desktop/recent", "", test_recent_tells_traces_and_views_apart);
    driver_add("/desktop/maximised", "", test_the_maximised_state_comes_back);
    return g_test_run();
}
