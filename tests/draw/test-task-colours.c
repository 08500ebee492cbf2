#include "draw/paint-chart.h"
#include "support/pixels.h"
#include "support/reports.h"

#include <math.h>

/* CIELAB, so as not to repeat the product's OKLab. */
static void to_cielab(TsColour colour, double *lab)
{
    static const double to_xyz[3][3] = {
        {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};
    double f[3];
    for (int row = 0; row < 3; row++) {
        double sum = 0;
        for (int i = 0; i < 3; i++) {
            const double value = (colour >> (16 - 8 * i) & 0xff) / 255.0;
            sum += to_xyz[row][i] * (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
        }
        f[row] = sum > 0.008856 ? cbrt(sum) : 7.787 * sum + 16.0 / 116;
    }
    lab[0] = 116 * f[1] - 16;
    lab[1] = 500 * (f[0] - f[1]);
    lab[2] = 200 * (f[1] - f[2]);
}

/* 2.3 can just be seen. */
static double distance(TsColour first, TsColour second)
{
    double a[3];
    double b[3];
    to_cielab(first, a);
    to_cielab(second, b);
    return hypot(a[0] - b[0], hypot(a[1] - b[1], a[2] - b[2]));
}

/* Task i has the name `prefix`, followed by its number if `is_numbered`, and runs less than the one before. */
static TsTrace *load_tasks(const char *prefix, gboolean is_numbered, guint n_tasks, gboolean is_reversed)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint us = 0;
    for (guint i = 0; i < n_tasks; i++) {
        g_autofree char *name = is_numbered ? g_strdup_printf("%s%u", prefix, i) : g_strdup(prefix);
        g_string_append_printf(text,
                               "<idle>-0 [000] d..2. 1.%06u: sched_switch: prev_comm=swapper/0 prev_pid=0 "
                               "prev_prio=120 prev_state=R ==> next_comm=%s next_pid=%u next_prio=120\n",
                               us, name, 100 + i);
        us += 100 * (is_reversed ? i + 1 : n_tasks - i);
        g_string_append_printf(text,
                               "%s-%u [000] d..2. 1.%06u: sched_switch: prev_comm=%s prev_pid=%u prev_prio=120 "
                               "prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120\n",
                               name, 100 + i, us++, name, 100 + i);
    }
    return ts_test_load_text(text->str);
}

static double least_distance(TsView *view, guint n_tasks)
{
    double least = INFINITY;
    for (guint i = 0; i < n_tasks; i++)
        for (guint j = 0; j < i; j++)
            least =
                fmin(least, distance(ts_task_colour(view, TS_SIDE_A, i), ts_task_colour(view, TS_SIDE_A, j)));
    return least;
}

static void test_busiest_are_apart(void)
{
    g_autoptr(TsView) view = ts_test_view(load_tasks("task", TRUE, 80, FALSE), NULL);
    g_assert_cmpfloat(least_distance(view, 6), >, 30);
    g_assert_cmpfloat(least_distance(view, 12), >, 20);
    for (guint busy = 0; busy < 12; busy++)
        for (guint other = 12; other < 80; other++)
            g_assert_cmpfloat(
                distance(ts_task_colour(view, TS_SIDE_A, busy), ts_task_colour(view, TS_SIDE_A, other)), >, 12);
}

static void test_threads_differ(void)
{
    g_autoptr(TsView) view = ts_test_view(load_tasks("worker", FALSE, 48, FALSE), NULL);
    g_assert_cmpfloat(least_distance(view, 4), >, 10);
    g_assert_cmpfloat(least_distance(view, 8), >, 5);
    g_assert_cmpfloat(least_distance(view, 48), >, 0);
}

static void test_no_state_colour(void)
{
    for (int is_dark = FALSE; is_dark <= TRUE; is_dark++) {
        const TsTheme *theme = ts_theme_get(is_dark);
        const TsColour taken[] = {theme->waking,    theme->preempted, theme->throttled, theme->blocked,
                                  theme->interrupt, theme->warning,   theme->background};
        for (guint i = 0; i < TS_N_HUES * TS_N_SHADES; i++)
            for (guint state = 0; state < G_N_ELEMENTS(taken); state++)
                g_assert_cmpfloat(
                    distance(ts_tint_colour((TsTint){i / TS_N_SHADES, i % TS_N_SHADES}), taken[state]), >, 12);
    }
}

/* The busiest of one trace are the least busy of the other. */
static void test_two_traces(void)
{
    g_autoptr(TsView) view = ts_test_view(load_tasks("task", TRUE, 30, FALSE), NULL);
    ts_view_set_trace(view, TS_SIDE_B, load_tasks("task", TRUE, 30, TRUE));
    g_autoptr(TsView) swapped = ts_view_copy(view);
    ts_view_swap(swapped);
    for (guint task = 0; task < 30; task++) {
        g_assert_cmphex(ts_task_colour(view, TS_SIDE_A, task), ==, ts_task_colour(view, TS_SIDE_B, task));
        g_assert_cmphex(ts_task_colour(view, TS_SIDE_A, task), ==, ts_task_colour(swapped, TS_SIDE_A, task));
    }
    for (guint a = 0; a < 6; a++)
        for (guint b = 24; b < 30; b++)
            g_assert_cmpfloat(distance(ts_task_colour(view, TS_SIDE_A, a), ts_task_colour(view, TS_SIDE_B, b)),
                              >, 20);
}

static void test_tables_and_charts_agree(void)
{
    TsTrace *workers = load_tasks("worker", FALSE, 5, FALSE);
    g_autoptr(TsView) view = ts_test_view(workers, NULL);
    ts_view_set_trace(view, TS_SIDE_B, load_tasks("hog", TRUE, 1, FALSE));
    g_autoptr(TsQuery) query = ts_view_new_query(view, TS_SIDE_A);
    g_autoptr(TsTable) table = ts_report_run(ts_report_find("tasks"), workers, query, NULL, NULL);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    g_assert_cmpuint(ts_table_n_rows(table), ==, 5);
    for (guint row = 0; row < 5; row++) {
        g_assert_cmpuint(ts_table_named_task(table, row, ts_table_find_column(table, "comm")), ==, row);
        g_autoptr(GPtrArray) charts = ts_table_charts(table, row);
        g_autoptr(cairo_surface_t) image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 400, 100);
        cairo_t *cr = cairo_create(image);
        ts_paint_chart(painter, cr, charts->pdata[0], 400, 100);
        cairo_destroy(cr);
        g_assert_cmpint(ts_test_count_in_column(image, 200, ts_task_colour(view, TS_SIDE_A, row)), >, 10);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/task-colours/busiest-are-apart", test_busiest_are_apart);
    g_test_add_func("/task-colours/threads-differ", test_threads_differ);
    g_test_add_func("/task-colours/no-state-colour", test_no_state_colour);
    g_test_add_func("/task-colours/two-traces", test_two_traces);
    g_test_add_func("/task-colours/tables-and-charts-agree", test_tables_and_charts_agree);
    return g_test_run();
}
