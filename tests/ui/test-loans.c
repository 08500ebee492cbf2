/* Recording over a trace that is open, before its records have been copied and after. */
#include "driver.h"

#include "base/work.h"
#include "readers/dat/dat-builder.h"
#include "view/shown-page.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define N_PAGES 2100
#define EVENTS_PER_PAGE 100
#define CHANGED "it changed while it was being read"
#define LONG_AGO 1000000000

static const char *write_trace(void)
{
    TsTestDat *dat = ts_test_dat_new((TsTestForm){.version = 7, .long_size = 8});
    for (guint page = 0; page < N_PAGES; page++) {
        ts_test_dat_add_page(dat, page % 2, (guint64)page * 100000);
        for (guint i = 0; i < EVENTS_PER_PAGE; i++)
            ts_test_dat_add_event(dat, 100, TS_TEST_PROBE, page * EVENTS_PER_PAGE + i, "old");
    }
    const char *path = ts_test_dat_write(dat);
    g_assert_no_errno(utimensat(AT_FDCWD, path, (struct timespec[]){{LONG_AGO}, {LONG_AGO}}, 0));
    return path;
}

static void cut_short(const char *path)
{
    g_assert_no_errno(truncate(path, 0));
}

/* The file stays a trace of the same size, and its events say "new". */
static void overwrite(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (char *at = bytes; (at = memmem(at, bytes + size - at, "old", sizeof "old"));)
        memcpy(at, "new", sizeof "new");
    const int fd = open(path, O_WRONLY);
    g_assert_cmpint(write(fd, bytes, size), ==, size);
    close(fd);
}

/* The copy waits for the first picture, which cannot have come yet. */
static void open_until_lent(Driver *driver, const char *path, TsOpenMode mode)
{
    const guint before = ts_view_count_sides(driver->view);
    ts_window_open(driver->window, (const char *const[]){path, NULL}, mode);
    WAIT_FOR(ts_view_count_sides(driver->view) > before);
    g_assert_nonnull(ts_trace_store(ts_view_get_trace(driver->view, before))->loan);
}

static gpointer wait_for_error(Driver *driver, const char *cause, guint n_left)
{
    WAIT_FOR(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
    gpointer dialog = find_dialog(ADW_TYPE_MESSAGE_DIALOG);
    g_assert_nonnull(find_text(dialog, cause));
    g_assert_cmpuint(ts_view_count_sides(driver->view), ==, n_left);
    g_assert_false(ts_window_is_opening(driver->window));
    return dialog;
}

static void assert_events_say(Driver *driver, const char *text)
{
    ts_view_set_page(driver->view, TS_EVENTS_PAGE_NAME);
    g_autofree char *filter = g_strdup_printf("text == \"%s\" && value >= 10000", text);
    ts_view_set_filter(driver->view, filter);
    driver_settle(driver);
    g_assert_nonnull(find_label(driver->window, "200,000 matches"));
}

static void test_cut_short_before_copy(Driver *driver, gconstpointer fixtures)
{
    const char *path = write_trace();
    open_until_lent(driver, path, TS_OPEN_INSTEAD);
    cut_short(path);
    adw_message_dialog_response(wait_for_error(driver, CHANGED, 0), "close");
    driver_settle(driver);
    g_assert_nonnull(find_text(driver->window, "Try the Example"));
}

static void test_overwritten_before_copy(Driver *driver, gconstpointer fixtures)
{
    const char *path = write_trace();
    open_until_lent(driver, path, TS_OPEN_INSTEAD);
    overwrite(path);
    click_widget(find_text(wait_for_error(driver, CHANGED, 0), "Open Again"));
    WAIT_FOR(ts_view_count_sides(driver->view) == 1);
    assert_events_say(driver, "new");
}

static void test_other_trace_stays(Driver *driver, gconstpointer fixtures)
{
    const char *path = write_trace();
    open_until_lent(driver, path, TS_OPEN_BESIDE);
    overwrite(path);
    click_widget(find_text(wait_for_error(driver, CHANGED, 1), "Open Again"));
    WAIT_FOR(ts_view_count_sides(driver->view) == 2);
    driver_settle(driver);
}

static void test_no_room_for_copy(Driver *driver, gconstpointer fixtures)
{
    open_until_lent(driver, write_trace(), TS_OPEN_INSTEAD);
    struct rlimit usual;
    g_assert_no_errno(getrlimit(RLIMIT_FSIZE, &usual));
    g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, usual.rlim_max}));
    gpointer dialog = wait_for_error(driver, "cannot keep a copy", 0);
    g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &usual));
    adw_message_dialog_response(dialog, "close");
}

static void test_changed_after_copy(Driver *driver, gconstpointer fixtures)
{
    const char *path = write_trace();
    open_until_lent(driver, path, TS_OPEN_INSTEAD);
    driver_settle(driver);
    overwrite(path);
    assert_events_say(driver, "old");
    cut_short(path);
    ts_view_set_filter(driver->view, "");
    assert_events_say(driver, "old");
    g_assert_null(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
}

static void test_copied_without_picture(Driver *driver, gconstpointer fixtures)
{
    const char *path = write_trace();
    gtk_widget_hide(GTK_WIDGET(driver->window));
    open_until_lent(driver, path, TS_OPEN_INSTEAD);
    WAIT_FOR(!ts_work_is_pending());
    cut_short(path);
    gtk_window_present(GTK_WINDOW(driver->window));
    assert_events_say(driver, "old");
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/loans/cut-short-before-copy", "", test_cut_short_before_copy);
    driver_add("/loans/overwritten-before-copy", "", test_overwritten_before_copy);
    driver_add("/loans/other-trace-stays", "text/pid-reuse.txt", test_other_trace_stays);
    driver_add("/loans/no-room-for-copy", "", test_no_room_for_copy);
    driver_add("/loans/changed-after-copy", "", test_changed_after_copy);
    driver_add("/loans/copied-without-picture", "", test_copied_without_picture);
    return g_test_run();
}
