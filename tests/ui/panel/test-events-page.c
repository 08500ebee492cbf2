#include "analyses/events/events.h"
#include "ui/panel/harness.h"

#define SECOND 1000000000

static TsTestPanel *open_events(void)
{
    TsTestPanel *test = ts_test_panel(ts_test_load_fixture("ab-after.dat"), NULL);
    ts_test_page(test, "Events");
    return test;
}

static TsTableGrid *grid_of(TsTestPanel *test)
{
    ts_test_settle(test->panel);
    return ts_test_find(test->panel, TS_TYPE_TABLE_GRID, NULL);
}

static const TsStore *store_of(TsTestPanel *test)
{
    return ts_trace_store(ts_session_trace(test->session, 0));
}

static guint count_rows(TsTestPanel *test)
{
    return ts_table_n_rows(ts_table_grid_get_table(grid_of(test)));
}

static guint top_row(TsTableGrid *grid)
{
    int y = 0;
    while (ts_table_grid_row_at(grid, y) == TS_NO_ROW)
        g_assert_cmpint(++y, <, 200);
    return ts_table_grid_row_at(grid, y);
}

static GtkEditable *type_filter(TsTestPanel *test, const char *text)
{
    GtkEditable *entry = ts_test_find(test->panel, GTK_TYPE_SEARCH_ENTRY, NULL);
    gtk_editable_set_text(entry, text);
    WAIT_UNTIL(g_str_equal(ts_view_get_filter(ts_session_view(test->session)), text));
    ts_test_settle(test->panel);
    return entry;
}

static guint count_class(const TsStore *store, const char *name)
{
    guint count = 0;
    for (guint i = 0; i < store->n_classes; i++)
        count += g_str_equal(store->classes[i].name, name) ? store->classes[i].count : 0;
    g_assert_cmpuint(count, >, 0);
    return count;
}

static void test_the_list_follows_the_timeline(void)
{
    TsTestPanel *test = open_events();
    const TsStore *store = store_of(test);
    g_assert_cmpuint(count_rows(test), ==, store->n_events);

    gint64 begin = store->first_time + SECOND;
    ts_session_set_range(test->session, 0, begin, begin + SECOND);
    g_assert_cmpuint(top_row(grid_of(test)), ==, ts_store_find_time(store, begin));
    ts_session_set_cursor(test->session, 0, begin + SECOND / 2);
    guint selected = ts_table_grid_get_selected(grid_of(test));
    g_assert_cmpuint(selected, ==, ts_store_find_time(store, begin + SECOND / 2));
    g_autofree char *text = ts_table_grid_dup_row_text(grid_of(test), selected);
    g_assert_nonnull(strstr(text, ts_store_event(store, selected).klass->name));
}

static void test_the_timeline_follows_the_list(void)
{
    TsTestPanel *test = open_events();
    const TsStore *store = store_of(test);
    ts_session_set_range(test->session, 0, store->first_time, store->first_time + SECOND / 10);
    guint row = store->n_events / 2;
    ts_test_click_row(grid_of(test), row);
    gint64 begin, end;
    ts_session_get_range(test->session, 0, &begin, &end);
    g_assert_cmpint(begin, <=, ts_store_slot(store, row)->time);
    g_assert_cmpint(end, >=, ts_store_slot(store, row)->time);
    g_assert_cmpuint(ts_table_grid_get_selected(grid_of(test)), ==, row);
}

static void test_a_filter_gives_rows_and_ticks(void)
{
    TsTestPanel *test = open_events();
    TsView *view = ts_session_view(test->session);
    type_filter(test, "sched_switch: next_pid >= 0");
    g_assert_cmpuint(count_rows(test), ==, count_class(store_of(test), "sched_switch"));
    g_assert_cmpuint(ts_view_get_matches(view, 0)->len, ==, count_rows(test));

    type_filter(test, "sched_switch: next_pid == 999999");
    g_assert_nonnull(ts_test_find_label(test->panel, "0 matches"));

    ts_test_page(test, "Overview");
    ts_panel_find_events(test->panel);
    ts_test_press("Escape");
    WAIT_UNTIL(!ts_view_get_matches(view, 0));
    g_assert_cmpuint(count_rows(test), ==, store_of(test)->n_events);
}

static void test_a_saved_filter_runs_out_of_sight(void)
{
    TsTestPanel *test =
        ts_test_panel(ts_test_load_fixture("ab-before.dat"), ts_test_load_fixture("ab-after.dat"));
    TsView *view = ts_session_view(test->session);
    ts_view_set_filter(view, "sched_waking");
    WAIT_UNTIL(ts_view_get_matches(view, 0));
    for (guint side = 0; side < 2; side++)
        g_assert_cmpuint(ts_view_get_matches(view, side)->len, ==,
                         count_class(ts_trace_store(ts_session_trace(test->session, side)), "sched_waking"));
}

static void test_a_mistake_is_marked(void)
{
    TsTestPanel *test = open_events();
    GtkText *text = GTK_TEXT(gtk_editable_get_delegate(type_filter(test, "sched_switch: nxet_pid == 1")));
    g_assert_nonnull(ts_test_find(test->panel, GTK_TYPE_LABEL, "problem"));
    g_autofree char *marks = pango_attr_list_to_string(gtk_text_get_attributes(text));
    g_assert_nonnull(strstr(marks, "14 22 underline error"));
    g_assert_cmpuint(count_rows(test), ==, store_of(test)->n_events);

    type_filter(test, "sched_switch: next_pid == 1");
    g_assert_null(ts_test_find(test->panel, GTK_TYPE_LABEL, "problem"));
    g_autofree char *none = pango_attr_list_to_string(gtk_text_get_attributes(text));
    g_assert_cmpstr(none, ==, "");
}

static void test_a_field_is_plotted(void)
{
    TsTestPanel *test = open_events();
    type_filter(test, "sched_switch");
    ts_test_click_row(grid_of(test), 1);
    GtkMenuButton *plot = ts_test_find(test->panel, GTK_TYPE_MENU_BUTTON, "plot");
    gtk_menu_button_popup(plot);
    WAIT_UNTIL(ts_test_find_label(plot, "sched_switch.next_prio"));
    GtkCheckButton *check =
        GTK_CHECK_BUTTON(gtk_widget_get_parent(GTK_WIDGET(ts_test_find_label(plot, "sched_switch.next_prio"))));
    TsView *view = ts_session_view(test->session);
    gtk_check_button_set_active(check, TRUE);
    g_assert_cmpstr(ts_options_get(ts_view_get_options(view), TS_PLOT_OPTION, NULL), ==,
                    "sched_switch.next_prio");
    gtk_check_button_set_active(check, FALSE);
    g_assert_null(ts_options_get(ts_view_get_options(view), TS_PLOT_OPTION, NULL));
    gtk_menu_button_popdown(plot);
}

int main(int argc, char **argv)
{
    ts_test_init_display(&argc, &argv);
    g_test_add_func("/events/follows-timeline", test_the_list_follows_the_timeline);
    g_test_add_func("/events/leads-timeline", test_the_timeline_follows_the_list);
    g_test_add_func("/events/filter", test_a_filter_gives_rows_and_ticks);
    g_test_add_func("/events/saved-filter", test_a_saved_filter_runs_out_of_sight);
    g_test_add_func("/events/mistake", test_a_mistake_is_marked);
    g_test_add_func("/events/plot", test_a_field_is_plotted);
    return g_test_run();
}
