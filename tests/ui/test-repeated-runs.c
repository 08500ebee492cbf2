/* Several runs a side: their dialog, their measuring and the Changes page. */
#include "driver.h"

#include "../compare/workload.h"
#include "ui/panel/dialogs/export-dialog.h"
#include "ui/panel/pages/chart-view.h"
#include "ui/run-list.h"
#include "ui/runs-dialog.h"
#include "view/saved-view.h"
#include "view/view-runs.h"

#include <math.h>
#include <sys/stat.h>

enum {
    N_RUNS = 5
};

/* The third of each side is the typical one. */
static const double work_us[TS_N_SIDES][N_RUNS] = {{970, 985, 1000, 1015, 1030},
                                                   {1170, 1185, 1200, 1215, 1230}};

typedef struct {
    const char *folder;
    const char *paths[N_RUNS + 1];
} Side;

/* a1.txt to a5.txt, or the same with b, alone in a folder. */
static Side write_side(TsSide side)
{
    Side runs = {ts_test_folder()};
    for (guint i = 0; i < N_RUNS; i++) {
        char *path = g_strdup_printf("%s/%c%u.txt", runs.folder, 'a' + side, i + 1);
        g_autoptr(GString) text = g_string_new("# tracer: nop\n");
        g_string_append(text,
                        ts_test_contents(write_run(
                            "run", &(Workload){.tasks = {{"worker-1", work_us[side][i]}, {"steady", 500}}})));
        g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
        g_test_queue_free(path);
        runs.paths[i] = path;
    }
    return runs;
}

static void open_runs(Driver *driver)
{
    const Side a = write_side(TS_SIDE_A);
    const Side b = write_side(TS_SIDE_B);
    ts_window_open_runs(driver->window, a.paths, b.paths);
    driver_settle(driver);
}

static TsTableGrid *changes_grid(Driver *driver)
{
    driver_settle(driver);
    WAIT_FOR(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL));
    return find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL);
}

static TsCell first_cell(Driver *driver, const char *key)
{
    const TsTable *table = ts_table_grid_get_table(changes_grid(driver));
    return ts_table_cell(table, 0, ts_table_find_column(table, key), NULL);
}

static GtkWidget *wait_for_runs_dialog(void)
{
    WAIT_FOR(find_dialog(TS_TYPE_RUNS_DIALOG));
    return find_dialog(TS_TYPE_RUNS_DIALOG);
}

static void add_through_chooser(GtkWidget *list, const char *button, const char *path)
{
    click_widget(find_label(list, button));
    answer_chooser(path);
    wait_for_runs_dialog();
}

static void test_dialog(Driver *driver, gconstpointer fixtures)
{
    const Side a = write_side(TS_SIDE_A);
    const Side b = write_side(TS_SIDE_B);
    press(driver, "Compare");
    press(driver, "Repeated Runs…");
    GtkWidget *dialog = wait_for_runs_dialog();
    GtkWidget *list_a = find_widget(dialog, TS_TYPE_RUN_LIST, "list_a");
    GtkWidget *list_b = find_widget(dialog, TS_TYPE_RUN_LIST, "list_b");
    g_assert_nonnull(find_label(list_a, "basic.dat"));
    g_assert_false(gtk_widget_is_sensitive(find_widget(dialog, GTK_TYPE_BUTTON, "compare")));

    click_widget(find_text(list_a, "Remove This Run"));
    WAIT_FOR(find_label(list_a, "0 runs"));
    add_through_chooser(list_a, "Add Folders…", a.folder);
    WAIT_FOR(find_label(list_a, "5 runs"));
    add_through_chooser(list_b, "Add Files…", b.paths[0]);
    WAIT_FOR(find_label(list_b, "1 run"));
    add_through_chooser(list_b, "Add Folders…", b.folder);
    WAIT_FOR(find_label(list_b, "5 runs"));
    click_widget(find_widget(dialog, GTK_TYPE_BUTTON, "compare"));
    WAIT_FOR(g_str_equal(title_of(driver), "a3.txt and b3.txt"));
    g_assert_cmpstr(first_cell(driver, "subject").text, ==, "worker-1");
    g_assert_cmpint(first_cell(driver, "b_runs").integer, ==, N_RUNS);
}

static void test_dots(Driver *driver, gconstpointer fixtures)
{
    open_runs(driver);
    click_table_row(changes_grid(driver), 0);
    driver_settle(driver);
    g_assert_cmpstr(picked_name(driver, TS_SIDE_B), ==, "worker-1");
    GtkWidget *view = find_widget(driver->window, TS_TYPE_CHART_VIEW, NULL);
    const TsChart *chart = ts_chart_view_get_chart(TS_CHART_VIEW(view));
    g_assert_cmpint(chart->kind, ==, TS_CHART_DOTS);
    for (guint run = 0; run < chart->n_columns; run++)
        g_assert_true(isnan(chart->values[run]) == (run >= N_RUNS));
    g_assert_cmpfloat_with_epsilon(chart->centres[TS_SIDE_B] / chart->centres[TS_SIDE_A], 1.2, 0.01);

    point_at(view, 100, 60);
    press(driver, "Export the Chart");
    WAIT_FOR(find_dialog(TS_TYPE_EXPORT_DIALOG));
    GtkWidget *dialog = find_dialog(TS_TYPE_EXPORT_DIALOG);
    WAIT_FOR(gtk_picture_get_paintable(find_widget(dialog, GTK_TYPE_PICTURE, NULL)));
    xdotool("key Escape");
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
}

static void test_other_run_and_swap(Driver *driver, gconstpointer fixtures)
{
    open_runs(driver);
    const double change = first_cell(driver, "change_pct").real;
    press(driver, "Show Another of the 5 Runs of B");
    press(driver, "b5.txt");
    WAIT_FOR(g_str_equal(title_of(driver), "a3.txt and b5.txt"));
    g_assert_cmpfloat(first_cell(driver, "change_pct").real, ==, change);
    press(driver, "Swap A and B");
    WAIT_FOR(g_str_equal(title_of(driver), "b5.txt and a3.txt"));
    g_assert_cmpfloat_with_epsilon(first_cell(driver, "change_pct").real, 100 / (1 + change / 100) - 100, 1e-6);
}

static void test_options_and_selection(Driver *driver, gconstpointer fixtures)
{
    open_runs(driver);
    press(driver, "Pool numbered workers");
    WAIT_FOR(g_str_equal(first_cell(driver, "subject").text, "worker-*"));
    g_assert_cmpint(first_cell(driver, "a_runs").integer, ==, N_RUNS);
    point_at_row(driver, 0, "cpu:0", 250);
    drag_by(1, 300, 0);
    WAIT_FOR(find_label(driver->window, "Clear it to compare all runs"));
}

static void test_markdown(Driver *driver, gconstpointer fixtures)
{
    open_runs(driver);
    press(driver, "Table Menu");
    press(driver, "Copy as Markdown");
    WAIT_FOR(*driver->toast);
    g_autofree char *text = dup_clipboard_text();
    ts_assert_has_text(text, "| worker-1 ");
    ts_assert_has_text(text, "A is 5 runs");

    g_autofree char *path = g_build_filename(ts_test_folder(), "changes.md", NULL);
    press(driver, "Table Menu");
    press(driver, "Save as Markdown…");
    answer_chooser(path);
    WAIT_FOR(strstr(driver->toast, "changes.md"));
    g_assert_cmpstr(ts_test_contents(path), ==, text);
}

static void test_saved_view(Driver *driver, gconstpointer fixtures)
{
    open_runs(driver);
    press(driver, "Show Another of the 5 Runs of A");
    press(driver, "a1.txt");
    WAIT_FOR(g_str_equal(title_of(driver), "a1.txt and b3.txt"));
    g_autofree char *path = g_build_filename(ts_test_folder(), "runs.timeslice", NULL);
    g_assert_true(ts_view_save(driver->view, path, NULL));
    ts_view_set_traces(driver->view, NULL, NULL);
    ts_window_open(driver->window, (const char *const[]){path, NULL}, TS_OPEN_INSTEAD);
    g_assert_cmpint(first_cell(driver, "a_runs").integer, ==, N_RUNS);
    g_assert_cmpstr(title_of(driver), ==, "a1.txt and b3.txt");
    ts_assert_has_text(
        ts_test_run("export", path, "--report", "compare", "--format", "svg", "-o", "-", NULL)->out,
        "confidence");
}

static void test_error_names_the_run(Driver *driver, gconstpointer fixtures)
{
    open_runs(driver);
    press(driver, "Runs…");
    GtkWidget *dialog = wait_for_runs_dialog();
    GtkWidget *list = find_widget(dialog, TS_TYPE_RUN_LIST, "list_b");
    add_through_chooser(list, "Add Files…", ts_test_file("<b>notes", "Not a trace.\n", -1));
    click_widget(find_widget(dialog, GTK_TYPE_BUTTON, "compare"));
    WAIT_FOR(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_nonnull(find_text(find_dialog(ADW_TYPE_MESSAGE_DIALOG), "<b>notes"));
    xdotool("key Return");
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
    g_assert_cmpuint(ts_view_get_runs(driver->view, TS_SIDE_B)->len, ==, N_RUNS);

    press(driver, "Runs…");
    g_assert_nonnull(find_label(wait_for_runs_dialog(), "<b>notes"));
    xdotool("key Escape");
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
}

/* A pipe that nobody writes to is a run that takes as long as the test likes. */
static void test_progress_and_cancel(Driver *driver, gconstpointer fixtures)
{
    const Side a = write_side(TS_SIDE_A);
    g_autofree char *pipe = g_build_filename(ts_test_folder(), "pipe", NULL);
    g_assert_cmpint(mkfifo(pipe, 0600), ==, 0);
    ts_window_open_runs(driver->window, a.paths, (const char *const[]){a.paths[0], pipe, NULL});
    WAIT_FOR(find_label(driver->window, "Measured 6 of 7 runs"));
    press(driver, "Cancel");
    driver_settle(driver);
    g_assert_cmpstr(title_of(driver), ==, "basic.dat");
    g_assert_null(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
}

static void test_misplaced_vs(void)
{
    ts_assert_fails(ts_test_run("./a", "./b", "--vs", NULL), 2, "--vs stands once");
    ts_assert_fails(ts_test_run("./a", "./b", "./c", NULL), 2, "--vs");
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/repeated-runs/dialog", "basic.dat", test_dialog);
    driver_add("/repeated-runs/dots", "", test_dots);
    driver_add("/repeated-runs/other-run-and-swap", "", test_other_run_and_swap);
    driver_add("/repeated-runs/options-and-selection", "", test_options_and_selection);
    driver_add("/repeated-runs/markdown", "", test_markdown);
    driver_add("/repeated-runs/saved-view", "", test_saved_view);
    driver_add("/repeated-runs/error-names-the-run", "", test_error_names_the_run);
    driver_add("/repeated-runs/progress-and-cancel", "basic.dat", test_progress_and_cancel);
    g_test_add_func("/repeated-runs/misplaced-vs", test_misplaced_vs);
    return g_test_run();
}
