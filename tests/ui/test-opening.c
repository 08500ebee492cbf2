/* Getting a trace into the window, and out again. */
#include "driver.h"

#include "base/paths.h"
#include "support/programs.h"
#include "view/shown-page.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

static void open_path(Driver *driver, const char *path)
{
    ts_window_open(driver->window, (const char *const[]){path, NULL}, TS_OPEN_INSTEAD);
}

static void test_example(Driver *driver, gconstpointer fixtures)
{
    press(driver, "Try the Example");
    WAIT_FOR(driver_has_row(driver, "cpu:0/util_avg"));
}

static void drop_path(Driver *driver, const char *path, int x)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *uri = g_file_get_uri(file);
    g_autoptr(GBytes) list = g_bytes_new(uri, strlen(uri));
    g_autoptr(GdkContentProvider) content = gdk_content_provider_new_for_bytes("text/uri-list", list);
    GtkDragSource *source = gtk_drag_source_new();
    gtk_drag_source_set_content(source, content);
    GtkWidget *origin =
        g_object_new(GTK_TYPE_WINDOW, "child", gtk_label_new("Something to drag"), "decorated", FALSE, NULL);
    gtk_widget_add_controller(origin, GTK_EVENT_CONTROLLER(source));
    gtk_window_present(GTK_WINDOW(origin));
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(origin)));

    point_at(origin, 10, 10);
    xdotool("mousedown 1");
    for (int step = 0; !gtk_drag_source_get_drag(source); step++)
        point_at(origin, 40 + step % 2, 40);
    for (int step = 0; !find_text(driver->window, "Drop to Open"); step++)
        point_at(driver->window, x + step % 2, 500);
    point_at(driver->window, x, 510);
    xdotool("mouseup 1");
    WAIT_FOR(!gtk_drag_source_get_drag(source));
    gtk_window_destroy(GTK_WINDOW(origin));
}

static void drop(Driver *driver, const char *fixture, int x)
{
    const char *path = ts_test_fixture("%s", fixture);
    drop_path(driver, path, x);
}

static void link_fixture(const char *folder, const char *name, const char *fixture)
{
    const char *target = ts_test_fixture("%s", fixture);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_assert_no_errno(symlink(target, path));
}

static void test_dropped_folder(Driver *driver, gconstpointer fixtures)
{
    const char *folder = ts_test_folder();
    link_fixture(folder, "trace.dat", "basic.dat");
    drop_path(driver, folder, 400);
    WAIT_FOR(driver_has_row(driver, "cpu:3"));
}

static GtkWindow *wait_for_choice(void)
{
    WAIT_FOR(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
    GtkWindow *dialog = find_dialog(ADW_TYPE_MESSAGE_DIALOG);
    g_assert_nonnull(find_text(dialog, "holds 2 traces"));
    return dialog;
}

static void test_choice(Driver *driver, gconstpointer fixtures)
{
    const char *folder = ts_test_folder();
    link_fixture(folder, "<b>one & only.dat", "ab-before.dat");
    link_fixture(folder, "two.dat", "ab-after.dat");

    open_path(driver, folder);
    wait_for_choice();
    xdotool("key Escape");
    WAIT_FOR(!ts_window_is_opening(driver->window));
    g_assert_cmpstr(title_of(driver), ==, "basic.dat");

    ts_window_open(driver->window, (const char *const[]){folder, NULL}, TS_OPEN_BESIDE);
    click_widget(find_text(wait_for_choice(), "<b>one & only.dat"));
    WAIT_FOR(g_str_equal(title_of(driver), "basic.dat and <b>one & only.dat"));

    /* Each of two folders is asked about in turn. */
    ts_window_open(driver->window, (const char *const[]){folder, folder, NULL}, TS_OPEN_INSTEAD);
    wait_for_choice();
    xdotool("key Down Return");
    wait_for_choice();
    xdotool("key Return");
    WAIT_FOR(g_str_equal(title_of(driver), "two.dat and <b>one & only.dat"));

    /* Opening something else withdraws the question. */
    open_path(driver, folder);
    wait_for_choice();
    const char *other = ts_test_fixture("basic.dat");
    open_path(driver, other);
    WAIT_FOR(g_str_equal(title_of(driver), "basic.dat"));
    g_assert_null(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
}

static void test_drops(Driver *driver, gconstpointer fixtures)
{
    drop(driver, "ab-before.dat", 1100);
    WAIT_FOR(g_str_equal(title_of(driver), "ab-before.dat"));
    drop(driver, "ab-after.dat", 1100);
    WAIT_FOR(g_str_equal(title_of(driver), "ab-before.dat and ab-after.dat"));
    drop(driver, "basic.dat", 400);
    WAIT_FOR(g_str_equal(title_of(driver), "basic.dat"));
}

static void test_error_keeps_trace(Driver *driver, gconstpointer fixtures)
{
    open_path(driver, ts_test_file("<b>notes & more", "Not a trace.\n", -1));
    WAIT_FOR(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_nonnull(find_text(find_dialog(ADW_TYPE_MESSAGE_DIALOG), "<b>notes & more"));
    xdotool("key Return");
    WAIT_FOR(!find_dialog(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_cmpstr(title_of(driver), ==, "basic.dat");
    g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(driver_area(driver, 0))));
}

static void test_says_what_is_lacking(Driver *driver, gconstpointer fixtures)
{
    open_path(driver, ts_test_file("<i>quiet", "sh-7 [000] .... 1.000000: tracing_mark_write: hello\n", -1));
    driver_settle(driver);
    GtkWidget *warning = find_text(driver->window, "no sched_switch events");
    g_assert_nonnull(warning);
    xdotool("key w d f m End Return n b ctrl+Right");
    press(driver, "Dismiss");
    WAIT_FOR(!gtk_widget_get_mapped(warning));
}

/* A pipe that nobody writes to is a trace that loads for as long as the test likes. */
static char *make_pipe(void)
{
    char *path = g_build_filename(ts_test_folder(), "pipe", NULL);
    g_assert_no_errno(mkfifo(path, 0600));
    return path;
}

static int wait_for_reader(const char *pipe)
{
    int fd;
    WAIT_FOR((fd = open(pipe, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0);
    return fd;
}

static gboolean has_reader(int fd)
{
    struct pollfd watch = {fd};
    return poll(&watch, 1, 0) == 0;
}

static void test_cancel(Driver *driver, gconstpointer fixtures)
{
    g_autofree char *pipe = make_pipe();
    open_path(driver, pipe);
    const int fd = wait_for_reader(pipe);
    press(driver, "Cancel");
    WAIT_FOR(!has_reader(fd));
    close(fd);
    driver_settle(driver);
    g_assert_true(gtk_widget_has_focus(GTK_WIDGET(driver_area(driver, 0))));
    g_assert_null(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
}

static void test_help_windows(Driver *driver, gconstpointer fixtures)
{
    xdotool("key ctrl+question");
    WAIT_FOR(find_dialog(GTK_TYPE_SHORTCUTS_WINDOW));
    g_assert_nonnull(find_text(find_dialog(GTK_TYPE_SHORTCUTS_WINDOW), "Go back or forward"));
    xdotool("key Escape");
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
    gtk_widget_activate_action(GTK_WIDGET(driver->window), "app.about", NULL);
    WAIT_FOR(find_dialog(ADW_TYPE_ABOUT_WINDOW));
    xdotool("key Escape");
    WAIT_FOR(!find_dialog(ADW_TYPE_ABOUT_WINDOW));
}

/* The window closes as the test ends, and the entry then loses the keyboard. */
static void test_closes_while_typing(Driver *driver, gconstpointer fixtures)
{
    ts_view_set_page(driver->view, "wasted");
    driver_settle(driver);
    click_widget(find_widget(driver->window, GTK_TYPE_MENU_BUTTON, "more-options"));
    WAIT_FOR(find_widget(driver->window, GTK_TYPE_ENTRY, "cpu"));
    xdotool("type 1");
    WAIT_FOR(g_str_equal(gtk_editable_get_text(find_widget(driver->window, GTK_TYPE_ENTRY, "cpu")), "1"));
}

static gboolean is_active_window(const char *title)
{
    g_autofree char *active = NULL;
    g_autofree char *complaint = NULL;
    g_assert_true(
        g_spawn_command_line_sync("xdotool getactivewindow getwindowname", &active, &complaint, NULL, NULL));
    return g_str_equal(g_strchomp(active), title);
}

/* Starts the program as a user does, and quits it once its window has that title. */
static void run_and_quit(const char *title, const char *first, const char *second, const char *pipe)
{
    g_autofree char *program = ts_private_path("timeslice");
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_setenv(launcher, "G_DEBUG", "fatal-warnings", TRUE);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawn(launcher, NULL, program, "--no-cache", first, second, NULL);
    const int fd = pipe ? wait_for_reader(pipe) : -1;
    WAIT_FOR(is_active_window(title));
    xdotool("key ctrl+q");
    WAIT_FOR(!g_subprocess_get_identifier(process));
    g_assert_true(g_subprocess_get_successful(process));
    if (pipe) {
        g_assert_false(has_reader(fd));
        close(fd);
    }
}

static void test_program_opens_arguments(void)
{
    const char *a = ts_test_fixture("ab-before.dat");
    const char *b = ts_test_fixture("lttng-analyses");
    run_and_quit("ab-before.dat and lttng-analyses", a, b, NULL);
    g_assert_cmpint(ts_test_run(a, a, b, NULL)->status, ==, 2);
}

static void test_quitting_ends_reader(void)
{
    g_autofree char *pipe = make_pipe();
    run_and_quit("Timeslice", pipe, NULL, pipe);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/opening/example", "", test_example);
    driver_add("/opening/drops", "", test_drops);
    driver_add("/opening/dropped-folder", "", test_dropped_folder);
    driver_add("/opening/choice", "basic.dat", test_choice);
    driver_add("/opening/error-keeps-trace", "basic.dat", test_error_keeps_trace);
    driver_add("/opening/says-what-is-lacking", "", test_says_what_is_lacking);
    driver_add("/opening/cancel", "basic.dat", test_cancel);
    driver_add("/opening/help-windows", "", test_help_windows);
    g_test_add_func("/opening/program-opens-arguments", test_program_opens_arguments);
    g_test_add_func("/opening/quitting-ends-reader", test_quitting_ends_reader);
    /* Last, since no later window of the process gets keys once one has closed under its open popover. */
    driver_add("/opening/closes-while-typing", "ab-after.dat", test_closes_while_typing);
    return g_test_run();
}
