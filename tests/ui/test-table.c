#include "driver.h"

#include "ui/panel/table/table-row.h"
#include "ui/panel/table/table-view.h"

#define HUGE_ROWS 100000000u

static const TsColumn task_columns[] = {
    {"comm", "Task", TS_COLUMN_TASK_NAME},
    {"run_ns", "Ran", TS_COLUMN_DURATION},
    {"tid", "TID", TS_COLUMN_ID, TS_COLUMN_DETAIL},
};

static const TsColumn number_column[] = {{"number", "Number", TS_COLUMN_ID}};

static gint reads_on_main_thread;
static gint reads;

static TsCell numbered_cell(gconstpointer data, guint row, guint column, GString *scratch)
{
    g_atomic_int_inc(&reads);
    if (g_thread_self() == data)
        g_atomic_int_inc(&reads_on_main_thread);
    return ts_cell_int(row);
}

static void prefetch_nothing(gconstpointer data, const guint *rows, guint n_rows)
{
}

static TsTable *make_huge_table(gboolean is_slow)
{
    static const TsRowSource quick = {.cell = numbered_cell};
    static const TsRowSource slow = {.cell = numbered_cell, .prefetch = prefetch_nothing};
    reads = reads_on_main_thread = 0;
    TsTable *table = ts_table_new(NULL, number_column, 1);
    ts_table_set_rows(table, HUGE_ROWS, is_slow ? &slow : &quick, g_thread_self());
    return table;
}

static void add_task(TsTable *table, const char *name, TsCell ran)
{
    TsTarget target = TS_NO_TARGET;
    target.task = ts_table_n_rows(table);
    ts_table_add_row(table, (TsCell[]){ts_cell_text(name), ran, ts_cell_int(100 + target.task)}, &target);
}

static TsTable *make_tasks(void)
{
    TsTable *table = ts_table_new(NULL, task_columns, G_N_ELEMENTS(task_columns));
    add_task(table, "middle", ts_cell_int(2000000));
    add_task(table, "unknown", ts_cell_null());
    add_task(table, "long", ts_cell_int(21000000));
    add_task(table, "=short", ts_cell_int(840));
    return table;
}

/* Takes the table. */
static TsTableView *show_table(TsTable *table)
{
    TsTableView *view = g_object_new(TS_TYPE_TABLE_VIEW, NULL);
    ts_table_view_set_table(view, table, "test");
    ts_table_unref(table);
    show_alone(view);
    return view;
}

static void assert_row(TsTableView *view, guint row, const char *expected)
{
    settle(view);
    g_autofree char *text = ts_table_grid_dup_row_text(ts_table_view_get_grid(view), row);
    g_assert_cmpstr(text, ==, expected);
}

/* The row under that point has a widget there, with the row's own number as its text. */
static guint assert_numbered_at(TsTableView *view, double y)
{
    settle(view);
    TsTableGrid *grid = ts_table_view_get_grid(view);
    guint row = ts_table_grid_row_at(grid, y);
    g_assert_cmpuint(row, <, HUGE_ROWS);
    g_autofree char *number = g_strdup_printf("%u", row);
    assert_row(view, row, number);
    GtkWidget *widget = gtk_widget_pick(GTK_WIDGET(grid), 20, y + 0.5, GTK_PICK_DEFAULT);
    g_assert_true(TS_IS_TABLE_ROW(widget));
    g_autofree char *spoken = g_strconcat("Number ", number, NULL);
    gtk_test_accessible_assert_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, spoken);
    return row;
}

static void test_scrolls_through_a_huge_table(gconstpointer is_slow)
{
    TsTableView *view = show_table(make_huge_table(is_slow != NULL));
    TsTableGrid *grid = ts_table_view_get_grid(view);
    GtkAdjustment *position = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(grid));
    int bottom = gtk_widget_get_height(GTK_WIDGET(grid)) - 1;
    double row_height = gtk_adjustment_get_upper(position) / HUGE_ROWS;
    g_assert_cmpfloat(gtk_adjustment_get_upper(position), >, G_MAXINT);
    g_assert_cmpuint(assert_numbered_at(view, row_height), ==, 0);

    for (guint row = 7; row < HUGE_ROWS; row += 23456789) {
        gtk_adjustment_set_value(position, row * row_height);
        g_assert_cmpuint(assert_numbered_at(view, row_height), ==, row);
        g_assert_cmpuint(assert_numbered_at(view, bottom), ==, row + (guint)(bottom / row_height) - 1);
    }
    gtk_adjustment_set_value(position, G_MAXDOUBLE);
    g_assert_cmpuint(assert_numbered_at(view, bottom), ==, HUGE_ROWS - 1);

    ts_table_grid_reveal(grid, 70000001);
    g_assert_cmpint(ABS((int)assert_numbered_at(view, bottom / 2.0) - 70000001), <=, 1);
    g_assert_cmpint(reads, <, 2000);
    g_assert_cmpint(reads_on_main_thread, ==, is_slow ? 0 : reads);
}

static void count(guint *counter)
{
    ++*counter;
}

static void test_pointer_and_keys_pick_rows(void)
{
    static guint picks;
    TsTableView *view = show_table(make_huge_table(FALSE));
    TsTableGrid *grid = ts_table_view_get_grid(view);
    g_signal_connect_swapped(grid, "row-picked", G_CALLBACK(count), &picks);
    guint clicked = ts_table_grid_row_at(grid, 100);
    click_at(grid, 40, 100);
    WAIT_FOR(ts_table_grid_get_selected(grid) == clicked);
    xdotool("key Down Down Up");
    WAIT_FOR(picks == 4);
    g_assert_cmpuint(ts_table_grid_get_selected(grid), ==, clicked + 1);

    xdotool("key End Down Up");
    WAIT_FOR(picks == 7);
    g_assert_cmpuint(ts_table_grid_get_selected(grid), ==, HUGE_ROWS - 2);
    assert_row(view, HUGE_ROWS - 2, "99999998");
    xdotool("key ctrl+c Home Up");
    WAIT_FOR(picks == 9);
    g_assert_cmpuint(ts_table_grid_get_selected(grid), ==, 0);
    g_autofree char *copied = dup_clipboard_text();
    g_assert_cmpstr(copied, ==, "99999998");
}

static void test_headings_sort(void)
{
    TsTableView *view = show_table(make_tasks());
    TsTableGrid *grid = ts_table_view_get_grid(view);
    TsTable *unsorted = ts_table_grid_get_table(grid);
    click_at(find_label(view, "Ran"), 4, 4);
    WAIT_FOR(ts_table_grid_get_table(grid) != unsorted);
    assert_row(view, 0, "long  21.0 ms");
    assert_row(view, 3, "unknown  –");

    gtk_widget_activate_action(GTK_WIDGET(view), "table.sort", "s", "run_ns");
    assert_row(view, 0, "=short  840 ns");
    assert_row(view, 3, "unknown  –");

    g_autoptr(TsTable) next = make_tasks();
    add_task(next, "shortest", ts_cell_int(1));
    ts_table_view_set_table(view, next, "test");
    assert_row(view, 0, "shortest  1 ns");

    gtk_widget_activate_action(GTK_WIDGET(view), "table.sort", "s", "run_ns");
    assert_row(view, 0, "middle  2.00 ms");
}

static void test_details_on_request(void)
{
    TsTableView *view = show_table(make_tasks());
    g_assert_null(find_label(view, "TID"));
    gtk_widget_activate_action(GTK_WIDGET(view), "table.details", NULL);
    assert_row(view, 2, "long  21.0 ms  102");
    g_assert_nonnull(find_label(view, "TID"));
}

static void test_hostile_names_stay_text(void)
{
    TsTable *table = ts_table_new(NULL, task_columns, G_N_ELEMENTS(task_columns));
    g_autofree char *endless = g_strnfill(200000, 'W');
    add_task(table, "<b>&amp;%s%n</i>", ts_cell_int(1));
    add_task(table, "a\nb\x1b[31m", ts_cell_int(1));
    add_task(table, "", ts_cell_int(1));
    add_task(table, endless, ts_cell_int(1));
    TsTableView *view = show_table(table);
    assert_row(view, 0, "<b>&amp;%s%n</i>  1 ns");
    g_autofree char *controls = ts_table_grid_dup_row_text(ts_table_view_get_grid(view), 1);
    g_assert_null(strpbrk(controls, "\n\x1b"));

    /* The long name gives way to the figures. */
    GtkAdjustment *across = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(ts_table_view_get_grid(view)));
    g_assert_cmpfloat(gtk_adjustment_get_upper(across), ==, gtk_adjustment_get_page_size(across));
}

static void test_columns_widen_as_rows_come_into_sight(void)
{
    static TsColumn columns[12];
    TsCell cells[G_N_ELEMENTS(columns)];
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
        columns[i] = number_column[0];
    TsTable *table = ts_table_new(NULL, columns, G_N_ELEMENTS(columns));
    for (guint row = 0; row <= 100; row++) {
        for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
            cells[i] = ts_cell_int(row < 100 ? row : G_MAXINT64);
        ts_table_add_row(table, cells, NULL);
    }
    TsTableGrid *grid = ts_table_view_get_grid(show_table(table));
    GtkAdjustment *across = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(grid));
    g_assert_cmpfloat(gtk_adjustment_get_upper(across), ==, gtk_adjustment_get_page_size(across));
    ts_table_grid_reveal(grid, 100);
    settle(grid);
    g_assert_cmpfloat(gtk_adjustment_get_upper(across), >, gtk_adjustment_get_page_size(across));
    gtk_widget_grab_focus(GTK_WIDGET(grid));
    xdotool("key Right");
    WAIT_FOR(gtk_adjustment_get_value(across) > 0);
}

static char *save(TsTableView *view, const char *action, const char *path)
{
    gtk_widget_activate_action(GTK_WIDGET(view), action, "^ay", path);
    settle(view);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static void test_saves_and_copies_in_the_order_shown(void)
{
    TsTableView *view = show_table(make_tasks());
    gtk_widget_activate_action(GTK_WIDGET(view), "table.sort", "s", "run_ns");
    settle(view);

    g_autofree char *csv = save(view, "table.write-csv", ts_test_file("old.csv", "old", -1));
    g_assert_true(g_regex_match_simple("^comm,run_ns,tid\\s+long,21000000,102\\s", csv, 0, 0));
    g_assert_null(strstr(csv, "\n=short"));

    g_autofree char *json = save(view, "table.write-json", ts_test_file("old.json", "old", -1));
    g_autoptr(JsonNode) parsed = json_from_string(json, NULL);
    g_assert_cmpstr(json_object_get_string_member(ts_test_row(json_node_get_object(parsed), "tid=103"), "comm"),
                    ==, "=short");

    gtk_widget_activate_action(GTK_WIDGET(view), "table.copy", NULL);
    settle(view);
    g_autofree char *copied = dup_clipboard_text();
    g_assert_true(g_regex_match_simple("long +21.0 ms\nmiddle", copied, 0, 0));
}

static guint count_files(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    guint n_files = 0;
    while (g_dir_read_name(listing))
        n_files++;
    return n_files;
}

static void test_an_abandoned_save_keeps_the_old_file(void)
{
    const char *path = ts_test_file("kept.csv", "old", -1);
    g_autoptr(TsTable) table = make_huge_table(FALSE);
    TsTableView *view = g_object_ref_sink(g_object_new(TS_TYPE_TABLE_VIEW, NULL));
    ts_table_view_set_table(view, table, "test");
    gtk_widget_activate_action(GTK_WIDGET(view), "table.write-csv", "^ay", path);
    WAIT_FOR(g_atomic_int_get(&reads) > 10000);
    g_object_unref(view);

    g_autofree char *folder = g_path_get_dirname(path);
    WAIT_FOR(count_files(folder) == 1);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, "old");
    g_assert_cmpuint(g_atomic_int_get(&reads), <, HUGE_ROWS);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    g_test_add_data_func("/table/huge", NULL, test_scrolls_through_a_huge_table);
    g_test_add_data_func("/table/huge-and-slow", "slow", test_scrolls_through_a_huge_table);
    g_test_add_func("/table/picking", test_pointer_and_keys_pick_rows);
    g_test_add_func("/table/sorting", test_headings_sort);
    g_test_add_func("/table/details", test_details_on_request);
    g_test_add_func("/table/hostile-names", test_hostile_names_stay_text);
    g_test_add_func("/table/widening", test_columns_widen_as_rows_come_into_sight);
    g_test_add_func("/table/saving", test_saves_and_copies_in_the_order_shown);
    g_test_add_func("/table/abandoned-save", test_an_abandoned_save_keeps_the_old_file);
    return g_test_run();
}
