/* Interrupts, idle states and frequencies: their layers, reports and lanes. */
#include "asking.h"
#include "decoders/scheduling/interrupts.h"
#include "lanes/lane.h"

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
// clang-format on

static TsLane *load_lane(TsTrace *trace, guint cpu, const char *name)
{
    g_autoptr(GPtrArray) lanes = ts_lanes_list(trace, (TsLaneOwner){cpu, TS_NO_TASK}, NULL, NULL);
    for (guint i = 0; i < lanes->len; i++) {
        TsLane *lane = lanes->pdata[i];
        if (g_str_equal(lane->name, name) && ts_lane_load(lane, NULL))
            return ts_lane_ref(lane);
    }
    return NULL;
}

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

static void test_residency(void)
{
    TsTrace *trace = ts_test_load_text(power);
    const TsTable *idle = ask(trace, "idle", "");
    const guint deep = row_with_int(idle, "state", 2);
    g_assert_cmpint(int_at(idle, deep, "count"), ==, 2);
    g_assert_cmpint(int_at(idle, deep, "total_ns"), ==, 400000);
    g_assert_cmpfloat(cell_at(idle, deep, "residency_pct").real, ==, 80);
    g_assert_cmpint(int_at(idle, row_with_int(idle, "state", 1), "total_ns"), ==, 0);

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

static void test_missing(void)
{
    const TsTable *idle = ask(ts_test_load_fixture("lttng-analyses"), "idle", "");
    g_assert_cmpstr(ts_table_missing_events(idle), ==, "cpu_idle");
    g_assert_cmpstr(ts_table_missing_command(idle), ==, "sudo lttng enable-event -k 'sched_*,power_cpu_idle'");
    TsTrace *trace = ts_test_load_text(power);
    g_assert_cmpstr(ts_table_missing_command(ask(trace, "irqs", "")), ==,
                    "sudo trace-cmd record -e sched -e irq sleep 5");
    g_assert_cmpstr(ts_table_missing_events(ask(trace, "latency", "")), ==, "sched_switch");
}

static void test_frequency_markers(void)
{
    TsTrace *trace = ts_test_load_text(
        LINE("a-1", 0, ".....", "000000") "tracing_mark_write: cpu_frequency_devlib:  state=450000 "
                                          "cpu_id=0\n" LINE("a-1", 0, "d..1.",
                                                            "000100") "cpu_frequency: state=800000 cpu_id=0\n");
    TsTable *table = ask(trace, "freq", "");
    g_assert_cmpint(int_at(table, row_with_int(table, "freq_khz", 450000), "total_ns"), ==, 100000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpus/interrupts/nested", test_nested);
    g_test_add_func("/cpus/interrupts/damaged", test_damaged);
    g_test_add_func("/cpus/interrupts/recording", test_recording);
    g_test_add_func("/cpus/residency", test_residency);
    g_test_add_func("/cpus/missing", test_missing);
    g_test_add_func("/cpus/frequency-markers", test_frequency_markers);
    return g_test_run();
}
