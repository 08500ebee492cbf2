/* Interrupts: their layer, reports and lane. */
#include "analyses/interrupts/interrupts.h"
#include "support/asking.h"

// clang-format off
static const char nested[] =
    LINE("a-1", 0, "d.h1.", "000000") "irq_handler_exit: irq=9 ret=handled\n"
    LINE("a-1", 0, "d.h1.", "000010") "irq_handler_entry: irq=9 name=one\n"
    LINE("a-1", 0, "d.h1.", "000011") "softirq_raise: vec=3 [action=NET_RX]\n"
    LINE("a-1", 0, "d.h1.", "000012") "irq_handler_exit: irq=9 ret=handled\n"
    LINE("a-1", 0, "d.h1.", "000013") "irq_handler_entry: irq=9 name=two\n"
    LINE("a-1", 0, "d.h1.", "000014") "softirq_raise: vec=3 [action=NET_RX]\n"
    LINE("a-1", 0, "d.h1.", "000016") "irq_handler_exit: irq=9 ret=handled\n"
    LINE("a-1", 0, "..s1.", "000020") "softirq_entry: vec=3 [action=NET_RX]\n"
    LINE("a-1", 0, "d.H1.", "000030") "ipi_entry: (Function call interrupts)\n"
    LINE("a-1", 0, "d.H1.", "000035") "ipi_exit: (Function call interrupts)\n"
    LINE("a-1", 0, "..s1.", "000060") "softirq_exit: vec=3 [action=NET_RX]\n"
    LINE("a-1", 0, "d.h1.", "000070") "irq_handler_entry: irq=9 name=one\n";

static const char damaged[] =
    LINE("a-1", 0, "d.h1.", "000000") "irq_handler_entry: irq=9 name=one\n"
    "CPU:0 [LOST 5 EVENTS]\n"
    LINE("a-1", 0, "d.h1.", "000100") "irq_handler_exit: irq=9 ret=handled\n"
    LINE("a-1", 0, "d.h1.", "000110") "irq_handler_entry: irq=9 name=one\n"
    LINE("a-1", 0, "d..2.", "000200") SWITCH("a", 1, "S", "b", 2)
    LINE("b-2", 0, "d.h1.", "000300") "irq_handler_exit: irq=9 ret=handled\n"
    LINE("b-2", 0, "d.h1.", "000400") "irq_handler_entry: irq=9 name=one\n"
    LINE("b-2", 0, "d.h1.", "000500") "irq_handler_entry: irq=9 name=one\n"
    LINE("b-2", 0, "d.h1.", "000504") "irq_handler_exit: irq=9 ret=handled\n";

static const char powerpc[] =
    LINE("<idle>-0", 0, "d..2.", "000000") SWITCH("swapper/0", 0, "R", "a", 1)
    LINE("a-1", 0, "d.h1.", "001000") "timer_interrupt_entry: pt_regs=00000000a1b2c3d4\n"
    LINE("a-1", 0, "d.h2.", "001010") WAKE("sched_waking", "b", 2, 0)
    LINE("a-1", 0, "d.h1.", "001300") "timer_interrupt_exit: pt_regs=00000000a1b2c3d4\n"
    LINE("a-1", 0, "d..2.", "001310") SWITCH("a", 1, "R+", "b", 2)
    LINE("b-2", 0, "d.h1.", "001400") "doorbell_entry: pt_regs=(____ptrval____)\n"
    LINE("b-2", 0, "d.h1.", "001407") "doorbell_exit: pt_regs=(____ptrval____)\n"
    LINE("b-2", 0, "d.h1.", "001500") "irq_entry: regs=0xc000000003a4be80\n"
    LINE("b-2", 0, "d.h1.", "001502") "irq_handler_entry: irq=17 name=eth0\n"
    LINE("b-2", 0, "d.h1.", "001508") "irq_handler_exit: irq=17 ret=handled\n"
    LINE("b-2", 0, "d.h1.", "001509") "irq_exit: regs=0xc000000003a4be80\n";

static const char powerpc_perf[] =
    "               a     1 [000]     1.001000: powerpc:timer_interrupt_entry: pt_regs=0xc000000003a4be80\n"
    "               a     1 [000]     1.001300:  powerpc:timer_interrupt_exit: pt_regs=0xc000000003a4be80\n"
    "               a     1 [000]     1.001400:              driver:irq_entry: port=3\n";
// clang-format on

static void test_nested(void)
{
    TsTrace *trace = ts_test_load_text(nested);
    const TsTable *table = ask(trace, "irqs", "");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 4);
    g_assert_cmpstr(text_at(table, 0, "name"), ==, "NET_RX");
    g_assert_cmpint(int_at(table, 0, "max_ns"), ==, 40000);
    g_assert_cmpint(int_at(table, 0, "raise_delay_max_ns"), ==, 9000);
    g_assert_cmpstr(text_at(table, 1, "name"), ==, "Function call interrupts");
    g_assert_cmpint(cell_at(table, 1, "number").kind, ==, TS_CELL_NULL);
    g_assert_cmpint(int_at(table, row_with_text(table, "name", "one"), "total_ns"), ==, 2000);
    g_assert_cmpint(int_at(table, row_with_text(table, "name", "two"), "total_ns"), ==, 3000);
    g_assert_cmpuint(ts_interrupts(trace, NULL)->unpaired_entries.count, ==, 0);
    g_assert_cmpuint(ts_interrupts(trace, NULL)->unpaired_exits.count, ==, 0);

    const TsTable *log = ask(trace, "irq-log", "");
    g_assert_cmpuint(ts_table_n_rows(log), ==, 5);
    g_assert_cmpint(cell_at(log, 4, "duration_ns").kind, ==, TS_CELL_NULL);
    g_assert_cmpuint(ts_table_n_rows(ask(trace, "irq-log", "min=5us")), ==, 2);

    g_autoptr(TsLane) lane = load_lane(trace, 0, "interrupts");
    g_autoptr(GString) hover = g_string_new(NULL);
    lane->describe(lane, 2, hover);
    g_assert_cmpstr(hover->str, ==, "Raised 9.00 µs earlier");
}

static void test_damaged(void)
{
    TsTrace *trace = ts_test_load_text(damaged);
    const TsTable *table = ask(trace, "irqs", "");
    g_assert_cmpint(int_at(table, 0, "count"), ==, 1);
    g_assert_cmpint(int_at(table, 0, "max_ns"), ==, 4000);
    g_assert_true(has_note(table, "3 interrupts are left out"));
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
    const TsTable *table = ask(trace, "irqs", "");
    g_assert_cmpint(int_at(table, row_with_text(table, "name", "local_timer"), "count"), ==, 2147);
    g_assert_cmpint(column_sum(table, "count"), ==, 2147 + 1559 + 656 + 136 + 96 + 23 + 8);
    g_assert_cmpint(column_sum(ask(trace, "irq-log", ""), "duration_ns"), ==, column_sum(table, "total_ns"));
}

static void test_powerpc(void)
{
    TsTrace *trace = ts_test_load_text(powerpc);
    const TsTable *table = ask(trace, "irqs", "");
    g_assert_cmpint(int_at(table, row_with_text(table, "name", "timer_interrupt"), "total_ns"), ==, 300000);
    g_assert_cmpint(int_at(table, row_with_text(table, "name", "doorbell"), "total_ns"), ==, 7000);
    g_assert_cmpint(int_at(table, row_with_text(table, "name", "irq"), "total_ns"), ==, 9000);
    g_assert_cmpint(int_at(table, row_with_text(table, "name", "eth0"), "total_ns"), ==, 6000);
    const TsTable *parts = ask(trace, "explain", "comm=b");
    g_assert_cmpint(int_at(parts, row_with_text(parts, "interrupt", "timer_interrupt"), "ns"), ==, 290000);
    g_assert_true(has_note(parts, "Woken by a timer (timer_interrupt)"));
}

static void test_powerpc_perf(void)
{
    const TsTable *log = ask(ts_test_load_text(powerpc_perf), "irq-log", "");
    g_assert_cmpuint(ts_table_n_rows(log), ==, 1);
    g_assert_cmpint(int_at(log, 0, "duration_ns"), ==, 300000);
}

static void test_missing(void)
{
    const TsTable *idle = ask(ts_test_load_fixture("lttng-analyses"), "idle", "");
    g_assert_cmpstr(ts_table_missing_events(idle), ==, "cpu_idle");
    g_assert_cmpstr(ts_table_missing_command(idle), ==, "sudo lttng enable-event -k 'sched_*,power_cpu_idle'");
    TsTrace *trace = ts_test_load_text(LINE("<idle>-0", 1, "d..1.", "000000") "cpu_idle: state=2 cpu_id=1\n");
    g_assert_cmpstr(ts_table_missing_command(ask(trace, "irqs", "")), ==,
                    "sudo trace-cmd record -e sched -e irq sleep 5");
    g_assert_cmpstr(ts_table_missing_events(ask(trace, "latency", "")), ==, "sched_switch");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpus/interrupts/nested", test_nested);
    g_test_add_func("/cpus/interrupts/damaged", test_damaged);
    g_test_add_func("/cpus/interrupts/recording", test_recording);
    g_test_add_func("/cpus/interrupts/powerpc", test_powerpc);
    g_test_add_func("/cpus/interrupts/powerpc-perf", test_powerpc_perf);
    g_test_add_func("/cpus/missing", test_missing);
    return g_test_run();
}
