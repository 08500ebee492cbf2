/* What a report says of events that the trace lacks. */
#include "support/lines.h"
#include "support/reports.h"

static void test_missing(void)
{
    const TsTable *idle = ts_test_table(ts_test_load_fixture("lttng-analyses"), "idle");
    g_assert_cmpstr(ts_table_missing_events(idle), ==, "cpu_idle");
    g_assert_cmpstr(ts_table_missing_command(idle), ==, "sudo lttng enable-event -k 'sched_*,power_cpu_idle'");
    TsTrace *trace =
        ts_test_load_text(TS_HEAD("<idle>-0", 1, "d..1.", 1.000000) "cpu_idle: state=2 cpu_id=1\n");
    g_assert_cmpstr(ts_table_missing_command(ts_test_table(trace, "irqs")), ==,
                    "sudo trace-cmd record -e sched -e irq sleep 5");
    g_assert_cmpstr(ts_table_missing_events(ts_test_table(trace, "latency")), ==, "sched_switch");
}

/* The guest had no cpufreq driver. */
static void test_enabled_and_never_fired(void)
{
    TsTrace *trace = ts_test_load_fixture("perfetto/deflate.pftrace");
    const TsTable *table = ts_test_table(trace, "freq");
    g_assert_null(ts_table_missing_events(table));
    ts_assert_note(ts_test_result(table), "lists cpu_frequency among its events, but holds none");
    JsonObject *overview = ts_test_report(trace, "overview");
    ts_assert_no_row(overview, "kind=missing subject=CPU frequency");
    ts_assert_row(overview, "kind=missing subject=PELT");
    ts_assert_row(ts_test_report(ts_test_load_fixture("lttng-analyses"), "overview"),
                  "kind=missing subject=CPU frequency");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/needs/missing", test_missing);
    g_test_add_func("/needs/enabled-and-never-fired", test_enabled_and_never_fired);
    return g_test_run();
}
