/* Boosts by priority inheritance. */
#include "support/lines.h"
#include "support/reports.h"

/* pi-high, at FIFO 60, blocks five times on a mutex that pi-low holds. */
static void test_recording(void)
{
    TsTrace *trace = ts_test_load_fixture("waits/timers-and-inheritance.txt.xz");
    JsonObject *table = ts_test_report(trace, "inheritance");
    g_assert_cmpuint(ts_test_n_rows(table), ==, 5);
    JsonObject *first = ts_test_row(table, "ts_ns=5706479393");
    g_assert_cmpint(ts_test_int(first, "duration_ns"), ==, 5708713225 - 5706479393);
    g_assert_cmpint(ts_test_int(first, "prio"), ==, 39);
    g_assert_cmpstr(ts_test_string(first, "waiter_comm"), ==, "pi-high");

    const TsSubject owner = ts_task_subject(ts_test_task(trace, "pi-low"));
    g_assert_nonnull(ts_test_lane(trace, owner, "priority", NULL));
    const TsLane *lane = ts_test_lane(trace, owner, "inheritance", NULL);
    g_assert_cmpuint(lane->slices->n, ==, 5);
    g_assert_cmpstr(ts_test_hover(lane, 4), ==, "Raised from nice 0 while pi-high (127) waited for a lock");
}

static void test_lttng_boost(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/lttng-boost");
    JsonObject *table = ts_test_report(trace, "inheritance");
    g_assert_cmpuint(ts_test_n_rows(table), ==, 1);
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "duration_ns"), ==, 2000000);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(table, 0), "waiter_comm"), ==, "urgent");
    const TsCounter *prios = ts_test_task(trace, "keeper")->prios;
    g_assert_cmpfloat(ts_counter_at(prios, 10 * TS_SECOND + 3999999), ==, 9);
    g_assert_cmpfloat(ts_counter_at(prios, 10 * TS_SECOND + 4000000), ==, 120);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/inheritance/recording", test_recording);
    g_test_add_func("/inheritance/lttng-boost", test_lttng_boost);
    return g_test_run();
}
