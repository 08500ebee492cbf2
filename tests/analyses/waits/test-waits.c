/* Wake-ups: their causes, their wakers and their timers. */
#include "analyses/waits/explain.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/walk.h"
#include "model/schedule/builder.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

/* A timer wakes a, which wakes b. b waits behind a and an interrupt, and is then pulled to the idle CPU 1. */
// clang-format off
static const char chain[] =
    TS_SWITCH(1, 1.000000, x, 9, S, swapper/1, 0)
    TS_SWITCH(0, 1.000000, b, 2, S, swapper/0, 0)
    TS_HEAD("<idle>-0", 0, "d.h1.", 1.000100) "local_timer_entry: vector=236\n"
    TS_HEAD("<idle>-0", 0, "d.h1.", 1.000102) TS_WAKES(sched_waking, a, 1, 0)
    TS_HEAD("<idle>-0", 0, "d.h1.", 1.000103) TS_WAKES(sched_wakeup, a, 1, 0)
    TS_HEAD("<idle>-0", 0, "d.h1.", 1.000105) "local_timer_exit: vector=236\n"
    TS_SWITCH(0, 1.000110, swapper/0, 0, R, a, 1)
    TS_HEAD("a-1", 0, "d..2.", 1.000200) TS_WAKES(sched_waking, b, 2, 0)
    TS_HEAD("a-1", 0, "d..2.", 1.000201) TS_WAKES(sched_wakeup, b, 2, 0)
    TS_HEAD("a-1", 0, "..s1.", 1.000300) "softirq_entry: vec=3 [action=NET_RX]\n"
    TS_HEAD("a-1", 0, "d.H1.", 1.000310) "irq_handler_entry: irq=25 name=eth0\n"
    TS_HEAD("a-1", 0, "d.H1.", 1.000340) "irq_handler_exit: irq=25 ret=handled\n"
    TS_HEAD("a-1", 0, "..s1.", 1.000350) "softirq_exit: vec=3 [action=NET_RX]\n"
    TS_HEAD("<idle>-0", 1, "d..2.", 1.000500) "sched_migrate_task: comm=b pid=2 prio=120 orig_cpu=0 dest_cpu=1\n"
    TS_SWITCH(1, 1.000507, swapper/1, 0, R, b, 2)
    TS_SWITCH(1, 1.000600, b, 2, S, swapper/1, 0)
    TS_SWITCH(0, 1.000700, a, 1, S, swapper/0, 0);

/* Another scheduler's timer is due at 100, and its thread runs at 190. */
static const char foreign[] =
    TS_LINE(a, 1, 0, 1.000000, "other_switch: prev_pid=7 next_pid=0")
    TS_SWITCH(0, 1.000010, swapper/0, 0, R, a, 1)
    TS_LINE(a, 1, 0, 1.000180, "local_timer_entry: vector=236")
    TS_LINE(a, 1, 0, 1.000183, "other_expire: deadline=1000100000")
    TS_LINE(a, 1, 0, 1.000184, "other_wake: pid=7")
    TS_LINE(a, 1, 0, 1.000186, "local_timer_exit: vector=236")
    TS_LINE(a, 1, 0, 1.000190, "other_switch: prev_pid=0 next_pid=7")
    TS_LINE(rt, 7, 0, 1.000250, "other_switch: prev_pid=7 next_pid=0")
    TS_SWITCH(0, 1.000300, a, 1, S, swapper/0, 0);
// clang-format on

static TsThread other_thread(const TsEvent *event, const TsField *field)
{
    return (TsThread){ts_event_int(event, field, TS_NO_PID), TS_NO_PRIO, ts_text_of("rt")};
}

static void on_other_switch(gpointer builder, const TsEvent *event, guint index, const TsField *const *fields)
{
    const TsThread prev = other_thread(event, fields[0]);
    const TsThread next = other_thread(event, fields[1]);
    ts_builder_switch(builder, TS_SCHEDULER_FOREIGN, event, index, &prev, TS_LEFT_SLEEPING, &next);
}

static void on_other_wake(gpointer builder, const TsEvent *event, guint index, const TsField *const *fields)
{
    const TsThread thread = other_thread(event, fields[0]);
    ts_builder_wake(builder, TS_SCHEDULER_FOREIGN, event, index, &thread, TS_WAKE_BEGINS | TS_WAKE_COMPLETES,
                    -1);
}

static gpointer attach_other(TsBuilder *builder, TsScan *scan, const TsStore *store)
{
    static const TsEventRule rules[] = {{"other_switch", on_other_switch, {"prev_pid", "next_pid"}},
                                        {"other_wake", on_other_wake, {"pid"}}};
    ts_builder_expect(builder, "other_switch", TS_HAS_FOREIGN_SWITCHES);
    ts_builder_expect(builder, "other_wake", TS_HAS_FOREIGN_WAKEUPS);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), builder);
    return NULL;
}

static void on_other_expire(gpointer timers, const TsEvent *event, guint index, const TsField *const *fields)
{
    ts_timers_add(timers,
                  &(TsTimerExpiry){ts_event_int(event, fields[0], TS_NO_TIME), TS_NO_TIME, index, index + 1});
}

static void collect_other(const TsTimerSource *source, TsTrace *trace, TsTimers *timers,
                          GCancellable *cancellable)
{
    static const TsEventRule rule = {"other_expire", on_other_expire, {"deadline"}};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    ts_scan_add_rules(scan, &rule, 1, timers);
    ts_scan_run(scan, cancellable);
}

static void test_parts(void)
{
    JsonObject *table = ts_test_report(ts_test_load_text(chain), "explain --comm=b");
    g_assert_cmpuint(ts_test_n_rows(table), ==, 4);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(table, 0), "comm"), ==, "a");
    g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "ns"), ==, 250000);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "interrupt=IRQ 25 eth0"), "ns"), ==, 30000);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "interrupt=NET_RX softirq"), "ns"), ==, 20000);
    g_assert_cmpint(ts_test_int(ts_test_row(table, "cause=idle"), "ns"), ==, 7000);
    ts_assert_note(table, "Woken by a (1) on CPU 0");
    ts_assert_note(table, "CPU 1 was idle throughout");
}

static void test_walk(void)
{
    TsTrace *trace = ts_test_load_text(chain);
    g_assert_null(ts_walk_peek(trace));
    const TsWalk *walk = ts_walk(trace, NULL);
    const TsTask *b = ts_test_task(trace, "b");
    g_assert_null(ts_walk_wakeup_before(walk, b->index, TS_SECOND + 199999));
    const TsWakeup *of_b = ts_walk_wakeup_before(walk, b->index, TS_SECOND + 200000);
    const TsWakeup *of_a = ts_walk_back(walk, of_b);
    g_assert_cmpuint(of_a->task, ==, ts_test_task(trace, "a")->index);
    g_assert_null(ts_walk_back(walk, of_a));
    g_autofree char *words = ts_walk_describe(walk, of_a);
    g_assert_cmpstr(words, ==, "Woken by a timer (local_timer) on CPU 0");

    const guint run = ts_task_next_run(b, TS_SECOND);
    g_assert_cmpint(b->states.times[run], ==, TS_SECOND + 507000);
    g_assert_cmpuint(ts_task_next_run(b, TS_SECOND + 507000), ==, TS_NO_SPAN);
    g_assert_cmpuint(ts_task_previous_run(b, TS_SECOND + 507001), ==, run);
    g_assert_cmpuint(ts_task_previous_run(b, TS_SECOND + 507000), !=, run);
}

static void test_planted_cause(void)
{
    TsTrace *trace = ts_test_load_fixture("ab-after.dat");
    TsTable *latencies = ts_test_table(trace, "latency");
    JsonObject *latency = ts_test_result(latencies);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(latency, 0), "comm"), ==, "duty10");
    JsonObject *table = ts_test_report(trace, "explain --comm=duty10");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(table, 0), "comm"), ==, "fifo-hog");
    g_assert_cmpint(ts_test_sum(table, "ns"), ==, ts_test_int(ts_test_row_at(latency, 0), "max_ns"));

    g_autoptr(GPtrArray) charts = ts_table_charts(latencies, 0);
    g_assert_cmpuint(charts->len, ==, 2);
    const TsChart *histogram = charts->pdata[0];
    double count = 0;
    for (guint i = 0; i < histogram->n_columns; i++)
        count += histogram->values[i];
    g_assert_cmpfloat(count, ==, ts_test_int(ts_test_row_at(latency, 0), "count"));
    g_assert_cmpstr(((const TsChart *)charts->pdata[1])->column_labels[0], ==,
                    "fifo-hog was running (real-time 80)");
}

static void test_sums(gconstpointer fixture)
{
    TsTrace *trace = ts_test_load_fixture(fixture);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_assert_cmpuint(schedule->n_wakeups, >, 0);
    for (guint i = 0; i < schedule->n_wakeups; i++) {
        const TsWait wait = ts_wait_of_wakeup(&schedule->wakeups[i]);
        g_autoptr(GArray) causes = ts_wait_causes(ts_accounts(trace, NULL), &wait);
        gint64 sum = 0;
        for (guint j = 0; j < causes->len; j++)
            sum += g_array_index(causes, TsCause, j).ns;
        g_assert_cmpint(sum, ==, schedule->wakeups[i].latency);
    }
}

static void test_groupings(void)
{
    static const char *const options[] = {"by=task", "by=comm", "by=prio", "by=cpu", "by=total"};
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    JsonObject *log = ts_test_report(trace, "wakeups");
    for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
        JsonObject *table = ts_test_report(trace, "latency --%s", options[i]);
        g_assert_cmpint(ts_test_sum(table, "count"), ==, ts_test_n_rows(log));
        g_assert_cmpint(ts_test_sum(table, "total_ns"), ==, ts_test_sum(log, "latency_ns"));
        g_assert_cmpint(ts_test_int(ts_test_row_at(table, 0), "max_ns"), ==,
                        ts_test_int(ts_test_row_at(log, 0), "latency_ns"));
    }
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "latency --by=cpu")), ==, 4);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "latency --by=comm --comm=true")), ==, 1);
}

static void test_limits_and_at(void)
{
    TsTrace *trace = ts_test_load_text(chain);
    JsonObject *longer = ts_test_report(trace, "wakeups --min=9us");
    g_assert_cmpuint(ts_test_n_rows(longer), ==, 1);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(longer, 0), "waker_comm"), ==, "a");
    JsonObject *shorter = ts_test_report(trace, "wakeups --min=8us --max=8us");
    g_assert_cmpuint(ts_test_n_rows(shorter), ==, 1);
    g_assert_null(ts_test_string(ts_test_row_at(shorter, 0), "waker_comm"));

    JsonObject *at = ts_test_report(trace, "explain --comm=* --at=1.000104");
    g_assert_cmpint(ts_test_sum(at, "ns"), ==, 8000);
    ts_assert_no_note(at, "nearest");
    ts_assert_note(ts_test_report(trace, "explain --comm=a --at=+600us"), "nearest");

    const char *path = ts_test_fixture("basic.dat");
    g_assert_cmpint(ts_test_run("report", "explain", path, NULL)->status, ==, 2);
    g_assert_cmpint(ts_test_run("report", "wakeups", path, "--min", "5", NULL)->status, ==, 2);
}

/* In the recording, pi-high's timer has expires=5704000000 and fires with now=5704096902. */
static void test_hrtimer(void)
{
    TsTrace *trace = ts_test_load_fixture("waits/timers-and-inheritance.txt.xz");
    JsonObject *log = ts_test_report(trace, "wakeups --comm=pi-high --from=timer");
    g_assert_cmpuint(ts_test_n_rows(log), ==, 5);
    g_assert_cmpint(ts_test_int(ts_test_row_at(log, 0), "timer_late_ns"), ==, 96902);
    JsonObject *parts = ts_test_report(trace, "explain --comm=pi-high --from=timer");
    g_assert_cmpint(ts_test_sum(parts, "ns"), ==, ts_test_int(ts_test_row_at(log, 0), "latency_ns"));
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=timer-late"), "ns") +
                        ts_test_int(ts_test_row(parts, "cause=timer-interrupt"), "ns"),
                    ==, 96902);
    ts_assert_note(ts_test_report(trace, "explain --comm=pi-high"), "fired 96.9 µs late");
    g_assert_nonnull(ts_table_missing_events(ts_test_table(ts_test_load_text(chain), "latency --from=timer")));
}

static void test_foreign(void)
{
    TsTrace *trace = ts_test_load_text(foreign);
    g_assert_cmpint(ts_test_int(ts_test_row_at(ts_test_report(trace, "latency --comm=rt"), 0), "max_ns"), ==,
                    6000);
    g_assert_cmpint(
        ts_test_int(ts_test_row_at(ts_test_report(trace, "latency --comm=rt --from=timer"), 0), "max_ns"), ==,
        90000);
    JsonObject *parts = ts_test_report(trace, "explain --comm=rt --from=timer");
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=timer-late comm=a"), "ns"), ==, 80000);
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=timer-interrupt"), "ns"), ==, 3000);
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=timer-handler"), "ns"), ==, 1000);
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=interrupt"), "ns"), ==, 2000);
    g_assert_cmpint(ts_test_int(ts_test_row(parts, "cause=task comm=a"), "ns"), ==, 4000);
}

int main(int argc, char **argv)
{
    static const TsCoreDecoder other_scheduler = {attach_other};
    static const TsTimerSource other_timers = {collect_other};
    g_test_init(&argc, &argv, NULL);
    ts_core_decoder_register(&other_scheduler);
    ts_timer_source_register(&other_timers);
    g_test_add_func("/waits/parts", test_parts);
    g_test_add_func("/waits/walk", test_walk);
    g_test_add_func("/waits/planted-cause", test_planted_cause);
    g_test_add_data_func("/waits/sums/basic", "basic.dat", test_sums);
    g_test_add_data_func("/waits/sums/ab-after", "ab-after.dat", test_sums);
    g_test_add_data_func("/waits/sums/lttng", "lttng-analyses", test_sums);
    g_test_add_data_func("/waits/sums/microseconds", "waits/stacks.txt.xz", test_sums);
    g_test_add_data_func("/waits/sums/losses", "coverage/lost-midstream.dat", test_sums);
    g_test_add_data_func("/waits/sums/hotplug", "coverage/hotplug.dat", test_sums);
    g_test_add_func("/waits/groupings", test_groupings);
    g_test_add_func("/waits/limits-and-at", test_limits_and_at);
    g_test_add_func("/waits/hrtimer", test_hrtimer);
    g_test_add_func("/waits/foreign", test_foreign);
    return g_test_run();
}
