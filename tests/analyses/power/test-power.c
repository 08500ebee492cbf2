/* Idle states and frequencies: their layers, reports and lanes. */
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

// clang-format off
#define FREQUENCY(time, khz, cpu) TS_HEAD("a-1", 0, "d..1.", time) "cpu_frequency: state=" #khz " cpu_id=" #cpu "\n"
#define READING(time, khz, cpu) \
    TS_HEAD("a-1", 0, ".....", time) "tracing_mark_write: cpu_frequency_devlib:  state=" #khz " cpu_id=" #cpu "\n"

static const char power[] =
    TS_HEAD("a-1", 0, "d..1.", 1.000000) "cpu_frequency: state=800000 cpu_id=1\n"
    TS_HEAD("<idle>-0", 1, "d..1.", 1.000000) "cpu_idle: state=2 cpu_id=1\n"
    TS_HEAD("a-1", 0, "d..1.", 1.000050) "cpu_frequency: state=800000 cpu_id=1\n"
    TS_HEAD("a-1", 0, "d..1.", 1.000100) "cpu_frequency: state=2000000 cpu_id=1\n"
    TS_HEAD("<idle>-0", 1, "d..1.", 1.000300) "cpu_idle: state=4294967295 cpu_id=1\n"
    TS_HEAD("<idle>-0", 1, "d..1.", 1.000400) "cpu_idle: state=1 cpu_id=1\n"
    "CPU:1 [LOST 5 EVENTS]\n"
    TS_HEAD("<idle>-0", 1, "d..1.", 1.000900) "cpu_idle: state=2 cpu_id=1\n"
    TS_HEAD("<idle>-0", 1, "d..1.", 1.001000) "cpu_idle: state=4294967295 cpu_id=1\n";

static const char one_change[] =
    FREQUENCY(1.000000, 800000, 0)
    TS_SWITCH(0, 1.500000, a, 1, S, b, 2);

static const char readings[] =
    READING(1.000000, 450000, 0) READING(1.000000, 500000, 1) READING(1.000000, 600000, 2)
    READING(1.000000, 700000, 3)
    FREQUENCY(1.000100, 800000, 0)
    READING(1.000400, 800000, 0) READING(1.000400, 500000, 1) READING(1.000400, 650000, 2);
// clang-format on

static void test_residency(void)
{
    TsTrace *trace = ts_test_load_text(power);
    JsonObject *idle = ts_test_report(trace, "idle");
    JsonObject *deep = ts_test_row(idle, "state=2");
    g_assert_cmpint(ts_test_int(deep, "count"), ==, 2);
    g_assert_cmpint(ts_test_int(deep, "total_ns"), ==, 400000);
    g_assert_cmpfloat(ts_test_real(deep, "residency_pct"), ==, 80);
    g_assert_cmpuint(ts_test_n_rows(idle), ==, 1);
    ts_assert_note(idle, "On 1 CPU, the time from a gap");

    TsTable *table = ts_test_table(trace, "freq");
    JsonObject *freq = ts_test_result(table);
    g_assert_cmpint(ts_test_int(ts_test_row_at(freq, 0), "cpu"), ==, 1);
    g_assert_cmpint(ts_test_int(ts_test_row_at(freq, 0), "count"), ==, 1);
    g_assert_cmpint(ts_test_int(ts_test_row_at(freq, 1), "total_ns"), ==, 300000);
    g_autoptr(GPtrArray) charts = ts_table_charts(table, TS_NO_ROW);
    g_assert_cmpfloat(((const TsChart *)charts->pdata[0])->values[1], ==, 75);

    const TsLane *states = ts_test_lane(trace, ts_cpu_subject(1), "idle", NULL);
    g_assert_cmpuint(states->slices->n, ==, 3);
    g_assert_true(states->slices->items[1].is_unfinished);
    const TsLane *curve = ts_test_lane(trace, ts_cpu_subject(1), "frequency", NULL);
    g_assert_cmpfloat(curve->axis_max, ==, 2000000);
    g_assert_null(ts_test_lane(trace, ts_cpu_subject(0), "frequency", NULL));
}

static void test_one_change(void)
{
    JsonObject *table = ts_test_report(ts_test_load_text(one_change), "freq");
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "total_ns"), ==, 500000000);
    g_assert_cmpfloat(ts_test_real(ts_test_row_at(table, 0), "residency_pct"), ==, 100);
}

/* CPU 0 has a change. Of the others, only CPU 1 is read twice with one result. */
static void test_readings(void)
{
    JsonObject *table = ts_test_report(ts_test_load_text(readings), "freq");
    g_assert_cmpuint(ts_test_n_rows(table), ==, 3);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "freq_khz=450000"), "total_ns"), ==, 100000);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "freq_khz=500000"), "total_ns"), ==, 400000);
    ts_assert_note(table, "The frequency of 2 CPUs is not known");
}

static void test_lone_reading(void)
{
    TsTrace *trace = ts_test_load_fixture("power/lone-frequency");
    JsonObject *table = ts_test_report(trace, "freq");
    g_assert_cmpuint(ts_test_n_rows(table), ==, 0);
    ts_assert_note(table, "The frequency of 1 CPU is not known");
    g_assert_null(ts_test_lane(trace, ts_cpu_subject(0), "frequency", NULL));

    const char *lone = ts_test_fixture("power/lone-frequency");
    const TsTestRun *run =
        ts_test_run("compare", lone, ts_test_file("traced.txt", one_change, -1), "--all", "--json", NULL);
    g_assert_nonnull(ts_test_json(run));
    g_assert_null(strstr(run->out, "freq.residency_pct"));
}

static void test_idle_misses(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_LINE(000, 0, "cpu_idle_miss: cpu_id=0 state=1 type=below"),
                                       TS_MS_LINE(001, 0, "cpu_idle_miss: cpu_id=0 state=2 type=above"));
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(0), "idle_misses", NULL);
    ts_assert_has_text(ts_labels_name(lane->instants->labels, lane->instants->items[0].label), "shallow");
    ts_assert_has_text(ts_labels_name(lane->instants->labels, lane->instants->items[1].label), "deep");
    ts_assert_has_text(ts_test_hover(lane, 1), "state 2");
}

/* CPU 0 is traced, and CPU 1 is not, though a task ran there. */
static guint count_frequencies_beside_untraced(const char *last_change)
{
    TsTrace *trace = ts_test_load_text(
        "# tracer: nop\n# entries-in-buffer/entries-written: 9/9   #P:2\n",
        TS_SWITCH(0, 1.000000, swapper / 0, 0, R, a, 1),
        TS_HEAD("a-1", 0, "d..2.", 1.000001) TS_WAKES(sched_wakeup, b, 2, 1), FREQUENCY(1.100000, 800000, 0),
        FREQUENCY(1.200000, 900000, 0), FREQUENCY(1.300000, 800000, 0), FREQUENCY(1.400000, 900000, 0),
        last_change,
        TS_LINE(a, 1, 0, 1.499990, "sched_migrate_task: comm=b pid=2 prio=120 orig_cpu=1 dest_cpu=0"),
        TS_SWITCH(0, 1.500000, a, 1, S, b, 2));
    return ts_test_n_rows(ts_test_report(trace, "freq"));
}

static void test_untraced_cpu(void)
{
    g_assert_cmpuint(count_frequencies_beside_untraced(""), ==, 2);
    /* They share a clock, so CPU 1 may have changed it too. */
    g_assert_cmpuint(count_frequencies_beside_untraced(FREQUENCY(1.400000, 900000, 1)), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/power/residency", test_residency);
    g_test_add_func("/power/one-change", test_one_change);
    g_test_add_func("/power/readings", test_readings);
    g_test_add_func("/power/lone-reading", test_lone_reading);
    g_test_add_func("/power/untraced-cpu", test_untraced_cpu);
    g_test_add_func("/power/idle-misses", test_idle_misses);
    return g_test_run();
}
