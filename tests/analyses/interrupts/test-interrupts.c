/* Interrupts: their layer, reports and lane. */
#include "analyses/interrupts/interrupts.h"
#include "support/lines.h"
#include "support/reports.h"

// clang-format off
static const char nested[] =
    TS_HEAD("a-1", 0, "d.h1.", 1.000000) "irq_handler_exit: irq=9 ret=handled\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000010) "irq_handler_entry: irq=9 name=one\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000011) "softirq_raise: vec=3 [action=NET_RX]\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000012) "irq_handler_exit: irq=9 ret=handled\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000013) "irq_handler_entry: irq=9 name=two\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000014) "softirq_raise: vec=3 [action=NET_RX]\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000016) "irq_handler_exit: irq=9 ret=handled\n"
    TS_HEAD("a-1", 0, "..s1.", 1.000020) "softirq_entry: vec=3 [action=NET_RX]\n"
    TS_HEAD("a-1", 0, "d.H1.", 1.000030) "ipi_entry: (Function call interrupts)\n"
    TS_HEAD("a-1", 0, "d.H1.", 1.000035) "ipi_exit: (Function call interrupts)\n"
    TS_HEAD("a-1", 0, "..s1.", 1.000060) "softirq_exit: vec=3 [action=NET_RX]\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000070) "irq_handler_entry: irq=9 name=one\n";

static const char damaged[] =
    TS_HEAD("a-1", 0, "d.h1.", 1.000000) "irq_handler_entry: irq=9 name=one\n"
    "CPU:0 [LOST 5 EVENTS]\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000100) "irq_handler_exit: irq=9 ret=handled\n"
    TS_HEAD("a-1", 0, "d.h1.", 1.000110) "irq_handler_entry: irq=9 name=one\n"
    TS_SWITCH(0, 1.000200, a, 1, S, b, 2)
    TS_HEAD("b-2", 0, "d.h1.", 1.000300) "irq_handler_exit: irq=9 ret=handled\n"
    TS_HEAD("b-2", 0, "d.h1.", 1.000400) "irq_handler_entry: irq=9 name=one\n"
    TS_HEAD("b-2", 0, "d.h1.", 1.000500) "irq_handler_entry: irq=9 name=one\n"
    TS_HEAD("b-2", 0, "d.h1.", 1.000504) "irq_handler_exit: irq=9 ret=handled\n";

static const char powerpc[] =
    TS_SWITCH(0, 1.000000, swapper/0, 0, R, a, 1)
    TS_HEAD("a-1", 0, "d.h1.", 1.001000) "timer_interrupt_entry: pt_regs=00000000a1b2c3d4\n"
    TS_HEAD("a-1", 0, "d.h2.", 1.001010) TS_WAKES(sched_waking, b, 2, 0)
    TS_HEAD("a-1", 0, "d.h1.", 1.001300) "timer_interrupt_exit: pt_regs=00000000a1b2c3d4\n"
    TS_SWITCH(0, 1.001310, a, 1, R+, b, 2)
    TS_HEAD("b-2", 0, "d.h1.", 1.001400) "doorbell_entry: pt_regs=(____ptrval____)\n"
    TS_HEAD("b-2", 0, "d.h1.", 1.001407) "doorbell_exit: pt_regs=(____ptrval____)\n"
    TS_HEAD("b-2", 0, "d.h1.", 1.001500) "irq_entry: regs=0xc000000003a4be80\n"
    TS_HEAD("b-2", 0, "d.h1.", 1.001502) "irq_handler_entry: irq=17 name=eth0\n"
    TS_HEAD("b-2", 0, "d.h1.", 1.001508) "irq_handler_exit: irq=17 ret=handled\n"
    TS_HEAD("b-2", 0, "d.h1.", 1.001509) "irq_exit: regs=0xc000000003a4be80\n";

static const char powerpc_perf[] =
    "               a     1 [000]     1.001000: powerpc:timer_interrupt_entry: pt_regs=0xc000000003a4be80\n"
    "               a     1 [000]     1.001300:  powerpc:timer_interrupt_exit: pt_regs=0xc000000003a4be80\n"
    "               a     1 [000]     1.001400:              driver:irq_entry: port=3\n";
// clang-format on

static void test_nested(void)
{
    TsTrace *trace = ts_test_load_text(nested);
    JsonObject *table = ts_test_report(trace, "irqs");
    g_assert_cmpuint(ts_test_n_rows(table), ==, 4);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(table, 0), "name"), ==, "NET_RX");
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "max_ns"), ==, 40000);
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "raise_delay_max_ns"), ==, 9000);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(table, 1), "name"), ==, "Function call interrupts");
    g_assert_true(ts_test_is_null(ts_test_row_at(table, 1), "number"));
    g_assert_cmpint(ts_test_int(ts_test_row(table, "name=one"), "total_ns"), ==, 2000);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "name=two"), "total_ns"), ==, 3000);
    g_assert_cmpuint(ts_interrupts(trace, NULL)->unpaired_entries.count, ==, 0);
    g_assert_cmpuint(ts_interrupts(trace, NULL)->unpaired_exits.count, ==, 0);

    JsonObject *log = ts_test_report(trace, "irq-log");
    g_assert_cmpuint(ts_test_n_rows(log), ==, 5);
    g_assert_true(ts_test_is_null(ts_test_row_at(log, 4), "duration_ns"));
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "irq-log --min=5us")), ==, 2);

    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(0), "interrupts", NULL);
    g_assert_cmpstr(ts_test_hover(lane, 2), ==, "Raised 9.00 µs earlier");
}

static void test_damaged(void)
{
    TsTrace *trace = ts_test_load_text(damaged);
    JsonObject *table = ts_test_report(trace, "irqs");
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "count"), ==, 1);
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "max_ns"), ==, 4000);
    ts_assert_note(table, "3 interrupts are left out");
    const TsInterrupts *interrupts = ts_interrupts(trace, NULL);
    g_assert_cmpuint(interrupts->unpaired_entries.count, ==, 2);
    g_assert_cmpuint(interrupts->unpaired_entries.first_event, ==, 2);
    g_assert_cmpuint(interrupts->unpaired_exits.count, ==, 1);
    g_assert_cmpuint(interrupts->unpaired_exits.first_event, ==, 4);
}

/* The counts are those of the entry events in `trace-cmd report`. */
static void test_recording(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    JsonObject *table = ts_test_report(trace, "irqs");
    g_assert_cmpint(ts_test_int(ts_test_row(table, "name=local_timer"), "count"), ==, 2147);
    g_assert_cmpint(ts_test_sum(table, "count"), ==, 2147 + 1559 + 656 + 136 + 96 + 23 + 8);
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "irq-log"), "duration_ns"), ==,
                    ts_test_sum(table, "total_ns"));
}

static void test_powerpc(void)
{
    TsTrace *trace = ts_test_load_text(powerpc);
    JsonObject *table = ts_test_report(trace, "irqs");
    g_assert_cmpint(ts_test_int(ts_test_row(table, "name=timer_interrupt"), "total_ns"), ==, 300000);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "name=doorbell"), "total_ns"), ==, 7000);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "name=irq"), "total_ns"), ==, 9000);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "name=eth0"), "total_ns"), ==, 6000);
    JsonObject *parts = ts_test_report(trace, "explain --comm=b");
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "interrupt=timer_interrupt"), "ns"), ==, 290000);
    ts_assert_note(parts, "Woken by a timer (timer_interrupt)");
}

static void test_powerpc_perf(void)
{
    JsonObject *log = ts_test_report(ts_test_load_text(powerpc_perf), "irq-log");
    g_assert_cmpuint(ts_test_n_rows(log), ==, 1);
    g_assert_cmpint(ts_test_int(ts_test_row_at(log, 0), "duration_ns"), ==, 300000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/interrupts/nested", test_nested);
    g_test_add_func("/interrupts/damaged", test_damaged);
    g_test_add_func("/interrupts/recording", test_recording);
    g_test_add_func("/interrupts/powerpc", test_powerpc);
    g_test_add_func("/interrupts/powerpc-perf", test_powerpc_perf);
    return g_test_run();
}
