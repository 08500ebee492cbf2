/* How tall rows are, which start open, and what the switches say of them. */
#include "draw/axis.h"
#include "support/lines.h"
#include "support/pixels.h"
#include "view/saved-view.h"

#define RUNS(cpu, tid) \
    TS_MS_SWITCH(000, cpu, 0, R, tid) TS_MS_LINE(000, cpu, "sched_pelt_cfs: cpu=" #cpu " path=/ util=300")

static TsView *view_of_four_cpus(void)
{
    return ts_test_view(ts_test_load_text(RUNS(0, 5), RUNS(1, 6), RUNS(2, 7), RUNS(3, 8), TS_MS_TICK(100, 0)),
                        NULL);
}

static gboolean has_row(TsView *view, const char *key)
{
    return ts_view_find_row(view, 0, TS_SIDE_A, key) != TS_NO_ROW;
}

static int height_of(TsView *view, const char *key)
{
    return ts_test_view_row(view, key)->height;
}

static void apply(TsView *view, const char *rows)
{
    g_autofree char *text = g_strconcat("[Timeslice View]\nVersion=1\n[Trace A]\nPath=a\n[Rows]\n", rows, NULL);
    g_autoptr(TsSavedView) saved = ts_saved_view_parse(text, strlen(text), "/", NULL);
    g_assert_true(ts_saved_view_apply(saved, view, NULL));
    g_assert_true(ts_view_load(view, NULL));
}

static void test_opens_what_fits(void)
{
    g_autoptr(TsView) view = view_of_four_cpus();
    ts_view_set_room(view, 300);
    g_assert_true(has_row(view, "cpu:0/util_avg"));
    g_assert_false(has_row(view, "cpu:1/util_avg"));
    g_assert_cmpint(ts_test_view_row(view, "tasks")->y, <, 300 - 40);

    ts_view_set_expanded(view, "cpu:3", TRUE);
    g_assert_true(has_row(view, "cpu:0/util_avg") && has_row(view, "cpu:3/util_avg"));
    g_autoptr(TsView) exported = ts_view_copy(view);
    g_assert_true(has_row(exported, "cpu:1/util_avg"));
}

static void test_grows_into_free_space(void)
{
    g_autoptr(TsView) view = view_of_four_cpus();
    const int natural = height_of(view, "cpu:0/util_avg");
    const int bar = height_of(view, "cpu:0");
    ts_view_set_room(view, 900);
    g_assert_cmpint(height_of(view, "cpu:0/util_avg"), >, natural);
    g_assert_cmpint(height_of(view, "cpu:0"), ==, bar);
    g_assert_cmpint(ts_view_get_height(view, 0), <=, 900);
    g_assert_cmpint(ts_view_get_height(view, 0), >=, 895);
    ts_view_resize_kind(view, ts_test_view_row(view, "cpu:0/util_avg"), 50);
    g_assert_cmpint(height_of(view, "cpu:3/util_avg"), ==, 50);
}

static void test_heights_are_saved(void)
{
    g_autoptr(TsView) view = view_of_four_cpus();
    apply(view, "Heights=120 cpu:1/util_avg;60 cpu:2;\n");
    g_assert_cmpint(height_of(view, "cpu:1/util_avg"), ==, 120);
    g_assert_cmpint(height_of(view, "cpu:0/util_avg"), <, 120);

    ts_view_resize_kind(view, ts_test_view_row(view, "cpu:0/util_avg"), 90);
    const char *path = ts_test_file("heights.timeslice", "", -1);
    g_assert_true(ts_view_save(view, path, NULL));
    g_autoptr(TsSavedView) saved = ts_saved_view_read(path, NULL);
    g_autoptr(TsView) other = view_of_four_cpus();
    g_assert_true(ts_saved_view_apply(saved, other, NULL));
    g_assert_cmpint(height_of(other, "cpu:1/util_avg"), ==, 90);
    g_assert_cmpint(height_of(other, "cpu:3/util_avg"), ==, 90);
    g_assert_cmpint(height_of(other, "cpu:2"), ==, 60);
}

static void test_unrecorded_lanes_wait(void)
{
    TsTrace *trace =
        ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 5), TS_MS_SWITCH(000, 1, 0, R, 6), TS_MS_TICK(100, 0));
    g_autoptr(TsView) view = ts_test_view(trace, NULL);
    g_assert_false(has_row(view, "cpu:0/util_avg"));
    g_assert_false(has_row(view, "wasted"));
    g_autoptr(TsView) asked = ts_test_view(trace, "util_avg,wasted");
    g_assert_true(has_row(asked, "cpu:0/util_avg") && has_row(asked, "wasted"));

    /* Opening a CPU asks for them, but not for one that has nothing to draw. */
    g_autoptr(TsView) opened = ts_test_view(trace, NULL);
    ts_view_set_expanded(opened, "cpu:0", TRUE);
    g_assert_true(ts_view_load(opened, NULL));
    g_assert_true(has_row(opened, "cpu:0/util_avg"));
    g_assert_false(has_row(opened, "cpu:0/other_classes"));

    /* The first release showed the simulated lane, so its views do not ask for it. */
    ts_view_set_room(view, 100);
    apply(view, "Heights=120 cpu:1/util_avg;\n");
    g_assert_cmpint(height_of(view, "cpu:1/util_avg"), ==, 120);
}

static TsLaneSwitch switch_of(TsView *view, const char *name)
{
    g_autoptr(GArray) switches = ts_view_list_switches(view);
    TS_FOR_EACH (const TsLaneSwitch, each, switches)
        if (g_str_equal(each->name, name))
            return *each;
    g_assert_not_reached();
}

static void test_switches_follow_the_rows(void)
{
    g_autoptr(TsView) view = view_of_four_cpus();
    g_assert_true(switch_of(view, "util_avg").is_shown && !switch_of(view, "util_avg").is_mixed);
    ts_view_set_hidden(view, "cpu:1/util_avg", TRUE);
    g_assert_true(switch_of(view, "util_avg").is_mixed);
    ts_view_switch_lanes(view, "util_avg", TRUE);
    g_assert_true(has_row(view, "cpu:1/util_avg"));

    ts_view_set_pinned(view, "cpu:2/util_avg", TRUE);
    ts_view_set_expanded(view, "cpu:0", TRUE);
    ts_view_switch_lanes(view, "util_avg", FALSE);
    g_assert_false(has_row(view, "cpu:0/util_avg") || has_row(view, "cpu:2/util_avg"));
    g_assert_false(switch_of(view, "util_avg").is_shown);
    /* With nothing else on, the open CPU shows its spare lanes. */
    g_assert_true(has_row(view, "cpu:0/runnable_avg"));
    g_assert_true(switch_of(view, "runnable_avg").is_mixed);
}

static void test_grid_is_where_its_values_are(void)
{
    g_autoptr(TsView) view = view_of_four_cpus();
    const TsRow *row = ts_test_view_row(view, "cpu:0/util_avg");
    const TsAxisTicks ticks = ts_row_axis_ticks(row);
    g_assert_cmpmem(ticks.values, ticks.n * sizeof(double), ((const double[]){0, 512, 1024}),
                    3 * sizeof(double));
    const TsAxis axis = ts_row_axis(row);
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:0/util_avg", 1);
    const TsTheme *theme = ts_theme_get(FALSE);
    const int x = TS_LABEL_WIDTH + 5;
    g_assert_cmphex(ts_test_pixel(image, x, (int)ts_axis_y(&axis, 512)), !=, theme->background);
    g_assert_cmphex(ts_test_pixel(image, x, (int)ts_axis_y(&axis, 512) - 2), ==, theme->background);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/heights/opens-what-fits", test_opens_what_fits);
    g_test_add_func("/heights/grows-into-free-space", test_grows_into_free_space);
    g_test_add_func("/heights/are-saved", test_heights_are_saved);
    g_test_add_func("/heights/unrecorded-lanes-wait", test_unrecorded_lanes_wait);
    g_test_add_func("/heights/switches-follow-the-rows", test_switches_follow_the_rows);
    g_test_add_func("/heights/grid", test_grid_is_where_its_values_are);
    return g_test_run();
}
