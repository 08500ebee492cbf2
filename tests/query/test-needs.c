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

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/needs/missing", test_missing);
    return g_test_run();
}
