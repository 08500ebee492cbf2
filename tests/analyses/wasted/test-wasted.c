#include "support/lines.h"
#include "support/reports.h"

#include "analyses/wasted/waiting-tasks.h"

#define LENGTH(ms, cpu, n) TS_MS_LINE(ms, cpu, "sched_update_nr_running: cpu=" #cpu " change=1 nr_running=" #n)

/* Tasks 8 and 9 queue behind 7 on CPU 0, while CPUs 1 and 2 idle. */
#define CROWD                                                                                    \
    TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(000, 1, 5, S, 0), TS_MS_SWITCH(000, 2, 6, S, 0), \
        TS_MS_WAKE(010, 0, 8), TS_MS_WAKE(020, 0, 9), TS_MS_SWITCH(030, 0, 7, S, 8),             \
        TS_MS_MIGRATE(040, 1, 9, 0, 1), TS_MS_SWITCH(040, 1, 0, R, 9), TS_MS_WAKE(050, 0, 7),    \
        TS_MS_SWITCH(055, 0, 8, S, 7), TS_MS_TICK(100, 0)

static void test_episodes(void)
{
    TsTrace *trace = ts_test_load_text(CROWD);
    JsonObject *rows = ts_test_report(trace, "wasted");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 2);
    g_assert_true(ts_test_row_at(rows, 0) ==
                  ts_test_row(rows, "ts_ns=1010000000 duration_ns=30000000 wasted_ns=40000000 idle_cpus=[1,2] "
                                    "waiting_tids=[8,9] crowded_cpus=[0] one_cpu_tids=[8,9]"));
    ts_assert_row(rows, "ts_ns=1050000000 wasted_ns=5000000 idle_cpus=[2] waiting_tids=[7]");
    ts_assert_note(rows, "Affinity is not in the trace");

    ts_assert_row(ts_test_report(trace, "wasted --begin=+25ms --end=+35ms"),
                  "ts_ns=1025000000 wasted_ns=15000000");
    ts_assert_no_row(ts_test_report(trace, "wasted --tid=7"), "ts_ns=1010000000");
    ts_assert_no_row(ts_test_report(trace, "wasted --cpu=1"), "ts_ns=1050000000");
}

static void test_affinity(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_text(TS_MS_LINE(000, 0, "sched_task_affinity: pid=8 cpus=0"),
                                         TS_MS_LINE(000, 0, "sched_task_affinity: pid=9 cpus=0-1"),
                                         TS_MS_LINE(000, 0, "sched_task_affinity: pid=7 cpus=0,1"), CROWD),
                       "wasted");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 1);
    ts_assert_row(rows, "ts_ns=1020000000 wasted_ns=20000000 waiting_tids=[9]");
}

static void test_unknown_is_not_idle(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_WAKE(010, 0, 8),
                                         TS_MS_SWITCH(020, 1, 5, S, 0), TS_MS_SWITCH(030, 0, 7, S, 8)),
                       "wasted");
    ts_assert_row(rows, "ts_ns=1020000000 wasted_ns=10000000");
}

static void test_recorded_outranks(void)
{
    JsonObject *rows = ts_test_report(
        ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(000, 1, 5, S, 0), LENGTH(000, 1, 0),
                          LENGTH(010, 0, 3), LENGTH(090, 0, 1), TS_MS_TICK(100, 0)),
        "wasted");
    ts_assert_row(rows, "ts_ns=1010000000 wasted_ns=80000000 idle_cpus=[1] waiting_tids=null");
    ts_assert_note(rows, "disagree");
}

/* In the short form of `trace-cmd report`. Task N is named tN. */
static void append_switch(GString *text, guint second, guint cpu, guint from, char state, guint to)
{
    g_string_append_printf(text, "t%u-%u [%03u] %u.000000: sched_switch: t%u:%u [120] %c ==> t%u:%u [120]\n",
                           from, from, cpu, second, from, from, state, to, to);
}

static void append_length(GString *text, guint second, guint cpu, guint length)
{
    g_string_append_printf(text,
                           "t-1 [%03u] %u.000000: sched_update_nr_running: cpu=%u change=1 nr_running=%u\n",
                           cpu, second, cpu, length);
}

/* Each of 48 CPUs has a task. For two seconds the last CPU is idle while the first has two. The kernel is one
 * whose states are shifted: idle leaves in S, and a task that sleeps in D. */
static void test_imbalance_among_many_cpus(void)
{
    g_autoptr(GString) text = g_string_new("cpus=48\n");
    for (guint cpu = 0; cpu < 48; cpu++) {
        append_length(text, 1, cpu, 1);
        append_switch(text, 1, cpu, 0, 'S', 100 + cpu);
    }
    append_length(text, 2, 47, 0);
    append_switch(text, 2, 47, 147, 'D', 0);
    append_length(text, 3, 0, 2);
    g_string_append(text, "t100-100 [000] 3.000000: sched_wakeup: t147:147 [120] success=1 CPU:000\n");
    append_length(text, 5, 0, 1);
    append_switch(text, 5, 0, 100, 'D', 147);
    for (guint cpu = 0; cpu < 47; cpu++) {
        append_length(text, 6, cpu, 0);
        append_switch(text, 6, cpu, cpu ? 100 + cpu : 147, 'D', 0);
    }

    JsonObject *rows = ts_test_report(ts_test_load_text(text->str), "wasted");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 1);
    ts_assert_row(rows, "ts_ns=3000000000 duration_ns=2000000000 idle_cpus=[47] crowded_cpus=[0]");
    ts_assert_note(rows, "equal them 100.0");
    ts_assert_no_note(rows, "delayed dequeue");
}

/* Task 8 waits from 10 ms to 11. Task 7 then sleeps, but is counted until 40 ms. */
#define DELAYED(wake)                                                                                   \
    LENGTH(000, 0, 1), TS_MS_SWITCH(000, 0, 0, R, 7), LENGTH(000, 1, 0), TS_MS_SWITCH(000, 1, 5, S, 0), \
        LENGTH(010, 0, 2), wake, TS_MS_SWITCH(011, 0, 7, S, 8), LENGTH(040, 0, 1), LENGTH(100, 0, 0),   \
        TS_MS_SWITCH(100, 0, 8, S, 0)

static void test_delayed_dequeue(void)
{
    TsTrace *trace = ts_test_load_text(DELAYED(TS_MS_WAKE(010, 0, 8)));
    JsonObject *rows = ts_test_report(trace, "wasted");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 1);
    ts_assert_row(rows, "ts_ns=1010000000 wasted_ns=1000000 waiting_tids=[8]");
    const TsCounter *length = ts_queue_lengths(trace, NULL)->cpus->pdata[0];
    g_assert_cmpfloat(ts_counter_at(length, TS_SECOND + 20 * TS_MS), ==, 1);
    ts_assert_row(ts_test_report(trace, "samples --cpu=0 --signal=nr_running --step=10ms"),
                  "ts_ns=1020000000 value=2");

    ts_assert_row(ts_test_report(ts_test_load_text(DELAYED(TS_MS_TICK(010, 0))), "wasted"),
                  "wasted_ns=1000000");
}

static void test_delayed_dequeue_without_switches(void)
{
#define LENGTHS_ALONE(release) \
    ts_test_load_text("# os release : " release "\n", LENGTH(000, 1, 0), LENGTH(010, 0, 2), LENGTH(040, 0, 1))
    ts_assert_row(ts_test_report(LENGTHS_ALONE("6.1.0"), "wasted"), "wasted_ns=30000000");
    const TsTable *table = ts_test_table(LENGTHS_ALONE("6.12.0"), "wasted");
    g_assert_cmpuint(ts_table_n_rows(table), ==, 0);
    ts_assert_has_text(ts_table_missing_events(table), "sched_switch");
}

static void test_length_ends_at_a_gap(void)
{
#define CROWDED_BESIDE_IDLE                                                                             \
    LENGTH(000, 0, 1), TS_MS_SWITCH(000, 0, 0, R, 7), LENGTH(000, 1, 0), TS_MS_SWITCH(000, 1, 5, S, 0), \
        LENGTH(000, 2, 1), TS_MS_SWITCH(000, 2, 0, R, 6), LENGTH(010, 0, 2)
    ts_assert_row(
        ts_test_report(ts_test_load_text(CROWDED_BESIDE_IDLE, TS_MS_TICK(020, 1), "CPU:1 [LOST 9 EVENTS]\n",
                                         TS_MS_TICK(050, 1), LENGTH(090, 0, 1)),
                       "wasted"),
        "ts_ns=1010000000 wasted_ns=10000000");
    /* CPU 2 may have taken the task from CPU 0, and the next length shows that it did. */
    ts_assert_row(
        ts_test_report(ts_test_load_text(CROWDED_BESIDE_IDLE, TS_MS_TICK(020, 2), "CPU:2 [LOST 9 EVENTS]\n",
                                         TS_MS_TICK(050, 2), LENGTH(090, 0, 0)),
                       "wasted"),
        "ts_ns=1010000000 wasted_ns=10000000");
    ts_assert_row(
        ts_test_report(ts_test_load_text(CROWDED_BESIDE_IDLE, TS_MS_TICK(020, 2), "CPU:2 [LOST 9 EVENTS]\n",
                                         TS_MS_TICK(050, 2), LENGTH(090, 0, 1)),
                       "wasted"),
        "ts_ns=1010000000 wasted_ns=80000000");
}

static void test_picked_episode(void)
{
    TsTrace *trace = ts_test_load_text(CROWD, TS_MS_LINE(012, 1, "load_balance_entry: this_cpu=1"),
                                       TS_MS_LINE(013, 1, "load_balance_exit: ret=0x0"));
    const TsReport *report = ts_report_find("wasted");
    g_autoptr(GPtrArray) charts = ts_table_charts(ts_test_table(trace, "wasted"), 0);
    g_assert_cmpuint(charts->len, ==, 3);
    const TsChart *tasks = charts->pdata[0];
    g_assert_cmpstr(tasks->column_labels[0], ==, "t8 (8), only seen on CPU 0");
    g_assert_cmpfloat(tasks->values[0], ==, 20 * TS_MS);
    g_assert_cmpfloat(((const TsChart *)charts->pdata[1])->values[1], ==, 30 * TS_MS);
    ts_assert_has_text(((const TsChart *)charts->pdata[2])->note, "0 tasks");
    ts_assert_has_text(ts_test_hover(ts_test_lane(trace, TS_TRACE_SUBJECT, "wasted", NULL), 0),
                       "Idle CPUs: 1–2");

    g_autoptr(GArray) findings = g_array_new(FALSE, FALSE, sizeof(TsFinding));
    report->find(report, trace, findings, NULL);
    g_assert_cmpuint(findings->len, ==, 1);
    g_autofree char *text = g_array_index(findings, TsFinding, 0).text;
    ts_assert_has_text(text, "40.0 ms");
    g_assert_cmpint(g_array_index(findings, TsFinding, 0).target.range.begin, ==, TS_SECOND + 10 * TS_MS);
}

/* The definition, asked of the model at one moment. */
static guint count_wasted_cores(const TsSchedule *schedule, gint64 time)
{
    guint n_idle = 0;
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        n_idle += schedule->cpus[cpu].values[ts_spans_at(&schedule->cpus[cpu], time)].kind == TS_SPAN_NONE;
    guint n_waiting = 0;
    for (guint i = 0; i < schedule->n_tasks; i++) {
        const TsSpans *states = &schedule->tasks[i]->states;
        const guint span = ts_spans_at(states, time);
        n_waiting += span != TS_NO_SPAN && ts_span_is_runnable(states->values[span]) &&
                     states->values[span].ref < schedule->n_cpus &&
                     ts_schedule_owner(schedule, states->values[span].ref, time);
    }
    return MIN(n_idle, n_waiting);
}

static void test_against_the_definition(void)
{
    TsTrace *trace = ts_test_load_fixture("ab-after.dat");
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsWasted *wasted = ts_wasted(trace, NULL);
    guint n_wasteful = 0;
    for (gint64 time = schedule->begin; time < schedule->end; time += 300007) {
        const guint expected = count_wasted_cores(schedule, time);
        g_assert_cmpfloat(ts_counter_at(wasted->cores, time), ==, expected);
        g_autoptr(GArray) tasks = ts_wasted_waiting_tasks(wasted, time, time + 1);
        g_autoptr(GArray) idle = ts_wasted_idle_cpus(wasted, time, time + 1);
        g_assert_cmpuint(MIN(tasks->len, idle->len), ==, expected);
        n_wasteful += expected > 0;
    }
    g_assert_cmpuint(n_wasteful, >, 100);
}

static gboolean has_task(const GArray *shares, guint task)
{
    TS_FOR_EACH (const TsShare, share, shares)
        if (share->index == task)
            return TRUE;
    return FALSE;
}

static void test_chosen_task(void)
{
    TsTrace *trace = ts_test_load_fixture("ab-after.dat");
    const TsWasted *wasted = ts_wasted(trace, NULL);
    guint n_met = 0;
    for (guint task = 0; task < wasted->schedule->n_tasks; task++) {
        guint expected = 0;
        for (guint i = 0; i < wasted->episodes->n; i++) {
            const TsSlice *episode = &wasted->episodes->items[i];
            g_autoptr(GArray) tasks = ts_wasted_waiting_tasks(wasted, episode->begin, episode->end);
            expected += has_task(tasks, task);
        }
        const TsTable *table = ts_test_table(trace, "wasted --tid=%d", wasted->schedule->tasks[task]->tid);
        g_assert_cmpuint(ts_table_n_rows(table), ==, expected);
        n_met += expected;
    }
    g_assert_cmpuint(n_met, >, 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wasted/episodes", test_episodes);
    g_test_add_func("/wasted/affinity", test_affinity);
    g_test_add_func("/wasted/unknown-is-not-idle", test_unknown_is_not_idle);
    g_test_add_func("/wasted/recorded-outranks", test_recorded_outranks);
    g_test_add_func("/wasted/imbalance-among-many-cpus", test_imbalance_among_many_cpus);
    g_test_add_func("/wasted/delayed-dequeue", test_delayed_dequeue);
    g_test_add_func("/wasted/delayed-dequeue-without-switches", test_delayed_dequeue_without_switches);
    g_test_add_func("/wasted/length-ends-at-a-gap", test_length_ends_at_a_gap);
    g_test_add_func("/wasted/picked-episode", test_picked_episode);
    g_test_add_func("/wasted/against-the-definition", test_against_the_definition);
    g_test_add_func("/wasted/chosen-task", test_chosen_task);
    return g_test_run();
}
