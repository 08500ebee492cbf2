/* Each compared figure agrees with the report that tells it. */
#include "compare/compare.h"
#include "support/programs.h"
#include "support/reports.h"
#include "workload.h"

static JsonObject *compare_with_itself(const char *path)
{
    return ts_test_json(ts_test_run("compare", path, path, "--json", "--all", NULL));
}

static double figure(JsonObject *rows, const char *subject, const char *metric)
{
    return ts_test_real(ts_test_row(rows, "subject=%s metric=%s", subject, metric), "b");
}

/* The share that throttling has of a row's runnable time. */
static double throttled_share(JsonObject *row)
{
    return ts_test_real(row, "throttled_ns") / ts_test_real(row, "runnable_ns");
}

static void test_tasks_and_groups(void)
{
    const char *path = ts_test_fixture("throttling/quota.dat");
    TsTrace *trace = ts_test_load(path);
    JsonObject *rows = compare_with_itself(path);
    JsonObject *task = ts_test_row(ts_test_report(trace, "tasks --by=comm"), "comm=api-1");
    g_assert_cmpfloat(figure(rows, "api-1", "wait_max_ns"), ==, ts_test_real(task, "wait_max_ns"));
    g_assert_cmpfloat_with_epsilon(figure(rows, "api-1", "throttled_ns_per_s") /
                                       figure(rows, "api-1", "runnable_ns_per_s"),
                                   throttled_share(task), 1e-9);
    JsonObject *batch = ts_test_row(ts_test_report(trace, "tasks --by=comm"), "comm=batch");
    ts_assert_near(batch, "run_ns", figure(rows, "batch", "run_ns_per_wakeup") * ts_test_real(batch, "wakeups"),
                   1e6);

    JsonObject *group = ts_test_row_at(ts_test_report(trace, "tasks --by=cgroup --comm=api-*"), 0);
    const char *cgroup = ts_test_string(group, "cgroup");
    g_assert_cmpfloat(figure(rows, cgroup, "cgroup.wait_max_ns"), ==, ts_test_real(group, "wait_max_ns"));
    g_assert_cmpfloat(figure(rows, cgroup, "cgroup.throttled_ns_per_s"), >,
                      2 * figure(rows, "api-1", "throttled_ns_per_s"));
}

/* The tasks of write_run() as threads of the first, by the column that ftrace has for that. */
static const char *write_process(double work_us)
{
    const char *path =
        write_run("threads", &(Workload){.tasks = {{"server", 100}, {"helper", work_us}, {"lone", 300}}});
    g_autoptr(GRegex) threads = g_regex_new("^\\w+-10[01] ", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GRegex) lone = g_regex_new("^lone-102 ", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *some = g_regex_replace(threads, ts_test_contents(path), -1, 0, "\\0(    100) ", 0, NULL);
    g_autofree char *all = g_regex_replace(lone, some, -1, 0, "\\0(    102) ", 0, NULL);
    return ts_test_file("process", all, -1);
}

static void test_processes(void)
{
    JsonObject *rows =
        ts_test_json(ts_test_run("compare", write_process(900), write_process(1900), "--json", "--all", NULL));
    ts_assert_near(ts_test_row(rows, "subject=server metric=process.run_ns_per_s significant=true"),
                   "change_pct", 100, 1);
    ts_assert_row(rows, "subject=server metric=run_ns_per_s significant=false");
    ts_assert_no_row(rows, "subject=lone metric=process.run_ns_per_s");
}

static void test_latency_from_the_timer(void)
{
    const char *path = ts_test_fixture("waits/timers-and-inheritance.txt.xz");
    JsonObject *rows = compare_with_itself(path);
    JsonObject *report =
        ts_test_row(ts_test_report(ts_test_load(path), "latency --from=timer"), "comm=pi-high");
    g_assert_cmpfloat(figure(rows, "pi-high", "timer_latency_max_ns"), ==, ts_test_real(report, "max_ns"));
    g_assert_cmpfloat(figure(rows, "pi-high", "timer_latency_p50_ns"), ==, ts_test_real(report, "p50_ns"));
}

/* The fixture up to the last time that `waker` wakes pi-high, which then waits for ever. */
static const TsTestRun *limit_starved_after(const char *waker)
{
    const char *path = ts_test_fixture("waits/timers-and-inheritance.txt.xz");
    g_autofree char *pattern =
        g_strdup_printf("(?s:.*)%s.*sched_waking: +comm=pi-high.*\n(?:(?!.*sched_switch).*\n)*", waker);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_assert_true(g_regex_match(regex, ts_test_contents(path), 0, &match));
    g_autofree char *start = g_match_info_fetch(match, 0);
    const char *starved =
        ts_test_join((const char *const[]){start, "pi-low-128 [001] 99.000000000: tick: n=1\n", NULL});
    return ts_test_run("compare", path, starved, "--json", "--fail-if", "pi-high:timer_latency_max_ns>1s",
                       NULL);
}

static void test_timer_wakes_a_starved_task(void)
{
    ts_assert_row(ts_test_parse(limit_starved_after("hrtimer_expire_entry.*\n")->out),
                  "verdict=failed b_at_least=true");
    ts_assert_row(ts_test_parse(limit_starved_after("sched_pi_setprio.*\n")->out), "verdict=inconclusive");
}

static void test_slower_slice(void)
{
    const char *a = write_run("a", &(Workload){.tasks = {{"server", 1000, .marks = TRUE}}});
    const char *b = write_run("b", &(Workload){.tasks = {{"server", 1500, .marks = TRUE}}});
    const TsTestRun *run = ts_test_run("compare", a, b, "--json", NULL);
    ts_assert_row(
        ts_test_json(run),
        "subject=job metric=slices.duration_p50_ns a=1000000 b=1500000 significant=true cause=server ran");
}

/* No request before the twelfth is slow, and the slowest of all waits for a delayed ACK. */
static void test_part_of_the_path(void)
{
    const char *path = ts_test_fixture("paths/chain.dat");
    TsTrace *trace = ts_test_load(path);
    JsonObject *slowest = ts_test_row_at(ts_test_report(trace, "slices"), 0);
    g_autoptr(TsQuery) whole = ts_query_new(trace);
    g_autoptr(TsQuery) start = ts_query_new(trace);
    JsonObject *first_slow = ts_test_row(ts_test_report(trace, "slices"), "name=request 12");
    ts_query_set_range(start, trace, start->range.begin, ts_test_int(first_slow, "ts_ns") - 1);
    ts_options_set(whole->options, TS_COMPARE_LIMITS_OPTION, "request:slices.duration_max_ns>10ms");
    g_autoptr(TsTable) table =
        ts_compare_sides((TsComparedSide[]){{.trace = trace, .query = start}, {.trace = trace, .query = whole}},
                         whole->options, NULL, NULL);
    JsonObject *row = ts_test_row(ts_test_result(table), "subject=request metric=slices.duration_max_ns");
    g_assert_cmpfloat(ts_test_real(row, "b"), ==, ts_test_real(slowest, "duration_ns"));
    ts_assert_has_text(ts_test_string(row, "cause"), "slept until a timer");
}

/* B waits and works longer every time but once. */
static void test_one_instance_against_the_rest(void)
{
    const char *a = write_run("a", &(Workload){.tasks = {{"server", 1000, 900, .burst_us = 60000}}});
    const char *b = write_run("b", &(Workload){.tasks = {{"server", 1200, .later_us = 40}}});
    JsonObject *rows = ts_test_json(ts_test_run("compare", a, b, "--json", "--all", NULL));
    ts_assert_row(rows, "subject=server metric=wait_max_ns a=900000 b=80000 significant=false");
    ts_assert_row(rows, "subject=server metric=run_ns_per_wakeup significant=false p_value=1");
    ts_assert_row(rows, "subject=server metric=wake_latency_p50_ns significant=true");
}

static void test_markdown(void)
{
    const char *a = write_run("a_*", &(Workload){.tasks = {{"a|<b>*@c`", 1000}}});
    const char *b = write_run("b", &(Workload){.tasks = {{"a|<b>*@c`", 2000}}});
    const char *text = ts_test_run("compare", a, b, "--markdown", "--fail-if", "run_ns_per_s>10%", NULL)->out;
    g_assert_true(g_regex_match_simple("^\\| Subject +\\| Metric .*\\|\n\\|-+\\|-+\\|-+:\\|", text, 0, 0));
    ts_assert_has_text(text, "| a\\|\\<b\\>\\*@&#8288;c\\` | Running ");
    ts_assert_has_text(text, "\nA is a\\_\\*. B is b.\n");
    ts_assert_has_text(text, "\nFailed: “run_ns_per_s\\>10%”");
    g_assert_null(strchr(ts_test_run("compare", b, b, "--markdown", NULL)->out, '|'));
    ts_assert_fails(ts_test_run("compare", a, b, "--markdown", "--json", NULL), 2, "--markdown");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/metrics/tasks-and-groups", test_tasks_and_groups);
    g_test_add_func("/metrics/processes", test_processes);
    g_test_add_func("/metrics/latency-from-the-timer", test_latency_from_the_timer);
    g_test_add_func("/metrics/timer-wakes-a-starved-task", test_timer_wakes_a_starved_task);
    g_test_add_func("/metrics/slower-slice", test_slower_slice);
    g_test_add_func("/metrics/part-of-the-path", test_part_of_the_path);
    g_test_add_func("/metrics/one-instance-against-the-rest", test_one_instance_against_the_rest);
    g_test_add_func("/metrics/markdown", test_markdown);
    return g_test_run();
}
