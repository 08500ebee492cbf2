/* The critical path in the view, in its lane and in pictures. */
#include "details/hover.h"
#include "draw/plot.h"
#include "support/lines.h"
#include "support/pixels.h"
#include "view/saved-view.h"
#include "view/targets.h"

#define X(ms) (TS_LABEL_WIDTH + (ms))
#define AT(ms) (TS_SECOND + (ms)*TS_MS)
#define REQUEST ((TsRange){AT(50), AT(900)})

/* In one second, "client" asks "worker", which "hog" preempts from 200 to 700 ms. An interrupt takes the
 * milliseconds from 400 to `interrupt_end`. */
static const char *write_request(int interrupt_end)
{
    // clang-format off
    g_autofree char *text = g_strdup_printf(
        TS_SWITCH(0, 1.000000, idle, 0, R, client, 1)
        TS_SWITCH(1, 1.000000, worker, 2, S, idle, 0)
        TS_LINE(client, 1, 0, 1.050000, "tracing_mark_write: B|1|request 7")
        TS_LINE(client, 1, 0, 1.100000, "sched_waking: comm=worker pid=2 prio=120 target_cpu=001")
        TS_SWITCH(0, 1.100000, client, 1, S, idle, 0)
        TS_SWITCH(1, 1.100010, idle, 0, R, worker, 2)
        TS_LINE(worker, 2, 1, 1.199000, "sched_waking: comm=hog pid=3 prio=120 target_cpu=001")
        TS_SWITCH(1, 1.200000, worker, 2, R, hog, 3)
        TS_LINE(hog, 3, 1, 1.400000, "irq_handler_entry: irq=9 name=eth0")
        "hog-3 [001] d..2. 1.%d000: irq_handler_exit: irq=9 ret=handled\n"
        TS_SWITCH(1, 1.700000, hog, 3, S, worker, 2)
        TS_LINE(worker, 2, 1, 1.800000, "sched_waking: comm=client pid=1 prio=120 target_cpu=000")
        TS_SWITCH(0, 1.800010, idle, 0, R, client, 1)
        TS_SWITCH(1, 1.800020, worker, 2, S, idle, 0)
        TS_LINE(client, 1, 0, 1.900000, "tracing_mark_write: E|1")
        TS_SWITCH(0, 2.000000, client, 1, S, idle, 0),
        interrupt_end);
    // clang-format on
    return ts_test_file("request.txt", text, -1);
}

static guint task_named(TsView *view, const char *name)
{
    return ts_test_task(ts_view_get_trace(view, TS_SIDE_A), name)->index;
}

static TsView *show_request(int interrupt_end)
{
    TsView *view = ts_test_view(ts_test_load(write_request(interrupt_end)), "cpus,tasks");
    g_assert_true(ts_view_show_path(view, TS_SIDE_A, task_named(view, "client"), REQUEST));
    g_assert_true(ts_view_load(view, NULL));
    return view;
}

static double y_of(TsView *view, TsPathTier tier)
{
    return ts_path_band(ts_test_view_row(view, TS_PATH_KEY), tier).top + 1;
}

static void assert_hover(TsView *view, int ms, TsPathTier tier, const char *expected)
{
    g_autofree char *text = ts_test_describe_at(view, X(ms), y_of(view, tier));
    ts_assert_has_text(text, expected);
}

static void test_tiers(void)
{
    const TsTheme *theme = ts_theme_get(FALSE);
    g_autoptr(TsView) view = show_request(402);
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, TS_PATH_KEY, 1);
    const int upper = (int)y_of(view, TS_PATH_OWNERS);
    const int lower = (int)y_of(view, TS_PATH_CAUSES);
    const TsColour empty = ts_test_pixel(image, X(25), upper);
    for (int ms = 50; ms < 900; ms++) {
        if (ms == 99 || ms == 799) /* the seams */
            continue;
        const char *owner = ms >= 100 && ms < 800 ? "worker" : "client";
        g_assert_cmphex(ts_test_pixel(image, X(ms), upper), ==, ts_test_task_colour(view, owner));
    }
    for (int ms = 200; ms < 700; ms++)
        g_assert_cmphex(ts_test_pixel(image, X(ms), lower), ==, theme->preempted);
    g_assert_cmphex(ts_test_pixel(image, X(150), lower), ==, empty);
    g_assert_cmphex(ts_test_pixel(image, X(925), upper), ==, empty);
}

static void test_hover(void)
{
    g_autoptr(TsView) view = show_request(402);
    assert_hover(view, 300, TS_PATH_OWNERS, "worker was on the path for 700 ms\nIt ran for 200 ms of that");
    assert_hover(view, 300, TS_PATH_CAUSES, "worker was preempted by hog");
    assert_hover(view, 401, TS_PATH_CAUSES, ", 500 ms\nInterrupts took 2.00 ms of that");
    assert_hover(view, 850, TS_PATH_CAUSES, "client was on the path for 100 ms");
    g_assert_null(ts_test_describe_at(view, X(950), y_of(view, TS_PATH_OWNERS)));
}

static void test_long_interrupt_stands_alone(void)
{
    g_autoptr(TsView) view = show_request(600);
    assert_hover(view, 300, TS_PATH_CAUSES, ", 200 ms\n");
    assert_hover(view, 500, TS_PATH_CAUSES, "eth0");
    assert_hover(view, 650, TS_PATH_CAUSES, ", 100 ms\n");
}

static void test_guesses_are_told(void)
{
    TsTrace *trace = ts_test_load_fixture("paths/chain.dat");
    g_autoptr(TsView) whole = ts_test_view(trace, "cpus");
    // clang-format off
    g_autoptr(TsView) bare = ts_test_view(ts_test_load_text(
        "client-1 [000] 1.000000: " TS_SWITCHES(client, 1, S, worker, 2, 120)
        "worker-2 [000] 1.800000: " TS_WAKES(sched_waking, client, 1, 0)
        "worker-2 [000] 1.900000: " TS_SWITCHES(worker, 2, S, client, 1, 120)
        "client-1 [000] 2.000000: " TS_SWITCHES(client, 1, S, worker, 2, 120)), "cpus");
    // clang-format on
    ts_view_show_path(bare, TS_SIDE_A, task_named(bare, "client"), REQUEST);
    ts_view_show_path(whole, TS_SIDE_A, task_named(whole, "client"), ts_trace_extent(trace));
    ts_view_load(bare, NULL);
    ts_view_load(whole, NULL);
    assert_hover(bare, 300, TS_PATH_OWNERS, "may only have been interrupted");
    g_autofree char *certain = ts_test_describe_at(whole, X(500), y_of(whole, TS_PATH_OWNERS));
    g_assert_null(strstr(certain, "may only have been interrupted"));
}

static void test_title(void)
{
    g_autoptr(TsView) view = show_request(402);
    g_assert_cmpstr(ts_path_subject(view, TS_SIDE_A), ==, "request 7");
    ts_view_show_path(view, TS_SIDE_A, task_named(view, "client"), (TsRange){AT(50), AT(899)});
    ts_view_load(view, NULL);
    g_autofree char *name = ts_row_describe(view, ts_view_get_row(view, 0, 0));
    g_assert_cmpstr(name, ==, "Critical path of client");
}

static void test_stays_in_sight(void)
{
    g_autoptr(TsView) view = show_request(402);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    ts_view_set_pinned(view, "cpu:1", TRUE);
    ts_view_search_rows(view, "CPU");
    ts_view_load(view, NULL);
    g_assert_false(ts_view_move_row(view, 0, 0, 2));
    TsFrame frame = ts_test_frame(view);
    frame.scroll = ts_test_view_row(view, "cpu:1")->height - 5;
    g_autoptr(cairo_surface_t) image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame.width, frame.height);
    cairo_t *cr = cairo_create(image);
    ts_paint_rows_in_parallel(painter, cr, &frame);
    cairo_destroy(cr);

    const double y = y_of(view, TS_PATH_CAUSES);
    const int below = ts_view_get_fixed_height(view, 0);
    g_assert_cmphex(ts_test_pixel(image, X(650), (int)y), ==, ts_theme_get(FALSE)->preempted);
    g_assert_cmpuint(ts_hit_test(&frame, X(650), y).target.task, ==, task_named(view, "worker"));
    g_assert_cmpuint(ts_hit_test(&frame, X(650), below).target.task, ==, task_named(view, "hog"));
    g_assert_cmpint(ts_hit_test(&frame, TS_LABEL_WIDTH - 10, y).part, ==, TS_HIT_CLOSER);
}

static void test_target(void)
{
    g_autoptr(TsView) view = ts_test_view(ts_test_load(write_request(402)), NULL);
    const TsTarget target = {REQUEST, TS_NO_CPU, task_named(view, "client"), TS_NO_EVENT, TS_PATH_LANE};
    ts_view_show_target(view, TS_SIDE_A, &target, NULL);
    g_assert_cmpuint(ts_view_get_path(view, TS_SIDE_A).task, ==, target.task);
    g_assert_true(ts_is_same_range(ts_view_get_path(view, TS_SIDE_A).range, REQUEST));

    /* Its task is picked, and yet the culprit is not dimmed. */
    ts_view_show_all(view, TS_SIDE_A);
    ts_view_load(view, NULL);
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:1", 1);
    g_assert_cmpint(ts_test_count_in_column(image, X(650), ts_test_task_colour(view, "hog")), >, 0);

    g_assert_false(ts_view_show_path(view, TS_SIDE_A, target.task, (TsRange){AT(2000), AT(3000)}));
    g_assert_cmpint(ts_view_get_fixed_height(view, 0), >, 0);
    ts_view_close_path(view, TS_SIDE_A);
    g_assert_cmpint(ts_view_get_fixed_height(view, 0), ==, 0);
}

static void test_only_the_last_is_loaded(void)
{
    g_autoptr(TsView) view = ts_test_view(ts_test_load(write_request(402)), NULL);
    ts_view_show_path(view, TS_SIDE_A, task_named(view, "hog"), REQUEST);
    ts_view_request_rows(view, 0, 0, 100);
    ts_view_show_path(view, TS_SIDE_A, task_named(view, "client"), REQUEST);
    ts_view_request_rows(view, 0, 0, 100);
    g_assert_cmpstr(ts_path_subject(view, TS_SIDE_A), ==, "client");
    while (ts_view_is_loading(view))
        g_main_context_iteration(NULL, TRUE);
    g_assert_cmpstr(ts_path_subject(view, TS_SIDE_A), ==, "request 7");
}

static void test_each_side_has_one(void)
{
    g_autoptr(TsView) view = show_request(402);
    ts_view_set_trace(view, TS_SIDE_B, ts_view_get_trace(view, TS_SIDE_A));
    g_assert_cmpint(ts_view_get_fixed_height(view, 1), ==, 0);
    ts_view_show_path(view, TS_SIDE_B, task_named(view, "hog"), REQUEST);
    ts_view_set_arrangement(view, TS_ARRANGE_INTERLEAVED);
    ts_view_swap(view);
    ts_view_load(view, NULL);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        g_assert_cmpuint(ts_view_find_row(view, 0, side, TS_PATH_KEY), ==, side);
    g_assert_cmpstr(ts_path_subject(view, TS_SIDE_A), ==, "hog");
    g_assert_cmpstr(ts_path_subject(view, TS_SIDE_B), ==, "request 7");
}

static const char *save(TsView *view)
{
    const char *path = ts_test_file("saved.timeslice", "", -1);
    g_assert_true(ts_view_save(view, path, NULL));
    return path;
}

static void apply(const char *path, TsView *view)
{
    g_autoptr(TsSavedView) saved = ts_saved_view_read(path, NULL);
    g_assert_true(ts_saved_view_apply(saved, view, NULL));
}

static void test_saved(void)
{
    g_autoptr(TsView) view = show_request(402);
    const char *path = save(view);
    apply(ts_test_fixture("views/version-1.timeslice"), view);
    g_assert_cmpuint(ts_view_get_path(view, TS_SIDE_A).task, ==, TS_NO_TASK);
    apply(path, view);
    g_assert_cmpuint(ts_view_get_path(view, TS_SIDE_A).task, ==, task_named(view, "client"));
    g_assert_true(ts_is_same_range(ts_view_get_path(view, TS_SIDE_A).range, REQUEST));

    g_autoptr(TsView) other = ts_test_view(ts_test_load_fixture("basic.dat"), NULL);
    apply(path, other);
    g_assert_cmpuint(ts_view_get_path(other, TS_SIDE_A).task, ==, TS_NO_TASK);

    const char *bad = ts_test_file(
        "bad.timeslice", "[Timeslice View]\nVersion=1\n[Trace A]\nPath=a\nCriticalPathRange=9;1;\n", -1);
    g_assert_null(ts_saved_view_read(bad, NULL));
}

/* The width of the topmost preemption in the picture. */
static int export_preemption(const char *input, const char *flags)
{
    const char *folder = ts_test_folder();
    g_autofree char *script = g_strdup_printf(
        "timeslice export '%s' -o path.png --width 1202 --title '' --lanes path %s", input, flags);
    g_assert_cmpstr(ts_test_shell(folder, script)->err, ==, "");
    g_autofree char *path = g_build_filename(folder, "path.png", NULL);
    g_autoptr(cairo_surface_t) image = ts_test_read_png(path);
    int count = 0;
    for (int y = 0; count == 0 && y < cairo_image_surface_get_height(image); y++)
        for (int x = 0; x < cairo_image_surface_get_width(image); x++)
            count += ts_test_pixel(image, x, y) == ts_theme_get(FALSE)->preempted;
    return count;
}

static void test_export(void)
{
    g_autoptr(TsView) view = show_request(402);
    const char *trace = write_request(402);
    g_assert_cmpint(export_preemption(save(view), ""), ==, 500);
    g_assert_cmpint(export_preemption(trace, "--path client"), ==, 500);
    g_assert_cmpint(export_preemption(trace, "--path 2 --begin +100ms --end +600ms"), ==, 800);
    g_assert_cmpint(export_preemption(trace, "--path-slice 'req*' --end +800ms"), ==, 625);
    ts_assert_fails(ts_test_run("export", trace, "-o", "-", "--path", "nobody", NULL), 2, "nobody");
    ts_assert_fails(ts_test_run("export", trace, "-o", "-", "--path-slice", "none*", NULL), 2, "none*");
    ts_assert_fails(ts_test_run("export", trace, "-o", "-", "--path", "1", "--select", "+1ms,+1ms", NULL), 2,
                    "range");
}

static void test_pdf_has_the_words(void)
{
    g_autofree char *tool = g_find_program_in_path("pdftotext");
    if (!tool) {
        g_test_skip("pdftotext is not installed");
        return;
    }
    g_autofree char *script = g_strdup_printf(
        "timeslice export '%s' -o - --format pdf --path-slice '*' | pdftotext - -", write_request(402));
    const char *text = ts_test_shell(ts_test_folder(), script)->out;
    ts_assert_has_text(text, "Critical path");
    ts_assert_has_text(text, "850 ms");
    ts_assert_has_text(text, "worker was preempted by hog, 500 ms");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/path-lane/tiers", test_tiers);
    g_test_add_func("/path-lane/hover", test_hover);
    g_test_add_func("/path-lane/long-interrupt", test_long_interrupt_stands_alone);
    g_test_add_func("/path-lane/guesses", test_guesses_are_told);
    g_test_add_func("/path-lane/title", test_title);
    g_test_add_func("/path-lane/stays-in-sight", test_stays_in_sight);
    g_test_add_func("/path-lane/target", test_target);
    g_test_add_func("/path-lane/only-the-last-is-loaded", test_only_the_last_is_loaded);
    g_test_add_func("/path-lane/each-side", test_each_side_has_one);
    g_test_add_func("/path-lane/saved", test_saved);
    g_test_add_func("/path-lane/export", test_export);
    g_test_add_func("/path-lane/pdf", test_pdf_has_the_words);
    return g_test_run();
}
