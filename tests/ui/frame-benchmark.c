/* Times the real window's frames while it zooms in, pans and zooms out, with 64 lanes in sight at 1600 px.
 *
 * Usage: with-display frame-benchmark TRACE...
 *
 * A frame lasts from the change of range until the display server has taken the finished picture. The last
 * column is the main thread's mean CPU time a frame, which other work on the machine disturbs less. */
#include "base/sort.h"
#include "base/work.h"
#include "driver.h"
#include "ui/application.h"

#include <stdio.h>

#define WIDTH 1610 /* with the border that a window has when nothing composites */
#define HEIGHT 1090
#define N_LANES 64
#define LANE_HEIGHT 14
#define N_STEPS 100 /* of each of the three movements */
#define ZOOM_STEP 1.08
#define PAN_STEP 0.02

typedef struct {
    TsLaneArea *area;
    gint64 start;
    guint n_frames;
    gint64 lengths[3 * N_STEPS];
} Run;

static gboolean move(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    Run *run = data;
    TsView *view = ts_lane_area_frame(run->area).view;
    const TsRange range = ts_view_get_range(view, TS_SIDE_A);
    const guint movement = run->n_frames / N_STEPS;
    run->start = g_get_monotonic_time();
    if (movement == 1)
        ts_view_pan(view, TS_SIDE_A, PAN_STEP);
    else
        ts_view_zoom(view, TS_SIDE_A, movement == 0 ? ZOOM_STEP : 1 / ZOOM_STEP,
                     range.begin + (range.end - range.begin) / 2);
    return run->n_frames + 1 < G_N_ELEMENTS(run->lengths);
}

static void on_painted(Run *run)
{
    gdk_display_sync(gdk_display_get_default());
    if (run->start)
        run->lengths[run->n_frames++] = g_get_monotonic_time() - run->start;
    run->start = 0;
}

static guint show_lanes(Driver *driver)
{
    const guint n_cpus = ts_trace_schedule(ts_view_get_trace(driver->view, TS_SIDE_A))->n_cpus;
    g_autofree char *cpus = g_strdup_printf("cpu:0-%u", MIN(n_cpus, N_LANES) - 1);
    g_assert_true(ts_view_choose_rows(driver->view, cpus, NULL));
    for (guint cpu = 0; cpu < MIN(n_cpus, N_LANES); cpu++) {
        g_autofree char *key = g_strdup_printf("cpu:%u", cpu);
        ts_view_set_expanded(driver->view, key, FALSE);
        ts_view_set_row_height(driver->view, key, LANE_HEIGHT);
    }
    driver_settle(driver);
    const guint last = ts_view_row_at(driver->view, 0, ts_lane_area_frame(driver_area(driver, 0)).height);
    return last == TS_NO_ROW ? ts_view_count_rows(driver->view, 0) : last;
}

static double thread_cpu_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static void measure(Driver *driver, const char *path)
{
    const guint n_lanes = show_lanes(driver);
    Run run = {driver_area(driver, 0)};
    GdkFrameClock *clock = gtk_widget_get_frame_clock(GTK_WIDGET(driver->window));
    const gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_painted), &run);
    const double cpu_before = thread_cpu_ms();
    gtk_widget_add_tick_callback(GTK_WIDGET(run.area), move, &run, NULL);
    WAIT_FOR(run.n_frames == G_N_ELEMENTS(run.lengths));
    g_signal_handler_disconnect(clock, handler);

    ts_sort_integers(run.lengths, run.n_frames);
    const guint percentiles[] = {50, 95, 100};
    printf("%11" G_GUINT64_FORMAT " %6u %6d", ts_trace_count_events(ts_view_get_trace(driver->view, TS_SIDE_A)),
           n_lanes, ts_lane_area_frame(run.area).width);
    for (guint i = 0; i < G_N_ELEMENTS(percentiles); i++) {
        const gint64 length = run.lengths[(run.n_frames - 1) * percentiles[i] / 100];
        printf(" %9.2f", (double)length / G_TIME_SPAN_MILLISECOND);
    }
    printf(" %9.2f  %s\n", (thread_cpu_ms() - cpu_before) / run.n_frames, path);
}

int main(int argc, char **argv)
{
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_autoptr(TsApplication) application = ts_application_new();
    g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
    Driver driver = {ts_window_new(GTK_APPLICATION(application), FALSE)};
    driver.view = ts_window_view(driver.window);
    g_action_group_activate_action(G_ACTION_GROUP(driver.window), "show-panel", NULL);
    gtk_window_set_default_size(GTK_WINDOW(driver.window), WIDTH, HEIGHT);
    gtk_window_present(GTK_WINDOW(driver.window));

    printf("%s\n%11s %6s %6s %9s %9s %9s %9s\n",
           G_OBJECT_TYPE_NAME(gtk_native_get_renderer(GTK_NATIVE(driver.window))), "events", "lanes", "width",
           "median ms", "p95 ms", "max ms", "CPU ms");
    for (int i = 1; i < argc; i++) {
        ts_view_set_traces(driver.view, NULL, NULL);
        ts_window_open(driver.window, (const char *const[]){argv[i], NULL}, TS_OPEN_INSTEAD);
        while (ts_window_is_opening(driver.window) || ts_work_is_pending())
            g_main_context_iteration(NULL, TRUE);
        if (ts_view_count_sides(driver.view) == 0) {
            g_printerr("%s does not open\n", argv[i]);
            return EXIT_FAILURE;
        }
        measure(&driver, argv[i]);
    }
    gtk_window_destroy(GTK_WINDOW(driver.window));
    return EXIT_SUCCESS;
}
