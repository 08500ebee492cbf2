/* One ruler means one scale, and nothing on a ruler hides its times. */
#include "draw/picture.h"
#include "support/lines.h"
#include "support/pixels.h"
#include "view/history.h"
#include "view/saved-view.h"
#include "view/stepping.h"
#include "view/targets.h"

#include <math.h>

#define RUN(begin, end, name, tid) \
    TS_SWITCH(0, begin, idle, 0, R, name, tid) TS_SWITCH(0, end, name, tid, S, idle, 0)

static const TsRange runs[TS_N_SIDES] = {{100100000000, 100120000000}, {200600000000, 200660000000}};

/* "job" runs for 20 ms in A, and for 60 ms at another time in B. */
static TsView *new_pair(void)
{
    TsView *view = ts_view_new();
    ts_view_set_traces(
        view,
        ts_test_load_text(RUN(100.000000, 100.000001, edge, 5), RUN(100.100000, 100.120000, job, 7),
                          RUN(100.999999, 101.000000, edge, 5)),
        ts_test_load_text(RUN(200.000000, 200.000001, edge, 5), RUN(200.600000, 200.660000, job, 7),
                          RUN(201.999999, 202.000000, edge, 5)));
    g_assert_true(ts_view_choose_rows(view, "cpu:0", NULL));
    g_assert_true(ts_view_load(view, NULL));
    return view;
}

static void show_runs(TsView *view)
{
    TsTarget targets[] = {TS_NO_TARGET, TS_NO_TARGET};
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        targets[side].range = runs[side];
    ts_view_show_targets(view, targets, NULL);
}

static gint64 length_of(TsView *view, TsSide side)
{
    return ts_range_length(ts_view_get_range(view, side));
}

static int longest_streak(cairo_surface_t *image, int y, TsColour colour)
{
    int longest = 0;
    for (int x = 0, streak = 0; x < cairo_image_surface_get_width(image); x++) {
        streak = ts_test_pixel(image, x, y) == colour ? streak + 1 : 0;
        longest = MAX(longest, streak);
    }
    return longest;
}

/* Version 1 could save two scales under one ruler. */
static void test_export_has_one_scale(void)
{
    static const char text[] = "[Timeslice View]\nVersion=1\nArrangement=interleaved\nLinked=false\n"
                               "[Trace A]\nPath=a\nRange=90000000;130000000;\n"
                               "[Trace B]\nPath=b\nRange=570000000;690000000;\n";
    g_autoptr(TsView) view = new_pair();
    g_autoptr(TsSavedView) saved = ts_saved_view_parse(text, strlen(text), "/", NULL);
    g_assert_true(ts_saved_view_apply(saved, view, NULL));
    g_autoptr(TsPicture) picture = ts_picture_new_timeline(view, &(TsPictureOptions){.lanes = "cpu:0"});
    g_autoptr(cairo_surface_t) image = ts_picture_render(picture, NULL, NULL);
    const TsColour colour = ts_test_task_colour(view, "job");
    int widths[TS_N_SIDES] = {0};
    for (int y = 0; y < cairo_image_surface_get_height(image); y++) {
        const int streak = longest_streak(image, y, colour);
        widths[TS_SIDE_A] = widths[TS_SIDE_A] < 100 ? streak : widths[TS_SIDE_A];
        widths[TS_SIDE_B] = MAX(widths[TS_SIDE_B], streak);
    }
    g_assert_cmpint(widths[TS_SIDE_A], >=, 100);
    g_assert_cmpint(ABS(widths[TS_SIDE_B] - 3 * widths[TS_SIDE_A]), <=, 4);
}

static void take_random_step(TsView *view, GRand *random)
{
    const TsSide side = g_rand_int_range(random, 0, TS_N_SIDES);
    const TsRange range = ts_view_get_range(view, side);
    double scrolls[TS_N_SIDES];
    switch (g_rand_int_range(random, 0, 10)) {
    case 0:
        ts_view_zoom(view, side, g_rand_double_range(random, 0.3, 5), ts_range_at(range, 0.3));
        break;
    case 1:
        ts_view_pan(view, side, g_rand_double_range(random, -2, 2));
        break;
    case 2:
        ts_view_fit(view, side);
        break;
    case 3:
        ts_view_set_linked(view, g_rand_boolean(random));
        break;
    case 4:
        ts_view_set_arrangement(view, g_rand_boolean(random) ? TS_ARRANGE_INTERLEAVED : TS_ARRANGE_STACKED);
        break;
    case 5:
        ts_view_swap(view);
        break;
    case 6:
        ts_view_set_offset(view, ts_view_get_offset(view) + g_rand_int_range(random, -TS_TEST_MS, TS_TEST_MS));
        break;
    case 7:
        show_runs(view);
        break;
    case 8:
        ts_view_retrace(view, -1, scrolls);
        break;
    default:
        ts_view_show_all(view, side);
    }
}

static void test_every_step_keeps_one_scale(void)
{
    g_autoptr(TsView) view = new_pair();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < 3000; i++) {
        take_random_step(view, random);
        if (ts_view_count_panes(view) > 1)
            continue;
        g_assert_cmpint(length_of(view, TS_SIDE_A), ==, length_of(view, TS_SIDE_B));
        /* So the one box in the overview is true of both. */
        g_assert_cmpint(ts_view_get_range(view, TS_SIDE_A).begin - ts_view_get_bounds(view, TS_SIDE_A).begin, ==
                        , ts_view_get_range(view, TS_SIDE_B).begin - ts_view_get_bounds(view, TS_SIDE_B).begin);
    }
}

static void test_saved_view_keeps_both_places(void)
{
    g_autoptr(TsView) view = new_pair();
    g_autoptr(TsView) other = ts_view_copy(view);
    const char *path = ts_test_file("pair.timeslice", "", -1);
    ts_view_set_arrangement(view, TS_ARRANGE_INTERLEAVED);
    show_runs(view);
    ts_view_show_all(view, TS_SIDE_A);
    g_assert_true(ts_view_save(view, path, NULL));
    g_autoptr(TsSavedView) saved = ts_saved_view_read(path, NULL);
    g_assert_true(ts_saved_view_apply(saved, other, NULL));
    const TsFrame frame = ts_test_frame(other);
    g_assert_cmpint(length_of(other, TS_SIDE_A), ==, length_of(view, TS_SIDE_A));
    g_assert_cmpfloat(ts_frame_x_of(&frame, TS_SIDE_A, runs[TS_SIDE_A].begin), ==,
                      ts_frame_x_of(&frame, TS_SIDE_B, runs[TS_SIDE_B].begin));
}

static cairo_surface_t *paint(TsView *view, gboolean is_ruler)
{
    const TsFrame frame = ts_test_frame(view);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame.width, is_ruler ? TS_RULER_HEIGHT : frame.height);
    cairo_t *cr = cairo_create(image);
    if (is_ruler)
        ts_paint_ruler(painter, cr, &frame);
    else
        ts_paint_overlay(painter, cr, &frame, NULL, TS_NO_ROW);
    cairo_destroy(cr);
    return image;
}

static gboolean is_marked(cairo_surface_t *overlay, const TsRow *row, double x)
{
    for (int y = row->y; y < row->y + row->height; y++)
        if (ts_test_pixel(overlay, (int)round(x), y) != 0)
            return TRUE;
    return FALSE;
}

static void test_highlights_keep_to_their_rows(void)
{
    g_autoptr(TsView) view = new_pair();
    ts_view_set_arrangement(view, TS_ARRANGE_INTERLEAVED);
    show_runs(view);
    const TsFrame frame = ts_test_frame(view);
    g_autoptr(cairo_surface_t) overlay = paint(view, FALSE);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const TsRow *row = ts_view_get_row(view, 0, ts_view_find_row(view, 0, side, "cpu:0"));
        g_assert_true(is_marked(overlay, row, ts_frame_x_of(&frame, side, runs[side].end)));
        const double end_of_b = ts_frame_x_of(&frame, TS_SIDE_B, runs[TS_SIDE_B].end);
        g_assert_cmpint(is_marked(overlay, row, end_of_b), ==, side == TS_SIDE_B);
    }
}

static void test_badges_hide_no_time(void)
{
    g_autoptr(TsView) view = ts_test_view(ts_test_load_text(RUN(100.000000, 101.000000, job, 7)), NULL);
    const TsTheme *theme = ts_theme_get(FALSE);
    g_autoptr(cairo_surface_t) bare = paint(view, TRUE);
    ts_view_add_marker(view, TS_SIDE_A, TS_TEST_START + 200 * TS_TEST_MS, "a note that is long");
    ts_view_set_selection(view, TS_SIDE_A,
                          ts_range_shift((TsRange){400 * TS_TEST_MS, 640 * TS_TEST_MS}, TS_TEST_START));
    g_autoptr(cairo_surface_t) marked = paint(view, TRUE);
    guint n_changed = 0;
    for (int y = 0; y < TS_RULER_HEIGHT; y++) {
        for (int x = 0; x < cairo_image_surface_get_width(bare); x++) {
            const TsColour before = ts_test_pixel(bare, x, y);
            if (before != theme->background && before != theme->border)
                g_assert_cmphex(ts_test_pixel(marked, x, y), ==, before);
            n_changed += ts_test_pixel(marked, x, y) != before;
        }
    }
    g_assert_cmpuint(n_changed, >, 1500);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ruler/export-has-one-scale", test_export_has_one_scale);
    g_test_add_func("/ruler/every-step-keeps-one-scale", test_every_step_keeps_one_scale);
    g_test_add_func("/ruler/saved-view-keeps-both-places", test_saved_view_keeps_both_places);
    g_test_add_func("/ruler/highlights-keep-to-their-rows", test_highlights_keep_to_their_rows);
    g_test_add_func("/ruler/badges-hide-no-time", test_badges_hide_no_time);
    return g_test_run();
}
