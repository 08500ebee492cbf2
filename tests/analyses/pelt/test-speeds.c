/* What the simulation takes from the trace about its CPUs and its kernel. */
#include "formulas.h"
#include "support/lines.h"
#include "support/reports.h"

#define FREQUENCY(ms, cpu, khz) TS_MS_LINE(ms, 0, "cpu_frequency: state=" #khz " cpu_id=" #cpu)
#define HOG(cpu) TS_MS_SWITCH(000, cpu, 0, R, 7), TS_MS_SWITCH(040, cpu, 7, S, 0)
#define TWO_CLUSTERS                                                                                    \
    FREQUENCY(000, 0, 1000), FREQUENCY(000, 1, 1000), FREQUENCY(000, 2, 1000), FREQUENCY(000, 3, 1000), \
        TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(000, 3, 0, R, 8), FREQUENCY(010, 2, 2000),          \
        FREQUENCY(010, 3, 2000), TS_MS_SWITCH(040, 0, 7, S, 0)
#define SIMULATED "tid=7 signal=util_avg source=simulated"
#define MARGIN 0.4

static void assert_peak(TsTrace *trace, double expected)
{
    ts_assert_near(ts_test_row(ts_test_report(trace, "signals"), SIMULATED), "max", expected, MARGIN);
}

/* Perfetto's CpuInfo goes up to 2 GHz. The CPU stays at 500 MHz, and the task runs half of the time. */
static void test_frequency_table(void)
{
    JsonObject *rows =
        ts_test_report(ts_test_load_fixture("pelt/top-frequency.pftrace"), "signals --begin=+500ms");
    ts_assert_near(ts_test_row(rows, "tid=1201 signal=util_avg"), "mean", 128, 8);
}

static void test_limit(void)
{
    assert_peak(ts_test_load_text(FREQUENCY(000, 0, 500), FREQUENCY(000, 1, 500),
                                  TS_MS_LINE(000, 0, "cpu_frequency_limits: min=500 max=2000 cpu_id=0"),
                                  HOG(1)),
                risen(10));
}

static void test_current_capacity(void)
{
    assert_peak(
        ts_test_load_text(
            FREQUENCY(000, 0, 500),
            TS_MS_LINE(000, 0, "sched_cpu_capacity: cpu=0 capacity=512 capacity_orig=512 capacity_curr=256"),
            HOG(0)),
        risen(10));
}

static void test_equal_cpus_share_a_top(void)
{
    assert_peak(ts_test_load_text(FREQUENCY(000, 0, 500), FREQUENCY(000, 1, 500), FREQUENCY(000, 1, 2000),
                                  HOG(0), TS_MS_TICK(050, 1)),
                risen(10));
}

static void test_cap_of_old_kernels(void)
{
#define ON_KERNEL(release)                                                           \
    ts_test_load_text("# os release : " release "\n", TS_MS_SWITCH(000, 0, 0, R, 7), \
                      TS_MS_SWITCH(800, 0, 7, S, 0))
    ts_assert_near(ts_test_row(ts_test_report(ON_KERNEL("5.0.21"), "signals --capacity=446"), SIMULATED), "max",
                   446, MARGIN);
    ts_assert_near(ts_test_row(ts_test_report(ON_KERNEL("5.10.0"), "signals --capacity=446"), SIMULATED), "max",
                   risen(800.0 * 446 / 1024), MARGIN);

    TsTrace *android = ts_test_load_text(
        TS_MS_LINE(000, 0, "sched_contrib_scale_f: cpu=0 freq_scale_factor=512 cpu_scale_factor=512"),
        FREQUENCY(000, 0, 500), TS_MS_SWITCH(000, 0, 0, R, 7), FREQUENCY(400, 0, 1000),
        TS_MS_SWITCH(800, 0, 7, S, 0));
    JsonObject *rows = ts_test_report(android, "samples --tid=7 --step=10ms");
    ts_assert_near(ts_test_row(rows, "ts_ns=1040000000"), "value", risen(40) / 4, MARGIN);
    ts_assert_near(ts_test_row(rows, "ts_ns=1390000000"), "value", 256, MARGIN);
    ts_assert_near(ts_test_row(rows, "ts_ns=1790000000"), "value", 512, MARGIN);
}

/* A task runs for every other 40 ms on a little CPU, and the kernel tells its utilisation in messages. Before
 * 5.1, PELT scaled what a task contributes and not its time. */
static TsTrace *load_old_kernel(const char *release)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "# os release : %s\n", release);
    g_string_append(text, FREQUENCY(000, 0, 1000) FREQUENCY(000, 1, 1000) FREQUENCY(000, 2, 2000)
                              FREQUENCY(000, 3, 2000) TS_MS_SWITCH(000, 3, 0, R, 8));
    double util = 0;
    for (guint ms = 0; ms < 1000; ms += 40) {
        const gboolean starts = ms % 80 == 0;
        g_string_append_printf(text, "t-1 [000] d..2. 1.%03u000: %s", ms,
                               starts ? TS_SWITCHES(t0, 0, R, t7, 7, 120) : TS_SWITCHES(t7, 7, S, t0, 0, 120));
        g_string_append_printf(
            text, "t-1 [000] d..2. 1.%03u000: bprint: tick: evt=util_est_se pid=7 comm=t7 avg=%.0f est=0\n", ms,
            util);
        util = util * kept(40, 32) + (starts ? risen(40) * 447 / 1024 : 0);
    }
    return ts_test_load_text(text->str);
}

static void test_error_on_an_old_kernel(void)
{
    TsTrace *trace = load_old_kernel("4.14.0");
    ts_assert_no_row(ts_test_report(trace, "signals"), "source=simulated");
    ts_assert_near(ts_test_row(ts_test_report(trace, "signals --capacity=447,447,1024,1024"), SIMULATED),
                   "error", 0, 1);

    JsonObject *newer = ts_test_report(load_old_kernel("5.10.0"), "signals --capacity=447,447,1024,1024");
    g_assert_cmpfloat(ts_test_real(ts_test_row(newer, SIMULATED), "error"), >, 5);
}

static void test_unequal_cpus_in_reports(void)
{
    TsTrace *trace = ts_test_load_text(TWO_CLUSTERS);
    JsonObject *rows = ts_test_report(trace, "signals");
    ts_assert_no_row(rows, "source=simulated");
    ts_assert_note(rows, "--capacity");
    ts_assert_note(ts_test_report(trace, "samples --tid=7"), "--capacity");
    ts_assert_near(ts_test_row(ts_test_report(trace, "signals --capacity=512,512,1024,1024"), SIMULATED), "max",
                   risen(20), MARGIN);

    ts_assert_no_row(ts_test_report(ts_test_load_text(
                                        TS_MS_LINE(000, 0, "sched_misfit: cpu=0 misfit_task_load=900"), HOG(0)),
                                    "signals"),
                     "source=simulated");
}

static void test_unequal_cpus_in_lanes(void)
{
    TsTrace *trace =
        ts_test_load_text(TWO_CLUSTERS, TS_MS_LINE(050, 0, "sched_pelt_cfs: cpu=0 path=/ util=100"));
    const TsLane *request = ts_test_lane(trace, TS_TRACE_SUBJECT, "simulated_pelt", NULL);
    g_assert_false(request->is_default);
    g_assert_cmpstr(request->wanted_option->name, ==, "capacity");
    g_assert_nonnull(
        ts_test_lane(trace, ts_task_subject(ts_test_task(trace, "t7")), "util_avg", NULL)->request);
    const GArray *curves = ts_test_lane(trace, ts_cpu_subject(0), "util_avg", NULL)->curves;
    g_assert_cmpstr(g_array_index(curves, TsCurve, 0).label, ==, "recorded");
    for (guint i = 0; i < curves->len; i++)
        g_assert_cmpint(g_array_index(curves, TsCurve, i).style, !=, TS_CURVE_SIMULATED);

    g_autoptr(TsOptions) options = ts_options_new();
    ts_options_set(options, "capacity", "512,512,1024,1024");
    g_assert_null(ts_test_lane(trace, TS_TRACE_SUBJECT, "simulated_pelt", options));
    curves = ts_test_lane(trace, ts_cpu_subject(3), "util_avg", options)->curves;
    g_assert_cmpint(g_array_index(curves, TsCurve, 0).style, ==, TS_CURVE_SIMULATED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/speeds/frequency-table", test_frequency_table);
    g_test_add_func("/speeds/limit", test_limit);
    g_test_add_func("/speeds/current-capacity", test_current_capacity);
    g_test_add_func("/speeds/equal-cpus-share-a-top", test_equal_cpus_share_a_top);
    g_test_add_func("/speeds/cap-of-old-kernels", test_cap_of_old_kernels);
    g_test_add_func("/speeds/error-on-an-old-kernel", test_error_on_an_old_kernel);
    g_test_add_func("/speeds/unequal-cpus-in-reports", test_unequal_cpus_in_reports);
    g_test_add_func("/speeds/unequal-cpus-in-lanes", test_unequal_cpus_in_lanes);
    return g_test_run();
}
