/* compare --fail-if. */
#include "support/lines.h"
#include "support/programs.h"
#include "workload.h"

#define SCENARIO "[scenario]\ncpus = 2\nduration = 2s\n[periodic other]\ncpus = 0\nperiod = 10ms\nduty = 10%\n"
#define CONTROL "[periodic control]\ncpus = 1\nperiod = 5ms\nduty = 15%-25%\nwake-delay = 5us-40us\n"
#define HOG(active) "[hold hog]\ncpus = 1\nactive = " active "\n"

static const char *synthesise(const char *scenario)
{
    const char *folder = ts_test_folder();
    g_assert_cmpint(ts_test_run("synth", ts_test_file("s.ini", scenario, -1), "-o", folder, NULL)->status, ==,
                    0);
    return folder;
}

/* The rows, after a check of the exit status. */
static JsonObject *gate(const char *a, const char *b, const char *limit, int status)
{
    const TsTestRun *run = ts_test_run("compare", a, b, "--json", "--fail-if", limit, NULL);
    g_assert_cmpint(run->status, ==, status);
    return ts_test_parse(run->out);
}

static void test_starved_to_the_end(void)
{
    const char *a = synthesise(SCENARIO CONTROL);
    const char *b = synthesise(SCENARIO CONTROL HOG("498ms-"));
    JsonObject *wait =
        ts_test_row(gate(a, b, "wake_latency_max_ns>5ms", 3),
                    "subject=control metric=wake_latency_max_ns verdict=failed b_at_least=true cause=hog");
    ts_assert_near(wait, "b", 1.5e9, 0.02e9);
    ts_assert_has_text(ts_test_string(wait, "b_text"), "at least");
    ts_assert_near(ts_test_row(gate(a, b, "hog:run_ns_per_s>200ms", 3), "failed=true"), "b", 0.75e9, 0.01e9);
    gate(a, a, "wake_latency_max_ns>5ms", 0);
    /* A lower bound below a limit does not show that the figure is. */
    ts_assert_row(gate(a, b, "control:wake_latency_max_ns<3s", 0), "verdict=inconclusive");
}

static void test_preempted_to_the_end(void)
{
    const char *a = synthesise(SCENARIO CONTROL);
    const char *b = synthesise(SCENARIO CONTROL HOG("500.5ms-"));
    JsonObject *starved =
        ts_test_row(gate(a, b, "wake_latency_max_ns>5ms", 3), "subject=control verdict=failed");
    ts_assert_has_text(ts_test_string(starved, "remark"), "starves");
    /* It is no regression if it starved before too. */
    ts_assert_row(gate(b, b, "control:wake_latency_max_ns>5ms", 0), "verdict=inconclusive");
    JsonObject *rows = gate(a, b, "control:wait_max_ns>5ms", 3);
    ts_assert_near(ts_test_row(rows, "failed=true b_at_least=true cause=hog"), "b", 1.5e9, 0.02e9);
}

static void test_one_stall(void)
{
    const char *a = synthesise(SCENARIO CONTROL);
    const char *b = synthesise(SCENARIO CONTROL HOG("499ms-1s"));
    ts_assert_row(gate(a, b, "wake_latency_max_ns>50%", 3),
                  "subject=control metric=wake_latency_max_ns failed=true");
    ts_assert_row(ts_test_json(ts_test_run("compare", a, b, "--json", NULL)),
                  "subject=control metric=wake_latency_max_ns outlier=true significant=false");
    gate(b, a, "wake_latency_max_ns>50%", 0);
}

static void test_stall_beside_a_loss(void)
{
    const char *a = write_run("a", &(Workload){.tasks = {{"control", 1000}, {"other", 1000}}});
    const char *b = write_run("b", &(Workload){.tasks = {{"control", 1000, 500000}, {"other", 1000}},
                                               .loss = "CPU:1 [LOST 1 EVENTS]\n"});
    ts_assert_row(gate(a, b, "wake_latency_max_ns>5ms", 3),
                  "subject=control metric=wake_latency_max_ns failed=true b=500000000");
}

static void test_task_is_gone(void)
{
    const char *a = synthesise(SCENARIO CONTROL);
    const char *b = synthesise(SCENARIO);
    ts_assert_row(gate(a, b, "control:run_ns_per_s<100ms", 3), "subject=control only_in=A verdict=failed");
    gate(a, b, "control:run_ns_per_s<-50%", 3);
    gate(a, b, "control:run_ns_per_s>100ms", 0);
    ts_assert_row(gate(a, b, "control:wake_latency_max_ns>5ms", 3), "failed=true verdict=unchecked");
    ts_assert_no_row(gate(a, b, "wake_latency_max_ns>5ms", 0), "verdict=unchecked");
}

static void test_task_is_new(void)
{
    const char *a = synthesise(SCENARIO CONTROL);
    const char *b = synthesise(SCENARIO CONTROL HOG("499ms-1s"));
    ts_assert_row(gate(a, b, "hog:run_ns_per_s>20%", 3), "subject=hog only_in=B verdict=failed");
    ts_assert_row(gate(a, b, "run_ns_per_s>20%", 3), "subject=hog verdict=failed");

    const char *blip = synthesise(SCENARIO CONTROL HOG("499ms-499.1ms"));
    ts_assert_row(gate(a, blip, "run_ns_per_s>20%", 0), "subject=hog verdict=inconclusive");
    gate(a, blip, "hog:run_ns_per_s>20%", 3);
}

static void test_gaps_give_lower_bounds(void)
{
    const char *a = write_run("a", &(Workload){.tasks = {{"control", 1000}, {"other", 1000}}});
    const char *b = write_run("b", &(Workload){.tasks = {{"control", 1000}, {"other", 1000}}, .has_gap = TRUE});
    ts_assert_row(gate(a, b, "control:run_ns_per_s>50ms", 3), "verdict=failed b_at_least=true");
    ts_assert_row(gate(a, b, "control:run_ns_per_s>150ms", 3), "verdict=unchecked failed=true");
    ts_assert_row(gate(a, b, "control:run_ns_per_s<150ms", 3), "verdict=unchecked failed=true");
    ts_assert_row(gate(b, a, "control:run_ns_per_s>20%", 3), "verdict=unchecked failed=true");
    const TsTestRun *some = ts_test_run("compare", a, b, "--fail-if", "wake_latency_*>5ms", NULL);
    g_assert_cmpint(some->status, ==, 0);
    ts_assert_has_text(some->err, "Not checked: “wake_latency_*>5ms”");
}

static void test_short_gap_is_told(void)
{
    const char *a = write_worker_run("a", 1000);
    const char *b = write_run(
        "b", &(Workload){.tasks = {{"worker", 1000}, {"steady", 500}}, .loss = "CPU:0 [LOST 3 EVENTS]\n"});
    ts_assert_row(gate(a, b, "worker:wake_latency_max_ns>5ms", 0), "verdict=inconclusive");
}

static void test_events_are_missing(void)
{
    const char *switches =
        ts_test_file("t", TS_SWITCH(0, 1.000000, a, 1, S, b, 2) TS_SWITCH(0, 1.500000, b, 2, S, a, 1), -1);
    const char *whole = write_worker_run("a", 1000);
    const TsTestRun *run =
        ts_test_run("compare", whole, switches, "--fail-if", "wake_latency_p99_ns>5ms", NULL);
    g_assert_cmpint(run->status, ==, 3);
    ts_assert_has_text(run->err, "its events were not recorded");
    ts_assert_fails(ts_test_run("compare", whole, whole, "--fail-if", "timer_latency_max_ns>5ms", NULL), 2,
                    "No compared figure");
    gate(switches, whole, "wake_latency_p99_ns>5ms", 0);
    gate(whole, whole, "throttled_ns_per_s>0", 0);
}

static void test_inconclusive(void)
{
    const char *a = write_worker_run("a", 1000);
    const char *b = write_run("b", &(Workload){.tasks = {{"worker", 1000, 900}, {"steady", 500}}});
    const char *limit = "worker:wake_latency_max_ns>50%";
    const TsTestRun *run = ts_test_run("compare", a, b, "--fail-if", limit, NULL);
    g_assert_cmpint(run->status, ==, 0);
    ts_assert_has_text(run->out, "inconclusive");
    ts_assert_has_text(run->err, "Inconclusive: “worker:wake_latency_max_ns>50%” for worker");
    g_assert_cmpint(ts_test_run("compare", a, b, "--fail-if", limit, "--strict", NULL)->status, ==, 3);
    g_assert_cmpint(ts_test_run("compare", a, a, "--fail-if", limit, "--strict", NULL)->status, ==, 0);
}

static void test_small_change(void)
{
    gate(write_worker_run("a", 1000), write_worker_run("b", 1030), "worker:run_ns_per_s>2%", 3);
}

/* All of these are refused before a trace is opened. */
static void test_wrong_usage(void)
{
    static const char *const cases[][2] = {
        {"switch_ins_per_s>5ms", "does not fit switch_ins_per_s"},
        {"cpus.usage_pct>1s", "does not fit"},
        {"change_pct>5ms", "does not fit"},
        {"run_ns_per_s>1,5ms", "is not a limit"},
        {"run_ns_per_s>5kg", "is not a limit"},
        {"run_ns_per_z>5ms", "No compared figure"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        ts_assert_fails(ts_test_run("compare", "no-a", "no-b", "--fail-if", cases[i][0], NULL), 2, cases[i][1]);
    ts_assert_fails(ts_test_run("compare", "no-a", "no-b", "--strict", NULL), 2, "--fail-if");
}

static void test_duration_skips_counts(void)
{
    const char *a = write_worker_run("a", 1000);
    gate(a, a, "worker:switch_ins_per_s>100", 3);
    ts_assert_no_row(gate(a, a, "worker:*_per_s>100ns", 3), "metric=switch_ins_per_s");
}

static void test_same_in_german(void)
{
    const TsTestRun *run =
        ts_test_shell(ts_test_folder(), "localedef -i de_DE -f UTF-8 ./de_DE.UTF-8\n"
                                        "export LOCPATH=\"$PWD\" LC_ALL=de_DE.UTF-8 LANGUAGE=de\n"
                                        "timeslice compare \"$F/ab-before.dat\" \"$F/ab-after.dat\" --json \\\n"
                                        "  --fail-if 'All tasks:wake_latency_max_ns>20.5ms' --fail-if 'CPU 1 · "
                                        "Idle state 1:idle.residency_pct<-10.5%'");
    g_assert_cmpint(run->status, ==, 3);
    JsonObject *rows = ts_test_parse(run->out);
    ts_assert_row(rows, "subject=Alle Tasks subject_key=All tasks verdict=failed");
    ts_assert_row(rows, "metric=idle.residency_pct verdict=failed");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gate/starved-to-the-end", test_starved_to_the_end);
    g_test_add_func("/gate/preempted-to-the-end", test_preempted_to_the_end);
    g_test_add_func("/gate/one-stall", test_one_stall);
    g_test_add_func("/gate/stall-beside-a-loss", test_stall_beside_a_loss);
    g_test_add_func("/gate/task-is-gone", test_task_is_gone);
    g_test_add_func("/gate/task-is-new", test_task_is_new);
    g_test_add_func("/gate/gaps-give-lower-bounds", test_gaps_give_lower_bounds);
    g_test_add_func("/gate/short-gap-is-told", test_short_gap_is_told);
    g_test_add_func("/gate/events-are-missing", test_events_are_missing);
    g_test_add_func("/gate/inconclusive", test_inconclusive);
    g_test_add_func("/gate/small-change", test_small_change);
    g_test_add_func("/gate/wrong-usage", test_wrong_usage);
    g_test_add_func("/gate/duration-skips-counts", test_duration_skips_counts);
    g_test_add_func("/gate/same-in-german", test_same_in_german);
    return g_test_run();
}
