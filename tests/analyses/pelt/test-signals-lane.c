/* All the signals of a task or a CPU in one lane. */
#include "draw/frame.h"
#include "support/lines.h"
#include "support/pixels.h"
#include "support/reports.h"
#include "view/saved-view.h"
#include "view/shown-signals.h"

#include <math.h>

/* t7 runs on CPU 0 until 20 ms, and on CPU 1 from 40 ms. */
static TsTrace *load_moving_task(void)
{
    return ts_test_load_text(
        TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(000, 1, 0, R, 8),
        TS_MS_LINE(005, 0, "cpu_frequency: state=1000000 cpu_id=0"),
        TS_MS_LINE(005, 1, "cpu_frequency: state=2000000 cpu_id=1"),
        TS_MS_LINE(010, 0, "cpu_frequency: state=500000 cpu_id=0"), TS_MS_SWITCH(020, 0, 7, S, 0),
        TS_MS_WAKE(039, 1, 7), TS_MS_SWITCH(040, 1, 8, S, 7),
        TS_MS_LINE(050, 1, "cpu_frequency: state=1500000 cpu_id=1"), TS_MS_SWITCH(100, 1, 7, S, 0));
}

static const TsCurve *find_curve(const TsLane *lane, const char *prefix)
{
    TS_FOR_EACH (const TsCurve, curve, lane->curves)
        if (g_str_has_prefix(curve->label, prefix))
            return curve;
    return NULL;
}

static double value_at(const TsCounter *counter, int ms)
{
    return ts_counter_at(counter, TS_SECOND + ms * TS_MS);
}

static void test_follows_the_task(void)
{
    TsTrace *trace = load_moving_task();
    g_autoptr(TsOptions) options = ts_options_new();
    ts_options_set(options, "capacity", "400,1024");
    const TsLane *lane = ts_test_lane(trace, ts_task_subject(ts_test_task(trace, "t7")), "signals", options);
    const TsCounter *capacity = find_curve(lane, "capacity")->counter;
    g_assert_cmpfloat(value_at(capacity, 15), ==, 400);
    g_assert_cmpfloat(value_at(capacity, 45), ==, 1024);

    const TsCounter *frequency = find_curve(lane, "frequency, scaled to capacity")->counter;
    g_assert_true(isnan(value_at(frequency, 2)));
    g_assert_cmpfloat_with_epsilon(value_at(frequency, 15), 200, 1e-6);
    g_assert_cmpfloat_with_epsilon(value_at(frequency, 45), 1024, 1e-6);
    g_assert_cmpfloat_with_epsilon(value_at(frequency, 60), 768, 1e-6);

    g_assert_cmpfloat(value_at(lane->placement, 15), ==, 0);
    g_assert_true(isnan(value_at(lane->placement, 30)));
    g_assert_cmpfloat(value_at(lane->placement, 45), ==, 1);
    g_assert_nonnull(
        find_curve(ts_test_lane(trace, ts_cpu_subject(0), "signals", options), "frequency, scaled (400 is 1"));
}

static void test_only_what_is_supported(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(020, 0, 7, S, 0));
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(0), "signals", NULL);
    g_assert_cmpuint(lane->curves->len, ==, 1);
    g_assert_cmpint(find_curve(lane, "util_avg, simulated")->style, ==, TS_CURVE_SIMULATED);
}

static void test_is_named_and_saved(void)
{
    TsTrace *trace = load_moving_task();
    g_autoptr(TsView) named = ts_test_view(trace, "task:t7,signals");
    g_assert_true(ts_row_is_signals(ts_test_view_row(named, "task:t7/signals")));
    g_autoptr(TsView) all = ts_test_view(trace, "all");
    g_assert_false(ts_view_shows_signals(all, TS_SIDE_A, ts_cpu_subject(1)));

    g_autoptr(TsView) view = ts_test_view(trace, NULL);
    ts_view_show_signals(view, TS_SIDE_A, ts_cpu_subject(1));
    const char *path = ts_test_file("signals.timeslice", "", -1);
    g_assert_true(ts_view_save(view, path, NULL));
    g_autoptr(TsSavedView) saved = ts_saved_view_read(path, NULL);
    g_assert_true(ts_saved_view_apply(saved, all, NULL));
    g_assert_cmpstr(ts_view_get_row(all, 0, 0)->key, ==, "cpu:1/signals");
}

static void test_footer(void)
{
    g_autoptr(TsView) view = ts_test_view(load_moving_task(), "cpu:1,task:t7,signals");
    const TsColour colour = ts_test_task_colour(view, "t7");
    const TsBand lines = ts_row_footer(ts_test_view_row(view, "task:t7/signals"));
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "task:t7/signals", 1);
    g_assert_cmphex(ts_test_pixel(image, TS_LABEL_WIDTH + 150, lines.top + 3), ==, colour);
    g_assert_cmphex(ts_test_pixel(image, TS_LABEL_WIDTH + 150, lines.bottom - 3), !=, colour);
    g_assert_cmphex(ts_test_pixel(image, TS_LABEL_WIDTH + 650, lines.bottom - 3), ==, colour);

    const TsRow *row = ts_test_view_row(view, "cpu:1/signals");
    const int y = (int)ts_row_footer(row).top + 12;
    g_autoptr(cairo_surface_t) of_cpu = ts_test_paint_row(view, row->key, 1);
    g_assert_cmphex(ts_test_pixel(of_cpu, TS_LABEL_WIDTH + 650, y), ==, colour);
    g_autofree char *hover = ts_test_describe_at(view, TS_LABEL_WIDTH + 650, row->y + y);
    ts_assert_has_text(hover, "t7");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/signals-lane/follows-the-task", test_follows_the_task);
    g_test_add_func("/signals-lane/only-what-is-supported", test_only_what_is_supported);
    g_test_add_func("/signals-lane/is-named-and-saved", test_is_named_and_saved);
    g_test_add_func("/signals-lane/footer", test_footer);
    return g_test_run();
}
