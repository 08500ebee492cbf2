/* The model against docs/definitions.md. */
#include "model/summary.h"
#include "support/lines.h"
#include "support/reports.h"

static const TsSpans *cpu_of(TsTrace *trace, guint cpu)
{
    return &ts_trace_schedule(trace)->cpus[cpu];
}

static void test_edges(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_LINE(idle, 0, 0, 1.000000, "tick: n=1")
        TS_LINE(a, 1, 1, 1.000010, "tick: n=2")
        TS_SWITCH(1, 1.000030, a, 1, S, b, 2)
        TS_SWITCH(1, 1.000070, b, 2, R, a, 1)
        TS_LINE(idle, 0, 0, 1.000100, "tick: n=3"));
    // clang-format on
    g_assert_cmpint(ts_test_time_in(cpu_of(trace, 0), TS_SPAN_UNKNOWN), ==, 100 * TS_US);
    g_assert_cmpint(ts_test_time_in(cpu_of(trace, 1), TS_SPAN_UNKNOWN), ==, 10 * TS_US);
    g_assert_cmpint(ts_test_time_in(&ts_test_task(trace, "a")->states, TS_SPAN_OPEN_RUN), ==, 50 * TS_US);
    g_assert_cmpint(ts_test_time_in(&ts_test_task(trace, "a")->states, TS_SPAN_RUN), ==, 0);
    g_assert_cmpint(ts_test_time_in(&ts_test_task(trace, "b")->states, TS_SPAN_RUN), ==, 40 * TS_US);
    g_assert_cmpint(ts_test_time_in(&ts_test_task(trace, "b")->states, TS_SPAN_PREEMPTED), ==, 30 * TS_US);
    g_assert_true(ts_test_is_null(ts_test_row_at(ts_test_report(trace, "tasks"), 0), "wakeups"));
    g_assert_true(ts_test_is_null(ts_test_row_at(ts_test_report(trace, "cpus"), 0), "usage_pct"));
}

static void test_contradiction(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, idle, 0, R, a, 1)
        TS_SWITCH(0, 1.000050, b, 2, S, idle, 0)
        TS_SWITCH(0, 1.000060, idle, 0, R, a, 1));
    // clang-format on
    g_assert_cmpint(ts_test_time_in(cpu_of(trace, 0), TS_SPAN_UNKNOWN), ==, 50 * TS_US);
    g_assert_cmpint(ts_test_time_in(&ts_test_task(trace, "a")->states, TS_SPAN_UNKNOWN), ==, 60 * TS_US);
    g_assert_cmpuint(ts_trace_schedule(trace)->n_contradictions, ==, 1);
    ts_assert_has_text(ts_trace_warnings(trace)[0], "another task");
}

static void test_wakeup_on_cpu(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(1, 1.000000, idle, 0, R, a, 1)
        TS_WAKE(sched_waking, 1.000010, a, 1, 1)
        TS_WAKE(sched_wakeup, 1.000011, a, 1, 1)
        TS_SWITCH(1, 1.000020, a, 1, R, b, 2)
        TS_SWITCH(1, 1.000030, b, 2, S, a, 1)
        TS_WAKE(sched_waking, 1.000040, a, 1, 1)
        TS_SWITCH(1, 1.000041, a, 1, S, idle, 0)
        TS_WAKE(sched_wakeup, 1.000042, a, 1, 2)
        TS_LINE(idle, 0, 0, 1.000045, "sched_migrate_task: comm=a pid=1 prio=120 orig_cpu=2 dest_cpu=3")
        TS_SWITCH(3, 1.000047, idle, 0, R, a, 1));
    // clang-format on
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsSpans *states = &ts_test_task(trace, "a")->states;
    g_assert_cmpuint(schedule->n_wakeups, ==, 1);
    g_assert_cmpint(schedule->wakeups[0].latency, ==, 7 * TS_US);
    g_assert_cmpuint(states->values[ts_spans_at(states, schedule->begin + 43 * TS_US)].ref, ==, 2);
    g_assert_cmpuint(states->values[ts_spans_at(states, schedule->begin + 46 * TS_US)].ref, ==, 3);
    g_assert_true(states->values[states->n - 1].migrated);
}

static void test_lives(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, idle, 0, R, old, 7)
        TS_SWITCH(0, 1.000010, old, 7, Z, idle, 0)
        TS_SWITCH(0, 1.000020, idle, 0, R, old, 7)
        TS_SWITCH(0, 1.000030, old, 7, X, parent, 1)
        TS_LINE(parent, 1, 0, 1.000040, "sched_process_fork: comm=parent pid=1 child_comm=parent child_pid=7")
        TS_WAKE(sched_wakeup_new, 1.000041, parent, 7, 0)
        TS_SWITCH(0, 1.000050, parent, 1, S, young, 7)
        TS_LINE(young, 9, 0, 1.000060, "sched_process_exec: filename=/bin/true pid=9 old_pid=7")
        TS_SWITCH(0, 1.000075, leader, 9, S, idle, 0));
    // clang-format on
    const TsTask *old = ts_test_task(trace, "old");
    g_assert_cmpuint(ts_trace_schedule(trace)->n_tasks, ==, 4);
    g_assert_cmpint(ts_test_time_in(&old->states, TS_SPAN_RUN), ==, 20 * TS_US);
    g_assert_cmpint(old->death - old->birth, ==, 30 * TS_US);
    g_assert_cmpuint(ts_test_task(trace, "young")->earlier_life, ==, old->index);
    g_assert_cmpint(ts_test_time_in(&ts_test_task(trace, "young")->states, TS_SPAN_RUN), ==, 10 * TS_US);
    g_assert_cmpint(ts_test_time_in(&ts_test_task(trace, "leader")->states, TS_SPAN_RUN), ==, 15 * TS_US);
    g_assert_cmpuint(ts_trace_schedule(trace)->n_contradictions, ==, 0);
}

static void test_many_lives(void)
{
    enum {
        N_LIVES = 200
    };
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < N_LIVES; i++)
        g_string_append_printf(
            text,
            " a-1 [000] 1.%03u000: sched_process_fork: comm=a pid=1 child_comm=b child_pid=7\n"
            " a-1 [000] 1.%03u100: sched_switch: a:1 [120] R ==> b:7 [120]\n"
            " b-7 [000] 1.%03u200: sched_switch: b:7 [120] X ==> a:1 [120]\n",
            i, i, i);
    const TsSchedule *schedule = ts_trace_schedule(ts_test_load_text(text->str));
    g_assert_cmpuint(schedule->n_tasks, ==, N_LIVES + 1);
    for (gint64 time = schedule->begin - 50 * TS_US; time < schedule->end + TS_MS; time += 50 * TS_US) {
        const TsTask *nearest = NULL;
        gint64 least = G_MAXINT64;
        for (guint i = 0; i < schedule->n_tasks; i++) {
            const TsTask *task = schedule->tasks[i];
            const gint64 distance = MAX(task->birth - time, time - task->death);
            if (task->tid == 7 && distance < least) {
                nearest = task;
                least = distance;
            }
        }
        g_assert_true(ts_schedule_find_task(schedule, 7, time) == nearest);
    }
}

static void test_lttng(void)
{
    TsTrace *trace = ts_test_load_fixture("lttng-analyses");
    g_assert_cmpint(ts_test_task(trace, "duty10")->prio, ==, 120);
    g_assert_cmpint(ts_test_task(trace, "rt-deadline")->prio, ==, -1);
    g_assert_cmpint(ts_test_task(trace, "ping")->tgid, ==, ts_test_task(trace, "pong")->tgid);
    g_assert_cmpint(ts_test_time_in(&ts_test_task(trace, "kthreadd")->states, TS_SPAN_SLEEP), >, 0);
}

/* Its track events go on for 0.3 s after ftrace has stopped. */
static void test_kernel_stops_first(void)
{
    TsTrace *trace = ts_test_load_fixture("sched-analyzer/x86-balance.perfetto-trace.xz");
    const gint64 end = ts_trace_schedule(trace)->end;
    g_assert_cmpint(ts_spans_totals(cpu_of(trace, 0), end - 100000 * TS_US, end).ns[TS_SPAN_UNKNOWN], ==,
                    100000 * TS_US);
}

static gint64 sum_of(JsonObject *result, guint row, const char *keys)
{
    g_auto(GStrv) each = g_strsplit(keys, " ", -1);
    gint64 sum = 0;
    for (guint i = 0; each[i]; i++)
        sum += ts_test_is_null(ts_test_row_at(result, row), each[i])
                   ? 0
                   : ts_test_int(ts_test_row_at(result, row), each[i]);
    return sum;
}

static void assert_adds_up(TsTrace *trace, GRand *random)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const gint64 begin = schedule->begin + (schedule->end - schedule->begin) * g_rand_double(random);
    const gint64 asked_end = begin + (schedule->end - begin) * g_rand_double_range(random, 0, 1.2);
    const gint64 end = MIN(asked_end, schedule->end);
    g_autofree char *range = g_strdup_printf("--begin=+%" G_GINT64_FORMAT "ns --end=+%" G_GINT64_FORMAT "ns",
                                             begin - schedule->begin, asked_end - schedule->begin);
    const TsTable *table = ts_test_table(trace, "tasks %s", range);
    JsonObject *tasks = ts_test_result(table);
    guint n_alive = 0;
    for (guint i = 0; i < schedule->n_tasks; i++)
        n_alive += schedule->tasks[i]->birth <= end && schedule->tasks[i]->death >= begin;
    g_assert_cmpuint(ts_test_n_rows(tasks), ==, n_alive);
    for (guint row = 0; row < ts_test_n_rows(tasks); row++) {
        const TsTask *task = schedule->tasks[ts_table_target(table, row).task];
        g_assert_cmpint(sum_of(tasks, row, "run_ns open_run_ns runnable_ns sleep_ns unknown_ns"), ==,
                        MIN(task->death, end) - MAX(task->birth, begin));
        g_assert_cmpint(sum_of(tasks, row, "run_ns"), ==,
                        ts_spans_totals(&task->states, begin, end).ns[TS_SPAN_RUN]);
    }
    JsonObject *cpus = ts_test_report(trace, "cpus %s", range);
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        g_assert_cmpint(sum_of(cpus, cpu, "busy_ns idle_ns unknown_ns"), ==, end - begin);
        g_assert_cmpint(sum_of(cpus, cpu, "idle_ns"), ==,
                        ts_spans_totals(&schedule->cpus[cpu], begin, end).ns[TS_SPAN_NONE]);
    }
}

static void test_real_ranges(gconstpointer fixture)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    TsTrace *trace = ts_test_load_fixture(fixture);
    for (guint round = 0; round < 50; round++)
        assert_adds_up(trace, random);
}

/* Events that make no sense together: the sums must hold all the same. */
static char *random_trace(GRand *random)
{
    GString *text =
        g_string_new(TS_SWITCH(0, 1.000000, idle, 0, R, t, 1) TS_WAKE(sched_waking, 1.000000, t, 2, 0));
    guint running[3] = {1};
    for (guint i = 0, us = 0; i < 300; i++, us += g_rand_int_range(random, 0, 5)) {
        const guint cpu = g_rand_int_range(random, 0, G_N_ELEMENTS(running));
        const guint tid = g_rand_int_range(random, 0, 7);
        const guint kind = g_rand_int_range(random, 0, 40);
        if (kind == 0)
            g_string_append_printf(text, "CPU:%u [LOST 3 EVENTS]\n", cpu);
        g_string_append_printf(text, "t-%u [00%u] d..2. 1.%06u: ", running[cpu], cpu, us);
        if (kind < 20) {
            g_string_append_printf(
                text,
                "sched_switch: prev_comm=t prev_pid=%u prev_prio=120 prev_state=%c ==> next_comm=t "
                "next_pid=%u next_prio=%u\n",
                kind == 1 ? 3 : running[cpu], "RRSSSDX"[g_rand_int_range(random, 0, 7)], tid, 100 + kind);
            running[cpu] = tid;
        } else if (kind < 37) {
            g_string_append_printf(text, "%s: comm=t pid=%u prio=120 target_cpu=%u\n",
                                   kind == 20 ? "sched_wakeup_new"
                                   : kind % 2 ? "sched_waking"
                                              : "sched_wakeup",
                                   tid, kind % 4);
        } else {
            g_string_append_printf(text, "sched_migrate_task: comm=t pid=%u prio=120 orig_cpu=0 dest_cpu=%u\n",
                                   tid, kind % 4);
        }
    }
    return g_string_free(text, FALSE);
}

static void test_random_ranges(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (guint round = 0; round < 40; round++) {
        g_autofree char *text = random_trace(random);
        TsTrace *trace = ts_test_load_text(text);
        for (guint range = 0; range < 10; range++)
            assert_adds_up(trace, random);
    }
}

static void assert_summary(TsTrace *trace, const char *expected)
{
    g_autofree char *summary = ts_trace_summary(trace);
    g_assert_cmpstr(summary, ==, expected);
}

static void test_summary(void)
{
    assert_summary(ts_test_load_fixture("ab-after.dat"), "4 CPUs · 3.31 s · 17,406 events · nothing lost");
    assert_summary(
        ts_test_load_text(TS_SWITCH(0, 1.000000, idle, 0, R, a,
                                    1) "CPU:0 [LOST 7 EVENTS]\n" TS_SWITCH(0, 2.000000, a, 1, S, idle, 0)),
        "1 CPU · 1.00 s · 2 events · 7 lost");
    const char *partly_counted = "CPU:0 [LOST 7 EVENTS]\n" TS_SWITCH(
        0, 1.000000, idle, 0, R, a, 1) "CPU:0 [LOST EVENTS]\n" TS_SWITCH(0, 2.000000, a, 1, S, idle, 0);
    assert_summary(ts_test_load_text(partly_counted), "1 CPU · 1.00 s · 2 events · more than 7 lost");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/schedule/summary", test_summary);
    g_test_add_func("/schedule/edges", test_edges);
    g_test_add_func("/schedule/contradiction", test_contradiction);
    g_test_add_func("/schedule/wakeup-on-cpu", test_wakeup_on_cpu);
    g_test_add_func("/schedule/lives", test_lives);
    g_test_add_func("/schedule/many-lives", test_many_lives);
    g_test_add_func("/schedule/lttng", test_lttng);
    g_test_add_func("/schedule/kernel-stops-first", test_kernel_stops_first);
    g_test_add_data_func("/schedule/ranges/dat", "basic.dat", test_real_ranges);
    g_test_add_data_func("/schedule/ranges/ctf", "lttng-analyses", test_real_ranges);
    g_test_add_func("/schedule/ranges/random", test_random_ranges);
    return g_test_run();
}
