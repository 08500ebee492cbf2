#include "tracer-lines.h"

#include "analyses/tracers/noise.h"

/* The totals are those that rtla printed. */
static void test_recording(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/osnoise.txt.xz");
    JsonObject *sources = ts_test_report(trace, "noise");
    g_assert_true(ts_test_row_at(sources, 0) ==
                  ts_test_row(sources, "kind=thread name=fifo-hog count=5 total_ns=4601724 max_ns=922588"));
    ts_assert_near(ts_test_row(sources, "kind=irq name=fieldbus number=30 count=5"), "max_ns", 300 * TS_US,
                   20 * TS_US);
    ts_assert_note(sources, "11 whole periods have 12.9 ms of noise in 990 ms");
    JsonObject *cpu = ts_test_row(ts_test_report(trace, "noise-cpus"),
                                  "periods=11 runtime_ns=990000000 noise_ns=12874000 max_noise_ns=2974000 "
                                  "max_single_ns=1175000 hw=0 nmi=0 irq=259 softirq=0 thread=11");
    ts_assert_near(cpu, "available_pct", 98.69959, 1e-5);
    g_assert_cmpstr(
        first_finding(trace), ==,
        "The trace stops after a noise of 4.06 ms on CPU 0. big-hog was running (real-time 70), for "
        "4.01 ms");
    g_assert_cmpint(ts_test_sum(ts_test_report(trace, "noise --end=116.1"), "total_ns") +
                        ts_test_sum(ts_test_report(trace, "noise --begin=116.1"), "total_ns"),
                    ==, ts_test_sum(sources, "total_ns"));
}

static void test_lanes(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/osnoise.txt.xz");
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(0), TS_NOISE_LANE, NULL);
    g_assert_true(lane->is_default);
    /* The last detour holds the interrupt that woke big-hog, big-hog, and a tick in that. */
    const TsSlice *last = &lane->slices->items[lane->slices->n - 4];
    static const guint depths[] = {0, 1, 1, 2};
    for (guint i = 0; i < G_N_ELEMENTS(depths); i++)
        g_assert_cmpuint(last[i].depth, ==, depths[i]);
    g_assert_cmpint(last[2].end - last[2].begin, ==, 4011660 + 14220);
    ts_assert_has_text(ts_test_hover(lane, lane->slices->n - 4), "big-hog was running");
    g_assert_cmpuint(ts_test_lane(trace, ts_cpu_subject(0), TS_DETOURS_LANE, NULL)->curves->len, ==, 2);
}

static void test_text_agrees_with_dat(void)
{
    TsTrace *text = ts_test_load_fixture("realtime/osnoise-two-cpus.txt.xz");
    TsTrace *dat = ts_test_load_fixture("realtime/osnoise-two-cpus.dat");
    for (const char *const *report = (const char *[]){"noise", "noise-cpus", NULL}; *report; report++)
        g_assert_true(
            json_array_equal(json_object_get_array_member(ts_test_report(text, "%s", *report), "rows"),
                             json_object_get_array_member(ts_test_report(dat, "%s", *report), "rows")));
    g_assert_cmpint(ts_test_sum(ts_test_report(dat, "noise-cpus"), "periods"), ==, 12);
    ts_assert_row(ts_test_report(dat, "noise"), "kind=hardware count=%d",
                  (int)ts_test_sum(ts_test_report(dat, "noise-cpus"), "hw"));
}

static void test_worst_of_all_cpus(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/osnoise-two-cpus.dat");
    const TsLane *lane = ts_test_lane(trace, TS_TRACE_SUBJECT, "worst_latency", NULL);
    const TsCounter *counter = g_array_index(lane->curves, TsCurve, 0).counter;
    const TsNoiseLog *log = ts_noise_log(trace, NULL);
    TsCounterColumn whole;
    ts_counter_columns(counter, (const gint64[]){log->begin, ts_trace_schedule(trace)->end}, 1, &whole);
    JsonObject *cpus = ts_test_report(trace, "noise-cpus");
    const gint64 longest = MAX(ts_test_int(ts_test_row(cpus, "cpu=0"), "max_single_ns"),
                               ts_test_int(ts_test_row(cpus, "cpu=1"), "max_single_ns"));
    g_assert_cmpfloat_with_epsilon(whole.max, (double)longest, TS_US);
}

static void test_hardware(void)
{
    TsTrace *trace =
        ts_test_load_text(DETOUR(1.000300, 1.000000000, 300000, 0), DETOUR(1.001010, 1.001000000, 10000, 0));
    ts_assert_row(ts_test_report(trace, "noise"), "kind=hardware count=2 total_ns=310000");
    g_assert_cmpstr(
        first_finding(trace), ==,
        "The longest noise is 300 µs, on CPU 0. The hardware or a hypervisor had the CPU (inferred), for "
        "300 µs");
}

static void test_periods_alone(void)
{
    TsTrace *trace = ts_test_load_text(PERIOD(1.000000, 90000, 100, 10), PERIOD(1.000001, 90000, 100, 10),
                                       PERIOD(1.100000, 90000, 900, 40));
    ts_assert_row(ts_test_report(trace, "noise-cpus"), "periods=2 noise_ns=1000000 max_single_ns=40000");
    g_assert_cmpstr(ts_table_missing_events(ts_test_table(trace, "noise")), ==, "thread_noise, irq_noise");
    g_assert_cmpstr(first_finding(trace), ==, "The trace stops after a period with 900 µs of noise on CPU 0");
}

static void test_more_noise_than_time(void)
{
    ts_assert_row(ts_test_report(ts_test_load_text(PERIOD(1.000000, 50, 100, 10)), "noise-cpus"),
                  "periods=1 available_pct=null");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/noise/recording", test_recording);
    g_test_add_func("/noise/lanes", test_lanes);
    g_test_add_func("/noise/text-agrees-with-dat", test_text_agrees_with_dat);
    g_test_add_func("/noise/worst-of-all-cpus", test_worst_of_all_cpus);
    g_test_add_func("/noise/hardware", test_hardware);
    g_test_add_func("/noise/periods-alone", test_periods_alone);
    g_test_add_func("/noise/more-noise-than-time", test_more_noise_than_time);
    return g_test_run();
}
