/* `timeslice export`, with its files read back by other programs. */
#include "draw/picture.h"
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

static char *read_text(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* The SVG's lines of text as an XML parser reads them, or NULL. */
static char *read_svg_text(const char *path)
{
    return run_tool((const char *[]){"xmllint", "--xpath", "//*[local-name()='text']/text()", path, NULL});
}

static void test_svg_has_text(void)
{
    g_autofree char *svg = new_path("text.svg");
    const char *trace = ts_test_fixture("ab-after.dat");
    assert_done(ts_test_run("export", trace, "-o", svg, "--title", "a\x01  ]]>\xff\xef\xbf\xbf\n&\"z", NULL));
    g_autofree char *source = read_text(svg);
    g_assert_null(strstr(source, "glyph"));
    g_autofree char *timeline = read_svg_text(svg);
    if (!timeline)
        return;
    g_assert_nonnull(strstr(timeline, "a\\x01  ]]&gt;\ufffd\ufffd\\x0a&amp;\"z\n"));
    g_assert_nonnull(strstr(timeline, "\nCPU 3\n"));

    g_autofree char *long_title = g_strnfill(200, 'x');
    assert_done(ts_test_run("export", trace, "-o", svg, "--report", "latency", "--comm", "duty10", "--size",
                            "column", "--title", long_title, NULL));
    g_autofree char *chart = read_svg_text(svg);
    g_assert_true(g_regex_match_simple("^x{20,100}…\n", chart, 0, 0));
    g_assert_nonnull(strstr(chart, "Wake-up latency"));
}

typedef struct {
    const char *name;
    const char *report; /* or NULL */
    double millimetres;
    double least_points;
} PrintedSize;

static double number_after(const char *text, const char *prefix)
{
    g_assert_nonnull(strstr(text, prefix));
    return g_ascii_strtod(strstr(text, prefix) + strlen(prefix), NULL);
}

static char *export_at(const PrintedSize *size, const char *name)
{
    char *path = new_path(name);
    assert_done(ts_test_run("export", ts_test_fixture("ab-after.dat"), "-o", path, "--size", size->name,
                            size->report ? "--report" : NULL, size->report, NULL));
    return path;
}

static void test_printed_size(gconstpointer data)
{
    const PrintedSize *size = data;
    const double points = size->millimetres / 25.4 * 72;
    g_autofree char *svg = export_at(size, "printed.svg");
    g_autofree char *source = read_text(svg);
    g_assert_true(g_regex_match_simple("<svg [^>]*width=\"([0-9.]+)pt\"[^>]*viewBox=\"0 0 \\1 ", source, 0, 0));
    g_assert_cmpfloat_with_epsilon(number_after(source, " width=\""), points, 0.1);
    g_assert_nonnull(strstr(source, "font-size"));
    for (const char *at = source; (at = strstr(at, "font-size")); at++)
        g_assert_cmpfloat(number_after(at, "\""), >=, size->least_points);

    g_autofree char *png = export_at(size, "printed.png");
    g_autoptr(cairo_surface_t) image = ts_test_read_png(png);
    g_autofree char *bytes = read_text(png);
    const char *chunk = memmem(bytes, 100, "pHYs", 4);
    g_assert_nonnull(chunk);
    guint32 per_metre;
    memcpy(&per_metre, chunk + 4, sizeof per_metre);
    g_assert_cmpfloat_with_epsilon(1000.0 * cairo_image_surface_get_width(image) / GUINT32_FROM_BE(per_metre),
                                   size->millimetres, 0.1);

    g_autofree char *pdf = export_at(size, "printed.pdf");
    g_autofree char *facts = run_tool((const char *[]){"pdfinfo", pdf, NULL});
    if (facts)
        g_assert_cmpfloat_with_epsilon(number_after(facts, "Page size:"), points, 0.1);
}

static void assert_same_bytes(const char *first_path, const char *second_path)
{
    g_autoptr(GMappedFile) first = g_mapped_file_new(first_path, FALSE, NULL);
    g_autoptr(GMappedFile) second = g_mapped_file_new(second_path, FALSE, NULL);
    g_assert_cmpmem(g_mapped_file_get_contents(first), g_mapped_file_get_length(first),
                    g_mapped_file_get_contents(second), g_mapped_file_get_length(second));
    g_assert_null(memmem(g_mapped_file_get_contents(first), g_mapped_file_get_length(first), "Date", 4));
}

/* From another process, and twice from this one. */
static void test_same_bytes(void)
{
    g_autoptr(TsView) view = ts_view_new();
    ts_view_set_traces(view, ts_test_load_fixture("ab-before.dat"), ts_test_load_fixture("ab-after.dat"));
    for (TsPictureFormat format = TS_PICTURE_PNG; format <= TS_PICTURE_PDF; format++) {
        g_autofree char *other = g_strconcat(ts_test_folder(), "/other", ts_picture_suffixes[format], NULL);
        g_autofree char *own = new_path("own");
        assert_done(ts_test_run("export", ts_test_fixture("ab-before.dat"), ts_test_fixture("ab-after.dat"),
                                "-o", other, NULL));
        for (int i = 0; i < 2; i++) {
            g_autoptr(TsPicture) picture = ts_picture_new_timeline(view, &(TsPictureOptions){0});
            g_assert_true(ts_picture_save(picture, format, &(TsDestination){own}, NULL, NULL));
            assert_same_bytes(own, other);
        }
    }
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
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--size", "slide", "--width", "900", NULL), 2,
                    "--size");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--size", "slide", "--lanes", "tasks,all", NULL),
                    2, "do not fit on a slide");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--lanes", "row:task:%zz", NULL), 2, "No task");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--theme", "blue", NULL), 2, "blue");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--lanes", "cpu:9", NULL), 2, "no CPU 9");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--pick", "nobody", NULL), 2, "nobody");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--overlay", NULL), 2, "two traces");
    ts_assert_fails(ts_test_run("export", trace, "-o", path, "--report", "nothing", NULL), 2, "nothing");
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, "earlier");
}

/* Only the second trace has fifo-hog. The legend's swatch lies left of the columns that are counted. */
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
    g_assert_cmpint(count_pixels(image, TS_LABEL_WIDTH + 20, 800, hog), ==, 0);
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
    static const PrintedSize column = {"column", NULL, 85, 7};
    static const PrintedSize chart_column = {"column", "migrations", 85, 7};
    static const PrintedSize two_columns = {"two-columns", NULL, 178, 7};
    static const PrintedSize slide = {"slide", NULL, 338.67, 12};
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/export/occupancy/light", "light", test_occupancy);
    g_test_add_data_func("/export/occupancy/dark", "dark", test_occupancy);
    g_test_add_data_func("/export/svg-matches-png/timeline", timeline, test_svg_matches_png);
    g_test_add_data_func("/export/svg-matches-png/scaled", scaled, test_svg_matches_png);
    g_test_add_data_func("/export/svg-matches-png/saved-pair", pair, test_svg_matches_png);
    g_test_add_data_func("/export/svg-matches-png/histogram", histogram, test_svg_matches_png);
    g_test_add_data_func("/export/svg-matches-png/matrix", matrix, test_svg_matches_png);
    g_test_add_func("/export/names-stay-text", test_names_stay_text);
    g_test_add_func("/export/svg-has-text", test_svg_has_text);
    g_test_add_data_func("/export/printed/column", &column, test_printed_size);
    g_test_add_data_func("/export/printed/chart-in-a-column", &chart_column, test_printed_size);
    g_test_add_data_func("/export/printed/two-columns", &two_columns, test_printed_size);
    g_test_add_data_func("/export/printed/slide", &slide, test_printed_size);
    g_test_add_func("/export/same-bytes", test_same_bytes);
    g_test_add_func("/export/size", test_size);
    g_test_add_func("/export/refusals", test_refusals);
    g_test_add_func("/export/two-traces", test_two_traces);
    g_test_add_data_func("/export/charts-of-two-traces", "latency", test_comparison_charts);
    g_test_add_data_func("/export/charts-of-the-comparison", "compare", test_comparison_charts);
    g_test_add_func("/export/svg-size-follows-pixels", test_svg_size_follows_pixels);
    return g_test_run();
}
