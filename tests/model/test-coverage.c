/* Each way in which a trace can fail to show a CPU: what is found, what is said, and which figures remain. */
#include "analyses/markers/markers.h"
#include "base/units.h"
#include "model/gap-notes.h"
#include "model/summary.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

static gint64 cpu_time(TsTrace *trace, guint cpu, TsSpanKind kind)
{
    return ts_test_time_in(&ts_trace_schedule(trace)->cpus[cpu], kind);
}

static JsonObject *task_row(TsTrace *trace, const char *name)
{
    return ts_test_row_at(ts_test_report(trace, "tasks --tid=%d", ts_test_task(trace, name)->tid), 0);
}

/* The trace has gaps of this cause alone, and warns of them in these words. */
static void assert_gaps(TsTrace *trace, TsGapCause cause, const char *words)
{
    const GArray *notes = ts_trace_gap_notes(trace);
    g_assert_cmpuint(notes->len, ==, 1);
    g_assert_cmpstr(ts_gap_cause_name(g_array_index(notes, TsGapNote, 0).cause), ==, ts_gap_cause_name(cause));
    g_autofree char *warnings = g_strjoinv("\n", (GStrv)ts_trace_warnings(trace));
    ts_assert_has_text(warnings, words);
}

static void test_whole(void)
{
    static const char *const names[] = {"basic.dat",
                                        "ab-after.dat",
                                        "lttng-analyses",
                                        "perfetto/compact.pftrace.xz",
                                        "peers/perf-script.txt.xz",
                                        "cobalt/workload.dat"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        TsTrace *trace = ts_test_load_fixture(names[i]);
        g_assert_false(ts_is_partly_traced(trace));
        g_assert_cmpstr(ts_trace_warnings(trace)[0], ==, NULL);
    }
}

static void test_untraced(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/untraced-cpu.txt");
    assert_gaps(trace, TS_GAP_UNTRACED, "CPU 1 was not traced");
    g_assert_cmpint(ts_test_int(task_row(trace, "courier"), "wakeups"), ==, 0);
    g_assert_cmpint(ts_test_int(task_row(trace, "courier"), "wakeups_left_out"), ==, 1);
    g_assert_cmpint(ts_test_int(task_row(trace, "courier"), "unknown_ns"), ==, 500 * TS_MS - TS_US);
    g_autofree char *summary = ts_trace_summary(trace);
    ts_assert_has_text(summary, "partly traced");
    g_assert_cmpfloat(ts_covered_share(ts_trace_schedule(trace)), ==, 0.5);
}

static void test_silent(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        "cpus=2\n"
        TS_WAKE(sched_wakeup, 1.000000, a, 1, 0)
        TS_SWITCH(0, 1.000010, idle, 0, R, a, 1)
        TS_SWITCH(0, 1.100000, a, 1, S, idle, 0)
        TS_LINE(idle, 0, 0, 2.100000, "tick: n=1"));
    // clang-format on
    assert_gaps(trace, TS_GAP_SILENT, "CPU 1 has no events");
    g_assert_cmpint(ts_test_int(task_row(trace, "a"), "sleep_ns"), ==, 1000 * TS_MS);
}

static void test_later_completion(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/untraced-cpu-wait.txt");
    g_assert_cmpint(ts_test_int(task_row(trace, "indexer"), "wake_latency_max_ns"), ==, 20 * TS_US);
    g_assert_cmpint(ts_test_int(task_row(trace, "indexer"), "wakeups_left_out"), ==, 1);
    g_assert_cmpint(ts_test_int(task_row(trace, "mixer"), "wake_latency_max_ns"), ==, 10 * TS_US);
}

static void test_wakeup_without_waking(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/wakeup-without-waking.txt");
    g_assert_cmpint(ts_test_int(task_row(trace, "mixer"), "wakeups"), ==, 2);
    g_assert_cmpint(ts_test_int(task_row(trace, "mixer"), "runnable_ns"), ==, 3010 * TS_US);
    g_assert_cmpint(ts_test_int(task_row(trace, "mixer"), "sleep_ns"), ==, 0);
    /* The task that the completion came upon did not wake it. */
    g_assert_true(
        ts_test_is_null(ts_test_row_at(ts_test_report(trace, "wakeups --begin=+500us"), 0), "waker_comm"));
}

static void test_early_end(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/no-overwrite-text.txt");
    assert_gaps(trace, TS_GAP_EARLY_END, "CPU 1 end 5.00 s early");
    g_assert_cmpint(cpu_time(trace, 1, TS_SPAN_UNKNOWN), ==, 4999 * TS_MS);
    g_assert_cmpint(ts_test_int(task_row(trace, "sorter"), "runnable_ns"), ==, 1 * TS_US);
}

static void test_run_open_at_early_end(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, idle, 0, R, b, 2)
        TS_SWITCH(1, 1.000000, idle, 0, R, a, 1)
        TS_LINE(a, 1, 1, 1.200000, "tick: n=1")
        TS_SWITCH(0, 1.500000, b, 2, S, a, 1)
        TS_SWITCH(0, 2.000000, a, 1, S, idle, 0));
    // clang-format on
    assert_gaps(trace, TS_GAP_EARLY_END, "CPU 1 end 800 ms early");
    g_assert_cmpint(ts_test_int(task_row(trace, "a"), "open_run_ns"), ==, 200 * TS_MS);
    g_assert_cmpint(ts_test_int(task_row(trace, "a"), "unknown_ns"), ==, 300 * TS_MS);
    g_assert_cmpint(cpu_time(trace, 1, TS_SPAN_OPEN_RUN), ==, 200 * TS_MS);
}

/* Only the ticks tell a CPU whose events end from one that runs a task to the end. */
static void test_missed_ticks(void)
{
    for (guint has_ticks = 0; has_ticks < 2; has_ticks++) {
        // clang-format off
        g_autofree char *text = g_strconcat(
            TS_SWITCH(0, 1.000000, idle, 0, R, b, 2)
            TS_SWITCH(1, 1.000000, idle, 0, R, a, 1),
            !has_ticks ? "" :
            TS_LINE(a, 1, 1, 1.004000, "tick: n=1")
            TS_LINE(a, 1, 1, 1.008000, "tick: n=2")
            TS_LINE(a, 1, 1, 1.012000, "tick: n=3"),
            TS_SWITCH(1, 1.016000, a, 1, S, c, 3)
            TS_SWITCH(0, 2.016000, b, 2, S, idle, 0), NULL);
        // clang-format on
        TsTrace *trace = ts_test_load_text(text);
        g_assert_cmpint(ts_test_int(task_row(trace, "c"), "open_run_ns"), ==, has_ticks ? 0 : 1000 * TS_MS);
        g_assert_cmpuint(ts_trace_gap_notes(trace)->len, ==, has_ticks);
    }
}

static void test_ring_buffer(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/perfetto-ring-start.pftrace");
    assert_gaps(trace, TS_GAP_LATE_START, "CPU 1 start 400 ms late, as in a ring buffer");
    g_assert_cmpint(ts_test_int(task_row(trace, "courier"), "wakeups"), ==, 0);
    g_assert_cmpint(ts_test_int(task_row(trace, "courier"), "runnable_ns"), ==, 0);
    g_assert_cmpint(ts_test_int(task_row(trace, "porter"), "wakeups"), ==, 1);
}

static void test_snapshot(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/lttng-snapshot.tar.xz");
    assert_gaps(trace, TS_GAP_LATE_START, "CPUs 0-1, 3 start up to 364 ms late");
    ts_assert_has_text(ts_trace_warnings(trace)[0], "lttng enable-channel");
    g_assert_cmpuint(ts_trace_store(trace)->n_losses, ==, 3);
    g_assert_false(ts_trace_has_losses(trace));
}

static void test_page_error(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/perfetto-page-error.pftrace");
    assert_gaps(trace, TS_GAP_LOST, "could not parse");
    g_assert_cmpint(ts_test_int(task_row(trace, "sorter"), "run_ns"), ==, 1 * TS_MS);
    g_assert_cmpint(ts_test_int(task_row(trace, "porter"), "run_ns"), ==, 0);
    g_assert_cmpint(ts_test_int(task_row(trace, "porter"), "switch_ins"), ==, 1);
}

static void test_one_process(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/perf-one-process.txt");
    assert_gaps(trace, TS_GAP_ONE_PROCESS, "perf record -a");
    for (guint cpu = 0; cpu < 2; cpu++)
        g_assert_cmpint(cpu_time(trace, cpu, TS_SPAN_UNKNOWN), ==, 10 * TS_MS);
}

static void test_offline(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(1, 1.000000, idle, 0, R, a, 1)
        TS_LINE(a, 1, 1, 1.000005, "cpuhp_enter: cpu: 0001 target: 153 step: 235 (sched_cpu_deactivate)")
        TS_SWITCH(1, 1.000010, a, 1, S, idle, 0)
        TS_LINE(b, 2, 0, 1.000020, "cpuhp_enter: cpu: 0001 target:   0 step: 153 (takedown_cpu)")
        TS_LINE(b, 2, 0, 1.000080, "cpuhp_enter: cpu: 0001 target: 235 step:   1 (smpboot_create_threads)")
        TS_SWITCH(1, 1.000090, idle, 0, R, a, 1));
    // clang-format on
    g_assert_cmpint(cpu_time(trace, 1, TS_SPAN_RUN), ==, 10 * TS_US);
    g_assert_cmpint(cpu_time(trace, 1, TS_SPAN_UNKNOWN), ==, 80 * TS_US);

    TsTrace *android = ts_test_load_fixture("coverage/android-hotplug.txt");
    assert_gaps(android, TS_GAP_OFFLINE, "CPU 1 was offline for up to 8.90 ms");
    g_assert_cmpint(ts_test_int(task_row(android, "cruncher"), "wake_latency_max_ns"), ==, 8700 * TS_US);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(android, "wasted")), ==, 0);
}

static void test_suspend(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/suspend-on-boot-clock.pftrace");
    assert_gaps(trace, TS_GAP_SUSPENDED, "suspended for up to 60.0 s");
    g_assert_cmpint(ts_test_int(task_row(trace, "napper"), "run_ns"), ==, 4 * TS_MS);
    g_assert_cmpint(ts_test_int(task_row(trace, "napper"), "switch_ins"), ==, 1);
    g_assert_cmpint(cpu_time(trace, 0, TS_SPAN_UNKNOWN), ==, 60000 * TS_MS);
}

/* Suspend to idle runs tasks within machine_suspend, and the clock leaps while timekeeping is frozen. */
static void test_suspend_to_idle(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, sleeper, 3, S, a, 1)
        TS_LINE(a, 1, 0, 1.001000, "suspend_resume: machine_suspend[1] begin")
        TS_SWITCH(0, 1.002000, a, 1, D, idle, 0)
        TS_WAKE(sched_wakeup, 1.002500, b, 2, 0)
        TS_LINE(idle, 0, 0, 1.003000, "suspend_resume: timekeeping_freeze[0] begin")
        TS_LINE(idle, 0, 0, 9.003000, "suspend_resume: timekeeping_freeze[0] end")
        TS_SWITCH(0, 9.004000, idle, 0, R, b, 2)
        TS_WAKE(sched_wakeup, 9.004500, a, 1, 0)
        TS_SWITCH(0, 9.005000, b, 2, S, a, 1)
        TS_LINE(a, 1, 0, 9.006000, "suspend_resume: machine_suspend[1] end"));
    // clang-format on
    g_assert_cmpint(cpu_time(trace, 0, TS_SPAN_UNKNOWN), ==, 8000 * TS_MS);
    g_assert_cmpuint(g_array_index(ts_trace_gap_notes(trace), TsGapNote, 0).count, ==, 1);
    g_assert_cmpint(ts_test_int(task_row(trace, "sleeper"), "sleep_ns"), ==, 8006 * TS_MS);
    g_assert_cmpint(ts_test_int(task_row(trace, "b"), "runnable_ns"), ==, 1500 * TS_US);
    g_assert_cmpint(ts_test_int(task_row(trace, "b"), "wakeups"), ==, 0);
    g_assert_cmpint(ts_test_int(task_row(trace, "b"), "wakeups_left_out"), ==, 1);
}

static void test_loss_elsewhere(void)
{
    TsTrace *trace = ts_test_load_fixture("coverage/loss-hides-worst-wait.txt");
    g_assert_cmpint(ts_test_int(task_row(trace, "courier"), "wake_latency_max_ns"), ==, 500 * TS_MS);
    g_assert_cmpuint(ts_trace_schedule(trace)->n_unfinished, ==, 0);
}

static void test_loss_on_own_cpu(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(1, 1.000000, b, 2, S, c, 3)
        TS_WAKE(sched_wakeup, 1.000001, b, 2, 1)
        TS_SWITCH(1, 1.000005, c, 3, R, b, 2)
        TS_SWITCH(1, 1.000008, b, 2, S, c, 3)
        TS_WAKE(sched_wakeup, 1.000010, b, 2, 1)
        TS_LINE(c, 3, 1, 1.000030, "tick: n=1")
        "CPU:1 [LOST 9 EVENTS]\n"
        TS_SWITCH(1, 1.000060, c, 3, S, b, 2));
    // clang-format on
    g_assert_cmpint(cpu_time(trace, 1, TS_SPAN_UNKNOWN), ==, 52 * TS_US);
    g_assert_cmpuint(ts_trace_count_lost(trace), ==, 9);
    JsonObject *latency = ts_test_report(trace, "latency");
    g_assert_cmpint(ts_test_int(ts_test_row_at(latency, 0), "count"), ==, 1);
    g_assert_cmpint(ts_test_int(ts_test_row_at(latency, 0), "max_ns"), ==, 4 * TS_US);
    g_assert_cmpint(ts_test_int(ts_test_row_at(latency, 0), "left_out"), ==, 1);
    g_assert_cmpint(ts_test_int(ts_test_row_at(latency, 0), "open_wait_ns"), ==, 20 * TS_US);
    ts_assert_note(latency, "1 wake-up is left out");
}

static void test_open_waits(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_WAKE(sched_wakeup_new, 1.000000, hog, 1, 0)
        TS_SWITCH(0, 1.000010, idle, 0, R, hog, 1)
        TS_WAKE(sched_wakeup, 1.500000, starved, 2, 0)
        TS_SWITCH(0, 2.000000, hog, 1, R, early, 3)
        TS_SWITCH(0, 2.001000, early, 3, S, hog, 1)
        TS_LINE(hog, 1, 0, 4.500000, "tick: n=1"));
    // clang-format on
    g_assert_cmpint(ts_test_int(task_row(trace, "starved"), "open_wait_ns"), ==, 3000 * TS_MS);
    g_assert_cmpint(ts_test_int(task_row(trace, "starved"), "wakeups"), ==, 0);
    g_assert_true(ts_test_is_null(task_row(trace, "starved"), "wake_latency_max_ns"));
    g_assert_cmpint(ts_test_int(task_row(trace, "early"), "open_wait_ns"), ==, 1000 * TS_MS);
    g_assert_true(ts_test_is_null(task_row(trace, "hog"), "open_wait_ns"));
    ts_assert_note(ts_test_report(trace, "latency"), "starved waited at least 3.00 s");
    const TsTestRun *run = ts_test_run("report", "overview", ts_trace_path(trace), NULL);
    ts_assert_has_text(run->out, "starved waited at least 3.00 s for CPU 0");
}

static void test_markers_keep_to_their_cpu(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, idle, 0, R, a, 1)
        TS_SWITCH(1, 1.000000, idle, 0, R, b, 2)
        TS_LINE(a, 1, 0, 1.000010, "tracing_mark_write: B|1|kept")
        TS_LINE(b, 2, 1, 1.000020, "tracing_mark_write: B|2|cut")
        "CPU:1 [LOST 2 EVENTS]\n"
        TS_LINE(b, 2, 1, 1.000040, "tracing_mark_write: E|2")
        TS_LINE(a, 1, 0, 1.000050, "tracing_mark_write: E|1"));
    // clang-format on
    for (guint i = 0; i < 2; i++) {
        const GPtrArray *tracks =
            ts_markers_of(ts_markers(trace, NULL, NULL), ts_test_task(trace, i ? "b" : "a")->index);
        g_assert_cmpuint(((const TsMarkerTrack *)tracks->pdata[0])->slices->items[0].is_unfinished, ==, i);
    }
}

/* CPU 1 logs from 10 ms on, and never switches. */
#define BEFORE_OWNER TS_MS_SWITCH(000, 0, 5, S, 6), TS_LINE(hog, 3, 1, 1.010000, "tick: n=1")
#define OWNER TS_LINE(hog, 3, 1, 1.090000, "sched_cpu_owner: pid=3 tgid=2 comm=hog prio=19")
#define AFTER_OWNER TS_MS_SWITCH(100, 0, 6, S, 5)

static void test_owner(void)
{
    TsTrace *trace = ts_test_load_text(BEFORE_OWNER, OWNER, AFTER_OWNER);
    g_assert_cmpint(cpu_time(trace, 1, TS_SPAN_OPEN_RUN), ==, 90 * TS_MS);
    ts_assert_row(ts_test_report(trace, "tasks --tid=3"),
                  "comm=hog run_ns=0 open_run_ns=90000000 switch_ins=0");
    g_assert_cmpint(ts_test_task(trace, "hog")->tgid, ==, 2);

    /* A wake-up that finds it running begins no wait. */
    trace = ts_test_load_text(BEFORE_OWNER, TS_MS_WAKE(050, 1, 3), OWNER, AFTER_OWNER);
    g_assert_cmpint(ts_test_int(task_row(trace, "hog"), "open_run_ns"), ==, 90 * TS_MS);
    g_assert_cmpint(ts_test_int(task_row(trace, "hog"), "wakeups"), ==, 0);

    /* A switch that still follows ends the run, and does not make it complete. */
    trace = ts_test_load_text(BEFORE_OWNER, OWNER, TS_MS_SWITCH(095, 1, 3, S, 0), AFTER_OWNER);
    g_assert_cmpint(cpu_time(trace, 1, TS_SPAN_OPEN_RUN), ==, 85 * TS_MS);
    g_assert_cmpint(cpu_time(trace, 1, TS_SPAN_RUN), ==, 0);
}

static void test_owner_in_doubt(void)
{
    TsTrace *const traces[] = {
        ts_test_load_text(BEFORE_OWNER, AFTER_OWNER),
        ts_test_load_text(BEFORE_OWNER, "CPU:1 [LOST 2 EVENTS]\n", OWNER, AFTER_OWNER),
        ts_test_load_text(BEFORE_OWNER, TS_MS_SWITCH(020, 0, 6, S, 3), TS_MS_SWITCH(030, 0, 3, R, 6), OWNER,
                          AFTER_OWNER),
        ts_test_load_text(TS_MS_TICK(010, 1), OWNER, TS_MS_TICK(100, 0)),
    };
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++)
        g_assert_cmpint(cpu_time(traces[i], 1, TS_SPAN_OPEN_RUN), ==, 0);
}

static void test_tasks_on_some_cpus(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    const TsTable *table = ts_test_table(trace, "tasks --cpu=1-2");
    JsonObject *rows = ts_test_result(table);
    g_assert_cmpuint(ts_table_n_rows(table), >, 10);
    for (guint row = 0; row < ts_table_n_rows(table); row++) {
        static const char *const parts[] = {"run_ns",   "open_run_ns", "runnable_ns",
                                            "sleep_ns", "unknown_ns",  "elsewhere_ns"};
        const TsTask *task = ts_trace_schedule(trace)->tasks[ts_table_target(table, row).task];
        gint64 sum = 0;
        for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
            sum += ts_test_int(ts_test_row_at(rows, row), parts[i]);
        g_assert_cmpint(sum, ==, task->death - task->birth);
    }
}

static void test_commands(void)
{
    const char *path = ts_test_fixture("coverage/no-overwrite-text.txt");
    JsonObject *info = ts_test_json(ts_test_run("info", path, "--json", NULL));
    JsonObject *gap = json_array_get_object_element(json_object_get_array_member(info, "gaps"), 0);
    g_assert_cmpstr(ts_test_string(gap, "cause"), ==, "early-end");
    g_assert_cmpint(ts_test_int(gap, "first_ts_ns"), ==, 10002 * TS_MS);
    g_assert_cmpint(json_array_get_int_element(json_object_get_array_member(gap, "cpus"), 0), ==, 1);
    const TsTestRun *check = ts_test_run("check", path, NULL);
    g_assert_cmpint(check->status, ==, 0);
    ts_assert_has_text(check->out, "early-end");
    ts_assert_has_text(check->out, "trace-cmd record -b");
    ts_assert_has_text(ts_test_run("report", "overview", path, NULL)->out, "trace-cmd record -b");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/coverage/whole", test_whole);
    g_test_add_func("/coverage/untraced", test_untraced);
    g_test_add_func("/coverage/silent", test_silent);
    g_test_add_func("/coverage/later-completion", test_later_completion);
    g_test_add_func("/coverage/wakeup-without-waking", test_wakeup_without_waking);
    g_test_add_func("/coverage/early-end", test_early_end);
    g_test_add_func("/coverage/run-open-at-early-end", test_run_open_at_early_end);
    g_test_add_func("/coverage/missed-ticks", test_missed_ticks);
    g_test_add_func("/coverage/ring-buffer", test_ring_buffer);
    g_test_add_func("/coverage/snapshot", test_snapshot);
    g_test_add_func("/coverage/page-error", test_page_error);
    g_test_add_func("/coverage/one-process", test_one_process);
    g_test_add_func("/coverage/offline", test_offline);
    g_test_add_func("/coverage/suspend", test_suspend);
    g_test_add_func("/coverage/suspend-to-idle", test_suspend_to_idle);
    g_test_add_func("/coverage/loss-elsewhere", test_loss_elsewhere);
    g_test_add_func("/coverage/loss-on-own-cpu", test_loss_on_own_cpu);
    g_test_add_func("/coverage/open-waits", test_open_waits);
    g_test_add_func("/coverage/markers", test_markers_keep_to_their_cpu);
    g_test_add_func("/coverage/owner", test_owner);
    g_test_add_func("/coverage/owner-in-doubt", test_owner_in_doubt);
    g_test_add_func("/coverage/tasks-on-some-cpus", test_tasks_on_some_cpus);
    g_test_add_func("/coverage/commands", test_commands);
    return g_test_run();
}
