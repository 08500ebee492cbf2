#include "pixels.h"
#include "details/hover.h"

static void add_switch(GString *text, guint cpu, guint us, const char *from, int from_tid, const char *to,
                       int to_tid)
{
    g_string_append_printf(text,
                           "%s-%d [%03u] d..2. %u.%06u: sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 "
                           "prev_state=%s ==> next_comm=%s next_pid=%d next_prio=120\n",
                           from, from_tid, cpu, 100 + us / 1000000, us % 1000000, from, from_tid,
                           from_tid ? "S" : "R", to, to_tid);
}

static void add_wakeup(GString *text, guint us, const char *name, int tid)
{
    g_string_append_printf(
        text, "<idle>-0 [000] d.h2. 100.%06u: sched_wakeup: comm=%s pid=%d prio=120 target_cpu=000\n", us, name,
        tid);
}

char *ts_test_known_trace(void)
{
    GString *text = g_string_new("# tracer: nop\n");
    add_switch(text, 0, 0, "steady", 10, "swapper/0", 0);
    add_switch(text, 2, 0, "tail", 30, "swapper/2", 0);
    for (guint us = 0; us < 1000000; us += 200) {
        if (us == 100000)
            add_wakeup(text, us, "steady", 10);
        if (us == 200000)
            add_switch(text, 0, us, "swapper/0", 0, "steady", 10);
        if (us == 600000)
            add_switch(text, 0, us, "steady", 10, "swapper/0", 0);
        if (us == 300000 || us == 800000)
            add_switch(text, 2, us, "swapper/2", 0, "tail", 30);
        if (us == 700000) {
            g_string_append(text, "CPU:2 [LOST 9 EVENTS]\n");
            add_switch(text, 2, us, "tail", 30, "swapper/2", 0);
        }
        if (us < 500000) {
            add_switch(text, 1, us, "swapper/1", 0, "flicker", 20);
            add_switch(text, 1, us + 50, "flicker", 20, "swapper/1", 0);
        }
    }
    add_switch(text, 0, 1000000, "swapper/0", 0, "steady", 10);
    return g_string_free(text, FALSE);
}

TsView *ts_test_view(TsTrace *trace, const char *lanes)
{
    TsView *view = ts_view_new();
    g_autoptr(GError) error = NULL;
    ts_view_set_trace(view, TS_SIDE_A, trace);
    if (lanes)
        ts_view_choose_rows(view, lanes, &error);
    g_assert_no_error(error);
    g_assert_true(ts_view_load(view, NULL));
    return view;
}

TsFrame ts_test_frame(TsView *view)
{
    return (TsFrame){view, 0, TS_LABEL_WIDTH + TS_TEST_PLOT_WIDTH, TS_LABEL_WIDTH, ts_view_get_height(view, 0)};
}

const TsRow *ts_test_view_row(TsView *view, const char *key)
{
    const TsRow *row = ts_view_get_row(view, 0, ts_view_find_row(view, 0, TS_SIDE_A, key));
    g_assert_nonnull(row);
    return row;
}

char *ts_test_describe_at(TsView *view, double x, double y)
{
    const TsFrame frame = ts_test_frame(view);
    const TsHit hit = ts_hit_test(&frame, x, y);
    const guint span = ts_hit_find_story_span(&frame, &hit);
    g_autoptr(TsWaitStory) story =
        span == TS_NO_SPAN ? NULL : ts_wait_story_new(ts_view_get_trace(view, hit.side), hit.target.task, span);
    return ts_hit_describe(&frame, &hit, story);
}

cairo_surface_t *ts_test_paint_row(TsView *view, const char *key, int scale)
{
    const TsFrame frame = ts_test_frame(view);
    const TsRow *row = ts_test_view_row(view, key);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame.width * scale, row->height * scale);
    cairo_surface_set_device_scale(image, scale, scale);
    cairo_t *cr = cairo_create(image);
    ts_paint_row(painter, cr, &frame, row);
    g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    return image;
}

TsColour ts_test_task_colour(TsView *view, const char *name)
{
    return ts_task_colour(view, TS_SIDE_A, ts_test_task(ts_view_get_trace(view, TS_SIDE_A), name)->index);
}

TsColour ts_test_pixel(cairo_surface_t *image, int x, int y)
{
    g_assert_cmpint(x, <, cairo_image_surface_get_width(image));
    g_assert_cmpint(y, <, cairo_image_surface_get_height(image));
    const guchar *line = cairo_image_surface_get_data(image) + (gsize)y * cairo_image_surface_get_stride(image);
    return ((const guint32 *)line)[x] & 0xffffff;
}

int ts_test_count_in_column(cairo_surface_t *image, int x, TsColour colour)
{
    int count = 0;
    for (int y = 0; y < cairo_image_surface_get_height(image); y++)
        count += ts_test_pixel(image, x, y) == colour;
    return count;
}

cairo_surface_t *ts_test_read_png(const char *path)
{
    cairo_surface_t *image = cairo_image_surface_create_from_png(path);
    g_assert_cmpint(cairo_surface_status(image), ==, CAIRO_STATUS_SUCCESS);
    return image;
}
