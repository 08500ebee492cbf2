/* Repeated runs. */
#include "compare/compare.h"
#include "compare/runs.h"
#include "support/programs.h"
#include "support/reports.h"
#include "workload.h"

static const double usual[] = {1000, 1040, 970, 1020, 990, 1010};
static const double slower[] = {1210, 1180, 1230, 1190, 1200, 1250};

/* A folder with a1 to a6 and b1 to b6. */
static const char *write_experiment(void)
{
    const char *folder = ts_test_folder();
    for (guint i = 0; i < 12; i++) {
        g_autofree char *path = g_strdup_printf("%s/%c%u", folder, i < 6 ? 'a' : 'b', i % 6 + 1);
        g_assert_true(g_file_set_contents(
            path, ts_test_contents(write_worker_run("run", (i < 6 ? usual : slower)[i % 6])), -1, NULL));
    }
    return folder;
}

static void add_run(const char *folder, const char *name, const Workload *workload)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_assert_true(g_file_set_contents(path, ts_test_contents(write_run(name, workload)), -1, NULL));
}

static void test_planted_change(void)
{
    const TsTestRun *run = ts_test_shell(write_experiment(), "timeslice compare a? --vs b? --json");
    JsonObject *rows = ts_test_json(run);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(rows, 0), "subject"), ==, "worker");
    ts_assert_no_row(rows, "subject=steady");
    /* The geometric means of the two lists, and Welch's interval for their logarithms. */
    JsonObject *row =
        ts_test_row(rows, "subject=worker metric=run_ns_per_wakeup significant=true a_runs=6 b_runs=6");
    ts_assert_near(row, "a", 1004755, 1);
    ts_assert_near(row, "b", 1209767, 1);
    ts_assert_near(row, "a_spread_pct", 2.42, 0.01);
    ts_assert_near(row, "change_low_pct", 16.91, 0.01);
    ts_assert_near(row, "change_high_pct", 24.00, 0.01);
    g_assert_cmpfloat(ts_test_real(row, "p_corrected"), >, 5 * ts_test_real(row, "p_value"));
    g_assert_null(strstr(run->err, "too few"));
    g_assert_true(g_regex_match_simple("A is 6 runs, with instances and causes from a[16]", run->err, 0, 0));
}

static void test_few_runs(void)
{
    const char *folder = write_experiment();
    const TsTestRun *two = ts_test_shell(folder, "timeslice compare a2 a3 --vs b2 b6 --all --json");
    ts_assert_row(ts_test_json(two),
                  "subject=worker metric=run_ns_per_s significant=false remark=too few runs to tell");
    ts_assert_has_text(two->err, "too few runs");
    ts_assert_row(ts_test_json(ts_test_shell(folder, "timeslice compare a? --vs b6 --json")),
                  "subject=worker metric=run_ns_per_s significant=true a_runs=6 b_runs=1 b_spread_pct=null");
    g_assert_cmpstr(ts_test_shell(folder, "timeslice compare a1 --vs b1 --json")->out, ==,
                    ts_test_shell(folder, "timeslice compare a1 b1 --json")->out);
}

static void test_runs_that_agree_exactly(void)
{
    const char *folder = write_experiment();
    const TsTestRun *run = ts_test_shell(folder, "timeslice compare a1 a1 a1 --vs b1 b1 b1 --json");
    JsonObject *row = ts_test_row(ts_test_json(run), "subject=worker metric=run_ns_per_wakeup a_spread_pct=0");
    g_assert_cmpfloat(ts_test_real(row, "change_low_pct"), <, ts_test_real(row, "change_high_pct"));
    ts_assert_has_text(run->err, "A has a run more than once");
    g_assert_cmpuint(
        ts_test_n_rows(ts_test_json(ts_test_shell(folder, "timeslice compare a1 a1 --vs a1 a1 --json"))), ==,
        0);
}

static void test_subject_of_some_runs(void)
{
    const char *folder = write_experiment();
    add_run(folder, "hog", &(Workload){.tasks = {{"worker", 1000}, {"steady", 500}, {"hog", 4000}}});
    JsonObject *rows = ts_test_json(ts_test_shell(folder, "timeslice compare a1 a2 --vs a3 hog --json"));
    ts_assert_near(
        ts_test_row(rows, "subject=hog only_in=B b_runs=1 p_value=null remark=only in B, in 1 of 2 runs"), "b",
        0.4e9, 0.01e9);
    /* A run without the task counts as none of its time, but has no latency. */
    rows = ts_test_json(ts_test_shell(folder, "timeslice compare hog hog --vs hog a1 --json --all"));
    ts_assert_near(ts_test_row(rows, "subject=hog metric=run_ns_per_s significant=false"), "change_pct", -50,
                   1e-6);
    ts_assert_row(rows, "subject=hog metric=wake_latency_p50_ns b=40000 p_value=null");
}

static void test_gate(void)
{
    const char *folder = write_experiment();
    add_run(folder, "stall", &(Workload){.tasks = {{"worker", 1000, 200000}, {"steady", 500}}});
    static const struct {
        const char *arguments;
        int status;
        const char *said;
    } cases[] = {
        {"a? --vs b? --fail-if 'worker:run_ns_per_s>10%'", 3, "past a limit"},
        {"a? --vs b? --fail-if 'worker:run_ns_per_s>30%'", 0, "Running"},
        {"a1 a3 --vs a2 a5 --fail-if 'worker:run_ns_per_s>1%'", 0, "inconclusive: it may be noise"},
        {"a? --vs b? --fail-if 'worker:run_ns_per_wakeup>1.24ms'", 0, "only some runs"},
        {"a1 a2 a3 --vs a4 a5 stall --fail-if 'worker:wake_latency_max_ns>5ms'", 3, "200 ms in stall"},
        {"a1 a2 a3 --vs a4 a5 stall --fail-if 'worker:wake_latency_max_ns>50%'", 3, "200 ms in stall"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command = g_strconcat("timeslice compare ", cases[i].arguments, NULL);
        const TsTestRun *run = ts_test_shell(folder, command);
        g_assert_cmpint(run->status, ==, cases[i].status);
        ts_assert_has_text(run->out, cases[i].said);
    }
}

static void test_wrong_arguments(void)
{
    const char *folder = write_experiment();
    ts_assert_fails(ts_test_shell(folder, "timeslice compare a1 a2 b1"), 2, "--vs");
    ts_assert_fails(ts_test_shell(folder, "timeslice compare a1 a2 --vs"), 2, "--vs");
    ts_assert_fails(ts_test_shell(folder, "timeslice compare --vs a1 a2"), 2, "--vs");
    ts_assert_fails(ts_test_shell(folder, "timeslice compare a1 --vs a2 --vs b1"), 2, "--vs");
    ts_assert_fails(ts_test_shell(folder, "timeslice compare a1 a2 --vs b1 b9 b2"), 1, "“b9”");
    ts_assert_fails(ts_test_shell(folder, "timeslice compare a1 a2 --vs b1 b2 --begin 9"), 2, "a1: ");
}

static void test_pipes(void)
{
    const TsTestRun *run =
        ts_test_shell(write_experiment(), "timeslice compare <(cat a1) <(cat a5) <(cat a6) --vs b? --json");
    JsonObject *row =
        ts_test_row(ts_test_json(run), "subject=worker metric=run_ns_per_s a_runs=3 a_ts_ns=null");
    g_assert_false(ts_test_is_null(row, "b_ts_ns"));
}

static void test_chart(void)
{
    const char *folder = write_experiment();
    ts_assert_has_text(ts_test_shell(folder, "timeslice compare a? --vs b? --chart")->out, "b6 ");
    const TsTestRun *run =
        ts_test_shell(folder, "timeslice export --report compare a? --vs b? -o - --format svg");
    g_assert_cmpint(run->status, ==, 0);
    ts_assert_has_text(run->out, "confidence");
    ts_assert_fails(ts_test_shell(folder, "timeslice export --report compare a? --vs b? -o b6 --format svg"), 1,
                    "b6");
}

static TsQuery *watch_trace(TsTrace *trace, gpointer watched, GError **error)
{
    g_weak_ref_set((GWeakRef *)watched + (ts_trace_title(trace)[0] == 'b'), trace);
    return ts_query_new(trace);
}

static void test_traces_are_closed(void)
{
    GWeakRef watched[2] = {0};
    const char *paths[] = {write_worker_run("a", 1000), write_worker_run("b", 1200), NULL};
    g_autoptr(GPtrArray) runs =
        ts_measure_runs(paths, &(TsRunSource){.new_query = watch_trace, .data = watched}, NULL, NULL);
    g_assert_cmpuint(runs->len, ==, 2);
    g_assert_null(g_weak_ref_get(&watched[0]));
    g_assert_null(g_weak_ref_get(&watched[1]));

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_cancellable_cancel(cancellable);
    g_assert_null(ts_measure_runs(paths, &(TsRunSource){0}, cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* `spread` is that of each task's work from run to run. */
static const char *write_noise(GRand *noise, double spread)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    Workload workload = {.noise = noise};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        workload.tasks[i] = (Periodic){names[i], 1000 * exp(spread * sqrt(-2 * log(1 - g_rand_double(noise))) *
                                                            cos(2 * G_PI * g_rand_double(noise)))};
    return write_run("noise", &workload);
}

static gboolean raises_alarm(const TsComparedSide *sides)
{
    g_autoptr(TsTable) table = ts_compare_sides(sides, NULL, NULL, NULL);
    return ts_table_n_rows(table) > 0;
}

static void test_false_alarms(void)
{
    g_autoptr(GRand) noise = g_rand_new_with_seed(16);
    const char *paths[61] = {0};
    for (guint i = 0; i < 60; i++)
        paths[i] = write_noise(noise, 0.15);
    g_autoptr(GPtrArray) runs = ts_measure_runs(paths, &(TsRunSource){0}, NULL, NULL);
    for (guint size = 3; size <= 6; size += 3) {
        guint n_alarms = 0;
        for (guint trial = 0; trial < 300; trial++) {
            TsComparedSide sides[] = {{g_ptr_array_new()}, {g_ptr_array_new()}};
            while (sides[TS_SIDE_B].runs->len < size) {
                gpointer run = runs->pdata[g_rand_int_range(noise, 0, (int)runs->len)];
                if (!g_ptr_array_find(sides[TS_SIDE_A].runs, run, NULL) &&
                    !g_ptr_array_find(sides[TS_SIDE_B].runs, run, NULL))
                    g_ptr_array_add(sides[sides[TS_SIDE_A].runs->len == size].runs, run);
            }
            n_alarms += raises_alarm(sides);
            ts_compared_sides_clear(sides);
        }
        g_test_message("%u a side: %u alarms in 300", size, n_alarms);
        g_assert_cmpuint(n_alarms, <=, 15);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/runs/planted-change", test_planted_change);
    g_test_add_func("/runs/few-runs", test_few_runs);
    g_test_add_func("/runs/runs-that-agree-exactly", test_runs_that_agree_exactly);
    g_test_add_func("/runs/subject-of-some-runs", test_subject_of_some_runs);
    g_test_add_func("/runs/gate", test_gate);
    g_test_add_func("/runs/wrong-arguments", test_wrong_arguments);
    g_test_add_func("/runs/pipes", test_pipes);
    g_test_add_func("/runs/chart", test_chart);
    g_test_add_func("/runs/traces-are-closed", test_traces_are_closed);
    g_test_add_func("/runs/false-alarms", test_false_alarms);
    return g_test_run();
}
