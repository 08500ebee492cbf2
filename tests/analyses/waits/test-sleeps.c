/* Sleeps, stacks, placement and inheritance; and what holds for every scheduling report. */
#include "query/lane.h"
#include "support/asking.h"

static void check_stacks(TsTrace *trace)
{
    const TsTable *sleeps = ask(trace, "sleeps", "comm=duty10");
    g_assert_cmpstr(text_at(sleeps, 0, "function"), ==, "do_nanosleep");
    g_assert_cmpstr(cell_at(sleeps, 0, "stack").items[0].text, ==, "__schedule");

    /* Whatever task its interrupt came upon. */
    const TsTable *wakers = ask(trace, "wakers", "comm=duty10");
    for (guint row = 0; row < ts_table_n_rows(wakers); row++) {
        if (g_strcmp0(text_at(wakers, row, "function"), "hrtimer_wakeup") == 0)
            g_assert_cmpstr(text_at(wakers, row, "waker_kind"), ==, "timer");
    }
    g_assert_cmpstr(text_at(wakers, 0, "function"), ==, "hrtimer_wakeup");
    g_assert_cmpstr(cell_at(wakers, 0, "stack").items[0].text, ==, "try_to_wake_up");

    const TsTable *pong = ask(trace, "wakers", "comm=pong");
    g_assert_cmpstr(text_at(pong, 0, "waker_comm"), ==, "ping");
    g_assert_cmpstr(text_at(pong, 0, "function"), ==, "pipe_write");
}

static void test_text_stacks(void)
{
    check_stacks(ts_test_load_fixture("scheduling/stacks.txt.xz"));
}

static void test_dat_stacks(void)
{
    g_autofree char *path = ts_test_reference("recorded/stacks/trace.dat");
    if (path)
        check_stacks(ts_test_load(path));
}

static void test_kallsyms(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        LINE("a-1", 0, "d..2.", "000000") SWITCH("a", 1, "D", "swapper/0", 0)
        LINE("a-1", 0, "d..2.", "000001") "<stack trace>\n => 0xffffffff81000010\n => 0xffffffff81000120\n"
        LINE("<idle>-0", 1, "d..2.", "000100") SWITCH("swapper/1", 0, "R", "a", 1));
    // clang-format on
    const TsTable *bare = ask(trace, "sleeps", "");
    g_assert_cmpint(int_at(bare, 0, "blocked_ns"), ==, 100000);
    g_assert_cmpint(int_at(bare, 0, "migrations"), ==, 1);
    g_assert_true(has_note(bare, "--kallsyms"));
    g_autofree char *option = g_strconcat(
        "kallsyms=",
        ts_test_file("kallsyms", "ffffffff81000000 T schedule\r\nffffffff81000100 t wait_here\r\n", -1), NULL);
    g_assert_cmpstr(text_at(ask(trace, "sleeps", option), 0, "function"), ==, "wait_here");

    const char *hidden = ts_test_file("hidden", "0000000000000000 T schedule\n", -1);
    const TsTestRun *run = ts_test_run("report", "sleeps", ts_trace_path(trace), "--kallsyms", hidden, NULL);
    g_assert_cmpint(run->status, ==, 1);
    g_assert_nonnull(strstr(run->err, "as root"));
}

static void test_merging(void)
{
    TsTrace *trace = ts_test_load_fixture("scheduling/stacks.txt.xz");
    const TsTable *apart = ask(trace, "sleeps", "comm=kworker*");
    const TsTable *merged = ask(trace, "sleeps", "comm=kworker* no-stacks=");
    g_assert_cmpint(column_sum(merged, "total_ns"), ==, column_sum(apart, "total_ns"));
    g_assert_cmpint(cell_at(merged, 0, "stack").kind, ==, TS_CELL_NULL);
    g_assert_cmpuint(ts_table_n_rows(ask(trace, "wakers", "comm=true no-stacks=")), >,
                     ts_table_n_rows(ask(trace, "wakers", "comm=true no-stacks= by=comm")));
    g_assert_true(has_note(ask(ts_test_load_fixture("basic.dat"), "sleeps", ""), "trace-cmd record"));
}

static void test_placement(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    const TsTable *tasks = ask(trace, "tasks", "");
    const TsTable *placement = ask(trace, "task-cpus", "");
    g_assert_cmpint(column_sum(placement, "run_ns"), ==, column_sum(tasks, "run_ns"));
    g_assert_cmpint(column_sum(placement, "switch_ins"), ==, column_sum(tasks, "switch_ins"));
    TsTable *migrations = ask(trace, "migrations", "");
    g_assert_cmpint(column_sum(migrations, "count"), ==, column_sum(tasks, "migrations"));
    g_autoptr(GPtrArray) charts = ts_table_charts(migrations, TS_NO_ROW);
    const TsChart *matrix = charts->pdata[0];
    g_assert_cmpfloat(matrix->values[int_at(migrations, 0, "from_cpu") * 4 + int_at(migrations, 0, "to_cpu")],
                      ==, int_at(migrations, 0, "count"));
}

static void test_migration_after_gap(void)
{
    // clang-format off
    const TsTable *table = ask(ts_test_load_text(
        LINE("<idle>-0", 0, "d..2.", "000000") SWITCH("swapper/0", 0, "R", "a", 1)
        LINE("<idle>-0", 2, "d..2.", "000005") SWITCH("swapper/2", 0, "R", "b", 2)
        LINE("a-1", 0, "d..2.", "000010") SWITCH("a", 1, "R", "swapper/0", 0)
        "CPU:2 [LOST 5 EVENTS]\n"
        LINE("b-2", 2, "d..2.", "000100") SWITCH("b", 2, "S", "swapper/2", 0)
        LINE("<idle>-0", 1, "d..2.", "000200") SWITCH("swapper/1", 0, "R", "a", 1)), "migrations", "");
    // clang-format on
    g_assert_cmpint(int_at(table, 0, "to_cpu"), ==, 1);
    g_assert_cmpint(cell_at(table, 0, "from_cpu").kind, ==, TS_CELL_NULL);
}

/* pi-high, at FIFO 60, blocks five times on a mutex that pi-low holds. */
static void test_inheritance(void)
{
    TsTrace *trace = ts_test_load_fixture("scheduling/timers-and-inheritance.txt.xz");
    const TsTable *table = ask(trace, "inheritance", "");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 5);
    const guint first = row_with_int(table, "ts_ns", 5706479393);
    g_assert_cmpint(int_at(table, first, "duration_ns"), ==, 5708713225 - 5706479393);
    g_assert_cmpint(int_at(table, first, "prio"), ==, 39);
    g_assert_cmpstr(text_at(table, first, "waiter_comm"), ==, "pi-high");

    const TsSubject owner = {TS_NO_CPU, ts_test_task(trace, "pi-low")->index};
    g_autoptr(GPtrArray) lanes = ts_lanes_list(trace, owner, NULL, NULL);
    g_assert_cmpstr(((const TsLane *)lanes->pdata[0])->name, ==, "priority");
    const TsLane *lane = lanes->pdata[1];
    g_autoptr(GString) hover = g_string_new(NULL);
    g_assert_cmpuint(lane->slices->n, ==, 5);
    lane->describe(lane, 4, hover);
    g_assert_cmpstr(hover->str, ==, "Raised from 120 while pi-high (127) waited for a lock");
}

static const struct {
    const char *report;
    const char *total;
} additive[] = {
    {"latency", "total_ns"}, {"wakeups", "latency_ns"},  {"sleeps", "total_ns"}, {"wakers", "count"},
    {"irqs", "total_ns"},    {"irq-log", "duration_ns"}, {"idle", "total_ns"},   {"freq", "total_ns"},
    {"migrations", "count"}, {"task-cpus", "run_ns"},
};

static void test_ranges_add_up(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    const TsStore *store = ts_trace_store(trace);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(TsQuery) query = ts_query_new(trace);
    for (guint i = 0; i < G_N_ELEMENTS(additive); i++) {
        const gint64 whole = column_sum(ask(trace, additive[i].report, ""), additive[i].total);
        g_assert_cmpint(whole, >, 0);
        for (guint round = 0; round < 8; round++) {
            const gint64 cut = ts_store_slot(store, g_rand_int_range(random, 1, store->n_events - 1))->time;
            ts_query_set_range(query, trace, store->first_time, cut);
            const gint64 before = column_sum(ask_query(trace, additive[i].report, query), additive[i].total);
            ts_query_set_range(query, trace, cut, store->last_time);
            g_assert_cmpint(before + column_sum(ask_query(trace, additive[i].report, query), additive[i].total),
                            ==, whole);
        }
    }
}

/* Once while its layer is still to be built, and once after. */
static void test_cancelling(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    g_autoptr(TsQuery) query = ts_query_new(trace);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    for (guint i = 0; i < 2 * G_N_ELEMENTS(additive); i++) {
        const TsReport *report = ts_report_find(additive[i / 2].report);
        g_autoptr(TsTable) table = report->run(report, trace, query, cancellable, NULL);
        g_assert_null(table);
        g_assert_cmpuint(ts_table_n_rows(ask(trace, report->name, "")), >, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tasks/stacks/text", test_text_stacks);
    g_test_add_func("/tasks/stacks/dat", test_dat_stacks);
    g_test_add_func("/tasks/stacks/kallsyms", test_kallsyms);
    g_test_add_func("/tasks/merging", test_merging);
    g_test_add_func("/tasks/placement", test_placement);
    g_test_add_func("/tasks/migration-after-gap", test_migration_after_gap);
    g_test_add_func("/tasks/inheritance", test_inheritance);
    g_test_add_func("/tasks/ranges-add-up", test_ranges_add_up);
    g_test_add_func("/tasks/cancelling", test_cancelling);
    return g_test_run();
}
