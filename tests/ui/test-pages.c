#include "driver.h"

#include "base/units.h"
#include "compare/compare.h"
#include "query/report.h"
#include "support/lines.h"
#include "ui/panel/pages/chart-view.h"
#include "view/view-options.h"

#define MS 1000000
#define NARROW_WIDTH 640

/* A report that answers with what it was asked. */

static const TsColumn echo_columns[] = {
    {"trace", "Trace", TS_COLUMN_TEXT}, {"length_ns", "Length", TS_COLUMN_DURATION},
    {"mode", "Mode", TS_COLUMN_TEXT},   {"word", "Word", TS_COLUMN_TEXT},
    {"tid", "TID", TS_COLUMN_ID},       {0},
};

static const TsOptionSpec echo_options[] = {
    {"mode", TS_OPTION_CHOICE, "Mode", NULL, "plain|missing|stuck|task|refuse"},
    {"word", TS_OPTION_TEXT, "Word", NULL, "WORD"},
    {NULL},
};

static gint echo_runs;
static gint echo_cancellations;

static gboolean run_echo(const TsReport *report, TsTable *table, const TsQuery *query,
                         GCancellable *cancellable, GError **error)
{
    g_atomic_int_inc(&echo_runs);
    const char *mode = ts_options_get(query->options, "mode", "plain");
    if (g_str_equal(mode, "stuck")) {
        while (!g_cancellable_is_cancelled(cancellable))
            g_usleep(1000);
        g_atomic_int_inc(&echo_cancellations);
        return FALSE;
    }
    if (g_str_equal(mode, "refuse") && !query->tids) {
        ts_fail(error, TS_ERROR_USAGE, "That word is wrong.");
        return FALSE;
    }
    if (g_str_equal(mode, "task") && !query->tids) {
        ts_fail(error, TS_ERROR_NEEDS_TASK, "Name a <task>.");
        return FALSE;
    }
    if (g_str_equal(mode, "missing")) {
        ts_table_set_missing(table, "odd_event", "record -e odd_event && <done>");
        return TRUE;
    }
    TsCell cells[] = {
        ts_cell_text(ts_trace_title(ts_table_trace(table))), ts_cell_int(query->range.end - query->range.begin),
        ts_cell_text(mode), ts_cell_text(ts_options_get(query->options, "word", NULL)),
        query->tids ? ts_cell_int(g_array_index(query->tids, TsNumberRange, 0).first) : ts_cell_null()};
    ts_table_add_row(table, cells, NULL);
    ts_table_add_note(table, "A <note> & more.");
    return TRUE;
}

static const TsReport echo = {
    .name = "echo",
    .title = "Echo",
    .summary = "Repeats the question",
    .page = "Echo",
    .columns = echo_columns,
    .options = echo_options,
    .run = run_echo,
};
static const TsNeed odd_need = {
    .title = "Odd", .events = "odd_event", .spellings = "odd_event", .command = "true"};
static const TsReport absent = {
    .name = "absent",
    .title = "Absent",
    .summary = "Applies to no trace",
    .page = "Absent",
    .columns = echo_columns,
    .needs = {&odd_need},
    .is_specialist = TRUE,
    .run = run_echo,
};

static Driver *open_after(void)
{
    return driver_new_panel(ts_test_load_fixture("ab-after.dat"), NULL);
}

static const TsTask *duty10(Driver *driver)
{
    return ts_test_task(ts_view_get_trace(driver->view, TS_SIDE_A), "duty10");
}

static void choose_mode(Driver *driver, guint position)
{
    gtk_drop_down_set_selected(find_widget(driver->panel, GTK_TYPE_DROP_DOWN, "mode"), position);
}

static void select_from_start(Driver *driver, gint64 length)
{
    gint64 begin = ts_trace_schedule(ts_view_get_trace(driver->view, TS_SIDE_A))->begin;
    ts_view_set_selection(driver->view, TS_SIDE_A, (TsRange){begin, begin + length});
}

static void test_reports_run_only_in_sight(void)
{
    echo_runs = 0;
    Driver *driver = open_after();
    g_assert_null(find_label(driver->panel, "Absent"));
    select_from_start(driver, 500 * MS);
    settle(driver->panel);
    g_assert_cmpint(echo_runs, ==, 0);

    driver_show_page(driver, "Echo");
    g_assert_cmpstr(driver_cell(driver, 0, "length_ns"), ==, "500 ms");
    g_assert_nonnull(find_label(driver->panel, "A <note> & more."));
    driver_show_page(driver, "Overview");
    driver_show_page(driver, "Echo");
    g_assert_cmpint(echo_runs, ==, 1);

    for (gint64 length = 1; length <= 250; length++)
        select_from_start(driver, length * MS);
    g_assert_cmpstr(driver_cell(driver, 0, "length_ns"), ==, "250 ms");
    g_assert_cmpint(echo_runs, ==, 2);

    click_at(find_label(driver->panel, "Selected 250 ms"), 5, 5);
    WAIT_FOR(find_label(driver->panel, "Whole trace"));
    g_assert_true(g_str_has_suffix(driver_cell(driver, 0, "length_ns"), " s"));
}

static void test_leaving_cancels_the_work(void)
{
    Driver *driver = open_after();
    driver_show_page(driver, "Echo");
    echo_runs = 0;
    choose_mode(driver, 2);
    WAIT_FOR(g_atomic_int_get(&echo_runs) == 1);
    driver_show_page(driver, "Overview");
    WAIT_FOR(g_atomic_int_get(&echo_cancellations) == 1);

    gtk_stack_set_visible_child_name(find_widget(driver->panel, GTK_TYPE_STACK, "pages"), "Echo");
    WAIT_FOR(g_atomic_int_get(&echo_runs) == 2);
    ts_view_set_traces(driver->view, ts_test_load_fixture("basic.dat"), NULL);
    WAIT_FOR(g_atomic_int_get(&echo_cancellations) == 2);
}

static void test_options_reach_the_report(void)
{
    Driver *driver = open_after();
    driver_show_page(driver, "Echo");
    gtk_widget_grab_focus(find_widget(driver->panel, GTK_TYPE_ENTRY, "word"));
    xdotool("key w a s d Return");
    WAIT_FOR(g_str_equal(driver_cell(driver, 0, "word"), "wasd"));
}

static void test_cpus_are_chosen(void)
{
    Driver *driver = open_after();
    TsTableGrid *grid = driver_show_page(driver, "CPUs");
    GtkMenuButton *more = find_widget(driver->panel, GTK_TYPE_MENU_BUTTON, "more-options");
    gtk_menu_button_popup(more);
    WAIT_FOR(find_widget(more, GTK_TYPE_ENTRY, "cpu"));
    GtkEditable *entry = find_widget(more, GTK_TYPE_ENTRY, "cpu");
    gtk_editable_set_text(entry, "2-3");
    g_signal_emit_by_name(entry, "activate");
    g_assert_cmpstr(driver_cell(driver, 0, "cpu"), ==, "2");
    g_assert_cmpuint(ts_table_n_rows(ts_table_grid_get_table(grid)), ==, 2);
    g_assert_cmpstr(gtk_menu_button_get_label(more), ==, "More (1)");

    gtk_editable_set_text(entry, "<two>");
    g_signal_emit_by_name(entry, "activate");
    WAIT_FOR(find_label(driver->panel, "<two>"));
    gtk_menu_button_popdown(more);
    settle(more);
}

static void enter_more(Driver *driver, const char *name, const char *text)
{
    GtkMenuButton *more = find_widget(driver->panel, GTK_TYPE_MENU_BUTTON, "more-options");
    gtk_menu_button_popup(more);
    WAIT_FOR(find_widget(more, GTK_TYPE_ENTRY, name));
    GtkEditable *entry = find_widget(more, GTK_TYPE_ENTRY, name);
    gtk_editable_set_text(entry, text);
    g_signal_emit_by_name(entry, "activate");
    gtk_menu_button_popdown(more);
    settle(more);
}

static void test_members_are_chosen(void)
{
    Driver *driver = open_after();
    driver_show_page(driver, "Tasks");
    enter_more(driver, "cgroup", "/shop");
    WAIT_FOR(find_label(driver->panel, "does not tell the cgroup"));
    enter_more(driver, "cgroup", "");
    enter_more(driver, "pid", "<one>");
    WAIT_FOR(find_label(driver->panel, "<one>"));
}

static void test_missing_events_offer_their_command(void)
{
    Driver *driver = open_after();
    driver_show_page(driver, "Echo");
    choose_mode(driver, 1);
    settle(driver->panel);
    g_assert_nonnull(find_label(driver->panel, "The trace lacks odd_event"));
    click_at(gtk_widget_get_next_sibling(GTK_WIDGET(find_label(driver->panel, "record -e"))), 5, 5);
    WAIT_FOR(*driver->toast);
    g_autofree char *copied = dup_clipboard_text();
    g_assert_cmpstr(copied, ==, "record -e odd_event && <done>");
}

static void test_the_picked_task_feeds_reports(void)
{
    Driver *driver = open_after();
    g_autofree char *tid = g_strdup_printf("%d", duty10(driver)->tid);
    driver_show_page(driver, "Echo");
    choose_mode(driver, 3);
    settle(driver->panel);
    g_assert_nonnull(find_label(driver->panel, "Name a <task>."));
    ts_view_pick(driver->view, TS_SIDE_A, duty10(driver)->index);
    g_assert_cmpstr(driver_cell(driver, 0, "tid"), ==, tid);

    choose_mode(driver, 0);
    g_assert_cmpstr(driver_cell(driver, 0, "tid"), ==, "–");
    click_at(find_label(driver->panel, "Only duty10"), 5, 5);
    WAIT_FOR(g_str_equal(driver_cell(driver, 0, "tid"), tid));
}

/* With a task the report would answer, and so hide the mistake. */
static void test_another_refusal_is_not_answered_with_the_pick(void)
{
    Driver *driver = open_after();
    ts_view_pick(driver->view, TS_SIDE_A, duty10(driver)->index);
    driver_show_page(driver, "Echo");
    choose_mode(driver, 4);
    settle(driver->panel);
    g_assert_nonnull(find_label(driver->panel, "That word is wrong."));
    g_assert_true(gtk_widget_is_sensitive(find_label(driver->panel, "Only duty10")));
}

/* The table's first row and the lane are both the utilisation of CPU 0. Returns its peak. */
static double assert_table_agrees_with_lane(Driver *driver)
{
    ts_view_switch_lanes(driver->view, "util_avg", TRUE);
    ts_view_load(driver->view, NULL);
    const TsLane *lane = driver_row(driver, 0, "cpu:0/util_avg")->lane;
    const TsCounter *curve = g_array_index(lane->curves, TsCurve, 0).counter;
    double peak = 0;
    for (guint i = 0; i < curve->n; i++)
        peak = MAX(peak, curve->values[i]);
    g_assert_cmpfloat_with_epsilon(g_ascii_strtod(driver_cell(driver, 0, "max"), NULL), peak, 0.1);
    return peak;
}

static void test_tables_share_the_options_of_lanes(void)
{
    Driver *driver = driver_new_panel(ts_test_load_fixture("pelt/unequal-cpus.txt"), NULL);
    driver_show_page(driver, "Signals");
    g_assert_true(ts_view_set_option(driver->view, "capacity", "447,1024", NULL));
    const double peak = assert_table_agrees_with_lane(driver);

    GtkMenuButton *more = find_widget(driver->panel, GTK_TYPE_MENU_BUTTON, "more-options");
    gtk_menu_button_popup(more);
    WAIT_FOR(find_widget(driver->panel, GTK_TYPE_ENTRY, "capacity"));
    GtkEditable *entry = find_widget(driver->panel, GTK_TYPE_ENTRY, "capacity");
    g_assert_cmpstr(gtk_editable_get_text(entry), ==, "447,1024");
    gtk_editable_set_text(entry, "200,1024");
    g_signal_emit_by_name(entry, "activate");
    g_assert_cmpstr(ts_view_get_option(driver->view, "capacity"), ==, "200,1024");
    g_assert_cmpfloat(assert_table_agrees_with_lane(driver), <, peak - 100);
    gtk_menu_button_popdown(more);
    settle(more);
}

static void test_a_switch_between_two_traces(void)
{
    Driver *driver =
        driver_new_panel(ts_test_load_fixture("ab-before.dat"), ts_test_load_fixture("ab-after.dat"));
    driver_show_page(driver, "Echo");
    g_assert_cmpstr(driver_cell(driver, 0, "trace"), ==,
                    ts_trace_title(ts_view_get_trace(driver->view, TS_SIDE_A)));
    gtk_toggle_button_set_active(find_widget(driver->panel, GTK_TYPE_TOGGLE_BUTTON, "side_b"), TRUE);
    g_assert_cmpstr(driver_cell(driver, 0, "trace"), ==,
                    ts_trace_title(ts_view_get_trace(driver->view, TS_SIDE_B)));

    ts_view_set_traces(driver->view, ts_test_load_fixture("basic.dat"), NULL);
    driver_show_page(driver, "Echo");
    g_assert_null(find_widget(driver->panel, GTK_TYPE_TOGGLE_BUTTON, "side_b"));
    g_assert_cmpstr(driver_cell(driver, 0, "trace"), ==,
                    ts_trace_title(ts_view_get_trace(driver->view, TS_SIDE_A)));
}

static void test_rows_and_the_pick_follow_each_other(void)
{
    Driver *driver = open_after();
    TsTableGrid *grid = driver_show_page(driver, "Tasks");
    TsTable *table = ts_table_grid_get_table(grid);
    click_table_row(grid, 2);
    g_assert_cmpuint(ts_view_get_picked(driver->view, TS_SIDE_A), ==, ts_table_target(table, 2).task);
    g_assert_true(ts_table_grid_get_table(grid) == table);

    guint last = ts_table_n_rows(table) - 1;
    ts_view_pick(driver->view, TS_SIDE_A, ts_table_target(table, last).task);
    g_assert_cmpuint(ts_table_grid_get_selected(grid), ==, last);
}

static gboolean shows_chart_with(GtkWidget *chart, TsChartKind kind, const char *first_colour)
{
    for (; chart; chart = gtk_widget_get_next_sibling(chart)) {
        const TsChart *data = ts_chart_view_get_chart(TS_CHART_VIEW(chart));
        if (data->kind == kind && (!first_colour || g_strcmp0(data->colour_names[0], first_colour) == 0))
            return TRUE;
    }
    return FALSE;
}

static void test_the_worst_wait_is_one_click_away(void)
{
    Driver *driver = open_after();
    click_at(find_label(driver->panel, "duty10"), 5, 5);
    WAIT_FOR(find_widget(driver->panel, TS_TYPE_CHART_VIEW, NULL));
    settle(driver->panel);

    TsTableGrid *grid = find_widget(driver->panel, TS_TYPE_TABLE_GRID, NULL);
    g_assert_cmpstr(driver_cell(driver, ts_table_grid_get_selected(grid), "comm"), ==, "duty10");
    g_assert_true(gtk_widget_is_focus(GTK_WIDGET(grid)));
    g_assert_cmpuint(ts_view_get_picked(driver->view, TS_SIDE_A), ==, duty10(driver)->index);
    const TsRange shown = ts_view_get_range(driver->view, TS_SIDE_A);
    g_assert_cmpint(ts_range_length(shown), <, 300 * MS);
    GtkWidget *chart = find_widget(driver->panel, TS_TYPE_CHART_VIEW, NULL);
    g_assert_true(shows_chart_with(chart, TS_CHART_HISTOGRAM, NULL));
    g_assert_true(shows_chart_with(chart, TS_CHART_BREAKDOWN, "fifo-hog"));
}

static void test_charts_that_do_not_fit_are_paged(void)
{
    Driver *driver = open_after();
    driver_show_page(driver, "Latency");
    gpointer first = find_widget(driver->panel, TS_TYPE_CHART_VIEW, NULL);
    click_at(find_widget(driver->panel, GTK_TYPE_BUTTON, "more-charts"), 5, 50);
    WAIT_FOR(find_widget(driver->panel, TS_TYPE_CHART_VIEW, NULL) == gtk_widget_get_next_sibling(first));
}

static guint find_latency_change(Driver *driver, const char *subject)
{
    guint row = 0;
    while (!strstr(driver_cell(driver, row, "subject"), subject) ||
           !strstr(driver_cell(driver, row, "metric"), "latency"))
        g_assert_cmpuint(++row, <, 5);
    return row;
}

static void test_a_change_zooms_both_sides(void)
{
    Driver *driver =
        driver_new_panel(ts_test_load_fixture("ab-before.dat"), ts_test_load_fixture("ab-after.dat"));
    TsTableGrid *grid = find_widget(driver->panel, TS_TYPE_TABLE_GRID, NULL);
    TsTable *table = ts_table_grid_get_table(grid);
    guint row = find_latency_change(driver, "duty10");
    click_table_row(grid, row);
    g_assert_true(ts_table_grid_get_table(grid) == table);

    gint64 lengths[2];
    for (TsSide side = 0; side < 2; side++) {
        TsTrace *trace = ts_view_get_trace(driver->view, side);
        TsTarget instance = ts_compare_target(table, row, side, trace);
        const TsRange shown = ts_view_get_range(driver->view, side);
        g_assert_true(shown.begin <= instance.range.begin && instance.range.end <= shown.end);
        g_assert_cmpuint(ts_view_get_picked(driver->view, side), ==, ts_test_task(trace, "duty10")->index);
        lengths[side] = ts_range_length(shown);
    }
    g_assert_cmpint(lengths[0], ==, lengths[1]);
    g_assert_cmpint(lengths[0], <, 300 * MS);
    const TsChart *chart = ts_chart_view_get_chart(find_widget(driver->panel, TS_TYPE_CHART_VIEW, NULL));
    g_assert_cmpint(chart->kind, ==, TS_CHART_HISTOGRAM);
    g_assert_cmpuint(chart->n_rows, ==, 2);
}

static gboolean compares_utilisation(Driver *driver)
{
    settle(driver->panel);
    TsTableGrid *grid = find_widget(driver->panel, TS_TYPE_TABLE_GRID, NULL);
    for (guint row = 0; grid && row < ts_table_n_rows(ts_table_grid_get_table(grid)); row++)
        if (strstr(driver_cell(driver, row, "subject"), "util_avg"))
            return TRUE;
    return FALSE;
}

static void test_changes_share_the_options_of_lanes(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_LINE(000, 0, "acme_load: core=0 demand=300"),
                                       TS_MS_LINE(010, 0, "acme_load: core=0 demand=400"));
    Driver *driver = driver_new_panel(trace, trace);
    gtk_check_button_set_active(find_widget(driver->panel, GTK_TYPE_CHECK_BUTTON, "all"), TRUE);
    g_assert_false(compares_utilisation(driver));
    const char *spellings = ts_test_file("acme.ini", "[acme_load]\ncpu=core\nutil_avg=demand\n", -1);
    g_assert_true(ts_view_set_option(driver->view, "spellings", spellings, NULL));
    g_assert_true(compares_utilisation(driver));
}

static void test_a_trace_against_itself(void)
{
    Driver *driver = driver_new_panel(ts_test_load_fixture("basic.dat"), ts_test_load_fixture("basic.dat"));
    g_assert_nonnull(find_label(driver->panel, "No Change Found"));
    gtk_check_button_set_active(find_widget(driver->panel, GTK_TYPE_CHECK_BUTTON, "all"), TRUE);
    g_assert_cmpstr(driver_cell(driver, 0, "a"), ==, driver_cell(driver, 0, "b"));
}

/* Warnings are fatal, so a name that reached a markup parser would end the test. */
static void show_every_page(Driver *driver)
{
    for (const GSList *link = ts_reports(); link; link = link->next) {
        const TsReport *report = link->data;
        if (!report->page || !ts_report_applies(report, ts_view_get_trace(driver->view, TS_SIDE_A)))
            continue;
        driver_show_page(driver, report->page);
        GtkDropDown *chooser = find_widget(driver->panel, GTK_TYPE_DROP_DOWN, "chooser");
        if (chooser)
            gtk_drop_down_set_selected(chooser, (gtk_drop_down_get_selected(chooser) + 1) %
                                                    g_list_model_get_n_items(gtk_drop_down_get_model(chooser)));
        settle(driver->panel);
    }
}

static void test_hostile_names_on_every_page(void)
{
    TsTrace *trace = ts_test_load_text(
        "  <idle>-0 [000] d... 1.000000: sched_waking: comm=<b>&%s%n pid=7 prio=120 target_cpu=000\n"
        "  <idle>-0 [000] d... 1.050000: sched_switch: prev_comm=swapper/0 prev_pid=0 prev_prio=120 "
        "prev_state=R"
        " ==> next_comm=<b>&%s%n next_pid=7 next_prio=120\n"
        "  <b>&%s%n-7 [000] d... 1.060000: sched_switch: prev_comm=<b>&%s%n prev_pid=7 prev_prio=120 "
        "prev_state=S"
        " ==> next_comm=swapper/0 next_pid=0 next_prio=120\n");
    Driver *driver = driver_new_panel(trace, NULL);
    ts_view_pick(driver->view, TS_SIDE_A, ts_test_task(trace, "<b>&%s%n")->index);
    driver_show_page(driver, "Tasks");
    g_assert_cmpstr(driver_cell(driver, 0, "comm"), ==, "<b>&%s%n");
    g_assert_nonnull(find_label(driver->panel, "Only <b>&%s%n"));
    show_every_page(driver);
}

static void test_every_page_fits_a_narrow_window(gconstpointer fixture)
{
    Driver *driver = driver_new_panel(ts_test_load_fixture(fixture), NULL);
    gtk_window_set_default_size(GTK_WINDOW(gtk_widget_get_root(driver->panel)), NARROW_WIDTH, 200);
    WAIT_FOR(gtk_widget_get_width(driver->panel) <= NARROW_WIDTH);
    show_every_page(driver);
    driver_show_page(driver, "Events");
    g_assert_cmpint(gtk_widget_get_width(driver->panel), <=, NARROW_WIDTH);
}

/* Nothing, such as a spinner on a hidden page, keeps asking for frames. */
static gboolean is_at_rest(GdkFrameClock *clock)
{
    return g_get_monotonic_time() -
                   gdk_frame_timings_get_frame_time(gdk_frame_clock_get_current_timings(clock)) >
               G_USEC_PER_SEC / 2 &&
           !g_main_context_pending(NULL);
}

static void test_an_idle_panel_rests(void)
{
    Driver *driver = open_after();
    driver_show_page(driver, "Tasks");
    WAIT_FOR(is_at_rest(gtk_widget_get_frame_clock(driver->panel)));
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    ts_report_register(&echo);
    ts_report_register(&absent);
    g_test_add_func("/pages/only-in-sight", test_reports_run_only_in_sight);
    g_test_add_func("/pages/cancelling", test_leaving_cancels_the_work);
    g_test_add_func("/pages/options", test_options_reach_the_report);
    g_test_add_func("/pages/cpus", test_cpus_are_chosen);
    g_test_add_func("/pages/members", test_members_are_chosen);
    g_test_add_func("/pages/missing-events", test_missing_events_offer_their_command);
    g_test_add_func("/pages/picked-task", test_the_picked_task_feeds_reports);
    g_test_add_func("/pages/other-refusals", test_another_refusal_is_not_answered_with_the_pick);
    g_test_add_func("/pages/lane-options", test_tables_share_the_options_of_lanes);
    g_test_add_func("/pages/two-traces", test_a_switch_between_two_traces);
    g_test_add_func("/pages/rows-and-pick", test_rows_and_the_pick_follow_each_other);
    g_test_add_func("/pages/worst-wait", test_the_worst_wait_is_one_click_away);
    g_test_add_func("/pages/more-charts", test_charts_that_do_not_fit_are_paged);
    g_test_add_func("/pages/changes", test_a_change_zooms_both_sides);
    g_test_add_func("/pages/changes-with-options", test_changes_share_the_options_of_lanes);
    g_test_add_func("/pages/no-changes", test_a_trace_against_itself);
    g_test_add_func("/pages/hostile-names", test_hostile_names_on_every_page);
    g_test_add_data_func("/pages/narrow", "ab-after.dat", test_every_page_fits_a_narrow_window);
    g_test_add_data_func("/pages/narrow-with-slices", "paths/chain.dat", test_every_page_fits_a_narrow_window);
    g_test_add_func("/pages/idle", test_an_idle_panel_rests);
    return g_test_run();
}
