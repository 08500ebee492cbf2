/* Times the painting of a 1600 px view at every zoom: a window's worth of default rows, then 64 rows of CPUs
 * and tasks, then those with a task picked, then a critical path alone. Each figure is the thread's CPU time
 * for overview, ruler, rows and overlay: the median of frames at different places. */
#include "base/ordering.h"
#include "draw/paint-timeline.h"
#include "loader/loader.h"
#include "view/view-private.h"

#include <stdio.h>
#include <time.h>

#define WIDTH 1600
#define WINDOW_HEIGHT 500 /* of the rows, in a window of the default size */
#define FRAMES 21
#define MANY_ROWS 64
#define MISSED 3

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_doubles(const void *a, const void *b)
{
    return TS_COMPARE(*(const double *)a, *(const double *)b);
}

static double time_zoom(TsPainter *painter, cairo_t *cr, const TsFrame *frame, gint64 length)
{
    const TsRange bounds = ts_view_get_bounds(frame->view, TS_SIDE_A);
    double times[FRAMES];
    for (guint i = 0; i < FRAMES; i++) {
        const gint64 begin = bounds.begin + (ts_range_length(bounds) - length) / FRAMES * i;
        ts_view_set_range(frame->view, TS_SIDE_A, (TsRange){begin, begin + length});
        const double start = now_ms();
        ts_paint_overview(painter, cr, frame);
        ts_paint_ruler(painter, cr, frame);
        ts_paint_rows(painter, cr, frame);
        ts_paint_overlay(painter, cr, frame, NULL, TS_NO_ROW);
        times[i] = now_ms() - start;
    }
    qsort(times, FRAMES, sizeof *times, compare_doubles);
    return times[FRAMES / 2];
}

static gboolean time_rows(TsView *view, int most_height, double target_ms)
{
    ts_view_load(view, NULL);
    const guint n_rows = MIN(MANY_ROWS, MIN(ts_view_count_rows(view, 0), ts_view_row_at(view, 0, most_height)));
    const TsRow *last = ts_view_get_row(view, 0, n_rows - 1);
    const TsFrame frame = {view, 0, WIDTH, TS_LABEL_WIDTH, last ? last->y + last->height : 1};
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, frame.height);
    cairo_t *cr = cairo_create(image);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    double worst = 0;
    printf("paint %u rows, %d x %d px:", n_rows, WIDTH, frame.height);
    for (gint64 length = ts_range_length(ts_view_get_bounds(view, TS_SIDE_A)); length > 1000; length /= 4) {
        const double ms = time_zoom(painter, cr, &frame, length);
        printf(" %.1f", ms);
        worst = MAX(worst, ms);
    }
    printf(" ms, zooming in by 4\n  worst %.1f ms, target %.0f ms\n", worst, target_ms);
    cairo_destroy(cr);
    cairo_surface_destroy(image);
    return worst < target_ms;
}

/* The one that changes its state most often, or TS_NO_TASK. */
static guint find_liveliest(TsView *view)
{
    const TsSchedule *schedule = ts_trace_schedule(ts_view_get_trace(view, TS_SIDE_A));
    guint task = schedule->n_tasks > 0 ? 0 : TS_NO_TASK;
    for (guint i = 0; i < schedule->n_tasks; i++)
        task = schedule->tasks[i]->states.n > schedule->tasks[task]->states.n ? i : task;
    return task;
}

static gboolean time_pick(TsView *view)
{
    ts_view_pick(view, TS_SIDE_A, find_liveliest(view));
    const double start = now_ms();
    ts_view_load_culprits(view, NULL);
    printf("with a pick, whose culprits took %.0f ms: ", now_ms() - start);
    const gboolean is_met = time_rows(view, G_MAXINT, 16);
    ts_view_pick(view, TS_SIDE_A, TS_NO_TASK);
    return is_met;
}

/* Over the whole trace. */
static gboolean time_path(TsView *view)
{
    const guint task = find_liveliest(view);
    if (task == TS_NO_TASK || !ts_view_show_path(view, TS_SIDE_A, task, ts_view_get_bounds(view, TS_SIDE_A)))
        return TRUE;
    ts_view_load(view, NULL);
    const TsPathLane *lane = view->sides[TS_SIDE_A].path_lane;
    printf("a path with %u owners and %u causes: ", lane->owners.n, lane->causes.n);
    return time_rows(view, ts_view_get_fixed_height(view, 0), 8);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: benchmark-paint TRACE\n", stderr);
        return 2;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TsLoader) loader = ts_loader_new(argv[1]);
    g_autoptr(TsTrace) trace = ts_loader_load(loader, NULL, &error);
    if (!trace) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    g_autoptr(TsView) view = ts_view_new();
    ts_view_set_trace(view, TS_SIDE_A, trace);
    gboolean is_met = time_rows(view, WINDOW_HEIGHT, 8);
    if (ts_view_choose_rows(view, "cpus,tasks", NULL))
        is_met &= time_rows(view, G_MAXINT, 16);
    is_met &= time_pick(view);
    is_met &= time_path(view);
    return is_met ? 0 : MISSED;
}
