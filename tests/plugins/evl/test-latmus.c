/* latmus's peak in each group of “evl trace”, and the gaps that its snapshots leave. */
#include "evl-lines.h"
#include "support/reports.h"

#include "plugins/host/host.h"

#define RESPONDER(us, text) EVL_LINE("responder", "54", us, text)
#define PULSE EVL_IDLE(000000, "evl_timer_shot: latmus_pulse_handler at 1.001000 (delay: 1000 us, 5 cycles)")
#define FIRING(us)                                               \
    EVL_IDLE(us, "evl_timer_expire: timer=latmus_pulse_handler") \
    EVL_IDLE(us, EVL_WAKEUP("responder", "54", 0x2))
#define PEAK(us, value) RESPONDER(us, "evl_latspot: ** latency peak: " #value " us **")

static const char *first_finding(TsTrace *trace)
{
    return ts_test_string(ts_test_row_at(ts_test_where(ts_test_report(trace, "overview"), "kind=finding"), 0),
                          "text");
}

static GArray *list_unmarked_gaps(TsTrace *trace)
{
    GArray *gaps = TS_ARRAY_OF(TsGap);
    TS_FOR_EACH (const TsGap, gap, ts_trace_schedule(trace)->gaps)
        if (gap->cause == TS_GAP_UNMARKED && gap->cpu != 1)
            g_array_append_vals(gaps, gap, 1);
    return gaps;
}

static void check_gaps(TsTrace *trace, JsonArray *expected)
{
    g_autoptr(GArray) gaps = list_unmarked_gaps(trace);
    g_assert_cmpuint(gaps->len, ==, json_array_get_length(expected));
    for (guint i = 0; i < gaps->len; i++) {
        JsonObject *gap = json_array_get_object_element(expected, i);
        g_assert_cmpint(g_array_index(gaps, TsGap, i).begin, ==, ts_test_int(gap, "from_ts_ns"));
        g_assert_cmpint(g_array_index(gaps, TsGap, i).end, ==, ts_test_int(gap, "to_ts_ns"));
    }
}

static void check_threads(TsTrace *trace, JsonObject *threads)
{
    static const char *const keys[] = {"switch_ins", "oob_run_ns", "preempted"};
    JsonObject *result = ts_test_report(trace, "evl-threads");
    g_assert_cmpuint(ts_test_n_rows(result), ==, 2);
    for (guint i = 0; i < 2; i++) {
        const char *tid = i == 0 ? "54" : "56";
        for (guint key = 0; key < G_N_ELEMENTS(keys); key++) {
            const gint64 expected = ts_test_int(json_object_get_object_member(threads, tid), keys[key]);
            g_assert_cmpint(ts_test_int(ts_test_row(result, "tid=%s", tid), keys[key]), ==, expected);
        }
    }
    ts_assert_near(ts_test_row(result, "tid=54"), "period_ns", 1000000, 1000);
    JsonObject *intruder = ts_test_row(result, "tid=56");
    if (!ts_test_is_null(intruder, "period_ns"))
        ts_assert_near(intruder, "period_ns", 20070000, 2000);
}

static void test_recordings(void)
{
    static const char *const cases[][2] = {
        {"latmus", "348 µs on CPU 0: intruder:51 had the CPU for 316 µs"},
        {"latmus-gaps", "337 µs on CPU 0: intruder:51 had the CPU for 315 µs"},
        {"latmus-timer", "340 µs on CPU 0: intruder:51 had the CPU for 310 µs"},
        {"latmus-irq", "314 µs on CPU 0: intruder:51 had the CPU for up to 307 µs of it (inferred"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        TsTrace *trace = ts_test_load(ts_test_fixture("evl/%s.txt.xz", cases[i][0]));
        JsonObject *derived = json_object_get_object_member(
            ts_test_parse(ts_test_contents(ts_test_fixture("evl/%s.json", cases[i][0]))), "derived");
        ts_assert_has_text(first_finding(trace), cases[i][1]);
        check_gaps(trace, json_object_get_array_member(derived, "gaps"));
        if (json_object_has_member(derived, "threads"))
            check_threads(trace, json_object_get_object_member(derived, "threads"));
        else
            g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "evl-threads")), ==, 0);
    }
}

/* Its interrupts have entries and no exits. */
static void test_timer_group(void)
{
    JsonObject *cycles = ts_test_report(ts_test_load_fixture("evl/latmus-timer.txt.xz"), "evl-cycles");
    g_assert_cmpuint(ts_test_n_rows(cycles), >, 250);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(cycles, "irq_ns=null")), ==, ts_test_n_rows(cycles));
}

static void test_causes(void)
{
    static const char *const cases[][2] = {
        {PULSE EVL_LINE("dd", "9", 001200, "evl_timer_expire: timer=latmus_pulse_handler")
             EVL_ENTER(001205, "responder", "54") PEAK(001210, 207.000),
         "interrupt came 197 µs late, while dd had the CPU"},
        {PULSE FIRING(001001) EVL_ENTER(001005, "responder", "54") PEAK(001103, 100.000),
         "responder itself had the CPU for 98.0 µs"},
        {PULSE FIRING(001001) EVL_ENTER(001095, "responder", "54") PEAK(001103, 100.000),
         "92.0 µs of it passed between"},
        {PULSE FIRING(001001) EVL_ENTER(001005, "responder", "54")
             RESPONDER(001010, "irq_pipeline_entry: irq=30") RESPONDER(001090, "irq_pipeline_exit: irq=30")
                 PEAK(001103, 100.000),
         "interrupts took 80.0 µs"},
        /* The hog comes only after the responder has read the clock. */
        {PULSE FIRING(001001) EVL_ENTER(001040, "responder", "54")
             EVL_SWITCH(001046, "responder", "54", 0x4010, "hog", "7")
                 EVL_SWITCH(001500, "hog", "7", 0x4004, "responder", "54") PEAK(001503, 42.000),
         "36.0 µs of it passed between"},
        /* Without switches, a task of Linux that the timer interrupted is not to blame. */
        {PULSE EVL_LINE("dd", "9", 001001, "irq_pipeline_entry: irq=1") EVL_LINE(
             "dd", "9", 001003, "evl_timer_shot: latmus_pulse_handler at 1.002000 (delay: 997 us, 5 cycles)")
             EVL_LINE("dd", "9", 001005, "irq_pipeline_exit: irq=1") PEAK(001103, 100.000),
         "does not show why"},
        {PULSE FIRING(001001) "CPU:0 [LOST 9 EVENTS]\n" EVL_ENTER(001095, "responder", "54")
             PEAK(001103, 100.000),
         "does not show why"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        ts_assert_has_text(first_finding(ts_test_load_text(cases[i][0])), cases[i][1]);
}

/* As trace-cmd records it: no snapshot is taken, so each trigger follows its peak. */
static void test_no_snapshot(void)
{
    TsTrace *trace = ts_test_load_text(PULSE FIRING(001001) EVL_ENTER(001005, "responder", "54") PEAK(
        001013, 10.000) RESPONDER(001015, "evl_trigger: latmus") EVL_LEAVE(001020, "responder", "54", 0x4002));
    g_autoptr(GArray) gaps = list_unmarked_gaps(trace);
    g_assert_cmpuint(gaps->len, ==, 0);
    ts_assert_row(ts_test_report(trace, "evl-threads"), "tid=54 oob_run_ns=15000");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    g_test_add_func("/latmus/recordings", test_recordings);
    g_test_add_func("/latmus/timer-group", test_timer_group);
    g_test_add_func("/latmus/causes", test_causes);
    g_test_add_func("/latmus/no-snapshot", test_no_snapshot);
    return g_test_run();
}
