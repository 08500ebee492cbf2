/* What the analyses make of our own recorder's traces. The guest tests record new ones. */
#include "model/gap-notes.h"
#include "model/scan.h"
#include "support/reports.h"

#define FIRST_RELEASE "first-release/recording.tar.xz"
#define SKIPPED_HOOKS "coverage/skipped-hooks.tar.xz"

/* The counts are babeltrace2's, and the kernel's for the task. */
static void test_first_release_opens_whole(void)
{
    TsTrace *trace = ts_test_load_fixture(FIRST_RELEASE);
    g_assert_cmpuint(ts_trace_count_events(trace), ==, 15807);
    g_assert_false(ts_trace_has_losses(trace));
    g_assert_cmpfloat(ts_covered_share(ts_trace_schedule(trace)), ==, 1);
    g_assert_cmpfloat_with_epsilon(ts_test_time_in(&ts_test_task(trace, "batch")->states, TS_SPAN_RUN),
                                   900410872, 9e6);
    g_assert_cmpuint(ts_table_n_rows(ts_test_table(trace, "passes")), ==, 2464);
    g_assert_cmpstr(ts_table_missing_command(ts_test_table(trace, "inheritance")), ==, TS_RECORD_COMMAND);
}

static void test_first_release_has_no_reasons(void)
{
    JsonObject *rows = ts_test_report(ts_test_load_fixture(FIRST_RELEASE), "passes --phase=load_balance");
    ts_assert_no_row(rows, "outcome=not-its-turn");
    ts_assert_no_row(rows, "outcome=balanced source=recorded");
    ts_assert_no_row(rows, "refused_affinity=0");
}

static void ignore(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
}

static guint count_gaps_in(TsTrace *trace, const char *event)
{
    const TsEventRule rule = {event, ignore};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    g_assert_true(ts_scan_add_rules(scan, &rule, 1, NULL));
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    return ts_coverage_gaps(coverage)->len;
}

static void test_skip_is_a_gap_in_one_event(void)
{
    TsTrace *trace = ts_test_load_fixture(SKIPPED_HOOKS);
    g_assert_cmpuint(ts_trace_count_lost(trace), ==, 51);
    g_assert_cmpuint(count_gaps_in(trace, "sys_enter_futex"), ==, 21);
    g_assert_cmpuint(count_gaps_in(trace, "sched_balance_entry"), ==, 1);
    g_assert_cmpuint(count_gaps_in(trace, "sched_switch"), ==, 0);
    g_assert_false(ts_may_have_lost_scheduling(trace));
    ts_assert_no_note(ts_test_report(trace, "tasks"), "lower bounds");
}

static void test_command_adds_the_missing_group(void)
{
    const TsTable *table = ts_test_table(ts_test_load_fixture(SKIPPED_HOOKS), "latency --from=timer");
    g_assert_cmpstr(ts_table_missing_command(table), ==,
                    TS_RECORD_COMMAND " --signals sched,irq,markers,locks,balance,timers");
}

/* Before the first throttle, a slow wake-up looks like one. */
static void test_probes_outrank_inference(void)
{
    JsonObject *rows = ts_test_report(ts_test_load_fixture("throttling/recorded-rt.tar.xz"), "throttles");
    g_assert_cmpuint(ts_test_n_rows(rows), >, 10);
    ts_assert_no_row(rows, "source=inferred");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/recordings/first-release/opens-whole", test_first_release_opens_whole);
    g_test_add_func("/recordings/first-release/has-no-reasons", test_first_release_has_no_reasons);
    g_test_add_func("/recordings/skip-is-a-gap-in-one-event", test_skip_is_a_gap_in_one_event);
    g_test_add_func("/recordings/command-adds-the-missing-group", test_command_adds_the_missing_group);
    g_test_add_func("/recordings/probes-outrank-inference", test_probes_outrank_inference);
    return g_test_run();
}
