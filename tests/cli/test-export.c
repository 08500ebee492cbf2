/* `timeslice export`, with its files read back by other programs. */
#include "support/pixels.h"

#include <glib/gstdio.h>

#define HOSTILE_NAME "<b>&amp;</svg>"

static char *new_path(const char *name)
{
    return g_build_filename(ts_test_folder(), name, NULL);
}

static void assert_done(const TsTestRun *run)
{
    if (run->status != 0)
        g_assert_cmpstr(run->err, ==, "");
    g_assert_cmpint(run->status, ==, 0);
}

/* What it printed; NULL, with the test skipped, if it is not installed. */
static char *run_tool(const char *const *argv)
{
    g_autofree char *program = g_find_program_in_path(argv[0]);
    if (!program) {
        g_test_skip_printf("%s is not installed", argv[0]);
        return NULL;
    }
    char *out = NULL;
    int status = -1;
    g_assert_true(
        g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    return out;
}

static int count_pixels(cairo_surface_t *image, int first_x, int end_x, TsColour colour)
{
    int count = 0;
    for (int x = first_x; x < end_x; x++)
        count += ts_test_count_in_column(image, x, colour);
    return count;
}

/* 1202 pixels leave 1000 for the plot. The legend's swatch lies left of the columns that are counted. */
static void test_occupancy(gconstpointer theme_name)
{
    const TsTheme *theme = ts_theme_get(g_str_equal(theme_name, "dark"));
    g_autofree char *text = ts_test_known_trace();
    g_autofree char *path = new_path("known.png");
    assert_done(ts_test_run("export", ts_test_file("known.txt", text, -1), "-o", path, "--width", "1202",
                            "--lanes", "cpu:0", "--begin", "+200ms", "--end", "+700ms", "--theme", theme_name,
                            NULL));
    g_autoptr(cairo_surface_t) image = ts_test_read_png(path);
    g_autoptr(TsView) view = ts_test_view(ts_test_load_text(text), NULL);
    const TsColour steady = ts_test_task_colour(view, "steady");
    g_assert_cmpint(cairo_image_surface_get_width(image), ==, 1202);
    g_assert_cmphex(ts_test_pixel(image, 0, 0), ==, theme->background);
    const int height = ts_test_count_in_column(image, TS_LABEL_WIDTH + 300, steady);
    g_assert_cmpint(height, >=, 20);
    g_assert_cmpint(count_pixels(image, TS_LABEL_WIDTH + 300, 1202, steady), ==, 500 * height);
}

/* The share of pixels that differ plainly. Glyphs may be smoothed in another way. */
static double difference(cairo_surface_t *first, cairo_surface_t *second)
{
    const int width = cairo_image_surface_get_width(first);
    const int height = cairo_image_surface_get_height(first);
    g_assert_cmpint(cairo_image_surface_get_width(second), ==, width);
    g_assert_cmpint(cairo_image_surface_get_height(second), ==, height);
    int n_different = 0;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const TsColour a = ts_test_pixel(first, x, y);
            const TsColour b = ts_test_pixel(second, x, y);
            int largest = 0;
            for (int shift = 0; shift < 24; shift += 8)
                largest = MAX(largest, ABS((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)));
            n_different += largest > 32;
        }
    }
    return (double)n_different / width / height;
}

/* `words` are a fixture and four more arguments. */
static void test_svg_matches_png(gconstpointer data)
{
    const char *const *words = data;
    const char *trace = ts_test_fixture("%s", words[0]);
    g_autofree char *png = new_path("own.png");
    g_autofree char *svg = new_path("own.svg");
    g_autofree char *rendered = new_path("rendered.png");
    assert_done(ts_test_run("export", trace, "-o", png, words[1], words[2], words[3], words[4], NULL));
    assert_done(ts_test_run("export", trace, "-o", svg, words[1], words[2], words[3], words[4], NULL));
    g_autofree char *source = NULL;
    g_assert_true(g_file_get_contents(svg, &source, NULL, NULL));
    g_assert_null(strstr(source, "<image"));
    g_autofree char *out = run_tool((const char *[]){"rsvg-convert", svg, "-o", rendered, NULL});
    if (!out)
        return;
    g_autoptr(cairo_surface_t) own = ts_test_read_png(png);
    g_autoptr(cairo_surface_t) other = ts_test_read_png(rendered);
    g_test_message("%.3f %% of the pixels differ", 100 * difference(own, other));
    g_assert_cmpfloat(difference(own, other), <, 0.002);
}

static void test_names_stay_text(void)
{
    const char *trace = ts_test_file("names.txt",
                                     "<idle>-0 [000] d..2. 1.000000: sched_switch: prev_comm=swapper/0 "
                                     "prev_pid=0 prev_prio=120 prev_state=R ==> "
                                     "next_comm=" HOSTILE_NAME " next_pid=5 next_prio=120\n"
                                     "x-5 [000] d..2. 2.000000: sched_switch: prev_comm=" HOSTILE_NAME
                                     " prev_pid=5 prev_prio=120 prev_state=S ==> "
                                     "next_comm=swapper/0 next_pid=0 next_prio=120\n",
                                     -1);
    g_autofree char *svg = new_path("names.svg");
    g_autofree char *pdf = new_path("names.pdf");
    g_autofree char *source = NULL;
    assert_done(ts_test_run("export", trace, "-o", svg, "--title", "<script>\xff", NULL));
    g_assert_true(g_file_get_contents(svg, &source, NULL, NULL));
    g_assert_null(strstr(source, "<b>"));
    g_assert_null(strstr(source, "<script>"));
    assert_done(ts_test_run("export", trace, "-o", pdf, NULL));
    g_autofree char *text = run_tool((const char *[]){"pdftotext", pdf, "-", NULL});
    if (text)
        g_assert_nonnull(strstr(text, HOSTILE_NAME));
}

static void test_size(void)
{
    const char *trace = ts_test_fixture("ab-after.dat");
    g_autofree char *path = new_path("size.PNG");
    assert_done(
        ts_test_run("export", trace, "-o", path, "--width", "640", "--height", "480", "--scale", "2", NULL));
    g_autoptr(cairo_surface_t) image = ts_test_read_png(path);
    g_assert_cmpint(cairo_image_surface_get_width(image), ==, 1280);
    g_assert_cmpint(cairo_image_surface_get_height(image), ==, 960);
}

static void test_refusals(void)
{
    const char *trace = ts_test_fixture("ab-after.dat");
    g_autofree char *nowhere = new_path("missing/out.png");
    const char *path = ts_test_file("earlier.png", "earlier", -1);
    ts_assert_fails(ts_test_run("export", trace, NULL), 2, "-o FILE");
    ts_assert_fails(ts_test_run("export", trace, "-o", "out.jpg", NULL), 2, ".png, .svg or .pdf");
    ts_assert_fails(ts_test_run("export", trace, "-o", nowhere, NULL), 1, "missing/out.png");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--width", "40000", NULL), 1, "32767");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--scale", "30", NULL), 1, "32767");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--width", "0", NULL), 2, "at least");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--scale", "0", NULL), 2, "at least");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--theme", "blue", NULL), 2, "blue");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--lanes", "cpu:9", NULL), 2, "no CPU 9");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--pick", "nobody", NULL), 2, "nobody");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--overlay", NULL), 2, "two traces");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--report", "nothing", NULL), 2, "nothing");
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, "earlier");
}

/* Only the second trace has fifo-hog. */
static void test_two_traces(void)
{
    const char *before = ts_test_fixture("ab-before.dat");
    const char *after = ts_test_fixture("ab-after.dat");
    const TsColouring colouring = ts_colouring_of(ts_test_load(before), ts_test_load(after));
    const TsColour hog = ts_tint_colour(ts_name_tint(&colouring, "fifo-hog", 0));
    g_autofree char *path = new_path("two.png");
    assert_done(ts_test_run("export", before, after, "-o", path, "--lanes", "task:fifo-hog", "--align",
                            "task:duty10", NULL));
    g_autoptr(cairo_surface_t) image = ts_test_read_png(path);
    g_assert_cmpint(count_pixels(image, 0, 800, hog), ==, 0);
    g_assert_cmpint(count_pixels(image, 800, 1600, hog), >, 1000);
}

static void test_comparison_charts(gconstpointer report)
{
    const char *before = ts_test_fixture("ab-before.dat");
    const char *after = ts_test_fixture("ab-after.dat");
    g_autofree char *path = new_path("change.pdf");
    assert_done(ts_test_run("export", before, after, "-o", path, "--report", report, "--comm", "duty10", NULL));
    g_autofree char *text = run_tool((const char *[]){"pdftotext", path, "-", NULL});
    if (!text)
        return;
    g_assert_nonnull(strstr(text, "Wake-up latency"));
    g_assert_nonnull(strstr(text, "ab-before"));
    g_assert_nonnull(strstr(text, "fifo-hog"));
}

static void test_svg_size_follows_pixels(void)
{
    const char *trace = ts_test_fixture("pelt/kprobes.dat");
    g_autofree char *path = new_path("pelt.svg");
    GStatBuf status;
    assert_done(ts_test_run("export", trace, "-o", path, NULL));
    g_assert_cmpint(g_stat(path, &status), ==, 0);
    g_assert_cmpint(status.st_size, <, 2000000);
}

int main(int argc, char **argv)
{
    static const char *const timeline[] = {"ab-after.dat", "--lanes", "all,cpu:1,task:duty10", "--theme",
                                           "dark"};
    static const char *const scaled[] = {"lttng-analyses", "--scale", "2", "--width", "700"};
    static const char *const pair[] = {"views/version-1.timeslice", NULL, NULL, NULL, NULL};
    static const char *const histogram[] = {"ab-after.dat", "--report", "latency", "--comm", "duty10"};
    static const char *const matrix[] = {"ab-after.dat", "--report", "migrations", NULL, NULL};
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/export/occupancy/light", "light", test_occupancy);
    g_test_add_data_func("/export/occupancy/dark", "dark", test_occupancy);
    g_test_add_data_func("/export/svg-matches-png/timeline", timeline, test_svg_matches_png);
    g_test_add_data_func("/export/svg-matches-png/scaled", scaled, test_svg_matches_png);
    g_test_add_data_func("/export/svg-matches-png/saved-pair", pair, test_svg_matches_png);
    g_test_add_data_func("/export/svg-matches-png/histogram", histogram, test_svg_matches_png);
    g_test_add_data_func("/export/svg-matches-png/matrix", matrix, test_svg_matches_png);
    g_test_add_func("/export/names-stay-text", test_names_stay_text);
    g_test_add_func("/export/size", test_size);
    g_test_add_func("/export/refusals", test_refusals);
    g_test_add_func("/export/two-traces", test_two_traces);
    g_test_add_data_func("/export/charts-of-two-traces", "latency", test_comparison_charts);
    g_test_add_data_func("/export/charts-of-the-comparison", "compare", test_comparison_charts);
    g_test_add_func("/export/svg-size-follows-pixels", test_svg_size_follows_pixels);
    return g_test_run();
}
