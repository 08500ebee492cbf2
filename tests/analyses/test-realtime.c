/* PREEMPT_RT: softirqs and timer handlers that are preempted, and the threads of interrupts. */
#include "analyses/interrupts/interrupts.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

/* These lines have no flags, as with LTTng, perf and the recorder. */
// clang-format off
#define AT(task, time) TS_HEAD(task, 0, "", time)
#define HIDDEN "hrtimer=(____ptrval____)"
#define START(function, us) \
    "hrtimer_start: " HIDDEN " function=" function " expires=1" us "000 softexpires=1" us "000 mode=ABS\n"
#define EXPIRE(function, us) "hrtimer_expire_entry: " HIDDEN " function=" function " now=1" us "000\n"
#define EXPIRED "hrtimer_expire_exit: " HIDDEN "\n"

static const char interleaved[] =
    AT("<idle>-0", 1.000000) TS_SWITCHES(swapper/0, 0, R, ksoftirqd/0, 15, 120)
    AT("ksoftirqd/0-15", 1.000005) "softirq_raise: vec=3 [action=NET_RX]\n"
    AT("ksoftirqd/0-15", 1.000010) "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("ksoftirqd/0-15", 1.000020) TS_WAKES(sched_waking, reader, 3, 0)
    AT("ksoftirqd/0-15", 1.000030) TS_SWITCHES(ksoftirqd/0, 15, R+, servo, 1, 120)
    AT("servo-1", 1.000030) TS_WAKES(sched_waking, logger, 2, 0)
    AT("servo-1", 1.005000) "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("servo-1", 1.005007) "softirq_exit: vec=3 [action=NET_RX]\n"
    AT("servo-1", 1.010030) TS_SWITCHES(servo, 1, S, ksoftirqd/0, 15, 120)
    AT("ksoftirqd/0-15", 1.010050) "softirq_exit: vec=3 [action=NET_RX]\n"
    AT("ksoftirqd/0-15", 1.010060) TS_SWITCHES(ksoftirqd/0, 15, S, logger, 2, 120)
    AT("logger-2", 1.010070) TS_SWITCHES(logger, 2, S, reader, 3, 120);

/* a entered its softirq before the trace began, and b's outlasts it. c's entry and d's exit are missing. */
static const char halves[] =
    AT("x-9", 1.000000) TS_SWITCHES(x, 9, S, a, 1, 120)
    AT("a-1", 1.000010) "softirq_exit: vec=3 [action=NET_RX]\n"
    AT("a-1", 1.000020) TS_SWITCHES(a, 1, S, c, 3, 120)
    AT("c-3", 1.000030) TS_SWITCHES(c, 3, S, d, 4, 120)
    AT("d-4", 1.000040) "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("d-4", 1.000045) TS_WAKES(sched_waking, c, 3, 0)
    AT("d-4", 1.000050) TS_SWITCHES(d, 4, R+, c, 3, 120)
    AT("c-3", 1.000060) "softirq_exit: vec=3 [action=NET_RX]\n"
    AT("c-3", 1.000070) TS_SWITCHES(c, 3, S, d, 4, 120)
    AT("d-4", 1.000080) "softirq_entry: vec=6 [action=TASKLET]\n"
    AT("d-4", 1.000085) "softirq_exit: vec=6 [action=TASKLET]\n"
    AT("d-4", 1.000090) TS_SWITCHES(d, 4, S, b, 2, 120)
    AT("b-2", 1.000100) "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("b-2", 1.000110) TS_SWITCHES(b, 2, R+, e, 5, 120);

static const char lost_meanwhile[] =
    AT("a-1", 1.000010) "softirq_entry: vec=3 [action=NET_RX]\n"
    AT("a-1", 1.000020) TS_SWITCHES(a, 1, R+, b, 2, 120)
    "CPU:0 [LOST 5 EVENTS]\n"
    AT("b-2", 1.000500) TS_SWITCHES(b, 2, S, a, 1, 120)
    AT("a-1", 1.000510) "softirq_exit: vec=3 [action=NET_RX]\n";

/* The handler is interrupted, then preempted by the IRQ's thread, and only then wakes its reader. */
static const char preempted_handler[] =
    AT("reader-3", 1.000000) START("timerfd_tmrproc", "000100")
    AT("reader-3", 1.000010) TS_SWITCHES(reader, 3, S, ktimers/0, 16, 120)
    AT("ktimers/0-16", 1.000108) "softirq_entry: vec=8 [action=HRTIMER]\n"
    AT("ktimers/0-16", 1.000110) EXPIRE("timerfd_tmrproc", "000110")
    AT("ktimers/0-16", 1.000112) "irq_handler_entry: irq=30 name=bus\n"
    AT("ktimers/0-16", 1.000113) "irq_handler_exit: irq=30 ret=handled\n"
    AT("ktimers/0-16", 1.000114) TS_WAKES(sched_waking, irq/30-bus, 30, 0)
    AT("ktimers/0-16", 1.000120) TS_SWITCHES(ktimers/0, 16, R+, irq/30-bus, 30, 120)
    AT("irq/30-bus-30", 1.000200) TS_WAKES(sched_waking, logger, 2, 0)
    AT("irq/30-bus-30", 1.000620) TS_SWITCHES(irq/30-bus, 30, S, ktimers/0, 16, 120)
    AT("ktimers/0-16", 1.000625) TS_WAKES(sched_waking, reader, 3, 0)
    AT("ktimers/0-16", 1.000626) EXPIRED
    AT("ktimers/0-16", 1.000627) "softirq_exit: vec=8 [action=HRTIMER]\n"
    AT("ktimers/0-16", 1.000630) TS_SWITCHES(ktimers/0, 16, S, reader, 3, 120)
    AT("reader-3", 1.000640) TS_SWITCHES(reader, 3, S, logger, 2, 120);

/* Two timers fire in one batch, with an interrupt's batch between. Then b starts its own twice. */
static const char hidden_timers[] =
    AT("a-1", 1.000000) START("timerfd_tmrproc", "000100")
    AT("a-1", 1.000001) TS_SWITCHES(a, 1, S, b, 2, 120)
    AT("b-2", 1.000002) START("timerfd_tmrproc", "000150")
    AT("b-2", 1.000003) TS_SWITCHES(b, 2, S, ktimers/0, 16, 120)
    AT("ktimers/0-16", 1.000199) "softirq_entry: vec=8 [action=HRTIMER]\n"
    AT("ktimers/0-16", 1.000200) EXPIRE("timerfd_tmrproc", "000200")
    AT("ktimers/0-16", 1.000201) TS_WAKES(sched_waking, a, 1, 0)
    AT("ktimers/0-16", 1.000202) EXPIRED
    AT("ktimers/0-16", 1.000203) "local_timer_entry: vector=236\n"
    AT("ktimers/0-16", 1.000204) EXPIRE("tick_nohz_handler", "000204")
    AT("ktimers/0-16", 1.000228) EXPIRED
    AT("ktimers/0-16", 1.000229) "local_timer_exit: vector=236\n"
    AT("ktimers/0-16", 1.000230) EXPIRE("timerfd_tmrproc", "000200")
    AT("ktimers/0-16", 1.000231) TS_WAKES(sched_waking, b, 2, 0)
    AT("ktimers/0-16", 1.000232) EXPIRED
    AT("ktimers/0-16", 1.000233) "softirq_exit: vec=8 [action=HRTIMER]\n"
    AT("ktimers/0-16", 1.000240) TS_SWITCHES(ktimers/0, 16, S, a, 1, 120)
    AT("a-1", 1.000250) TS_SWITCHES(a, 1, S, b, 2, 120)
    AT("b-2", 1.000251) START("timerfd_tmrproc", "000300")
    AT("b-2", 1.000252) START("timerfd_tmrproc", "000900")
    AT("b-2", 1.000253) TS_SWITCHES(b, 2, S, ktimers/0, 16, 120)
    AT("ktimers/0-16", 1.000910) EXPIRE("timerfd_tmrproc", "000910")
    AT("ktimers/0-16", 1.000911) TS_WAKES(sched_waking, b, 2, 0)
    AT("ktimers/0-16", 1.000912) EXPIRED
    AT("ktimers/0-16", 1.000920) TS_SWITCHES(ktimers/0, 16, S, b, 2, 120);

static const char softirq_thread[] =
    TS_HEAD("a-1", 0, "d.h..", 1.000000) "irq_handler_entry: irq=9 name=eth0\n"
    TS_HEAD("a-1", 0, "d.h..", 1.000001) "softirq_raise: vec=3 [action=NET_RX]\n"
    TS_HEAD("a-1", 0, "d.h..", 1.000002) "irq_handler_exit: irq=9 ret=handled\n"
    TS_HEAD("a-1", 0, "d..2.", 1.000003) TS_WAKES(sched_waking, ksoftirqd/0, 15, 0)
    TS_SWITCH(0, 1.000013, a, 1, R+, ksoftirqd/0, 15)
    TS_SWITCH(0, 1.000020, ksoftirqd/0, 15, S, a, 1)
    TS_HEAD("a-1", 0, "d.h..", 1.000030) "irq_handler_entry: irq=9 name=eth0\n"
    TS_HEAD("a-1", 0, "d.h..", 1.000032) "irq_handler_exit: irq=9 ret=handled\n"
    TS_HEAD("a-1", 0, "d....", 1.000040) "softirq_raise: vec=3 [action=NET_RX]\n"
    TS_HEAD("a-1", 0, "d..2.", 1.000041) TS_WAKES(sched_waking, ksoftirqd/0, 15, 0)
    TS_SWITCH(0, 1.000045, a, 1, R+, ksoftirqd/0, 15)
    TS_SWITCH(0, 1.000050, ksoftirqd/0, 15, S, a, 1)
    TS_HEAD("a-1", 0, "..s..", 1.000060) "softirq_entry: vec=1 [action=TIMER]\n"
    TS_HEAD("a-1", 0, "..s..", 1.000070) "softirq_exit: vec=1 [action=TIMER]\n"
    TS_HEAD("a-1", 0, "d.s2.", 1.000071) TS_WAKES(sched_waking, ksoftirqd/0, 15, 0)
    TS_SWITCH(0, 1.000073, a, 1, R+, ksoftirqd/0, 15);
// clang-format on

static void test_interleaved(void)
{
    TsTrace *trace = ts_test_load_text(interleaved);
    JsonObject *table = ts_test_report(trace, "irqs");
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "count"), ==, 2);
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "total_ns"), ==, 47000);
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "raise_delay_max_ns"), ==, 5000);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(ts_test_report(trace, "overview"), "subject=irqs")), ==, 0);
    g_assert_cmpint(ts_test_run("check", ts_trace_path(trace), NULL)->status, ==, 0);

    JsonObject *log = ts_test_report(trace, "irq-log");
    g_assert_cmpuint(ts_test_n_rows(log), ==, 2);
    g_assert_cmpint(ts_test_int(ts_test_row_at(log, 0), "duration_ns"), ==, 40000);
    g_assert_cmpint(ts_test_int(ts_test_row_at(log, 0), "preempted_ns"), ==, 10000000);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "irq-log --min=41us")), ==, 0);

    g_assert_cmpstr(
        ts_test_string(ts_test_row_at(ts_test_report(trace, "wakeups --comm=logger"), 0), "waker_comm"), ==,
        "servo");
    g_assert_cmpstr(
        ts_test_string(ts_test_row_at(ts_test_report(trace, "wakeups --comm=reader"), 0), "woken_by"), ==,
        "NET_RX softirq");
    JsonObject *parts = ts_test_report(trace, "explain --comm=reader");
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "comm=servo"), "ns"), ==, 10000000 - 7000);
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=interrupt"), "ns"), ==, 10000 + 7000 + 20000);
}

static void test_lane(void)
{
    const TsLane *lane = ts_test_lane(ts_test_load_text(interleaved), ts_cpu_subject(0), "interrupts", NULL);
    g_assert_cmpuint(lane->slices->n, ==, 3);
    g_assert_cmpint(lane->slices->items[0].end, ==, TS_SECOND + 30000);
    g_assert_cmpint(lane->slices->items[2].begin, ==, TS_SECOND + 10030000);
    g_assert_cmpstr(ts_test_hover(lane, 2), ==, "Part of a run of 40.0 µs, with 1 preemption of 10.0 ms");
}

static void test_halves(void)
{
    TsTrace *trace = ts_test_load_text(halves);
    const TsInterrupts *interrupts = ts_interrupts(trace, NULL);
    g_assert_cmpuint(interrupts->unpaired_entries.count, ==, 1);
    g_assert_cmpuint(interrupts->unpaired_entries.first_event, ==, 4);
    g_assert_cmpuint(interrupts->unpaired_exits.count, ==, 1);
    g_assert_cmpuint(interrupts->unpaired_exits.first_event, ==, 7);
    JsonObject *table = ts_test_report(trace, "irqs");
    g_assert_cmpint(ts_test_sum(table, "total_ns"), ==, 5000);
    ts_assert_note(table, "2 interrupts are left out");
}

static void test_lost_meanwhile(void)
{
    TsTrace *trace = ts_test_load_text(lost_meanwhile);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "irqs")), ==, 0);
    g_assert_cmpuint(ts_interrupts(trace, NULL)->unpaired_exits.count, ==, 0);
}

static void test_preempted_handler(void)
{
    TsTrace *trace = ts_test_load_text(preempted_handler);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "wakeups --from=timer")), ==, 1);
    g_assert_cmpstr(
        ts_test_string(ts_test_row_at(ts_test_report(trace, "wakeups --comm=irq/*"), 0), "woken_by"), ==,
        "IRQ 30 bus");
    g_assert_cmpstr(
        ts_test_string(ts_test_row_at(ts_test_report(trace, "wakeups --comm=logger"), 0), "waker_comm"), ==,
        "irq/30-bus");
    JsonObject *parts = ts_test_report(trace, "explain --comm=reader --from=timer");
    g_assert_cmpint(ts_test_sum(parts, "ns"), ==, 530000);
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=timer-late"), "ns"), ==, 10000);
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=timer-handler"), "ns"), ==, 15000);
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "comm=irq/30-bus"), "ns"), ==, 500000);
}

static void test_hidden_timers(void)
{
    TsTrace *trace = ts_test_load_text(hidden_timers);
    g_assert_cmpint(ts_test_int(ts_test_row_at(ts_test_report(trace, "wakeups --comm=a"), 0), "timer_late_ns"),
                    ==, 100000);
    JsonObject *log = ts_test_report(trace, "wakeups --comm=b");
    g_assert_cmpint(ts_test_int(ts_test_row_at(log, 0), "timer_late_ns"), ==, 80000);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(log, 1), "waker_kind"), ==, "timer");
    g_assert_true(ts_test_is_null(ts_test_row_at(log, 1), "timer_late_ns"));
}

static void test_softirq_thread(void)
{
    JsonObject *log = ts_test_report(ts_test_load_text(softirq_thread), "wakeups");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(log, 0), "woken_by"), ==, "IRQ 9 eth0");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(log, 1), "waker_comm"), ==, "a");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(log, 2), "waker_kind"), ==, "interrupt");
}

/* The workload logged 5 tasklets and 60 expiries of fd-loop's timerfd, which follow one sleep. The times on the
 * CPU were summed by a script apart from Timeslice. */
static void check_recording(TsTrace *trace)
{
    JsonObject *table = ts_test_report(trace, "irqs");
    JsonObject *tasklet = ts_test_row(table, "name=TASKLET");
    g_assert_cmpint(ts_test_int(tasklet, "count"), ==, 5);
    g_assert_cmpfloat_with_epsilon(ts_test_int(tasklet, "total_ns"), 16590000, 10000);
    g_assert_cmpfloat_with_epsilon(ts_test_int(ts_test_row(table, "name=TIMER"), "total_ns"), 10050000, 10000);
    g_assert_cmpuint(ts_interrupts(trace, NULL)->unpaired_entries.count, ==, 0);

    JsonObject *latency = ts_test_report(trace, "latency --comm=fd-loop --from=timer");
    g_assert_cmpint(ts_test_int(ts_test_row_at(latency, 0), "count"), ==, 61);
    g_assert_cmpfloat_with_epsilon(ts_test_int(ts_test_row_at(latency, 0), "max_ns"), 3583000, 2000);
    g_assert_cmpuint(
        ts_test_n_rows(ts_test_where(ts_test_report(trace, "wakeups --comm=fd-loop"), "waker_kind=timer")), ==,
        61);
    JsonObject *of_timers = ts_test_report(trace, "wakeups --comm=ktimers/0");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(of_timers, "woken_by=local_timer")), ==,
                     ts_test_n_rows(of_timers));
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(ts_test_report(trace, "wakeups --comm=irq/30*"),
                                                  "woken_by=IRQ 30 fieldbus")),
                     ==, 5);
}

static void test_recording(void)
{
    check_recording(ts_test_load_fixture("realtime/preempt-rt.txt.xz"));
    check_recording(
        ts_test_load_text(ts_test_text_without("realtime/preempt-rt.txt.xz", "^#.*\n|(?<=\\[000\\]) \\S+")));
}

static void test_dat_recording(void)
{
    check_recording(ts_test_load_fixture("realtime/preempt-rt.dat"));
}

static void test_untraced_interrupts(void)
{
    TsTrace *trace = ts_test_load_text(ts_test_text_without(
        "realtime/preempt-rt.txt.xz", "^#.*\n|^.* (softirq|local_timer|irq)_\\w+: .*\n|(?<=\\[000\\]) \\S+"));
    JsonObject *of_timers = ts_test_report(trace, "wakeups --comm=ktimers/0");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(of_timers, "waker_kind=interrupt")), ==, 105);
    g_assert_cmpuint(
        ts_test_n_rows(ts_test_where(ts_test_report(trace, "wakeups --comm=irq/30*"), "waker_kind=interrupt")),
        ==, 5);
    g_assert_cmpint(
        ts_test_int(ts_test_row_at(ts_test_report(trace, "latency --comm=fd-loop --from=timer"), 0), "count"),
        ==, 61);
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
    g_test_add_func("/realtime/recording/dat", test_dat_recording);
    g_test_add_func("/realtime/recording/untraced-interrupts", test_untraced_interrupts);
    return g_test_run();
}
