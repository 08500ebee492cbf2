/* What is drawn over the rows leaves their text whole. */
#include "draw/paint-text.h"
#include "support/lines.h"
#include "support/pixels.h"

/* The arrow from CPU 0 to CPU 2, and the selection's edges, cross the name on CPU 1. */
#define CROSSING                                           \
    TS_SWITCH(0, 1.000000, idle, 0, R, waker, 1)           \
    TS_SWITCH(1, 1.000000, idle, 0, R, WWWWWWWWWWWWWWW, 2) \
    TS_SWITCH(2, 1.000000, sleeper, 3, S, idle, 0)         \
    TS_WAKE(sched_waking, 1.050000, sleeper, 3, 2)         \
    TS_SWITCH(2, 1.070000, idle, 0, R, sleeper, 3)         \
    TS_SWITCH(0, 2.000000, waker, 1, S, idle, 0)           \
    TS_SWITCH(1, 2.000000, WWWWWWWWWWWWWWW, 2, S, idle, 0) \
    TS_SWITCH(2, 2.000000, sleeper, 3, S, idle, 0)

static cairo_surface_t *new_image(const TsFrame *frame)
{
    return cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame->width, frame->height);
}

static int count_solid(cairo_surface_t *overlay, int y)
{
    const guint32 *pixels = (const guint32 *)(cairo_image_surface_get_data(overlay) +
                                              (gsize)y * cairo_image_surface_get_stride(overlay));
    int count = 0;
    for (int x = 0; x < cairo_image_surface_get_width(overlay); x++)
        count += pixels[x] >> 24 > 100;
    return count;
}

static void test_lines_pass_behind_names(gconstpointer in_parallel)
{
    g_autoptr(TsView) view = ts_test_view(ts_test_load_text(CROSSING), "cpus");
    ts_view_set_selection(view, TS_SIDE_A, (TsRange){1030000000, 1090000000});
    ts_view_add_marker(view, TS_SIDE_A, 1100000000, NULL);
    const TsFrame frame = ts_test_frame(view);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    g_autoptr(cairo_surface_t) rows = new_image(&frame);
    g_autoptr(cairo_surface_t) overlay = new_image(&frame);
    cairo_t *cr = cairo_create(rows);
    (in_parallel ? ts_paint_rows_in_parallel : ts_paint_rows)(painter, cr, &frame);
    cairo_destroy(cr);
    cr = cairo_create(overlay);
    ts_paint_overlay(painter, cr, &frame, NULL, TS_NO_ROW);
    cairo_destroy(cr);

    const TsRow *row = ts_test_view_row(view, "cpu:1");
    g_assert_cmpint(count_solid(overlay, row->y + 2), >=, 4);
    for (int y = -2; y <= 3; y++)
        g_assert_cmpint(count_solid(overlay, row->y + row->height / 2 + y), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/labels/lines-pass-behind/picture", NULL, test_lines_pass_behind_names);
    g_test_add_data_func("/labels/lines-pass-behind/window", "", test_lines_pass_behind_names);
    return g_test_run();
}
