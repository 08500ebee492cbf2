#include "driver.h"

#include "analyses/events/events.h"
#include "view/event-search.h"
#include "view/inspection.h"
#include "view/saved-view.h"
#include "view/view-options.h"

#define SECOND 1000000000

static Driver *open_events(void)
{
    Driver *driver = driver_new_panel(ts_test_load_fixture("ab-after.dat"), NULL);
    driver_show_page(driver, "Events");
    return driver;
}

static TsTableGrid *grid_of(Driver *driver)
{
    settle(driver->panel);
    return find_widget(driver->panel, TS_TYPE_TABLE_GRID, NULL);
}

static const TsStore *store_of(Driver *driver)
{
    return ts_trace_store(ts_view_get_trace(driver->view, TS_SIDE_A));
}

static guint count_rows(Driver *driver)
{
    return ts_table_n_rows(ts_table_grid_get_table(grid_of(driver)));
}

static guint top_row(TsTableGrid *grid)
{
    int y = 0;
    while (ts_table_grid_row_at(grid, y) == TS_NO_ROW)
        g_assert_cmpint(++y, <, 200);
    return ts_table_grid_row_at(grid, y);
}

static GtkEditable *type_filter(Driver *driver, const char *text)
{
    GtkEditable *entry = find_widget(driver->panel, GTK_TYPE_SEARCH_ENTRY, NULL);
    gtk_editable_set_text(entry, text);
    WAIT_FOR(g_str_equal(ts_view_get_filter(driver->view), text));
    settle(driver->panel);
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
    Driver *driver = open_events();
    const TsStore *store = store_of(driver);
    g_assert_cmpuint(count_rows(driver), ==, store->n_events);

    gint64 begin = store->first_time + SECOND;
    ts_view_set_range(driver->view, TS_SIDE_A, (TsRange){begin, begin + SECOND});
    g_assert_cmpuint(top_row(grid_of(driver)), ==, ts_store_find_time(store, begin));
    ts_view_set_cursor(driver->view, TS_SIDE_A, begin + SECOND / 2);
    guint selected = ts_table_grid_get_selected(grid_of(driver));
    g_assert_cmpuint(selected, ==, ts_store_find_time(store, begin + SECOND / 2));
    g_autofree char *text = ts_table_grid_dup_row_text(grid_of(driver), selected);
    g_assert_nonnull(strstr(text, ts_store_event(store, selected).klass->name));
}

static void test_the_timeline_follows_the_list(void)
{
    Driver *driver = open_events();
    const TsStore *store = store_of(driver);
    ts_view_set_range(driver->view, TS_SIDE_A, (TsRange){store->first_time, store->first_time + SECOND / 10});
    guint row = store->n_events / 2;
    click_table_row(grid_of(driver), row);
    const TsRange shown = ts_view_get_range(driver->view, TS_SIDE_A);
    g_assert_cmpint(shown.begin, <=, ts_store_slot(store, row)->time);
    g_assert_cmpint(shown.end, >=, ts_store_slot(store, row)->time);
    g_assert_cmpuint(ts_table_grid_get_selected(grid_of(driver)), ==, row);
}

static void test_a_filter_gives_rows_and_ticks(void)
{
    Driver *driver = open_events();
    TsView *view = driver->view;
    type_filter(driver, "sched_switch: next_pid >= 0");
    g_assert_cmpuint(count_rows(driver), ==, count_class(store_of(driver), "sched_switch"));
    g_assert_cmpuint(ts_view_get_matches(view, TS_SIDE_A)->len, ==, count_rows(driver));

    type_filter(driver, "sched_switch: next_pid == 999999");
    g_assert_nonnull(find_label(driver->panel, "0 matches"));

    driver_show_page(driver, "Overview");
    ts_panel_find_events(driver->panel);
    xdotool("key Escape");
    WAIT_FOR(!ts_view_get_matches(view, TS_SIDE_A));
    g_assert_cmpuint(count_rows(driver), ==, store_of(driver)->n_events);
}

static void test_a_saved_filter_runs_out_of_sight(void)
{
    Driver *driver =
        driver_new_panel(ts_test_load_fixture("ab-before.dat"), ts_test_load_fixture("ab-after.dat"));
    TsView *view = driver->view;
    ts_view_set_filter(view, "sched_waking");
    WAIT_FOR(ts_view_get_matches(view, TS_SIDE_A));
    for (TsSide side = 0; side < 2; side++)
        g_assert_cmpuint(ts_view_get_matches(view, side)->len, ==,
                         count_class(ts_trace_store(ts_view_get_trace(driver->view, side)), "sched_waking"));
}

static void test_a_mistake_is_marked(void)
{
    Driver *driver = open_events();
    GtkText *text = GTK_TEXT(gtk_editable_get_delegate(type_filter(driver, "sched_switch: nxet_pid == 1")));
    g_assert_nonnull(find_widget(driver->panel, GTK_TYPE_LABEL, "problem"));
    g_autofree char *marks = pango_attr_list_to_string(gtk_text_get_attributes(text));
    g_assert_nonnull(strstr(marks, "14 22 underline error"));
    g_assert_cmpuint(count_rows(driver), ==, store_of(driver)->n_events);

    type_filter(driver, "sched_switch: next_pid == 1");
    g_assert_null(find_widget(driver->panel, GTK_TYPE_LABEL, "problem"));
    g_autofree char *none = pango_attr_list_to_string(gtk_text_get_attributes(text));
    g_assert_cmpstr(none, ==, "");
}

static void test_a_field_is_plotted(void)
{
    Driver *driver = open_events();
    type_filter(driver, "sched_switch");
    click_table_row(grid_of(driver), 1);
    GtkMenuButton *plot = find_widget(driver->panel, GTK_TYPE_MENU_BUTTON, "plot");
    gtk_menu_button_popup(plot);
    WAIT_FOR(find_label(plot, "sched_switch.next_prio"));
    GtkCheckButton *check =
        GTK_CHECK_BUTTON(gtk_widget_get_parent(GTK_WIDGET(find_label(plot, "sched_switch.next_prio"))));
    TsView *view = driver->view;
    gtk_check_button_set_active(check, TRUE);
    g_assert_cmpstr(ts_view_get_option(view, TS_PLOT_OPTION), ==, "sched_switch.next_prio");
    gtk_check_button_set_active(check, FALSE);
    g_assert_null(ts_view_get_option(view, TS_PLOT_OPTION));
    gtk_menu_button_popdown(plot);
}

static void test_the_list_sorts_and_keeps_its_event(void)
{
    Driver *driver = open_events();
    const guint32 event = 100;
    click_table_row(grid_of(driver), event);
    const TsTarget *inspected = &ts_view_get_inspected(driver->view)->target;
    g_assert_cmpuint(inspected->event, ==, event);
    g_assert_cmpuint(inspected->cpu, ==, ts_store_slot(store_of(driver), event)->cpu);

    click_widget(find_label(grid_of(driver), "CPU"));
    WAIT_FOR(ts_table_grid_get_selected(grid_of(driver)) != event);
    TsTable *table = ts_table_grid_get_table(grid_of(driver));
    g_assert_cmpuint(ts_table_n_rows(table), ==, store_of(driver)->n_events);
    for (guint row = 1; row < ts_table_n_rows(table); row++)
        g_assert_cmpuint(ts_table_target(table, row - 1).cpu, <=, ts_table_target(table, row).cpu);
    g_assert_cmpuint(ts_table_target(table, ts_table_grid_get_selected(grid_of(driver))).event, ==, event);
    g_assert_cmpuint(top_row(grid_of(driver)), ==, 0);
}

static GtkWidget *open_pick_list(Driver *driver, const char *name)
{
    GtkWidget *list = find_widget(driver->panel, ADW_TYPE_BIN, name);
    g_assert_true(gtk_widget_grab_focus(find_widget(list, GTK_TYPE_MENU_BUTTON, NULL)));
    xdotool("key space");
    WAIT_FOR(find_widget(list, GTK_TYPE_CHECK_BUTTON, NULL));
    settle(list);
    return list;
}

static void assert_lists_as_command(Driver *driver, const char *filter)
{
    JsonObject *result = ts_test_json(
        ts_test_run("events", ts_test_fixture("ab-after.dat"), "--json", "--filter", filter, NULL));
    const guint expected = json_array_get_length(json_object_get_array_member(result, "rows"));
    g_assert_cmpuint(expected, >, 0);
    g_assert_cmpuint(count_rows(driver), ==, expected);
}

static void test_picks_combine_with_the_filter_and_are_saved(void)
{
    Driver *driver = open_events();
    GtkWidget *cpus = open_pick_list(driver, "pick-cpus");
    click_widget(find_label(find_widget(cpus, GTK_TYPE_LIST_VIEW, NULL), "CPU 1"));
    click_widget(find_label(find_widget(cpus, GTK_TYPE_LIST_VIEW, NULL), "CPU 2"));
    xdotool("key Escape");
    WAIT_FOR(find_label(cpus, "CPU 1, CPU 2"));
    assert_lists_as_command(driver, "CPU == 1 || CPU == 2");

    open_pick_list(driver, "pick-events");
    xdotool("type _switch");
    xdotool("key Return");
    open_pick_list(driver, "pick-tasks");
    xdotool("type (393)");
    xdotool("key Return");
    WAIT_FOR(find_label(driver->panel, "(393)"));
    type_filter(driver, "next_pid == 0");
    const char *all = "sched_switch && next_pid == 0 && PID == 393 && (CPU == 1 || CPU == 2)";
    assert_lists_as_command(driver, all);

    const char *path = ts_test_file("picks.timeslice", "", -1);
    g_assert_true(ts_view_save(driver->view, path, NULL));
    g_autoptr(TsSavedView) saved = ts_saved_view_read(path, NULL);
    click_widget(find_widget(open_pick_list(driver, "pick-tasks"), GTK_TYPE_BUTTON, "all"));
    WAIT_FOR(!ts_view_get_event_picks(driver->view, TS_PICK_TASK));
    assert_lists_as_command(driver, "sched_switch && next_pid == 0 && (CPU == 1 || CPU == 2)");
    g_assert_true(ts_saved_view_apply(saved, driver->view, NULL));
    assert_lists_as_command(driver, all);
}

static void test_the_filter_completes_names(void)
{
    Driver *driver = open_events();
    GtkEditable *entry = find_widget(driver->panel, GTK_TYPE_SEARCH_ENTRY, NULL);
    click_widget(entry);
    xdotool("type sched_swi");
    WAIT_FOR(find_widget(driver->panel, GTK_TYPE_POPOVER, "completions"));
    xdotool("key Tab");
    xdotool("type ' && next_p'");
    xdotool("key Down Return");
    xdotool("type ' == 39'");
    settle(entry);
    click_widget(find_label(find_widget(driver->panel, GTK_TYPE_POPOVER, "completions"), "393"));
    WAIT_FOR(g_str_equal(ts_view_get_filter(driver->view), "sched_switch && next_pid == 393"));
    g_assert_null(find_widget(driver->panel, GTK_TYPE_POPOVER, "completions"));
    assert_lists_as_command(driver, "sched_switch: next_pid == 393");
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    g_test_add_func("/events/follows-timeline", test_the_list_follows_the_timeline);
    g_test_add_func("/events/leads-timeline", test_the_timeline_follows_the_list);
    g_test_add_func("/events/filter", test_a_filter_gives_rows_and_ticks);
    g_test_add_func("/events/saved-filter", test_a_saved_filter_runs_out_of_sight);
    g_test_add_func("/events/mistake", test_a_mistake_is_marked);
    g_test_add_func("/events/plot", test_a_field_is_plotted);
    g_test_add_func("/events/sort", test_the_list_sorts_and_keeps_its_event);
    g_test_add_func("/events/picks", test_picks_combine_with_the_filter_and_are_saved);
    g_test_add_func("/events/completion", test_the_filter_completes_names);
    return g_test_run();
}
