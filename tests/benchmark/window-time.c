/* Times the real window from its empty page, as it opens a trace without the cache.
 *
 * Usage: with-display window-time TRACE
 *
 * It prints the seconds until the display server has a frame with the CPU lanes, the seconds until it has one
 * with the overview's findings, and the most private memory (RssAnon) in bytes until all work has ended. */
#include "base/work.h"
#include "driver.h"
#include "ui/application.h"
#include "ui/panel/pages/overview-page.h"

#include <stdio.h>

#define SAMPLING_US 10000
#define POLL_MS 100

typedef struct {
    Driver driver;
    gint64 start;
    guint n_paints; /* of the lanes, by the frame before */
    double lanes_seconds;
    double findings_seconds;
    gint is_over;
    guint64 peak_bytes;
} Run;

static gpointer sample_memory(gpointer data)
{
    static const char key[] = "RssAnon:";
    Run *run = data;
    for (; !g_atomic_int_get(&run->is_over); g_usleep(SAMPLING_US)) {
        g_autofree char *status = NULL;
        const char *line =
            g_file_get_contents("/proc/self/status", &status, NULL, NULL) ? strstr(status, key) : NULL;
        const guint64 bytes = line ? g_ascii_strtoull(line + strlen(key), NULL, 10) * 1024 : 0;
        run->peak_bytes = MAX(run->peak_bytes, bytes);
    }
    return NULL;
}

static double seconds_until_presented(const Run *run)
{
    gdk_display_sync(gdk_display_get_default());
    return (double)(g_get_monotonic_time() - run->start) / G_USEC_PER_SEC;
}

static gboolean shows_findings(const Run *run)
{
    TsPage *page = find_widget(run->driver.window, TS_TYPE_OVERVIEW_PAGE, NULL);
    return page && !ts_page_is_busy(page) && find_widget(page, GTK_TYPE_LIST_BOX_ROW, NULL);
}

static void on_painted(Run *run)
{
    const guint n_paints = ts_lane_area_count_paints(driver_area(&run->driver, 0));
    if (run->lanes_seconds == 0 && n_paints > run->n_paints && driver_has_row(&run->driver, "cpu:0"))
        run->lanes_seconds = seconds_until_presented(run);
    run->n_paints = n_paints;
    if (run->findings_seconds == 0 && shows_findings(run))
        run->findings_seconds = seconds_until_presented(run);
}

static gboolean keep_polling(gpointer data)
{
    return G_SOURCE_CONTINUE;
}

static gboolean is_at_rest(const Run *run)
{
    TsPage *page = find_widget(run->driver.window, TS_TYPE_PAGE, NULL);
    return !ts_window_is_opening(run->driver.window) && !ts_work_is_pending() &&
           !(page && ts_page_is_busy(page));
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("Usage: window-time TRACE\n");
        return EXIT_FAILURE;
    }
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_autoptr(TsApplication) application = ts_application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    g_object_set(gtk_settings_get_default(), "gtk-recent-files-enabled", FALSE, NULL);
    g_timeout_add(POLL_MS, keep_polling, NULL);
    TsWindow *window = ts_window_new(GTK_APPLICATION(application), FALSE);
    Run run = {.driver = {.window = window, .view = ts_window_view(window)}};
    gtk_window_present(GTK_WINDOW(window));
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(window)));
    settle(window);

    GThread *sampler = g_thread_new("sampler", sample_memory, &run);
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(window));
    const gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_painted), &run);
    run.start = g_get_monotonic_time();
    ts_window_open(window, (const char *const[]){argv[1], NULL}, TS_OPEN_INSTEAD);
    while (!is_at_rest(&run))
        g_main_context_iteration(NULL, TRUE);
    settle(window);
    g_signal_handler_disconnect(clock, handler);
    g_atomic_int_set(&run.is_over, TRUE);
    g_thread_join(sampler);

    if (run.lanes_seconds == 0 || run.findings_seconds == 0 || ts_view_count_sides(run.driver.view) == 0) {
        g_printerr("%s does not open\n", argv[1]);
        return EXIT_FAILURE;
    }
    printf("%.3f %.3f %" G_GUINT64_FORMAT "\n", run.lanes_seconds, run.findings_seconds, run.peak_bytes);
    gtk_window_destroy(GTK_WINDOW(window));
    return EXIT_SUCCESS;
}
