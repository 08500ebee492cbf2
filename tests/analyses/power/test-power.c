/* Idle states and frequencies: their layers, reports and lanes. */
#include "support/asking.h"

// clang-format off
#define FREQUENCY(us, khz, cpu) LINE("a-1", 0, "d..1.", us) "cpu_frequency: state=" #khz " cpu_id=" #cpu "\n"
#define READING(us, khz, cpu) \
    LINE("a-1", 0, ".....", us) "tracing_mark_write: cpu_frequency_devlib:  state=" #khz " cpu_id=" #cpu "\n"

static const char power[] =
    LINE("a-1", 0, "d..1.", "000000") "cpu_frequency: state=800000 cpu_id=1\n"
    LINE("<idle>-0", 1, "d..1.", "000000") "cpu_idle: state=2 cpu_id=1\n"
    LINE("a-1", 0, "d..1.", "000050") "cpu_frequency: state=800000 cpu_id=1\n"
    LINE("a-1", 0, "d..1.", "000100") "cpu_frequency: state=2000000 cpu_id=1\n"
    LINE("<idle>-0", 1, "d..1.", "000300") "cpu_idle: state=4294967295 cpu_id=1\n"
    LINE("<idle>-0", 1, "d..1.", "000400") "cpu_idle: state=1 cpu_id=1\n"
    "CPU:1 [LOST 5 EVENTS]\n"
    LINE("<idle>-0", 1, "d..1.", "000900") "cpu_idle: state=2 cpu_id=1\n"
    LINE("<idle>-0", 1, "d..1.", "001000") "cpu_idle: state=4294967295 cpu_id=1\n";

static const char one_change[] =
    FREQUENCY("000000", 800000, 0)
    LINE("a-1", 0, "d..2.", "500000") SWITCH("a", 1, "S", "b", 2);

static const char readings[] =
    READING("000000", 450000, 0) READING("000000", 500000, 1) READING("000000", 600000, 2)
    READING("000000", 700000, 3)
    FREQUENCY("000100", 800000, 0)
    READING("000400", 800000, 0) READING("000400", 500000, 1) READING("000400", 650000, 2);
// clang-format on

static void test_residency(void)
{
    TsTrace *trace = ts_test_load_text(power);
    const TsTable *idle = ask(trace, "idle", "");
    const guint deep = row_with_int(idle, "state", 2);
    g_assert_cmpint(int_at(idle, deep, "count"), ==, 2);
    g_assert_cmpint(int_at(idle, deep, "total_ns"), ==, 400000);
    g_assert_cmpfloat(cell_at(idle, deep, "residency_pct").real, ==, 80);
    g_assert_cmpuint(ts_table_n_rows(idle), ==, 1);
    g_assert_true(has_note(idle, "On 1 CPU, the time from a gap"));

    TsTable *freq = ask(trace, "freq", "");
    g_assert_cmpint(int_at(freq, 0, "cpu"), ==, 1);
    g_assert_cmpint(int_at(freq, 0, "count"), ==, 1);
    g_assert_cmpint(int_at(freq, 1, "total_ns"), ==, 300000);
    g_autoptr(GPtrArray) charts = ts_table_charts(freq, TS_NO_ROW);
    g_assert_cmpfloat(((const TsChart *)charts->pdata[0])->values[1], ==, 75);

    g_autoptr(TsLane) states = load_lane(trace, 1, "idle");
    g_assert_cmpuint(states->slices->n, ==, 3);
    g_assert_true(states->slices->items[1].is_unfinished);
    g_autoptr(TsLane) curve = load_lane(trace, 1, "frequency");
    g_assert_cmpfloat(curve->axis_max, ==, 2000000);
    g_assert_null(load_lane(trace, 0, "frequency"));
}

static void test_one_change(void)
{
    const TsTable *table = ask(ts_test_load_text(one_change), "freq", "");
    g_assert_cmpint(int_at(table, 0, "total_ns"), ==, 500000000);
    g_assert_cmpfloat(cell_at(table, 0, "residency_pct").real, ==, 100);
}

/* CPU 0 has a change. Of the others, only CPU 1 is read twice with one result. */
static void test_readings(void)
{
    const TsTable *table = ask(ts_test_load_text(readings), "freq", "");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 3);
    g_assert_cmpint(int_at(table, row_with_int(table, "freq_khz", 450000), "total_ns"), ==, 100000);
    g_assert_cmpint(int_at(table, row_with_int(table, "freq_khz", 500000), "total_ns"), ==, 400000);
    g_assert_true(has_note(table, "The frequency of 2 CPUs is not known"));
}

static void test_lone_reading(void)
{
    TsTrace *trace = ts_test_load_fixture("scheduling/lone-frequency");
    const TsTable *table = ask(trace, "freq", "");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 0);
    g_assert_true(has_note(table, "The frequency of 1 CPU is not known"));
    g_assert_null(load_lane(trace, 0, "frequency"));

    g_autofree char *lone = ts_test_fixture("scheduling/lone-frequency");
    const TsTestRun *run =
        ts_test_run("compare", lone, ts_test_file("traced.txt", one_change, -1), "--all", "--json", NULL);
    g_assert_nonnull(ts_test_json(run));
    g_assert_null(strstr(run->out, "freq.residency_pct"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/power/residency", test_residency);
    g_test_add_func("/power/one-change", test_one_change);
    g_test_add_func("/power/readings", test_readings);
    g_test_add_func("/power/lone-reading", test_lone_reading);
    return g_test_run();
}
