/* The window's figures equal the command line's under the same options, which are given with real input. */
#include "driver.h"

#include "query/output.h"
#include "query/report.h"
#include "ui/panel/pages/page.h"
#include "view/outline.h"
#include "view/shown-page.h"
#include "view/view-options.h"

static TsTrace *trace_of(Driver *driver)
{
    return ts_view_get_trace(driver->view, TS_SIDE_A);
}

static void open_example(Driver *driver)
{
    press(driver, "Try the Example");
    WAIT_FOR(trace_of(driver));
    driver_settle(driver);
}

static GtkWidget *show_report(Driver *driver, const char *report)
{
    ts_view_set_page(driver->view, report);
    driver_settle(driver);
    GtkWidget *page = find_widget(driver->window, TS_TYPE_PAGE, report);
    g_assert_nonnull(page);
    return page;
}

/* With every column and digit. "" if there is no table in sight. Freed when the test ends. */
static const char *table_in_sight(Driver *driver)
{
    driver_settle(driver);
    TsTableGrid *grid = find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL);
    if (!grid)
        return "";
    char *csv;
    gsize size;
    FILE *file = open_memstream(&csv, &size);
    g_assert_true(
        ts_table_write(ts_table_grid_get_table(grid), &(TsOutput){TS_OUTPUT_CSV, G_MAXUINT}, file, NULL));
    fclose(file);
    g_test_queue_free(csv);
    return csv;
}

/* "" if it has no rows, or needs a task. */
static const char *table_of_command(Driver *driver, const char *report, const char *options)
{
    g_autofree char *path = g_shell_quote(ts_trace_path(trace_of(driver)));
    g_autofree char *script = g_strdup_printf("timeslice report %s %s --csv %s", report, path, options);
    const TsTestRun *run = ts_test_shell(ts_test_folder(), script);
    const char *line_end = strchr(run->out, '\n');
    return line_end && line_end[1] ? run->out : "";
}

/* Also that the options matter: the figures differ from those with only `fewer`. */
static void assert_as_command(Driver *driver, const char *options, const char *fewer)
{
    const char *report = ts_view_get_page(driver->view);
    const char *shown = table_in_sight(driver);
    g_assert_cmpstr(shown, !=, "");
    g_assert_cmpstr(shown, ==, table_of_command(driver, report, options));
    g_assert_cmpstr(shown, !=, table_of_command(driver, report, fewer));
}

/* Returns the selection as options. Freed when the test ends. */
static const char *drag_over_timeline(Driver *driver)
{
    point_at_row(driver, 0, "cpu:0", 450);
    drag_by(1, 300, 0);
    WAIT_FOR(ts_view_has_selection(driver->view, TS_SIDE_A));
    driver_settle(driver);
    const TsRange range = ts_range_shift(ts_view_get_selection(driver->view, TS_SIDE_A),
                                         -ts_trace_extent(trace_of(driver)).begin);
    char *options = g_strdup_printf("--begin=+%" G_GINT64_FORMAT "ns --end=+%" G_GINT64_FORMAT "ns",
                                    range.begin, range.end);
    g_test_queue_free(options);
    return options;
}

static void open_more(GtkWidget *page)
{
    GtkWidget *more = find_widget(page, GTK_TYPE_MENU_BUTTON, "more-options");
    g_assert_true(gtk_widget_grab_focus(more));
    xdotool("key space");
    WAIT_FOR(find_widget(more, GTK_TYPE_POPOVER, NULL));
    settle(page);
}

static void type_option(GtkWidget *page, const char *name, const char *value)
{
    const gboolean is_under_more = !find_widget(page, GTK_TYPE_ENTRY, name);
    if (is_under_more)
        open_more(page);
    g_assert_true(gtk_widget_grab_focus(find_widget(page, GTK_TYPE_ENTRY, name)));
    xdotool("type '%s'", value);
    xdotool("key Return%s", is_under_more ? " Escape" : "");
    WAIT_FOR(!find_widget(page, GTK_TYPE_POPOVER, NULL));
}

static void test_every_report_of_a_selection(Driver *driver, gconstpointer fixtures)
{
    open_example(driver);
    const char *selection = drag_over_timeline(driver);
    guint n_with_rows = 0;
    for (const GSList *link = ts_reports(); link; link = link->next) {
        const TsReport *report = link->data;
        if (!report->page || !ts_report_applies(report, trace_of(driver)))
            continue;
        show_report(driver, report->name);
        g_test_message("%s", report->name);
        g_assert_cmpstr(table_in_sight(driver), ==, table_of_command(driver, report->name, selection));
        n_with_rows += *table_in_sight(driver) != '\0';
    }
    g_assert_cmpuint(n_with_rows, >=, 15);
}

static void test_a_picked_task(Driver *driver, gconstpointer fixtures)
{
    open_example(driver);
    const char *selection = drag_over_timeline(driver);
    show_report(driver, "latency");
    click_table_row(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL), 0);
    g_autofree char *options =
        g_strdup_printf("%s --tid=%d", selection, ts_view_get_picked_task(driver->view, TS_SIDE_A)->tid);
    for (const char *const *report = (const char *const[]){"tasks", "sleeps", NULL}; *report; report++) {
        click_widget(find_widget(show_report(driver, *report), GTK_TYPE_CHECK_BUTTON, "only_picked"));
        assert_as_command(driver, options, selection);
    }
    show_report(driver, "path");
    assert_as_command(driver, options, selection);
}

static void test_the_filters_under_more(Driver *driver, gconstpointer fixtures)
{
    open_example(driver);
    GtkWidget *page = show_report(driver, "waits");
    type_option(page, "cpu", "1,3");
    assert_as_command(driver, "--cpu=1,3", "");
    type_option(page, "pid", "164-166");
    assert_as_command(driver, "--cpu=1,3 --pid=164-166", "--cpu=1,3");
    type_option(page, "min", "200us");
    assert_as_command(driver, "--cpu=1,3 --pid=164-166 --min=200us", "--cpu=1,3 --pid=164-166");
}

static void test_half_life_and_capacities(Driver *driver, gconstpointer fixtures)
{
    open_example(driver);
    GtkWidget *page = show_report(driver, "signals");
    type_option(page, "capacity", "300,300,1024,1024");
    assert_as_command(driver, "--capacity=300,300,1024,1024", "");

    open_more(page);
    GtkWidget *half_life = find_widget(page, GTK_TYPE_DROP_DOWN, "half-life");
    click_widget(half_life);
    WAIT_FOR(find_label(half_life, "8 ms"));
    click_widget(find_label(half_life, "8 ms"));
    WAIT_FOR(ts_view_get_option(driver->view, "half-life"));
    assert_as_command(driver, "--capacity=300,300,1024,1024 --half-life=8ms", "--capacity=300,300,1024,1024");
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/figures/selection", "", test_every_report_of_a_selection);
    driver_add("/figures/picked-task", "", test_a_picked_task);
    driver_add("/figures/more", "", test_the_filters_under_more);
    driver_add("/figures/signals", "", test_half_life_and_capacities);
    return g_test_run();
}
