/* Who sends IPIs to whom. */
#include "support/lines.h"
#include "support/reports.h"

static void test_senders(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_MS_LINE(000, 0, "ipi_send_cpu: cpu=1 callsite=wakeup_preempt+0x37/0x70 callback=0x0"),
        TS_MS_LINE(001, 0, "ipi_send_cpu: cpu=1 callsite=wakeup_preempt+0x37/0x70 callback=0x0"),
        TS_MS_LINE(
            002, 1,
            "ipi_send_cpumask: cpumask=00000001,00000010 callsite=on_each+0x1/0x2 callback=flush+0x0/0x9"),
        TS_MS_LINE(003, 1, "ipi_send_cpumask: cpumask=10 callsite=on_each+0x1/0x2 callback=flush+0x0/0x9"),
        TS_MS_LINE(004, 1, "ipi_raise: target_mask=00000010 (Function call interrupts)"));
    JsonObject *rows = ts_test_report(trace, "ipis");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 3);
    ts_assert_row(rows, "cpu=0 target_cpu=1 callsite=wakeup_preempt callback=(reschedule) count=2");
    ts_assert_row(rows, "cpu=1 target_cpu=4 callsite=on_each callback=flush count=2");
    ts_assert_row(rows, "cpu=1 target_cpu=32 count=1");
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(0), "ipis", NULL);
    g_assert_cmpuint(lane->instants->items[0].link_cpu, ==, 1);
    ts_assert_has_text(ts_test_hover(lane, 0), "wakeup_preempt");
}

static void test_lists(void)
{
#define SEND(ms, mask, site) \
    TS_MS_LINE(ms, 0, "ipi_send_cpumask: cpumask=" mask " callsite=" site "+0x24 callback=f+0x0")
    JsonObject *rows =
        ts_test_report(ts_test_load_text(SEND(000, "1-3,10", "a"), SEND(001, "5,7", "b")), "ipis");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 6);
    ts_assert_row(rows, "callsite=a target_cpu=2");
    ts_assert_row(rows, "callsite=a target_cpu=10");
    ts_assert_row(rows, "callsite=b target_cpu=5");
    ts_assert_row(rows, "callsite=b target_cpu=7");

    rows = ts_test_report(ts_test_load_text(SEND(000, "12", "a"), SEND(001, "0", "b")), "ipis");
    ts_assert_row(rows, "callsite=a target_cpu=12");
    ts_assert_row(rows, "callsite=b target_cpu=0");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 2);

    ts_assert_row(ts_test_report(ts_test_load_text(SEND(000, "10000000", "a")), "ipis"), "target_cpu=28");
    ts_assert_row(ts_test_report(ts_test_load_text(SEND(000, "08", "a")), "ipis"), "target_cpu=3");
    ts_assert_row(ts_test_report(ts_test_load_text(
                                     TS_MS_LINE(000, 1, "ipi_raise: target_mask=5 (Rescheduling interrupts)")),
                                 "ipis"),
                  "target_cpu=5");
}

static void test_arm(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_text(TS_MS_LINE(
                           000, 1, "ipi_raise: target_mask=00000000,00000005 (Rescheduling interrupts)")),
                       "ipis");
    ts_assert_row(rows, "cpu=1 target_cpu=0 count=1");
    ts_assert_row(rows, "cpu=1 target_cpu=2 count=1");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ipis/senders", test_senders);
    g_test_add_func("/ipis/lists", test_lists);
    g_test_add_func("/ipis/arm", test_arm);
    return g_test_run();
}
