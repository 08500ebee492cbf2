/* The window with all bulk memory in files: a shortage is told, and layers that are not in use go. */
#include "driver.h"

#include "base/bulk.h"
#include "base/room.h"
#include "query/lane.h"
#include "query/report.h"
#include "ui/panel/pages/page.h"
#include "view/shown-page.h"

#include <pthread.h>
#include <sys/resource.h>

#define FIXTURE "text/pid-reuse.txt"
#define NAME "hungry"
#define LARGEST_FILE (1 << 20)
#define CAUSE "needs more memory than it may have"

static gint n_built;
static gint n_alive;

static gpointer build_layer(TsTrace *trace, GCancellable *cancellable)
{
    g_atomic_int_inc(&n_built);
    g_atomic_int_inc(&n_alive);
    return ts_bulk_new0(char, 2 * (gsize)LARGEST_FILE);
}

static void free_layer(gpointer layer)
{
    ts_bulk_free(layer);
    g_atomic_int_add(&n_alive, -1);
}

static const TsLayerType hungry_layer = {.build = build_layer, .free = free_layer};

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    ts_trace_layer(ts_table_trace(table), &hungry_layer, cancellable);
    ts_table_add_row(table, (TsCell[]){ts_cell_int(1)}, NULL);
    return TRUE;
}

static const TsColumn columns[] = {{"count", "Count", TS_COLUMN_COUNT}, {0}};
static const TsReport hungry_report = {
    .name = NAME, .title = NAME, .summary = NAME, .page = NAME, .columns = columns, .run = run};
TS_REGISTER(ts_report_register, hungry_report)

static gboolean load(TsLane *lane, GCancellable *cancellable)
{
    return ts_trace_layer(lane->trace, &hungry_layer, cancellable) != NULL;
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    if (ts_subject_kind(owner) == TS_SUBJECT_TRACE)
        ts_list_lane(lanes, trace, owner, TS_LANE_INSTANTS, NAME, NAME, NAME)->load = load;
}

static const TsLaneProvider hungry_lanes = {.list = list};
TS_REGISTER(ts_lane_provider_register, hungry_lanes)

static void limit_files(gboolean is_limited)
{
    struct rlimit limit;
    g_assert_no_errno(getrlimit(RLIMIT_FSIZE, &limit));
    limit.rlim_cur = is_limited ? LARGEST_FILE : limit.rlim_max;
    g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &limit));
}

static void open_fixture(Driver *driver)
{
    ts_window_open(driver->window, (const char *const[]){ts_test_fixture(FIXTURE), NULL}, TS_OPEN_INSTEAD);
}

static void assert_refused(Driver *driver, const char *cause)
{
    WAIT_FOR(find_dialog(ADW_TYPE_MESSAGE_DIALOG));
    g_assert_nonnull(find_text(find_dialog(ADW_TYPE_MESSAGE_DIALOG), cause));
    adw_message_dialog_response(find_dialog(ADW_TYPE_MESSAGE_DIALOG), "close");
    driver_settle(driver);
    g_assert_cmpuint(ts_view_count_sides(driver->view), ==, 0);
    open_fixture(driver);
    driver_row(driver, 0, "cpu:0");
}

/* It must be the first, or the model would fit into a file that is there already. */
static void test_short_in_load(Driver *driver, gconstpointer fixtures)
{
    limit_files(TRUE);
    open_fixture(driver);
    WAIT_FOR(!ts_window_is_opening(driver->window));
    limit_files(FALSE);
    assert_refused(driver, CAUSE);
}

static guint64 count_data_bytes(void)
{
    g_autofree char *status = NULL;
    g_assert_true(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
    return g_ascii_strtoull(strstr(status, "VmData:") + strlen("VmData:"), NULL, 10) * 1024;
}

static void test_no_headroom(Driver *driver, gconstpointer fixtures)
{
    struct rlimit usual;
    g_assert_no_errno(getrlimit(RLIMIT_DATA, &usual));
    g_assert_no_errno(
        setrlimit(RLIMIT_DATA, &(struct rlimit){count_data_bytes() + (32 << 20), usual.rlim_max}));
    open_fixture(driver);
    g_assert_no_errno(setrlimit(RLIMIT_DATA, &usual));
    assert_refused(driver, "not enough memory");
}

static void show_page(Driver *driver, const char *name)
{
    ts_view_set_page(driver->view, name);
    driver_settle(driver);
}

static void test_short_in_report(Driver *driver, gconstpointer fixtures)
{
    limit_files(TRUE);
    show_page(driver, NAME);
    limit_files(FALSE);
    g_assert_nonnull(find_label(find_widget(driver->window, TS_TYPE_PAGE, NULL), CAUSE));
    g_assert_null(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL));
    g_assert_cmpint(n_alive, ==, 0);

    show_page(driver, TS_OVERVIEW_PAGE_NAME);
    show_page(driver, NAME);
    g_assert_nonnull(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL));
}

static void test_no_thread(Driver *driver, gconstpointer fixtures)
{
    pthread_attr_t usual;
    pthread_attr_t impossible;
    pthread_getattr_default_np(&usual);
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, G_MAXSSIZE / 2);
    pthread_setattr_default_np(&impossible);
    show_page(driver, NAME);
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&impossible);
    pthread_attr_destroy(&usual);
    g_assert_nonnull(find_label(find_widget(driver->window, TS_TYPE_PAGE, NULL), "no further thread"));
}

static void switch_lane(Driver *driver, gboolean is_shown)
{
    ts_view_switch_lanes(driver->view, NAME, is_shown);
    driver_settle(driver);
}

/* It would never settle if it kept trying. */
static void test_short_in_lane(Driver *driver, gconstpointer fixtures)
{
    limit_files(TRUE);
    switch_lane(driver, TRUE);
    limit_files(FALSE);
    g_assert_nonnull(find_label(driver->window, CAUSE));
    g_assert_false(ts_lane_is_loaded(driver_row(driver, 0, NAME)->lane));

    switch_lane(driver, FALSE);
    switch_lane(driver, TRUE);
    g_assert_true(ts_lane_is_loaded(driver_row(driver, 0, NAME)->lane));
}

static void test_layers_go(Driver *driver, gconstpointer fixtures)
{
    WAIT_FOR(g_atomic_int_get(&n_alive) == 0);
    n_built = 0;
    TsTrace *trace = ts_view_get_trace(driver->view, TS_SIDE_A);
    show_page(driver, NAME);
    ts_trace_drop_idle_layers(trace);
    g_assert_cmpint(n_alive, ==, 1);

    switch_lane(driver, TRUE);
    show_page(driver, TS_OVERVIEW_PAGE_NAME);
    ts_trace_drop_idle_layers(trace);
    g_assert_cmpint(n_alive, ==, 1);
    g_assert_cmpint(n_built, ==, 1);

    switch_lane(driver, FALSE);
    WAIT_FOR(g_atomic_int_get(&n_alive) == 0);
    show_page(driver, NAME);
    g_assert_cmpint(n_built, ==, 2);
    show_page(driver, TS_OVERVIEW_PAGE_NAME);
    WAIT_FOR(g_atomic_int_get(&n_alive) == 0);
}

int main(int argc, char **argv)
{
    g_setenv(TS_BUDGET_VARIABLE, "0", TRUE);
    display_init(&argc, &argv);
    driver_add("/memory/short-in-load", "", test_short_in_load);
    driver_add("/memory/no-headroom", "", test_no_headroom);
    driver_add("/memory/short-in-report", FIXTURE, test_short_in_report);
    driver_add("/memory/no-thread", FIXTURE, test_no_thread);
    driver_add("/memory/short-in-lane", FIXTURE, test_short_in_lane);
    driver_add("/memory/layers-go", FIXTURE, test_layers_go);
    return g_test_run();
}
