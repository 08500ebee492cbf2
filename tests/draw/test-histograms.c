#include "draw/paint-chart.h"
#include "support/pixels.h"

#define WIDTH 300
#define HEIGHT 190

/* The last series has one sample of 20 ms among 100,000 of 10 µs. */
static TsChart *new_chart(guint n_series, TsUnit unit)
{
    const double weight = unit == TS_UNIT_PERCENT ? 0.001 : 1;
    TsChart *chart = ts_chart_new_durations("Latency", n_series, 10000, 20000000);
    chart->value_unit = unit;
    for (guint series = 0; series < n_series; series++)
        ts_chart_count(chart, series, 10000, 99999 * weight);
    ts_chart_count(chart, n_series - 1, 20000000, weight);
    return chart;
}

/* The highest bar of a series from column `from` on, and where it is. */
static int find_highest(const TsChart *chart, guint series, int from, int *place)
{
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(image);
    ts_paint_chart(painter, cr, chart, WIDTH, HEIGHT);
    cairo_destroy(cr);
    int highest = 0;
    for (int x = from; x < WIDTH; x++) {
        const int height = ts_test_count_in_column(image, x, ts_theme_get(FALSE)->series[series]);
        *place = height >= highest && height > 0 ? x : *place;
        highest = MAX(highest, height);
    }
    return highest;
}

static void test_outlier(void)
{
    static const struct {
        guint n_series;
        TsUnit unit;
        const char *hover;
    } cases[] = {{1, TS_UNIT_NUMBER, ": 1"}, {2, TS_UNIT_NUMBER, ": 1"}, {2, TS_UNIT_PERCENT, ": 0.001 %"}};
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TsChart) chart = new_chart(cases[i].n_series, cases[i].unit);
        int x = 0;
        g_assert_cmpint(find_highest(chart, chart->n_rows - 1, WIDTH / 2, &x), >=, 10);
        g_autofree char *hover = ts_chart_describe(painter, chart, WIDTH, HEIGHT, x - 1, HEIGHT / 2.0);
        g_assert_true(g_str_has_suffix(hover, cases[i].hover));
        if (chart->n_rows > 1)
            g_assert_cmpint(find_highest(chart, 0, WIDTH / 2, &x), ==, 0);
    }
}

static void test_like_bars_stay_linear(void)
{
    g_autoptr(TsChart) chart = ts_chart_new_durations("Latency", 1, 10000, 20000000);
    ts_chart_count(chart, 0, 10000, 80);
    ts_chart_count(chart, 0, 20000000, 20);
    int x = 0;
    g_assert_cmpfloat_with_epsilon(find_highest(chart, 0, 0, &x) / 4.0, find_highest(chart, 0, WIDTH / 2, &x),
                                   1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/histograms/outlier", test_outlier);
    g_test_add_func("/histograms/like-bars-stay-linear", test_like_bars_stay_linear);
    return g_test_run();
}
