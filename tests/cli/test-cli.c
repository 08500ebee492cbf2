#include "support/programs.h"

static const char *trace;

static void test_info(void)
{
    JsonObject *info = ts_test_json(ts_test_run("info", trace, "--json", NULL));
    g_assert_cmpstr(ts_test_string(info, "format"), ==, "dat");
    g_assert_cmpint(ts_test_int(info, "events"), ==, 17406);
    g_assert_cmpint(ts_test_int(info, "cpus"), ==, 4);
    g_assert_cmpint(ts_test_int(json_object_get_object_member(info, "event_counts"), "sched_switch"), ==, 3074);
    g_assert_cmpuint(json_array_get_length(json_object_get_array_member(info, "warnings")), ==, 0);
    g_assert_nonnull(strstr(ts_test_run("info", trace, NULL)->out, "17,406"));
}

static void test_tasks(void)
{
    JsonObject *duty10 =
        ts_test_row(ts_test_json(ts_test_run("report", "tasks", trace, "--json", NULL)), "tid=393");
    g_assert_cmpint(ts_test_int(duty10, "run_ns"), ==, 299136810);
    g_assert_cmpint(ts_test_int(duty10, "switch_ins"), ==, 92);
    g_assert_cmpint(ts_test_int(duty10, "wakeups"), ==, 76);
    g_assert_cmpint(ts_test_int(duty10, "wake_latency_max_ns"), ==, 20975230);
}

static gint64 sum_in(const char *report, const char *key, const char *option, const char *time)
{
    return ts_test_sum(ts_test_json(ts_test_run("report", report, trace, "--json", option, time, NULL)), key);
}

static void test_ranges_add_up(void)
{
    static const char *const totals[][2] = {
        {"cpus", "busy_ns"},  {"latency", "total_ns"}, {"sleeps", "total_ns"},  {"wakers", "total_ns"},
        {"irqs", "total_ns"}, {"idle", "total_ns"},    {"migrations", "count"}, {"wasted", "wasted_ns"}};
    for (guint i = 0; i < G_N_ELEMENTS(totals); i++)
        g_assert_cmpint(sum_in(totals[i][0], totals[i][1], "--end", "+1.5s") +
                            sum_in(totals[i][0], totals[i][1], "--begin", "+1.5s"),
                        ==, sum_in(totals[i][0], totals[i][1], "--begin", "+0s"));

    JsonObject *before = ts_test_row(
        ts_test_json(ts_test_run("report", "tasks", trace, "--json", "--end", "+1.5s", NULL)), "tid=393");
    JsonObject *after = ts_test_row(
        ts_test_json(ts_test_run("report", "tasks", trace, "--json", "--begin", "+1.5s", NULL)), "tid=393");
    g_assert_cmpint(ts_test_int(before, "run_ns") + ts_test_int(after, "run_ns"), ==, 299136810);
    g_assert_cmpint(ts_test_int(before, "wakeups") + ts_test_int(after, "wakeups"), ==, 76);
}

static void test_filter_sort_limit(void)
{
    const TsTestRun *run = ts_test_run("report", "tasks", trace, "--csv", "--comm", "duty*", "--sort",
                                       "run_ns:asc", "--limit", "1", NULL);
    g_auto(GStrv) lines = g_strsplit(run->out, "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 3);
    g_assert_true(g_str_has_prefix(lines[1], "393,duty10,"));
}

static void test_unusable_input(void)
{
    ts_assert_fails(ts_test_run("info", "/no/such.dat", NULL), 1, "“/no/such.dat”: No such file");
    ts_assert_fails(ts_test_run("info", ts_test_file("empty", "", 0), NULL), 1, "empty”: the file is empty");
    ts_assert_fails(ts_test_run("info", ts_test_file("\033[2J", "\x89PNG\r\n", -1), NULL), 1,
                    "\\x1b[2J”: it is not");
}

static void test_wrong_usage(void)
{
    ts_assert_fails(ts_test_run("infoo", trace, NULL), 2, "infoo");
    ts_assert_fails(ts_test_run("info", NULL), 2, "timeslice info TRACE");
    ts_assert_fails(ts_test_run("report", "nothing", trace, NULL), 2, "nothing");
    ts_assert_fails(ts_test_run("report", "tasks", trace, "--cpu", "3-1", NULL), 2, "3-1");
    ts_assert_fails(ts_test_run("report", "tasks", trace, "--sort", "size", NULL), 2, "run_ns");
    ts_assert_fails(ts_test_run("report", "tasks", trace, "--end", "1.5", NULL), 2, "outside the trace");
    ts_assert_fails(ts_test_run("report", "tasks", trace, "--json", "--csv", NULL), 2, "either");
}

static void test_help(void)
{
    g_assert_nonnull(strstr(ts_test_run("--help", NULL)->out, "compare"));
    g_assert_true(g_str_has_prefix(ts_test_run("--version", NULL)->out, "timeslice "));
    g_assert_nonnull(strstr(ts_test_run("report", "latency", "--help", NULL)->out, "--by"));
}

static void test_no_scheduling_events(void)
{
    const TsTestRun *run =
        ts_test_run("report", "cpus", ts_test_file("t", "a-1 [000] 1.000000: tick: n=1\n", -1), "--json", NULL);
    g_assert_true(ts_test_is_null(ts_test_row(ts_test_json(run), "cpu=0"), "busy_ns"));
    ts_assert_has_text(run->err, "sched_switch");
}

static void test_idle_filters(void)
{
    const TsTestRun *run = ts_test_run("report", "latency", trace, "--comm", "duty1", NULL);
    g_assert_cmpint(run->status, ==, 0);
    ts_assert_has_text(run->err, "no such task");
    ts_assert_has_text(run->err, "nothing to list");
    g_assert_nonnull(strstr(ts_test_run("report", "cpus", trace, "--cpu", "4", NULL)->err, "its last is 3"));
    g_assert_nonnull(strstr(ts_test_run("report", "irqs", trace, "--tid", "393", NULL)->err, "all tasks"));
    g_assert_cmpstr(ts_test_run("events", trace, "--tid", "0", "--limit", "1", NULL)->err, ==, "");
}

static void test_runs_of_cpus(void)
{
    g_assert_nonnull(strstr(ts_test_run("report", "tasks", trace, "--all-columns", NULL)->out, " 0-3 "));
    g_assert_nonnull(strstr(ts_test_run("report", "tasks", trace, "--csv", NULL)->out, ",\"0, 1, 2, 3\","));
}

static void test_uncounted_loss(void)
{
    const char *lossy = ts_test_file(
        "t", "a-1 [000] 1.000000: tick: n=1\nCPU:0 [EVENTS DROPPED]\na-1 [000] 2.000000: tick: n=1\n", -1);
    g_assert_nonnull(strstr(ts_test_run("info", lossy, NULL)->out, "Some, not counted"));
}

static void test_no_stacks_to_show(void)
{
    g_assert_null(strstr(ts_test_run("report", "sleeps", trace, NULL)->out, "Stack"));
    g_assert_nonnull(strstr(ts_test_run("report", "wakers", trace, "--csv", NULL)->out, ",stack\n"));
}

static void test_direction_controls(void)
{
    const char *path =
        ts_test_file("t",
                     "a-1 [000] 1.000000: sched_switch: prev_comm=a prev_pid=1 prev_prio=120 "
                     "prev_state=S ==> next_comm=\u05d0\u202eb\u202c\u2069 next_pid=2 next_prio=120\n",
                     -1);
    static const char *const formats[] = {"--all-columns", "--csv", "--json"};
    for (guint i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_assert_nonnull(strstr(ts_test_run("report", "tasks", path, formats[i], NULL)->out,
                                "\u05d0\\u202eb\\u202c\\u2069"));
        g_assert_null(strstr(ts_test_run("events", path, formats[i], NULL)->out, "\u2069"));
    }
    JsonObject *row = ts_test_row(ts_test_json(ts_test_run("report", "tasks", path, "--json", NULL)), "tid=2");
    g_assert_cmpstr(ts_test_string(row, "comm"), ==, "\u05d0\u202eb\u202c\u2069");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    const char *path = ts_test_fixture("ab-after.dat");
    trace = path;
    g_test_add_func("/cli/info", test_info);
    g_test_add_func("/cli/tasks", test_tasks);
    g_test_add_func("/cli/ranges-add-up", test_ranges_add_up);
    g_test_add_func("/cli/filter-sort-limit", test_filter_sort_limit);
    g_test_add_func("/cli/unusable-input", test_unusable_input);
    g_test_add_func("/cli/wrong-usage", test_wrong_usage);
    g_test_add_func("/cli/help", test_help);
    g_test_add_func("/cli/no-scheduling-events", test_no_scheduling_events);
    g_test_add_func("/cli/idle-filters", test_idle_filters);
    g_test_add_func("/cli/runs-of-cpus", test_runs_of_cpus);
    g_test_add_func("/cli/uncounted-loss", test_uncounted_loss);
    g_test_add_func("/cli/no-stacks-to-show", test_no_stacks_to_show);
    g_test_add_func("/cli/direction-controls", test_direction_controls);
    return g_test_run();
}
