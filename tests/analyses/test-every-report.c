/* What holds for the reports of all analyses. */
#include "base/units.h"
#include "support/reports.h"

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
    for (guint i = 0; i < G_N_ELEMENTS(additive); i++) {
        const gint64 whole = ts_test_sum(ts_test_report(trace, "%s", additive[i].report), additive[i].total);
        g_assert_cmpint(whole, >, 0);
        for (guint round = 0; round < 8; round++) {
            g_autofree char *cut =
                ts_format_time(ts_store_slot(store, g_rand_int_range(random, 1, store->n_events - 1))->time);
            JsonObject *before = ts_test_report(trace, "%s --end=%s", additive[i].report, cut);
            JsonObject *after = ts_test_report(trace, "%s --begin=%s", additive[i].report, cut);
            g_assert_cmpint(ts_test_sum(before, additive[i].total) + ts_test_sum(after, additive[i].total), ==,
                            whole);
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
        g_autoptr(TsTable) table = ts_report_run(report, trace, query, cancellable, NULL);
        g_assert_null(table);
        g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "%s", report->name)), >, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/every-report/ranges-add-up", test_ranges_add_up);
    g_test_add_func("/every-report/cancelling", test_cancelling);
    return g_test_run();
}
