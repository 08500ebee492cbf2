#include "draw/frame.h"
#include "draw/paint-chart.h"
#include "support/pixels.h"
#include "support/reports.h"

#define WIDTH 400
#define HEIGHT 200
#define LANE "task:control/cycles"

static int count_pixels(cairo_surface_t *image, int from, int to, TsColour colour)
{
    int count = 0;
    for (int x = from; x < to; x++)
        count += ts_test_count_in_column(image, x, colour);
    return count;
}

/* Of 198 cycles in about 100 pixels, only the three late ones reach into the right half. */
static void test_stack(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/inversion.dat");
    g_autoptr(TsView) view = ts_test_view(trace, NULL);
    g_autoptr(GPtrArray) charts = ts_table_charts(ts_test_table(trace, "cycles"), TS_NO_ROW);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    ts_paint_chart(painter, cr, charts->pdata[0], WIDTH, HEIGHT);
    cairo_destroy(cr);
    const TsColour vision = ts_test_task_colour(view, "vision");
    g_assert_cmpint(ts_test_count_in_column(image, WIDTH * 2 / 5, vision), ==, 3 * 3);

    int y = 0;
    while (ts_test_pixel(image, WIDTH * 4 / 5, y) != vision)
        y++;
    g_autofree char *hover = ts_chart_describe(painter, charts->pdata[0], WIDTH, HEIGHT, WIDTH * 0.8, y + 1);
    ts_assert_has_text(hover, "logger was preempted by vision (real-time 50): 7.00 ms");
}

static void test_lane(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/inversion.dat");
    const TsTheme *theme = ts_theme_get(FALSE);
    g_autoptr(TsView) view = ts_test_view(trace, "task:control,cycles");
    const TsFrame frame = ts_test_frame(view);
    g_autoptr(cairo_surface_t) whole = ts_test_paint_row(view, LANE, 1);
    const TsRange late = ts_table_target(ts_test_table(trace, "cycles"), 0).range;
    const int end = (int)ts_frame_x_of(&frame, TS_SIDE_A, late.end);
    g_assert_cmpint(count_pixels(whole, end, end + 14, theme->warning), >, 20);
    g_assert_cmpint(count_pixels(whole, frame.label_width, frame.width, theme->accent), ==, 0);

    ts_view_frame(view, TS_SIDE_A, late);
    g_autoptr(cairo_surface_t) near = ts_test_paint_row(view, LANE, 1);
    const int release = (int)ts_frame_x_of(&frame, TS_SIDE_A, late.begin);
    const int deadline = (int)ts_frame_x_of(&frame, TS_SIDE_A, late.begin + 5 * TS_TEST_MS);
    g_assert_cmpint(count_pixels(near, release - 1, release + 2, theme->accent), >, 8);
    g_assert_cmpint(count_pixels(near, deadline - 1, deadline + 2, theme->text), >, 8);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cycle-pictures/stack", test_stack);
    g_test_add_func("/cycle-pictures/lane", test_lane);
    return g_test_run();
}
