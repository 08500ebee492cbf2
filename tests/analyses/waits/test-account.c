#include "analyses/paths/path.h"
#include "analyses/waits/causes.h"
#include "support/lines.h"
#include "support/reports.h"

#define N_ROUNDS 150

typedef struct {
    gint64 reached;
    gint64 ns[TS_CAUSE_ASLEEP + 1];
} Tally;

static void add_part(gpointer state, const TsPart *part)
{
    Tally *tally = state;
    g_assert_cmpint(part->range.begin, ==, tally->reached);
    g_assert_cmpint(part->range.end, >, part->range.begin);
    tally->reached = part->range.end;
    tally->ns[part->kind] += ts_range_length(part->range);
}

static TsRange random_range(const TsSchedule *schedule, GRand *random)
{
    const TsRange whole = {schedule->begin, schedule->end};
    const double start = g_rand_double_range(random, -0.05, 1);
    return (TsRange){ts_range_at(whole, start),
                     ts_range_at(whole, start + pow(10, g_rand_double_range(random, -4, 0)))};
}

static void test_parts_add_up(gconstpointer fixture)
{
    TsTrace *trace = ts_test_load_fixture(fixture);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    for (guint round = 0; round < N_ROUNDS; round++) {
        const guint task = g_rand_int_range(random, 0, schedule->n_tasks);
        const TsRange range = random_range(schedule, random);
        Tally account = {range.begin};
        Tally path = {range.begin};
        ts_account(ts_accounts(trace, NULL), task, range, (TsPartSink){add_part, &account});
        ts_path(ts_paths(trace, NULL), task, range, (TsPartSink){add_part, &path}, NULL);
        g_assert_cmpint(account.reached, ==, range.end);
        g_assert_cmpint(path.reached, ==, range.end);

        const TsSpanTotals states = ts_spans_totals(&schedule->tasks[task]->states, range.begin, range.end);
        g_assert_cmpint(account.ns[TS_CAUSE_ASLEEP], ==, states.ns[TS_SPAN_SLEEP] + states.ns[TS_SPAN_BLOCKED]);
        g_assert_cmpint(account.ns[TS_CAUSE_RUNNING], <=, states.ns[TS_SPAN_RUN] + states.ns[TS_SPAN_OPEN_RUN]);
        g_assert_cmpint(path.ns[TS_CAUSE_RUNNING], >=, account.ns[TS_CAUSE_RUNNING]);
    }
}

static void test_waits_hold_all_runnable_time(gconstpointer fixture)
{
    TsTrace *trace = ts_test_load_fixture(fixture);
    const TsSchedule *schedule = ts_trace_schedule(trace);
    const TsWaits *all = ts_waits(trace, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    guint n_finished = 0;
    for (guint task = 0; task < schedule->n_tasks; task++) {
        const TsSpans *states = &schedule->tasks[task]->states;
        g_autoptr(GArray) waits = TS_ARRAY_OF(TsWait);
        ts_waits_list(all, task, (TsRange){schedule->begin, schedule->end}, waits);
        const TsRange part = random_range(schedule, random);
        gint64 runnable = 0;
        gint64 reached = schedule->begin;
        guint n_in_part = 0;
        TS_FOR_EACH (const TsWait, wait, waits) {
            Tally tally = {wait->range.begin};
            ts_account_wait(ts_accounts(trace, NULL), wait, (TsPartSink){add_part, &tally});
            g_assert_cmpint(tally.reached, ==, wait->range.end);
            const TsSpanTotals within =
                ts_spans_totals(states, MAX(reached, wait->range.begin), MAX(reached, wait->range.end));
            runnable += within.ns[TS_SPAN_WAKING] + within.ns[TS_SPAN_PREEMPTED];
            reached = MAX(reached, wait->range.end);
            n_finished +=
                wait->wakeup >= schedule->wakeups && wait->wakeup < schedule->wakeups + schedule->n_wakeups;
            n_in_part += wait->range.begin <= part.end && wait->range.end >= part.begin;
        }
        const TsSpanTotals whole = ts_spans_totals(states, schedule->begin, schedule->end);
        g_assert_cmpint(runnable, ==, whole.ns[TS_SPAN_WAKING] + whole.ns[TS_SPAN_PREEMPTED]);
        ts_waits_list(all, task, part, g_array_set_size(waits, 0));
        g_assert_cmpuint(waits->len, ==, n_in_part);
    }
    g_assert_cmpuint(n_finished, ==, schedule->n_wakeups);
}

static void test_kinds_of_wait(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_MS_SWITCH(000, 0, 0, R, 1)
        TS_MS_WAKE(005, 0, 2)
        TS_MS_SWITCH(010, 0, 1, R, 2)
        TS_MS_SWITCH(098, 0, 2, R, 1)
        TS_MS_TICK(130, 0));
    // clang-format on
    JsonObject *waits = ts_test_report(trace, "waits");
    g_assert_true(
        ts_test_row(waits, "tid=1 wait_ns=88000000 after=preemption open=false cause=task culprit_tid=2") ==
        ts_test_row_at(waits, 0));
    ts_assert_row(waits, "tid=2 wait_ns=32000000 after=preemption open=true culprit_tid=1");
    ts_assert_row(waits, "tid=2 wait_ns=5000000 after=wakeup open=false");
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "waits --min=6ms --max=40ms")), ==, 1);

    JsonObject *preempted = ts_test_report(trace, "explain --tid=1 --at=1.050");
    ts_assert_row(preempted, "cause=task tid=2 ns=88000000");
    ts_assert_no_note(preempted, "not waiting");
    ts_assert_note(ts_test_report(trace, "explain --tid=2"), "waited at least 32.0 ms");
}

static void test_less_urgent_task(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_MS_SWITCH_TO_PRIO(000, 0, 0, R, 1, 19)
        TS_MS_LINE(010, 0, "sched_switch: prev_comm=t1 prev_pid=1 prev_prio=19 prev_state=R ==> next_comm=t2 next_pid=2 next_prio=120")
        TS_MS_SWITCH_TO_PRIO(060, 0, 2, S, 1, 19)
        TS_MS_WAKE(061, 0, 3));
    // clang-format on
    JsonObject *explained = ts_test_report(trace, "explain --tid=1");
    ts_assert_row(explained, "description=t2 was running (nice 0, less urgent)");
    ts_assert_note(explained, "the less urgent t2 kept it out for 50.0 ms");

    // clang-format off
    TsTrace *raised = ts_test_load_text(
        TS_MS_SWITCH(000, 0, 0, R, 2)
        TS_MS_LINE(010, 0, "sched_wakeup: comm=t1 pid=1 prio=19 target_cpu=000")
        TS_MS_LINE(060, 0, "sched_switch: prev_comm=t2 prev_pid=2 prev_prio=9 prev_state=S ==> next_comm=t1 next_pid=1 next_prio=19"));
    // clang-format on
    ts_assert_row(ts_test_report(raised, "explain --tid=1"), "description=t2 was running");
}

static void test_shared_queue(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_MS_SWITCH(000, 0, 0, R, 1)
        TS_MS_LINE(001, 0, "sched_ext_event: name SCX_EV_REFILL_SLICE_DFL delta 1")
        TS_MS_WAKE(005, 0, 2)
        TS_MS_SWITCH(020, 0, 1, S, 2));
    // clang-format on
    ts_assert_row(ts_test_report(trace, "waits"), "tid=2 cause=task culprit_tid=null");
    ts_assert_note(ts_test_report(trace, "explain --tid=2"), "queue may be shared");
}

/* The worker's wait is the longest after a wake-up, and matters least. */
static void test_findings_go_by_harm(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, starved, 1, R, hog, 2)
        TS_SWITCH(1, 1.000000, idle, 0, R, busy, 3)
        TS_WAKE(sched_wakeup, 1.010000, kworker/1:0, 4, 1)
        TS_SWITCH(1, 1.030000, busy, 3, S, kworker/1:0, 4)
        TS_LINE(kworker/1:0, 4, 1, 1.040000, "sched_wakeup: comm=control pid=5 prio=19 target_cpu=001")
        TS_HEAD("kworker/1:0-4", 1, "d..2.", 1.040800) TS_SWITCHES(kworker/1:0, 4, S, control, 5, 19)
        TS_SWITCH(0, 1.900000, hog, 2, S, starved, 1));
    // clang-format on
    JsonObject *findings = ts_test_where(ts_test_report(trace, "overview"), "kind=finding");
    g_assert_cmpstr(ts_test_string(ts_test_row_at(findings, 0), "text"), ==,
                    "starved waited 900 ms for CPU 0, mostly behind hog");
    ts_assert_has_text(ts_test_string(ts_test_row_at(findings, 1), "text"), "control waited 800 µs");
    ts_assert_has_text(ts_test_string(ts_test_row_at(findings, 2), "text"), "kworker/1:0 waited 20.0 ms");
}

static void test_example_leads_with_its_users(void)
{
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "..", "data", "example.trace", NULL);
    JsonObject *findings = ts_test_where(ts_test_report(ts_test_load(path), "overview"), "kind=finding");
    ts_assert_has_text(ts_test_string(ts_test_row_at(findings, 0), "text"), "audio-mixer waited 11.6 ms");
    ts_assert_has_text(ts_test_string(ts_test_row_at(findings, 1), "text"), "compositor waited 49.9 ms");
}

int main(int argc, char **argv)
{
    static const char *const fixtures[] = {
        "basic.dat",
        "paths/chain.dat",
        "cobalt/workload.dat",
        "realtime/preempt-rt.dat",
        "lttng-analyses",
        "coverage/lost-midstream.dat",
        "coverage/hotplug.dat",
        "coverage/perf-one-process.txt",
        "coverage/lttng-snapshot.tar.xz",
    };
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        g_autofree char *sums = g_strconcat("/account/parts-add-up/", fixtures[i], NULL);
        g_autofree char *waits = g_strconcat("/account/waits-hold-all-runnable-time/", fixtures[i], NULL);
        g_test_add_data_func(sums, fixtures[i], test_parts_add_up);
        g_test_add_data_func(waits, fixtures[i], test_waits_hold_all_runnable_time);
    }
    g_test_add_func("/account/kinds-of-wait", test_kinds_of_wait);
    g_test_add_func("/account/less-urgent-task", test_less_urgent_task);
    g_test_add_func("/account/shared-queue", test_shared_queue);
    g_test_add_func("/account/findings-go-by-harm", test_findings_go_by_harm);
    g_test_add_func("/account/example-leads-with-its-users", test_example_leads_with_its_users);
    return g_test_run();
}
