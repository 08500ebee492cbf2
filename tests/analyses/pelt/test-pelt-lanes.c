#include "support/lines.h"
#include "support/reports.h"

static const TsCurve *find_curve(const TsLane *lane, TsCurveStyle style)
{
    for (guint i = 0; i < lane->curves->len; i++) {
        if (g_array_index(lane->curves, TsCurve, i).style == style)
            return &g_array_index(lane->curves, TsCurve, i);
    }
    return NULL;
}

static void test_recorded_curves(void)
{
    TsTrace *trace = ts_test_load_text(TS_MS_SWITCH(000, 0, 0, R, 7), TS_MS_SWITCH(000, 1, 0, R, 8),
                                       TS_MS_LINE(010, 0, "sched_pelt_cfs: cpu=0 path=/ util=100"),
                                       TS_MS_LINE(010, 1, "sched_pelt_cfs: cpu=1 path=/ util=1500"),
                                       TS_MS_LINE(011, 0, "sched_pelt_cfs: cpu=0 path=/web util=9"),
                                       TS_MS_SWITCH(020, 0, 7, S, 0), TS_MS_TICK(050, 0));
    g_autoptr(TsOptions) options = ts_options_new();
    ts_options_set(options, "capacity", "450,1024");
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(0), "util_avg", options);
    g_assert_true(lane->is_default);
    g_assert_cmpuint(lane->curves->len, ==, 3);
    g_assert_cmpfloat(lane->axis_max, ==, 1024);
    g_assert_true(lane->cuts_spikes);
    g_assert_cmpfloat(find_curve(lane, TS_CURVE_FILLED)->counter->values[0], ==, 100);
    g_assert_cmpfloat(find_curve(lane, TS_CURVE_LIMIT)->counter->values[0], ==, 450);
    ts_assert_has_text(find_curve(lane, TS_CURVE_SIMULATED)->label, "simulated");
    g_assert_cmpstr(
        find_curve(ts_test_lane(trace, ts_cpu_subject(0), "cgroup_util_avg", NULL), TS_CURVE_LINE)->label, ==,
        "/web");
    g_assert_cmpuint(ts_test_lane(trace, ts_cpu_subject(0), "util_avg_error", NULL)->curves->len, ==, 1);
    g_assert_null(ts_test_lane(trace, TS_TRACE_SUBJECT, "recorded_pelt", NULL));

    const TsLane *of_task = ts_test_lane(trace, ts_task_subject(ts_test_task(trace, "t7")), "util_avg", NULL);
    const TsCounter *running = find_curve(of_task, TS_CURVE_FILLED)->counter;
    g_assert_cmpfloat(ts_counter_at(running, TS_SECOND + 15 * TS_MS), >, 0);
    g_assert_true(__builtin_isnan(ts_counter_at(running, TS_SECOND + 25 * TS_MS)));
}

static void test_plain_trace(void)
{
    TsTrace *trace = ts_test_load_fixture("basic.dat");
    ts_assert_has_text(ts_test_lane(trace, TS_TRACE_SUBJECT, "recorded_pelt", NULL)->missing_command,
                       "timeslice record");
    ts_assert_has_text(ts_test_lane(trace, TS_TRACE_SUBJECT, "balance", NULL)->missing_command,
                       "timeslice record");
    g_assert_false(ts_test_lane(trace, ts_cpu_subject(1), "util_avg", NULL)->is_default);
    g_assert_cmpstr(
        find_curve(ts_test_lane(trace, ts_cpu_subject(1), "nr_running", NULL), TS_CURVE_FILLED)->label, ==,
        "derived");
    g_assert_cmpuint(ts_test_lane(trace, TS_TRACE_SUBJECT, "run_queues", NULL)->curves->len, ==, 4);
    g_assert_true(ts_test_lane(trace, TS_TRACE_SUBJECT, "wasted", NULL)->is_default);
}

static void test_counters_alone(void)
{
    const TsLane *lane = ts_test_lane(ts_test_load_fixture("sched-analyzer/app.perfetto-trace.xz"),
                                      TS_TRACE_SUBJECT, "tid174_util_avg", NULL);
    g_assert_true(lane->is_default);
    ts_assert_has_text(lane->title, "duty50");
    g_assert_cmpuint(find_curve(lane, TS_CURVE_FILLED)->counter->n, >=, 228);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/lanes/recorded-curves", test_recorded_curves);
    g_test_add_func("/lanes/plain-trace", test_plain_trace);
    g_test_add_func("/lanes/counters-alone", test_counters_alone);
    return g_test_run();
}
