/* The figures of the recordings are those that rtla printed for them. */
#include "tracer-lines.h"

#include "analyses/tracers/tracer-causes.h"
#include "support/programs.h"

static const TsTimerSample *last_sample(TsTrace *trace)
{
    g_assert_true(ts_tracer_causes_prepare(trace, NULL));
    const TsBulkArray *samples = ts_timer_samples(trace, NULL)->cpus[0];
    return &g_array_index(samples, TsTimerSample, samples->len - 1);
}

/* A line for each of the last sample's causes. */
static const char *list_causes(TsTrace *trace)
{
    g_autoptr(GArray) causes = ts_sample_causes(trace, last_sample(trace));
    GString *text = g_string_new(NULL);
    TS_FOR_EACH (const TsCause, cause, causes) {
        g_autofree char *words = ts_tracer_part_describe(trace, &cause->longest);
        g_string_append_printf(text, "%.0Lf %s\n", cause->ns, words);
    }
    g_test_queue_free(text->str);
    return g_string_free(text, FALSE);
}

static void test_stop_in_thread(gconstpointer fixture)
{
    TsTrace *trace = ts_test_load_fixture(fixture);
    JsonObject *rows = ts_test_report(trace, "timerlat");
    g_assert_true(ts_test_row_at(rows, 0) ==
                  ts_test_row(rows, "ts_ns=395489477123 irq_ns=12296 thread_ns=3196416 path_tid=374 cause=task "
                                    "culprit_tid=536 culprit_comm=bad-driver cause_ns=1914024"));
    ts_assert_has_text(list_causes(trace), "1914024 bad-driver had preemption off\n"
                                           "732404 late-hog was running (real-time 99)\n"
                                           "407268 Interrupt: fieldbus:30\n"
                                           "59496 In the timer’s handler\n"
                                           "50572 Interrupt: local_timer:236\n");
    g_assert_cmpint(ts_sample_interrupt(trace, last_sample(trace))->duration, ==, 68736);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(rows, "cause=task culprit_comm=fifo-hog")), ==, 3);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(rows, "cause=timer-late culprit_comm=no-irqs")), ==, 3);
    ts_assert_row(ts_test_report(trace, "timerlat-cpus"),
                  "irq_max_ns=467920 thread_max_ns=3196416 user_max_ns=null");
    g_assert_cmpstr(
        first_finding(trace), ==,
        "The trace stops as timerlat’s thread starts 3.20 ms late on CPU 0. bad-driver had preemption "
        "off, for 1.91 ms");

    g_autoptr(TsDetails) details = ts_details_new();
    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(0), TS_TIMERLAT_LANE, NULL);
    lane->detail(lane, lane->slices->n - 1, details, NULL);
    g_autofree char *text = ts_details_to_text(details);
    ts_assert_has_text(text, "bad-driver (536)");
    ts_assert_has_text(text, "plant_spin");
}

static void test_text_agrees_with_dat(void)
{
    JsonObject *text = ts_test_report(ts_test_load_fixture("realtime/timerlat.txt.xz"), "timerlat");
    JsonObject *dat = ts_test_report(ts_test_load_fixture("realtime/timerlat.dat"), "timerlat");
    g_assert_cmpuint(ts_test_n_rows(text), ==, 799);
    g_assert_cmpuint(ts_test_n_rows(dat), ==, 674);
    for (guint i = 0; i < ts_test_n_rows(dat); i += 7) {
        JsonObject *row = ts_test_row_at(dat, i);
        JsonObject *twin = ts_test_row(text, "seqnum=%d", (int)ts_test_int(row, "seqnum"));
        for (const char *const *key = (const char *[]){"ts_ns", "irq_ns", "thread_ns", "cause_ns", NULL}; *key;
             key++)
            g_assert_cmpint(ts_test_int(row, *key), ==, ts_test_int(twin, *key));
    }
}

static void test_without_scheduler(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/timerlat-plain.txt.xz");
    JsonObject *rows = ts_test_report(trace, "timerlat");
    g_assert_true(ts_test_row_at(rows, 0) == ts_test_row(rows, "irq_ns=3105772 thread_ns=null cause=timer-late "
                                                               "culprit_tid=625 culprit_comm=bad-driver"));
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(rows, "culprit_tid=624 path_comm=timerlatu/0")), ==, 3);
    ts_assert_row(rows, "thread_ns=1278468 cause_ns=1240028 description=fifo-hog was running");
    ts_assert_no_row(rows, "cause=unknown");
    ts_assert_row(
        ts_test_report(trace, "timerlat-cpus"),
        "samples=848 irq_min_ns=2200 irq_mean_ns=6524 irq_max_ns=3105772 thread_min_ns=49392 "
        "thread_mean_ns=69131 thread_max_ns=1278468 user_min_ns=63816 user_mean_ns=85222 user_max_ns=1547820");
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "timerlat --min=500us")), ==, 4);

    JsonObject *overview = ts_test_report(trace, "overview");
    ts_assert_has_text(first_finding(trace), "bad-driver had interrupts off (inferred)");
    ts_assert_no_row(overview, "kind=warning");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(overview, "kind=missing")), ==, 2);
    ts_assert_row(overview, "subject=Wake-ups text=sudo rtla timerlat top -a 100 -e sched");

    const TsLane *lane = ts_test_lane(trace, ts_cpu_subject(0), TS_TIMERLAT_LANE, NULL);
    g_assert_true(lane->is_default);
    g_assert_cmpuint(lane->slices->n, ==, 848);
    g_assert_cmpuint(lane->flagged->len, ==, 4);
    ts_assert_has_text(ts_test_hover(lane, 847), "bad-driver had interrupts off");
    g_assert_cmpuint(ts_test_lane(trace, ts_cpu_subject(0), "timer_latency", NULL)->curves->len, ==, 3);
}

static void test_causes_add_up(gconstpointer fixture)
{
    TsTrace *trace = ts_test_load_fixture(fixture);
    g_assert_true(ts_tracer_causes_prepare(trace, NULL));
    TS_FOR_EACH (const TsTimerSample, sample, ts_timer_samples(trace, NULL)->cpus[0]) {
        g_autoptr(GArray) causes = ts_sample_causes(trace, sample);
        gint64 sum = 0;
        TS_FOR_EACH (const TsCause, cause, causes)
            sum += (gint64)cause->ns;
        g_assert_cmpint(sum, ==, ts_sample_latency(sample));
    }
}

static void test_account_without_noise(void)
{
    TsTrace *trace = ts_test_load_text(ts_test_text_without("realtime/timerlat.txt.xz", "^.*_noise: .*\n"));
    JsonObject *worst =
        ts_test_row(ts_test_report(trace, "timerlat"),
                    "thread_ns=3196416 culprit_tid=536 description=bad-driver had preemption off");
    ts_assert_near(worst, "cause_ns", 1914024, 50 * TS_US);
    ts_assert_has_text(list_causes(trace), "Interrupt: IRQ 30 fieldbus");
}

static void test_preemption_off_without_scheduler(void)
{
    TsTrace *trace = ts_test_load_text(ts_test_text_without("realtime/timerlat.txt.xz", "^.*: sched_.*\n"));
    ts_assert_has_text(list_causes(trace),
                       "1914024 bad-driver had preemption off\n732404 late-hog was running\n");
}

static void test_samples_alone(void)
{
    TsTrace *trace = ts_test_load_text(
        SAMPLE("timerlat/0-9", 1.000000, 6, "thread", 9000), SAMPLE("hog-7", 1.001000, 7, "irq", 2000),
        SAMPLE("timerlat/0-9", 1.001500, 7, "thread", 502000), SAMPLE("<idle>-0", 1.002080, 8, "irq", 80000),
        SAMPLE("timerlat/0-9", 1.002085, 8, "thread", 85000));
    JsonObject *rows = ts_test_report(trace, "timerlat");
    ts_assert_row(rows, "seqnum=6 irq_ns=null cause=unknown");
    ts_assert_row(rows, "seqnum=7 cause=unknown culprit_tid=null interrupted_comm=hog");
    ts_assert_row(rows, "seqnum=8 cause=timer-late culprit_tid=null cause_ns=80000");
    ts_assert_note(rows, "only which task the timer interrupted");
    g_assert_cmpstr(first_finding(trace), ==, "The worst sample of timerlat is 502 µs, on CPU 0");
}

/* The noises' clock is 400 s behind the trace's. The timer interrupts a softirq, as it cannot on PREEMPT_RT. */
static void test_other_clock_and_softirq(void)
{
    TsTrace *trace =
        ts_test_load_text(SAMPLE("hog-7", 401.001002, 7, "irq", 2000),
                          NOISE("hog-7", "d.H1.", 401.001010, "irq_noise: local_timer:236", 1.001001000, 9000),
                          NOISE("hog-7", "d.Z1.", 401.001105, "nmi_noise:", 1.001100000, 5000),
                          NOISE("hog-7", "..s1.", 401.001315, "softirq_noise: NET_RX:3", 1.000900000, 300000),
                          NOISE("hog-7", "d..3.", 401.001335, "thread_noise: hog:7", 1.001002000, 20000),
                          SAMPLE("timerlat/0-9", 401.001338, 7, "thread", 338000));
    g_assert_cmpstr(list_causes(trace), ==,
                    "300000 Interrupt: NET_RX softirq\n20000 hog was running\n8000 In the timer’s handler\n"
                    "5000 Interrupt: NMI\n3000 The measuring thread was running\n"
                    "1000 The timer was late while hog ran\n1000 From the interrupt to the timer’s handler\n");
}

static void test_lost_events(void)
{
    TsTrace *trace =
        ts_test_load_text(SAMPLE("hog-7", 1.001002, 7, "irq", 2000),
                          NOISE("hog-7", "d..3.", 1.001022, "thread_noise: hog:7", 1.001002000, 20000),
                          "CPU:0 [LOST 3 EVENTS]\n", SAMPLE("timerlat/0-9", 1.001500, 7, "thread", 500000));
    ts_assert_row(ts_test_report(trace, "timerlat"), "thread_ns=500000 cause=unknown");
}

static void test_tracepoint_and_instances(void)
{
#define TRACEPOINT(time, context, ns) \
    TS_HEAD("t-9", 0, "d.h1.", time) "timerlat_sample: timer_latency=" #ns " seqnum=4 context=" #context "\n"
    TsTrace *trace = ts_test_load_text(TRACEPOINT(1.000002, 0, 2000), TRACEPOINT(1.000003, 0, 2000),
                                       TRACEPOINT(1.000009, 1, 9000), TRACEPOINT(1.000010, 1, 9000));
    JsonObject *rows = ts_test_report(trace, "timerlat");
    g_assert_cmpuint(ts_test_n_rows(rows), ==, 1);
    ts_assert_row(rows, "ts_ns=1000000000 irq_ns=2000 thread_ns=9000");
}

static void test_absurd_numbers(void)
{
    TsTrace *trace = ts_test_load_text(
        SAMPLE("a-7", 1.000000, 1, "irq", 4400000000000000000), SAMPLE("a-7", 1.000001, 1, "thread", 5),
        NOISE("a-7", "d.h1.", 1.000002, "irq_noise: x:1", 4400000000.000000000, 4400000000000000000),
        NOISE("a-7", "d..3.", 1.000003, "thread_noise: a:7", 0.000000001, 4400000000000000000),
        SAMPLE("a-7", 1.000004, 2, "irq", 18446744073709551615), SAMPLE("a-7", 1.000005, 3, "user-ret", 0));
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "timerlat")), >, 0);
    g_assert_cmpuint(ts_test_n_rows(ts_test_report(trace, "noise")), ==, 2);
    g_assert_nonnull(first_finding(trace));
    g_assert_cmpuint(ts_test_lane(trace, ts_cpu_subject(0), TS_TIMERLAT_LANE, NULL)->slices->n, ==, 2);
}

static void test_compare(void)
{
    JsonObject *changes =
        ts_test_json(ts_test_run("compare", ts_test_fixture("realtime/timerlat.txt.xz"),
                                 ts_test_fixture("realtime/timerlat-plain.txt.xz"), "--json", NULL));
    ts_assert_row(changes, "subject=CPU 0 metric=timerlat-cpus.thread_max_ns");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/timerlat/stop-in-thread/text", "realtime/timerlat.txt.xz", test_stop_in_thread);
    g_test_add_data_func("/timerlat/stop-in-thread/dat", "realtime/timerlat.dat", test_stop_in_thread);
    g_test_add_func("/timerlat/text-agrees-with-dat", test_text_agrees_with_dat);
    g_test_add_func("/timerlat/without-scheduler", test_without_scheduler);
    g_test_add_data_func("/timerlat/causes-add-up/text", "realtime/timerlat.txt.xz", test_causes_add_up);
    g_test_add_data_func("/timerlat/causes-add-up/plain", "realtime/timerlat-plain.txt.xz", test_causes_add_up);
    g_test_add_func("/timerlat/account-without-noise", test_account_without_noise);
    g_test_add_func("/timerlat/preemption-off-without-scheduler", test_preemption_off_without_scheduler);
    g_test_add_func("/timerlat/samples-alone", test_samples_alone);
    g_test_add_func("/timerlat/other-clock-and-softirq", test_other_clock_and_softirq);
    g_test_add_func("/timerlat/lost-events", test_lost_events);
    g_test_add_func("/timerlat/tracepoint-and-instances", test_tracepoint_and_instances);
    g_test_add_func("/timerlat/absurd-numbers", test_absurd_numbers);
    g_test_add_func("/timerlat/compare", test_compare);
    return g_test_run();
}
