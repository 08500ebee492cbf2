/* PREEMPT_RT: softirqs and timer handlers that are preempted, the threads of interrupts, and boosts. */
#include "analyses/interrupts/interrupts.h"
#include "support/asking.h"

#include <archive.h>

/* These lines have no flags, as with LTTng, perf and the recorder. */
// clang-format off
#define AT(task, us) LINE(task, 0, "", us)
#define HIDDEN "hrtimer=(____ptrval____)"
#define START(function, us) \
    "hrtimer_start: " HIDDEN " function=" function " expires=1" us "000 softexpires=1" us "000 mode=ABS\n"
#define EXPIRE(function, us) "hrtimer_expire_entry: " HIDDEN " function=" function " now=1" us "000\n"
#define EXPIRED "hrtimer_expire_exit: " HIDDEN "\n"

static const char interleaved[] =
    AT("<idle>-0", "000000") SWITCH("swapper/0", 0, "R", "ksoftirqd/0", 15)
    AT("ksoftirqd/0-15", "000005") "softirq_raise: vec=3 [action=NET_RX]\n"
    AT("ksoftirqd/0-15", "000010") "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("ksoftirqd/0-15", "000020") WAKE("sched_waking", "reader", 3, 0)
    AT("ksoftirqd/0-15", "000030") SWITCH("ksoftirqd/0", 15, "R+", "servo", 1)
    AT("servo-1", "000030") WAKE("sched_waking", "logger", 2, 0)
    AT("servo-1", "005000") "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("servo-1", "005007") "softirq_exit: vec=3 [action=NET_RX]\n"
    AT("servo-1", "010030") SWITCH("servo", 1, "S", "ksoftirqd/0", 15)
    AT("ksoftirqd/0-15", "010050") "softirq_exit: vec=3 [action=NET_RX]\n"
    AT("ksoftirqd/0-15", "010060") SWITCH("ksoftirqd/0", 15, "S", "logger", 2)
    AT("logger-2", "010070") SWITCH("logger", 2, "S", "reader", 3);

/* a entered its softirq before the trace began, and b's outlasts it. c's entry and d's exit are missing. */
static const char halves[] =
    AT("x-9", "000000") SWITCH("x", 9, "S", "a", 1)
    AT("a-1", "000010") "softirq_exit: vec=3 [action=NET_RX]\n"
    AT("a-1", "000020") SWITCH("a", 1, "S", "c", 3)
    AT("c-3", "000030") SWITCH("c", 3, "S", "d", 4)
    AT("d-4", "000040") "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("d-4", "000045") WAKE("sched_waking", "c", 3, 0)
    AT("d-4", "000050") SWITCH("d", 4, "R+", "c", 3)
    AT("c-3", "000060") "softirq_exit: vec=3 [action=NET_RX]\n"
    AT("c-3", "000070") SWITCH("c", 3, "S", "d", 4)
    AT("d-4", "000080") "softirq_entry: vec=6 [action=TASKLET]\n"
    AT("d-4", "000085") "softirq_exit: vec=6 [action=TASKLET]\n"
    AT("d-4", "000090") SWITCH("d", 4, "S", "b", 2)
    AT("b-2", "000100") "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("b-2", "000110") SWITCH("b", 2, "R+", "e", 5);

static const char lost_meanwhile[] =
    AT("a-1", "000010") "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("a-1", "000020") SWITCH("a", 1, "R+", "b", 2)
    "CPU:0 [LOST 5 EVENTS]\n"
    AT("b-2", "000500") SWITCH("b", 2, "S", "a", 1)
    AT("a-1", "000510") "softirq_exit: vec=3 [action=NET_RX]\n";

/* The handler is interrupted, then preempted by the IRQ's thread, and only then wakes its reader. */
static const char preempted_handler[] =
    AT("reader-3", "000000") START("timerfd_tmrproc", "000100")
    AT("reader-3", "000010") SWITCH("reader", 3, "S", "ktimers/0", 16)
    AT("ktimers/0-16", "000108") "softirq_entry: vec=8 [action=HRTIMER]\n"
    AT("ktimers/0-16", "000110") EXPIRE("timerfd_tmrproc", "000110")
    AT("ktimers/0-16", "000112") "irq_handler_entry: irq=30 name=bus\n"
    AT("ktimers/0-16", "000113") "irq_handler_exit: irq=30 ret=handled\n"
    AT("ktimers/0-16", "000114") WAKE("sched_waking", "irq/30-bus", 30, 0)
    AT("ktimers/0-16", "000120") SWITCH("ktimers/0", 16, "R+", "irq/30-bus", 30)
    AT("irq/30-bus-30", "000200") WAKE("sched_waking", "logger", 2, 0)
    AT("irq/30-bus-30", "000620") SWITCH("irq/30-bus", 30, "S", "ktimers/0", 16)
    AT("ktimers/0-16", "000625") WAKE("sched_waking", "reader", 3, 0)
    AT("ktimers/0-16", "000626") EXPIRED
    AT("ktimers/0-16", "000627") "softirq_exit: vec=8 [action=HRTIMER]\n"
    AT("ktimers/0-16", "000630") SWITCH("ktimers/0", 16, "S", "reader", 3)
    AT("reader-3", "000640") SWITCH("reader", 3, "S", "logger", 2);

/* Two timers fire in one batch, with an interrupt's batch between. Then b starts its own twice. */
static const char hidden_timers[] =
    AT("a-1", "000000") START("timerfd_tmrproc", "000100")
    AT("a-1", "000001") SWITCH("a", 1, "S", "b", 2)
    AT("b-2", "000002") START("timerfd_tmrproc", "000150")
    AT("b-2", "000003") SWITCH("b", 2, "S", "ktimers/0", 16)
    AT("ktimers/0-16", "000199") "softirq_entry: vec=8 [action=HRTIMER]\n"
    AT("ktimers/0-16", "000200") EXPIRE("timerfd_tmrproc", "000200")
    AT("ktimers/0-16", "000201") WAKE("sched_waking", "a", 1, 0)
    AT("ktimers/0-16", "000202") EXPIRED
    AT("ktimers/0-16", "000203") "local_timer_entry: vector=236\n"
    AT("ktimers/0-16", "000204") EXPIRE("tick_nohz_handler", "000204")
    AT("ktimers/0-16", "000228") EXPIRED
    AT("ktimers/0-16", "000229") "local_timer_exit: vector=236\n"
    AT("ktimers/0-16", "000230") EXPIRE("timerfd_tmrproc", "000200")
    AT("ktimers/0-16", "000231") WAKE("sched_waking", "b", 2, 0)
    AT("ktimers/0-16", "000232") EXPIRED
    AT("ktimers/0-16", "000233") "softirq_exit: vec=8 [action=HRTIMER]\n"
    AT("ktimers/0-16", "000240") SWITCH("ktimers/0", 16, "S", "a", 1)
    AT("a-1", "000250") SWITCH("a", 1, "S", "b", 2)
    AT("b-2", "000251") START("timerfd_tmrproc", "000300")
    AT("b-2", "000252") START("timerfd_tmrproc", "000900")
    AT("b-2", "000253") SWITCH("b", 2, "S", "ktimers/0", 16)
    AT("ktimers/0-16", "000910") EXPIRE("timerfd_tmrproc", "000910")
    AT("ktimers/0-16", "000911") WAKE("sched_waking", "b", 2, 0)
    AT("ktimers/0-16", "000912") EXPIRED
    AT("ktimers/0-16", "000920") SWITCH("ktimers/0", 16, "S", "b", 2);

static const char softirq_thread[] =
    LINE("a-1", 0, "d.h..", "000000") "irq_handler_entry: irq=9 name=eth0\n"
    LINE("a-1", 0, "d.h..", "000001") "softirq_raise: vec=3 [action=NET_RX]\n"
    LINE("a-1", 0, "d.h..", "000002") "irq_handler_exit: irq=9 ret=handled\n"
    LINE("a-1", 0, "d..2.", "000003") WAKE("sched_waking", "ksoftirqd/0", 15, 0)
    LINE("a-1", 0, "d..2.", "000013") SWITCH("a", 1, "R+", "ksoftirqd/0", 15)
    LINE("ksoftirqd/0-15", 0, "d..2.", "000020") SWITCH("ksoftirqd/0", 15, "S", "a", 1)
    LINE("a-1", 0, "d.h..", "000030") "irq_handler_entry: irq=9 name=eth0\n"
    LINE("a-1", 0, "d.h..", "000032") "irq_handler_exit: irq=9 ret=handled\n"
    LINE("a-1", 0, "d....", "000040") "softirq_raise: vec=3 [action=NET_RX]\n"
    LINE("a-1", 0, "d..2.", "000041") WAKE("sched_waking", "ksoftirqd/0", 15, 0)
    LINE("a-1", 0, "d..2.", "000045") SWITCH("a", 1, "R+", "ksoftirqd/0", 15)
    LINE("ksoftirqd/0-15", 0, "d..2.", "000050") SWITCH("ksoftirqd/0", 15, "S", "a", 1)
    LINE("a-1", 0, "..s..", "000060") "softirq_entry: vec=1 [action=TIMER]\n"
    LINE("a-1", 0, "..s..", "000070") "softirq_exit: vec=1 [action=TIMER]\n"
    LINE("a-1", 0, "d.s2.", "000071") WAKE("sched_waking", "ksoftirqd/0", 15, 0)
    LINE("a-1", 0, "d..2.", "000073") SWITCH("a", 1, "R+", "ksoftirqd/0", 15);
// clang-format on

static gint64 time_of(const TsTable *table, const char *key, const char *value)
{
    return int_at(table, row_with_text(table, key, value), "ns");
}

static guint count_rows(const TsTable *table, const char *key, const char *value)
{
    guint count = 0;
    for (guint row = 0; row < ts_table_n_rows(table); row++)
        count += g_strcmp0(text_at(table, row, key), value) == 0;
    return count;
}

static void test_interleaved(void)
{
    TsTrace *trace = ts_test_load_text(interleaved);
    const TsTable *table = ask(trace, "irqs", "");
    g_assert_cmpint(int_at(table, 0, "count"), ==, 2);
    g_assert_cmpint(int_at(table, 0, "total_ns"), ==, 47000);
    g_assert_cmpint(int_at(table, 0, "raise_delay_max_ns"), ==, 5000);
    g_assert_cmpuint(count_rows(ask(trace, "overview", ""), "subject", "irqs"), ==, 0);
    g_assert_cmpint(ts_test_run("check", ts_trace_path(trace), NULL)->status, ==, 0);

    const TsTable *log = ask(trace, "irq-log", "");
    g_assert_cmpuint(ts_table_n_rows(log), ==, 2);
    g_assert_cmpint(int_at(log, 0, "duration_ns"), ==, 40000);
    g_assert_cmpint(int_at(log, 0, "preempted_ns"), ==, 10000000);
    g_assert_cmpuint(ts_table_n_rows(ask(trace, "irq-log", "min=41us")), ==, 0);

    g_assert_cmpstr(text_at(ask(trace, "wakeups", "comm=logger"), 0, "waker_comm"), ==, "servo");
    g_assert_cmpstr(text_at(ask(trace, "wakeups", "comm=reader"), 0, "woken_by"), ==, "NET_RX softirq");
    const TsTable *parts = ask(trace, "explain", "comm=reader");
    g_assert_cmpint(time_of(parts, "comm", "servo"), ==, 10000000 - 7000);
    g_assert_cmpint(time_of(parts, "cause", "interrupt"), ==, 10000 + 7000 + 20000);
}

static void test_lane(void)
{
    g_autoptr(TsLane) lane = load_lane(ts_test_load_text(interleaved), 0, "interrupts");
    g_assert_cmpuint(lane->slices->n, ==, 3);
    g_assert_cmpint(lane->slices->items[0].end, ==, SECOND_1 + 30000);
    g_assert_cmpint(lane->slices->items[2].begin, ==, SECOND_1 + 10030000);
    g_autoptr(GString) hover = g_string_new(NULL);
    lane->describe(lane, 2, hover);
    g_assert_cmpstr(hover->str, ==, "Part of a run of 40.0 µs, with 1 preemption of 10.0 ms");
}

static void test_halves(void)
{
    TsTrace *trace = ts_test_load_text(halves);
    const TsInterrupts *interrupts = ts_interrupts(trace, NULL);
    g_assert_cmpuint(interrupts->unpaired_entries.count, ==, 1);
    g_assert_cmpuint(interrupts->unpaired_entries.first_event, ==, 4);
    g_assert_cmpuint(interrupts->unpaired_exits.count, ==, 1);
    g_assert_cmpuint(interrupts->unpaired_exits.first_event, ==, 7);
    const TsTable *table = ask(trace, "irqs", "");
    g_assert_cmpint(column_sum(table, "total_ns"), ==, 5000);
    g_assert_true(has_note(table, "2 interrupts are left out"));
}

static void test_lost_meanwhile(void)
{
    TsTrace *trace = ts_test_load_text(lost_meanwhile);
    g_assert_cmpuint(ts_table_n_rows(ask(trace, "irqs", "")), ==, 0);
    g_assert_cmpuint(ts_interrupts(trace, NULL)->unpaired_exits.count, ==, 0);
}

static void test_preempted_handler(void)
{
    TsTrace *trace = ts_test_load_text(preempted_handler);
    g_assert_cmpuint(ts_table_n_rows(ask(trace, "wakeups", "from=timer")), ==, 1);
    g_assert_cmpstr(text_at(ask(trace, "wakeups", "comm=irq/*"), 0, "woken_by"), ==, "IRQ 30 bus");
    g_assert_cmpstr(text_at(ask(trace, "wakeups", "comm=logger"), 0, "waker_comm"), ==, "irq/30-bus");
    const TsTable *parts = ask(trace, "explain", "comm=reader from=timer");
    g_assert_cmpint(column_sum(parts, "ns"), ==, 530000);
    g_assert_cmpint(time_of(parts, "cause", "timer-late"), ==, 10000);
    g_assert_cmpint(time_of(parts, "cause", "timer-handler"), ==, 15000);
    g_assert_cmpint(time_of(parts, "comm", "irq/30-bus"), ==, 500000);
}

static void test_hidden_timers(void)
{
    TsTrace *trace = ts_test_load_text(hidden_timers);
    g_assert_cmpint(int_at(ask(trace, "wakeups", "comm=a"), 0, "timer_late_ns"), ==, 100000);
    const TsTable *log = ask(trace, "wakeups", "comm=b");
    g_assert_cmpint(int_at(log, 0, "timer_late_ns"), ==, 80000);
    g_assert_cmpstr(text_at(log, 1, "waker_kind"), ==, "timer");
    g_assert_cmpint(cell_at(log, 1, "timer_late_ns").kind, ==, TS_CELL_NULL);
}

static void test_softirq_thread(void)
{
    const TsTable *log = ask(ts_test_load_text(softirq_thread), "wakeups", "");
    g_assert_cmpstr(text_at(log, 0, "woken_by"), ==, "IRQ 9 eth0");
    g_assert_cmpstr(text_at(log, 1, "waker_comm"), ==, "a");
    g_assert_cmpstr(text_at(log, 2, "waker_kind"), ==, "interrupt");
}

/* The workload logged 5 tasklets and 60 expiries of fd-loop's timerfd, which follow one sleep. The times on the
 * CPU were summed by a script apart from Timeslice. */
static void check_recording(TsTrace *trace)
{
    const TsTable *table = ask(trace, "irqs", "");
    const guint tasklet = row_with_text(table, "name", "TASKLET");
    g_assert_cmpint(int_at(table, tasklet, "count"), ==, 5);
    g_assert_cmpfloat_with_epsilon(int_at(table, tasklet, "total_ns"), 16590000, 10000);
    g_assert_cmpfloat_with_epsilon(int_at(table, row_with_text(table, "name", "TIMER"), "total_ns"), 10050000,
                                   10000);
    g_assert_cmpuint(ts_interrupts(trace, NULL)->unpaired_entries.count, ==, 0);

    const TsTable *latency = ask(trace, "latency", "comm=fd-loop from=timer");
    g_assert_cmpint(int_at(latency, 0, "count"), ==, 61);
    g_assert_cmpfloat_with_epsilon(int_at(latency, 0, "max_ns"), 3583000, 2000);
    g_assert_cmpuint(count_rows(ask(trace, "wakeups", "comm=fd-loop"), "waker_kind", "timer"), ==, 61);
    const TsTable *of_timers = ask(trace, "wakeups", "comm=ktimers/0");
    g_assert_cmpuint(count_rows(of_timers, "woken_by", "local_timer"), ==, ts_table_n_rows(of_timers));
    g_assert_cmpuint(count_rows(ask(trace, "wakeups", "comm=irq/30*"), "woken_by", "IRQ 30 fieldbus"), ==, 5);
}

static GString *unpack(const char *path)
{
    struct archive *packed = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_filter_xz(packed);
    archive_read_support_format_raw(packed);
    g_assert_cmpint(archive_read_open_filename(packed, path, BUFSIZ), ==, ARCHIVE_OK);
    g_assert_cmpint(archive_read_next_header(packed, &entry), ==, ARCHIVE_OK);
    GString *text = g_string_new(NULL);
    char block[BUFSIZ];
    for (gssize size; (size = archive_read_data(packed, block, sizeof block)) > 0;)
        g_string_append_len(text, block, size);
    archive_read_free(packed);
    return text;
}

/* The recording's text without what `pattern` matches. */
static TsTrace *load_without(const char *pattern)
{
    g_autofree char *path = ts_test_fixture("scheduling/preempt-rt.txt.xz");
    g_autoptr(GString) text = unpack(path);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *rest = g_regex_replace_literal(regex, text->str, -1, 0, "", 0, NULL);
    return ts_test_load_text(rest);
}

static void test_recording(void)
{
    check_recording(ts_test_load_fixture("scheduling/preempt-rt.txt.xz"));
    check_recording(load_without("^#.*\n|(?<=\\[000\\]) \\S+"));
}

static void test_reference_recording(void)
{
    g_autofree char *path = ts_test_reference("preempt-rt/softirq/trace.dat");
    if (path)
        check_recording(ts_test_load(path));
}

static void test_untraced_interrupts(void)
{
    TsTrace *trace = load_without("^#.*\n|^.* (softirq|local_timer|irq)_\\w+: .*\n|(?<=\\[000\\]) \\S+");
    const TsTable *of_timers = ask(trace, "wakeups", "comm=ktimers/0");
    g_assert_cmpuint(count_rows(of_timers, "waker_kind", "interrupt"), ==, 105);
    g_assert_cmpuint(count_rows(ask(trace, "wakeups", "comm=irq/30*"), "waker_kind", "interrupt"), ==, 5);
    g_assert_cmpint(int_at(ask(trace, "latency", "comm=fd-loop from=timer"), 0, "count"), ==, 61);
}

static void test_lttng_boost(void)
{
    TsTrace *trace = ts_test_load_fixture("scheduling/lttng-boost");
    const TsTable *table = ask(trace, "inheritance", "");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 1);
    g_assert_cmpint(int_at(table, 0, "duration_ns"), ==, 2000000);
    g_assert_cmpstr(text_at(table, 0, "waiter_comm"), ==, "urgent");
    const TsCounter *prios = ts_test_task(trace, "keeper")->prios;
    g_assert_cmpfloat(ts_counter_at(prios, 10 * SECOND_1 + 3999999), ==, 9);
    g_assert_cmpfloat(ts_counter_at(prios, 10 * SECOND_1 + 4000000), ==, 120);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/realtime/softirqs/interleaved", test_interleaved);
    g_test_add_func("/realtime/softirqs/lane", test_lane);
    g_test_add_func("/realtime/softirqs/halves", test_halves);
    g_test_add_func("/realtime/softirqs/lost-meanwhile", test_lost_meanwhile);
    g_test_add_func("/realtime/softirqs/thread", test_softirq_thread);
    g_test_add_func("/realtime/timers/preempted-handler", test_preempted_handler);
    g_test_add_func("/realtime/timers/hidden", test_hidden_timers);
    g_test_add_func("/realtime/recording/text", test_recording);
    g_test_add_func("/realtime/recording/dat", test_reference_recording);
    g_test_add_func("/realtime/recording/untraced-interrupts", test_untraced_interrupts);
    g_test_add_func("/realtime/lttng-boost", test_lttng_boost);
    return g_test_run();
}
