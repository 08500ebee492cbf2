#include "formulas.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

#include "analyses/pelt/simulation.h"
#include "model/tracks/shapes.h"

#define MARGIN 0.4

static double value_at(const TsSignalSet *set, TsSubject subject, const char *name, double ms)
{
    const TsSignal *signal = ts_signal_set_find(set, subject, name);
    g_assert_nonnull(signal);
    return ts_shape_at((TsShape){signal->counter, TRUE}, TS_SECOND + (gint64)(ms * TS_MS));
}

static const TsSignalSet *simulate(TsTrace *trace, guint *capacities)
{
    return ts_simulated_signals(trace, &(TsSignalSettings){TS_KERNEL_HALF_LIFE, capacities}, NULL);
}

static TsSubject task(TsTrace *trace, const char *name)
{
    return ts_task_subject(ts_test_task(trace, name));
}

static void test_rise_and_decay(void)
{
    TsTrace *trace =
        ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(100, 0, 7, S, 0), TS_MS_TICK(900, 0));
    const TsSignalSet *set = simulate(trace, NULL);
    for (int ms = 0; ms <= 900; ms++) {
        const double expected = ms <= 100 ? risen(ms) : risen(100) * kept(ms - 100, 32);
        g_assert_cmpfloat_with_epsilon(value_at(set, task(trace, "t7"), "util_avg", ms), expected, MARGIN);
        g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(0), "util_avg", ms), expected, MARGIN);
    }
}

static void test_options(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(020, 0, 7, S, 0));
    const char *row = "tid=7 signal=util_avg source=simulated";
    ts_assert_near(ts_test_row(ts_test_report(trace, "signals --half-life=8ms"), "%s", row), "max",
                   1024 * (1 - kept(20, 8)), MARGIN);
    ts_assert_near(ts_test_row(ts_test_report(trace, "signals --capacity=512"), "%s", row), "max", risen(10),
                   MARGIN);
    g_assert_cmpint(
        ts_test_run("report", "signals", ts_trace_path(trace), "--capacity", "512,512", NULL)->status, ==, 2);
    g_assert_cmpint(ts_test_run("report", "signals", ts_trace_path(trace), "--capacity", "0", NULL)->status, ==,
                    2);
    g_assert_cmpint(ts_test_run("report", "signals", ts_trace_path(trace), "--half-life", "7ms", NULL)->status,
                    ==, 2);
}

static void test_migration(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(000, 1, 0, R, 8),
                                       TS_MS_SWITCH(050, 0, 7, R, 0), TS_MS_MIGRATE(050, 0, 7, 0, 1),
                                       TS_MS_SWITCH(080, 1, 8, S, 7), TS_MS_TICK(100, 0));
    const TsSignalSet *set = simulate(trace, NULL);
    g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(0), "util_avg", 60), 0, MARGIN);
    g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(1), "util_avg", 60),
                                   risen(60) + risen(50) * kept(10, 32), MARGIN);
    g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(1), "runnable_avg", 60), 2 * risen(60), MARGIN);
    g_assert_cmpfloat_with_epsilon(value_at(set, task(trace, "t7"), "runnable_avg", 90), risen(90), MARGIN);
}

static void test_classes(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_SWITCH_TO_PRIO(000, 0, 0, R, 7, 49),
                                       TS_MS_SWITCH_TO_PRIO(000, 1, 0, R, 8, -1), TS_MS_TICK(050, 0));
    const TsSignalSet *set = simulate(trace, NULL);
    g_assert_cmpfloat(value_at(set, ts_cpu_subject(0), "util_avg", 40), ==, 0);
    g_assert_cmpfloat(value_at(set, ts_cpu_subject(1), "runnable_avg", 40), ==, 0);
    g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(0), "util_avg_rt", 40), risen(40), MARGIN);
    g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(1), "util_avg_dl", 40), risen(40), MARGIN);
    g_assert_null(ts_signal_set_find(set, ts_cpu_subject(0), "util_avg_dl"));
}

/* At half the frequency and half the capacity, 40 ms of running count as 10, and the other 30 as idle. */
static void test_catching_up(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_LINE(000, 0, "cpu_frequency: state=500000 cpu_id=0"),
                                       TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(040, 0, 7, S, 0),
                                       TS_MS_LINE(100, 0, "cpu_frequency: state=1000000 cpu_id=0"));
    const TsSignalSet *set = simulate(trace, (guint[]){512});
    g_assert_cmpfloat_with_epsilon(value_at(set, task(trace, "t7"), "util_avg", 40), risen(10), MARGIN);
    g_assert_cmpfloat_with_epsilon(value_at(set, task(trace, "t7"), "util_avg", 41), risen(10) * kept(31, 32),
                                   MARGIN);
    g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(0), "util_avg", 41), risen(10) * kept(31, 32),
                                   MARGIN);
}

static void test_saturated_cpu(void)
{
    TsTrace *trace =
        ts_test_load_text(TS_MS_LINE(000, 0, "sched_cpu_capacity: cpu=0 capacity=500 capacity_orig=512"),
                          TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(800, 0, 7, S, 0), TS_MS_TICK(900, 0));
    JsonObject *rows = ts_test_report(trace, "samples --tid=7 --step=10ms");
    ts_assert_near(ts_test_row(rows, "ts_ns=1040000000"), "value", risen(20), MARGIN);
    ts_assert_near(ts_test_row(rows, "ts_ns=1810000000"), "value", risen(400) * kept(10, 32), MARGIN);
}

static void test_life(void)
{
    TsTrace *trace =
        ts_test_load_text(TS_MS_SWITCH(000, 0, 1, S, 0),
                          TS_MS_LINE(010, 0, "sched_process_fork: comm=t1 pid=1 child_comm=t7 child_pid=7"),
                          TS_MS_LINE(010, 0, "sched_wakeup_new: comm=t7 pid=7 prio=120 target_cpu=000"),
                          TS_MS_SWITCH(010, 0, 0, R, 7), TS_MS_SWITCH(020, 0, 7, X, 0), TS_MS_TICK(050, 0));
    const TsSignalSet *set = simulate(trace, NULL);
    g_assert_cmpfloat(value_at(set, task(trace, "t7"), "util_avg", 10), ==, 512);
    g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(0), "util_avg", 21), 0, MARGIN);
}

static void test_loss(void)
{
    TsTrace *trace =
        ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_TICK(010, 0), "CPU:0 [LOST 9 EVENTS]\n",
                          TS_MS_SWITCH(050, 0, 0, R, 7), TS_MS_TICK(600, 0));
    const TsSignalSet *set = simulate(trace, NULL);
    const TsSubject subjects[] = {task(trace, "t7"), ts_cpu_subject(0)};
    for (guint i = 0; i < G_N_ELEMENTS(subjects); i++) {
        g_assert_true(isnan(value_at(set, subjects[i], "util_avg", 30)));
        g_assert_false(isnan(value_at(set, subjects[i], "util_avg", 350)));
        /* Whether it ran throughout the loss or not at all, a value that is given is right. */
        for (int ms = 11; ms < 600; ms++) {
            const double value = value_at(set, subjects[i], "util_avg", ms);
            g_assert_false(fabs(value - risen(ms)) > 10 || fabs(value - risen(ms - 50)) > 10);
        }
    }
}

/* Task 7 runs throughout, and task 8 sleeps from 50 ms. */
static void test_suspend(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 8), TS_MS_SWITCH(050, 0, 8, S, 7),
                                       TS_MS_LINE(060, 0, "suspend_resume: machine_suspend[3] begin"),
                                       TS_MS_LINE(860, 0, "suspend_resume: machine_suspend[3] end"),
                                       TS_MS_SWITCH(880, 0, 7, S, 8), TS_MS_TICK(900, 0));
    const TsSignalSet *set = simulate(trace, NULL);
    g_assert_true(isnan(value_at(set, ts_cpu_subject(0), "util_avg", 500)));
    g_assert_cmpfloat_with_epsilon(value_at(set, task(trace, "t7"), "util_avg", 870), risen(20), MARGIN);
    g_assert_cmpfloat_with_epsilon(value_at(set, task(trace, "t8"), "util_avg", 880), risen(50) * kept(30, 32),
                                   MARGIN);
    g_assert_cmpfloat_with_epsilon(value_at(set, ts_cpu_subject(0), "util_avg", 870), risen(70), MARGIN);
}

/* Task 7 spends 10 to 200 ms on CPU 1, which is not traced, and brings an unknown average back. */
static void test_untraced_cpu(void)
{
    TsTrace *trace = ts_test_load_text("cpus=2\n", TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(010, 0, 7, R, 0),
                                       TS_MS_MIGRATE(010, 0, 7, 0, 1), TS_MS_MIGRATE(200, 0, 7, 1, 0),
                                       TS_MS_SWITCH(200, 0, 0, R, 7), TS_MS_SWITCH(700, 0, 7, S, 0));
    const TsSignalSet *set = simulate(trace, NULL);
    g_assert_true(isnan(value_at(set, task(trace, "t7"), "util_avg", 250)));
    g_assert_true(isnan(value_at(set, ts_cpu_subject(0), "util_avg", 250)));
    g_assert_cmpfloat_with_epsilon(value_at(set, task(trace, "t7"), "util_avg", 600), risen(600), 10);
    g_assert_null(ts_signal_set_find(set, ts_cpu_subject(1), "util_avg"));
}

static void test_ignores_the_recording(void)
{
    TsTrace *trace = ts_test_load_text(
        TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_LINE(000, 0, "sched_pelt_se: cpu=0 comm=t7 pid=7 util=900"),
        TS_MS_LINE(400, 0, "sched_pelt_se: cpu=0 comm=t7 pid=7 util=1000"), TS_MS_TICK(500, 0));
    JsonObject *rows = ts_test_report(trace, "samples --tid=7 --source=difference");
    ts_assert_row(rows, "ts_ns=1000000000 value=-900");
    ts_assert_near(ts_test_row(rows, "ts_ns=1400000000"), "value", risen(400) - 1000, MARGIN);
    ts_assert_near(ts_test_row(ts_test_report(trace, "signals"), "tid=7 signal=util_avg source=simulated"),
                   "error", risen(400) - 1000, MARGIN);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simulation/rise-and-decay", test_rise_and_decay);
    g_test_add_func("/simulation/options", test_options);
    g_test_add_func("/simulation/migration", test_migration);
    g_test_add_func("/simulation/classes", test_classes);
    g_test_add_func("/simulation/catching-up", test_catching_up);
    g_test_add_func("/simulation/saturated-cpu", test_saturated_cpu);
    g_test_add_func("/simulation/life", test_life);
    g_test_add_func("/simulation/loss", test_loss);
    g_test_add_func("/simulation/suspend", test_suspend);
    g_test_add_func("/simulation/untraced-cpu", test_untraced_cpu);
    g_test_add_func("/simulation/ignores-the-recording", test_ignores_the_recording);
    return g_test_run();
}
