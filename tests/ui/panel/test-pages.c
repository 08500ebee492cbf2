#include "base/units.h"
#include "compare/compare.h"
#include "query/report.h"
#include "ui/panel/harness.h"
#include "ui/panel/pages/chart-view.h"

#define MS 1000000
#define NARROW_WIDTH 640

/* A report that answers with what it was asked. */

static const TsColumn echo_columns[] = {
    {"trace", "Trace", TS_COLUMN_TEXT}, {"length_ns", "Length", TS_COLUMN_DURATION},
    {"mode", "Mode", TS_COLUMN_TEXT},   {"word", "Word", TS_COLUMN_TEXT},
    {"tid", "TID", TS_COLUMN_ID},
};

static const TsOptionSpec echo_options[] = {
    {"mode", TS_OPTION_CHOICE, "Mode", NULL, "plain|missing|stuck|task"},
    {"word", TS_OPTION_TEXT, "Word", NULL, "WORD"},
    {NULL},
};

static gint echo_runs;
static gint echo_cancellations;

static TsTable *run_echo(const TsReport *report, TsTrace *trace, const TsQuery *query,
                         GCancellable *cancellable, GError **error)
{
    g_atomic_int_inc(&echo_runs);
    const char *mode = ts_options_get(query->options, "mode", "plain");
    if (g_str_equal(mode, "stuck")) {
        while (!g_cancellable_is_cancelled(cancellable))
            g_usleep(1000);
        g_atomic_int_inc(&echo_cancellations);
        return NULL;
    }
    if (g_str_equal(mode, "task") && !query->tids) {
        ts_fail(error, TS_ERROR_USAGE, "Name a <task>.");
        return NULL;
    }
    TsTable *table = ts_table_new(trace, echo_columns, G_N_ELEMENTS(echo_columns));
    if (g_str_equal(mode, "missing")) {
        ts_table_set_missing(table, "odd_event", "record -e odd_event && <done>");
        return table;
    }
    TsCell cells[] = {ts_cell_text(ts_trace_title(trace)), ts_cell_int(query->range.end - query->range.begin),
                      ts_cell_text(mode), ts_cell_text(ts_options_get(query->options, "word", NULL)),
                      query->tids ? ts_cell_int(g_array_index(query->tids, TsNumberRange, 0).first)
                                  : ts_cell_null()};
    ts_table_add_row(table, cells, NULL);
    ts_table_add_note(table, "A <note> & more.");
    return table;
}

static gboolean never(const TsReport *report, TsTrace *trace)
{
    return FALSE;
}

static const TsReport echo = {"echo", "Echo",       "Repeats the question", "Echo",
                              9000,   echo_options, .run = run_echo};
static const TsReport absent = {"absent", "Absent", "Applies to no trace", "Absent", 9001, NULL,
                                never,    run_echo};

static TsTestPanel *open_after(void)
{
    return ts_test_panel(ts_test_load_fixture("ab-after.dat"), NULL);
}

static const TsTask *duty10(TsTestPanel *test)
{
    return ts_test_task(ts_session_trace(test->session, 0), "duty10");
}

static void choose_mode(TsTestPanel *test, guint position)
{
    gtk_drop_down_set_selected(ts_test_find(test->panel, GTK_TYPE_DROP_DOWN, "mode"), position);
}

static void select_from_start(TsTestPanel *test, gint64 length)
{
    gint64 begin = ts_trace_schedule(ts_session_trace(test->session, 0))->begin;
    ts_session_set_selection(test->session, 0, begin, begin + length);
}

static void test_reports_run_only_in_sight(void)
{
    echo_runs = 0;
    TsTestPanel *test = open_after();
    g_assert_false(ts_panel_show_page(test->panel, "Absent"));
    select_from_start(test, 500 * MS);
    ts_test_settle(test->panel);
    g_assert_cmpint(echo_runs, ==, 0);

    ts_test_page(test, "Echo");
    g_assert_cmpstr(ts_test_cell(test, 0, "length_ns"), ==, "500 ms");
    g_assert_nonnull(ts_test_find_label(test->panel, "A <note> & more."));
    ts_test_page(test, "Overview");
    ts_test_page(test, "Echo");
    g_assert_cmpint(echo_runs, ==, 1);

    for (gint64 length = 1; length <= 250; length++)
        select_from_start(test, length * MS);
    g_assert_cmpstr(ts_test_cell(test, 0, "length_ns"), ==, "250 ms");
    g_assert_cmpint(echo_runs, ==, 2);

    ts_test_click(ts_test_find_label(test->panel, "Selected 250 ms"), 5, 5);
    WAIT_UNTIL(ts_test_find_label(test->panel, "Whole trace"));
    g_assert_true(g_str_has_suffix(ts_test_cell(test, 0, "length_ns"), " s"));
}

static void test_leaving_cancels_the_work(void)
{
    TsTestPanel *test = open_after();
    ts_test_page(test, "Echo");
    echo_runs = 0;
    choose_mode(test, 2);
    WAIT_UNTIL(g_atomic_int_get(&echo_runs) == 1);
    ts_test_page(test, "Overview");
    WAIT_UNTIL(g_atomic_int_get(&echo_cancellations) == 1);

    ts_panel_show_page(test->panel, "Echo");
    WAIT_UNTIL(g_atomic_int_get(&echo_runs) == 2);
    ts_session_set_traces(test->session, ts_test_load_fixture("basic.dat"), NULL);
    WAIT_UNTIL(g_atomic_int_get(&echo_cancellations) == 2);
}

static void test_options_reach_the_report(void)
{
    TsTestPanel *test = open_after();
    ts_test_page(test, "Echo");
    gtk_widget_grab_focus(ts_test_find(test->panel, GTK_TYPE_ENTRY, "word"));
    ts_test_press("w a s d Return");
    WAIT_UNTIL(g_str_equal(ts_test_cell(test, 0, "word"), "wasd"));
}

static void test_cpus_are_chosen(void)
{
    TsTestPanel *test = open_after();
    TsTableGrid *grid = ts_test_page(test, "CPUs");
    GtkMenuButton *more = ts_test_find(test->panel, GTK_TYPE_MENU_BUTTON, "more-options");
    gtk_menu_button_popup(more);
    WAIT_UNTIL(ts_test_find(more, GTK_TYPE_ENTRY, "cpu"));
    GtkEditable *entry = ts_test_find(more, GTK_TYPE_ENTRY, "cpu");
    gtk_editable_set_text(entry, "2-3");
    g_signal_emit_by_name(entry, "activate");
    g_assert_cmpstr(ts_test_cell(test, 0, "cpu"), ==, "2");
    g_assert_cmpuint(ts_table_n_rows(ts_table_grid_get_table(grid)), ==, 2);
    g_assert_cmpstr(gtk_menu_button_get_label(more), ==, "More (1)");

    gtk_editable_set_text(entry, "<two>");
    g_signal_emit_by_name(entry, "activate");
    WAIT_UNTIL(ts_test_find_label(test->panel, "<two>"));
    gtk_menu_button_popdown(more);
    ts_test_settle(more);
}

static void test_missing_events_offer_their_command(void)
{
    TsTestPanel *test = open_after();
    ts_test_page(test, "Echo");
    choose_mode(test, 1);
    ts_test_settle(test->panel);
    g_assert_nonnull(ts_test_find_label(test->panel, "The trace lacks odd_event"));
    ts_test_click(gtk_widget_get_next_sibling(GTK_WIDGET(ts_test_find_label(test->panel, "record -e"))), 5, 5);
    WAIT_UNTIL(test->toast);
    g_autofree char *copied = ts_test_clipboard();
    g_assert_cmpstr(copied, ==, "record -e odd_event && <done>");
}

static void test_the_picked_task_feeds_reports(void)
{
    TsTestPanel *test = open_after();
    g_autofree char *tid = g_strdup_printf("%d", duty10(test)->tid);
    ts_test_page(test, "Echo");
    choose_mode(test, 3);
    ts_test_settle(test->panel);
    g_assert_nonnull(ts_test_find_label(test->panel, "Name a <task>."));
    ts_session_pick_task(test->session, 0, duty10(test)->index);
    g_assert_cmpstr(ts_test_cell(test, 0, "tid"), ==, tid);

    choose_mode(test, 0);
    g_assert_cmpstr(ts_test_cell(test, 0, "tid"), ==, "–");
    ts_test_click(ts_test_find_label(test->panel, "Only duty10"), 5, 5);
    WAIT_UNTIL(g_str_equal(ts_test_cell(test, 0, "tid"), tid));
}

static void test_a_switch_between_two_traces(void)
{
    TsTestPanel *test =
        ts_test_panel(ts_test_load_fixture("ab-before.dat"), ts_test_load_fixture("ab-after.dat"));
    ts_test_page(test, "Echo");
    g_assert_cmpstr(ts_test_cell(test, 0, "trace"), ==, ts_trace_title(ts_session_trace(test->session, 0)));
    gtk_toggle_button_set_active(ts_test_find(test->panel, GTK_TYPE_TOGGLE_BUTTON, "side_b"), TRUE);
    g_assert_cmpstr(ts_test_cell(test, 0, "trace"), ==, ts_trace_title(ts_session_trace(test->session, 1)));

    ts_session_set_traces(test->session, ts_test_load_fixture("basic.dat"), NULL);
    ts_test_page(test, "Echo");
    g_assert_null(ts_test_find(test->panel, GTK_TYPE_TOGGLE_BUTTON, "side_b"));
    g_assert_cmpstr(ts_test_cell(test, 0, "trace"), ==, ts_trace_title(ts_session_trace(test->session, 0)));
}

static void test_rows_and_the_pick_follow_each_other(void)
{
    TsTestPanel *test = open_after();
    TsTableGrid *grid = ts_test_page(test, "Tasks");
    TsTable *table = ts_table_grid_get_table(grid);
    ts_test_click_row(grid, 2);
    g_assert_cmpuint(ts_session_picked_task(test->session, 0), ==, ts_table_target(table, 2).task);
    g_assert_true(ts_table_grid_get_table(grid) == table);

    guint last = ts_table_n_rows(table) - 1;
    ts_session_pick_task(test->session, 0, ts_table_target(table, last).task);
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
    TsTestPanel *test = open_after();
    ts_test_click(ts_test_find_label(test->panel, "duty10"), 5, 5);
    WAIT_UNTIL(ts_test_find(test->panel, TS_TYPE_CHART_VIEW, NULL));
    ts_test_settle(test->panel);

    TsTableGrid *grid = ts_test_find(test->panel, TS_TYPE_TABLE_GRID, NULL);
    g_assert_cmpstr(ts_test_cell(test, ts_table_grid_get_selected(grid), "comm"), ==, "duty10");
    g_assert_true(gtk_widget_is_focus(GTK_WIDGET(grid)));
    g_assert_cmpuint(ts_session_picked_task(test->session, 0), ==, duty10(test)->index);
    gint64 begin, end;
    ts_session_get_range(test->session, 0, &begin, &end);
    g_assert_cmpint(end - begin, <, 300 * MS);
    GtkWidget *chart = ts_test_find(test->panel, TS_TYPE_CHART_VIEW, NULL);
    g_assert_true(shows_chart_with(chart, TS_CHART_HISTOGRAM, NULL));
    g_assert_true(shows_chart_with(chart, TS_CHART_BREAKDOWN, "fifo-hog"));
}

static void test_charts_that_do_not_fit_are_paged(void)
{
    TsTestPanel *test = open_after();
    ts_test_page(test, "Latency");
    gpointer first = ts_test_find(test->panel, TS_TYPE_CHART_VIEW, NULL);
    ts_test_click(ts_test_find(test->panel, GTK_TYPE_BUTTON, "more-charts"), 5, 50);
    WAIT_UNTIL(ts_test_find(test->panel, TS_TYPE_CHART_VIEW, NULL) == gtk_widget_get_next_sibling(first));
}

static guint find_latency_change(TsTestPanel *test, const char *subject)
{
    guint row = 0;
    while (!strstr(ts_test_cell(test, row, "subject"), subject) ||
           !strstr(ts_test_cell(test, row, "metric"), "latency"))
        g_assert_cmpuint(++row, <, 5);
    return row;
}

static void test_a_change_zooms_both_sides(void)
{
    TsTestPanel *test =
        ts_test_panel(ts_test_load_fixture("ab-before.dat"), ts_test_load_fixture("ab-after.dat"));
    TsTableGrid *grid = ts_test_find(test->panel, TS_TYPE_TABLE_GRID, NULL);
    TsTable *table = ts_table_grid_get_table(grid);
    guint row = find_latency_change(test, "duty10");
    ts_test_click_row(grid, row);
    g_assert_true(ts_table_grid_get_table(grid) == table);

    gint64 lengths[2];
    for (guint side = 0; side < 2; side++) {
        TsTrace *trace = ts_session_trace(test->session, side);
        TsTarget instance = ts_compare_target(table, row, side, trace);
        gint64 begin, end;
        ts_session_get_range(test->session, side, &begin, &end);
        g_assert_true(begin <= instance.range.begin && instance.range.end <= end);
        g_assert_cmpuint(ts_session_picked_task(test->session, side), ==, ts_test_task(trace, "duty10")->index);
        lengths[side] = end - begin;
    }
    g_assert_cmpint(lengths[0], ==, lengths[1]);
    g_assert_cmpint(lengths[0], <, 300 * MS);
    const TsChart *chart = ts_chart_view_get_chart(ts_test_find(test->panel, TS_TYPE_CHART_VIEW, NULL));
    g_assert_cmpint(chart->kind, ==, TS_CHART_HISTOGRAM);
    g_assert_cmpuint(chart->n_rows, ==, 2);
}

static void test_a_trace_against_itself(void)
{
    TsTestPanel *test = ts_test_panel(ts_test_load_fixture("basic.dat"), ts_test_load_fixture("basic.dat"));
    g_assert_nonnull(ts_test_find_label(test->panel, "No Changes"));
    gtk_check_button_set_active(ts_test_find(test->panel, GTK_TYPE_CHECK_BUTTON, "all"), TRUE);
    g_assert_cmpstr(ts_test_cell(test, 0, "a"), ==, ts_test_cell(test, 0, "b"));
}

/* Warnings are fatal, so a name that reached a markup parser would end the test. */
static void show_every_page(TsTestPanel *test)
{
    for (const GSList *link = ts_reports(); link; link = link->next) {
        const TsReport *report = link->data;
        if (!report->page || (report->applies && !report->applies(report, ts_session_trace(test->session, 0))))
            continue;
        ts_test_page(test, report->page);
        GtkDropDown *chooser = ts_test_find(test->panel, GTK_TYPE_DROP_DOWN, "chooser");
        if (chooser)
            gtk_drop_down_set_selected(chooser, (gtk_drop_down_get_selected(chooser) + 1) %
                                                    g_list_model_get_n_items(gtk_drop_down_get_model(chooser)));
        ts_test_settle(test->panel);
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
    TsTestPanel *test = ts_test_panel(trace, NULL);
    ts_session_pick_task(test->session, 0, ts_test_task(trace, "<b>&%s%n")->index);
    ts_test_page(test, "Tasks");
    g_assert_cmpstr(ts_test_cell(test, 0, "comm"), ==, "<b>&%s%n");
    g_assert_nonnull(ts_test_find_label(test->panel, "Only <b>&%s%n"));
    show_every_page(test);
}

static void test_every_page_fits_a_narrow_window(void)
{
    TsTestPanel *test = open_after();
    gtk_window_set_default_size(test->window, NARROW_WIDTH, 200);
    WAIT_UNTIL(gtk_widget_get_width(test->panel) <= NARROW_WIDTH);
    show_every_page(test);
    ts_test_page(test, "Events");
    g_assert_cmpint(gtk_widget_get_width(test->panel), <=, NARROW_WIDTH);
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
    TsTestPanel *test = open_after();
    ts_test_page(test, "Tasks");
    WAIT_UNTIL(is_at_rest(gtk_widget_get_frame_clock(test->panel)));
}

int main(int argc, char **argv)
{
    ts_test_init_display(&argc, &argv);
    ts_report_register(&echo);
    ts_report_register(&absent);
    g_test_add_func("/pages/only-in-sight", test_reports_run_only_in_sight);
    g_test_add_func("/pages/cancelling", test_leaving_cancels_the_work);
    g_test_add_func("/pages/options", test_options_reach_the_report);
    g_test_add_func("/pages/cpus", test_cpus_are_chosen);
    g_test_add_func("/pages/missing-events", test_missing_events_offer_their_command);
    g_test_add_func("/pages/picked-task", test_the_picked_task_feeds_reports);
    g_test_add_func("/pages/two-traces", test_a_switch_between_two_traces);
    g_test_add_func("/pages/rows-and-pick", test_rows_and_the_pick_follow_each_other);
    g_test_add_func("/pages/worst-wait", test_the_worst_wait_is_one_click_away);
    g_test_add_func("/pages/more-charts", test_charts_that_do_not_fit_are_paged);
    g_test_add_func("/pages/changes", test_a_change_zooms_both_sides);
    g_test_add_func("/pages/no-changes", test_a_trace_against_itself);
    g_test_add_func("/pages/hostile-names", test_hostile_names_on_every_page);
    g_test_add_func("/pages/narrow", test_every_page_fits_a_narrow_window);
    g_test_add_func("/pages/idle", test_an_idle_panel_rests);
    return g_test_run();
}
