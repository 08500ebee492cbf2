/* Cycles of real recordings, against the figures that the recorded programs logged. */
#include "analyses/cycles/cycles.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

/* A program reads its clock a little after the switch-in, and a little before it sleeps. */
#define MARGIN (30 * TS_US)

static const char *first_finding(TsTrace *trace)
{
    return ts_test_string(ts_test_row_at(ts_test_where(ts_test_report(trace, "overview"), "kind=finding"), 0),
                          "text");
}

static void test_inversion(void)
{
    static const gint64 responses[] = {9103588, 8144420, 6572588};
    TsTrace *trace = ts_test_load_fixture("realtime/inversion.dat");
    JsonObject *misses =
        ts_test_where(ts_test_report(trace, "cycles --comm=control --deadline=3ms"), "missed=true");
    g_assert_cmpuint(ts_test_n_rows(misses), ==, G_N_ELEMENTS(responses));
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(
                         misses, "period_ns=5000000 path_comm=logger cause=task culprit_comm=vision "
                                 "holder_comm=logger inversion=true")),
                     ==, 3);
    for (guint i = 0; i < G_N_ELEMENTS(responses); i++)
        ts_assert_near(ts_test_row_at(misses, i), "response_ns", responses[i], MARGIN);
    g_assert_cmpstr(
        first_finding(trace), ==,
        "control overran its period of 5.00 ms 3 times: the worst cycle took 9.11 ms. Priority inversion on a "
        "lock held by logger: logger was preempted by vision (real-time 50), for 7.00 ms");
    ts_assert_row(ts_test_report(trace, "periodic --deadline=3ms"), "comm=control misses=3");
    ts_assert_no_row(ts_test_report(trace, "periodic"), "comm=rcuc/0");
}

static void test_inheritance(void)
{
    JsonObject *cycles = ts_test_report(ts_test_load_fixture("realtime/inversion-pi.dat"),
                                        "cycles --comm=control --deadline=3ms");
    ts_assert_no_row(cycles, "missed=true");
    ts_assert_no_row(cycles, "inversion=true");
    ts_assert_near(ts_test_row_at(cycles, 0), "response_ns", 2079428, MARGIN);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(cycles, 0), "description"), ==,
                    "On a lock held by logger: logger ran");
}

static void test_cyclictest(void)
{
    static const struct {
        gint64 latency;
        const char *cause;
        const char *words;
    } spikes[] = {
        {3661592, "cause=timer-late culprit_tid=192", "bad-driver had interrupts off"},
        {1892316, "cause=task culprit_tid=188", "behind fifo-hog (real-time 95)"},
        {1254084, "cause=task culprit_tid=172", "behind irq/30-fieldbus (real-time 90)"},
        {1091404, "cause=task culprit_tid=190", "no-preempt, which had preemption off"},
        {1286488, "cause=timer-late culprit_tid=191", "no-irqs had interrupts off"},
    };
    TsTrace *trace = ts_test_load_fixture("realtime/cyclictest.txt.xz");
    JsonObject *cycles = ts_test_report(trace, "cycles --tid=197");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(cycles, "period_ns=1000000 from_timer=true")), ==, 1155);
    for (guint i = 0; i < G_N_ELEMENTS(spikes); i++) {
        JsonObject *rows = ts_test_where(cycles, "%s", spikes[i].cause);
        guint row = 0;
        while (ts_test_int(ts_test_row_at(rows, row), "start_latency_ns") > spikes[i].latency)
            row++;
        ts_assert_near(ts_test_row_at(rows, row), "start_latency_ns", spikes[i].latency, MARGIN);
        ts_assert_has_text(ts_test_string(ts_test_row_at(rows, row), "description"), spikes[i].words);
    }
    ts_assert_has_text(first_finding(trace), "latency of 3.66 ms, above its limit of 3.00 ms");
    ts_assert_has_text(first_finding(trace), "bad-driver had interrupts off");
    ts_assert_note(ts_test_report(trace, "latency --tid=197"), "the worst is 3.65 ms");
    ts_assert_no_note(ts_test_report(trace, "latency --tid=197 --from=timer"), "the worst is");
    ts_assert_row(ts_test_report(trace, "explain --tid=197 --from=timer"), "cause=timer-late comm=bad-driver");
}

static TsTrace *load_with_marker(const char *without, const char *figures)
{
    g_autoptr(GString) text = g_string_new(ts_test_text_without("realtime/cyclictest.txt.xz", without));
    g_assert_cmpuint(g_string_replace(text, "(3661592 > 3000000)", figures, 0), ==, 1);
    return ts_test_load_text(text->str);
}

static void test_marker_units(void)
{
    static const char timers[] = "^.*hrtimer_.*\n";
    const char *broke = "latency of 3.66 ms, above its limit of 3.00 ms";
    ts_assert_has_text(first_finding(load_with_marker("^#.*\n", "(3661 > 3000)")), broke);
    ts_assert_has_text(first_finding(load_with_marker(timers, "(3661 > 3000)")), broke);
    const char *untimed = first_finding(load_with_marker(timers, "(3661592 > 3000000)"));
    ts_assert_has_text(untimed, broke);
    ts_assert_has_text(untimed, "record timers");
    ts_assert_has_text(first_finding(load_with_marker("^.*sched_.*\n", "(3661 > 3000)")), "(3661 > 3000)");
}

static void test_starved_timer_thread(void)
{
    JsonObject *cycles =
        ts_test_report(ts_test_load_fixture("realtime/preempt-rt.dat"), "cycles --comm=fd-loop");
    JsonObject *worst = ts_test_row_at(cycles, 0);
    g_assert_cmpint(ts_test_int(worst, "period_ns"), ==, 10 * TS_MS);
    ts_assert_near(worst, "start_latency_ns", 3642088, 100 * TS_US);
    g_assert_cmpstr(ts_test_string(worst, "path_comm"), ==, "ktimers/0");
    g_assert_cmpstr(ts_test_string(worst, "culprit_comm"), ==, "mid-hog");
    ts_assert_has_text(ts_test_string(worst, "description"), "Priority inversion");
}

static void test_throttled(void)
{
    JsonObject *cycles = ts_test_report(ts_test_load_fixture("throttling/real-time.txt.xz"),
                                        "cycles --comm=control --deadline=1ms");
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(cycles, "missed=true")), ==, 4);
    g_assert_cmpuint(ts_test_n_rows(ts_test_where(cycles, "missed=true cause=throttled")), ==, 4);
    ts_assert_near(ts_test_row_at(cycles, 0), "response_ns", 30330540, MARGIN);
}

static void test_catching_up_and_yielding(void)
{
    JsonObject *threads = ts_test_report(ts_test_load_fixture("realtime/loops.dat"), "periodic");
    ts_assert_near(ts_test_row(threads, "comm=catcher cycles=200 misses=3"), "response_max_ns", 7051452,
                   MARGIN);
    ts_assert_near(ts_test_row(threads, "comm=yielder cycles=29 misses=2"), "period_ns", 20 * TS_MS, 1);
}

static void test_fair_server(void)
{
    JsonObject *waits =
        ts_test_report(ts_test_load_fixture("throttling/rt-server.dat"), "waits --comm=fifo-hog");
    ts_assert_has_text(ts_test_string(ts_test_row_at(waits, 0), "description"),
                       "probably run by the fair server");
}

static void test_lane_and_chart(void)
{
    TsTrace *trace = ts_test_load_fixture("realtime/inversion.dat");
    const TsLane *lane =
        ts_test_lane(trace, ts_task_subject(ts_test_task(trace, "control")), TS_CYCLES_LANE, NULL);
    g_assert_cmpuint(lane->flagged->len, ==, 3);
    g_assert_cmpuint(lane->releases->len, ==, lane->slices->n);
    g_assert_cmpint(lane->deadline, ==, 5 * TS_MS);
    const guint worst = g_array_index(lane->flagged, guint, 2);
    ts_assert_has_text(ts_test_hover(lane, worst), "Response: 9.11 ms");

    TsTable *table = ts_test_table(trace, "cycles --deadline=3ms");
    g_assert_cmpint(ts_table_target(table, 0).range.begin, ==, lane->slices->items[worst].begin);
    g_autoptr(GPtrArray) charts = ts_table_charts(table, 0);
    const TsChart *chart = charts->pdata[0];
    g_assert_cmpint(chart->kind, ==, TS_CHART_STACK);
    g_assert_cmpfloat(chart->limit, ==, 3e6);
    g_assert_cmpuint(chart->picked_row, ==, worst);
    g_assert_cmpstr(chart->column_labels[1], ==, "logger was preempted by vision (real-time 50)");
    double total = 0;
    for (guint column = 0; column < chart->n_columns; column++)
        total += chart->values[worst * chart->n_columns + column];
    g_assert_cmpfloat(total, ==, ts_range_length(ts_table_target(table, 0).range));
}

static void test_compare(void)
{
    const char *plain = ts_test_fixture("realtime/inversion.dat");
    const char *pi = ts_test_fixture("realtime/inversion-pi.dat");
    JsonObject *first = ts_test_row_at(ts_test_json(ts_test_run("compare", plain, pi, "--json", NULL)), 0);
    g_assert_cmpstr(ts_test_string(first, "subject"), ==, "control");
    g_assert_cmpstr(ts_test_string(first, "metric"), ==, "cycles.response_max_ns");
    ts_assert_has_text(ts_test_string(first, "cause"), "logger was preempted by vision");

    const char *const limits[] = {"control:cycles.response_max_ns>3ms", "control:cycles.response_max_ns>50%",
                                  "control:periodic.misses_per_s>0"};
    for (guint i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_assert_cmpint(ts_test_run("compare", pi, plain, "--fail-if", limits[i], NULL)->status, ==, 3);
        g_assert_cmpint(ts_test_run("compare", plain, pi, "--fail-if", limits[i], NULL)->status, ==, 0);
    }
    g_assert_cmpint(ts_test_run("compare", pi, pi, "--deadline", "2ms", "--fail-if", limits[2], NULL)->status,
                    ==, 3);
}

static void test_bad_deadline(void)
{
    const char *path = ts_test_fixture("realtime/inversion.dat");
    ts_assert_fails(ts_test_run("report", "cycles", path, "--deadline", "0", NULL), 2, "more than zero");
    ts_assert_fails(ts_test_run("report", "periodic", path, "--deadline", "soon", NULL), 2, "soon");
    ts_assert_fails(ts_test_run("compare", path, path, "--deadline", "soon", NULL), 2, "soon");
}

#define QUEUE_LINE "x-1 [000] d..2. 1.%06u: "

/* Each of `n_tasks` runs for 100 µs within a slice, sleeps, and is woken at once by the next. */
static TsTrace *load_long_queue(guint n_tasks, guint n_turns)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint turn = 0; turn < n_turns; turn++) {
        const guint us = turn * 100;
        const guint prev = 1000 + turn % n_tasks;
        const guint next = 1000 + (turn + 1) % n_tasks;
        g_string_append_printf(text,
                               QUEUE_LINE "sched_switch: prev_comm=t prev_pid=%u prev_prio=120 prev_state=S "
                                          "==> next_comm=t next_pid=%u next_prio=120\n" QUEUE_LINE
                                          "sched_wakeup: comm=t pid=%u prio=120 target_cpu=000\n",
                               us, prev, next, us + 1, prev);
        g_string_append_printf(text, "t-%u [000] ..... 1.%06u: tracing_mark_write: %c|%u|turn\n", next, us + 2,
                               turn / n_tasks % 2 ? 'E' : 'B', next);
    }
    return ts_test_load_text(text->str);
}

/* The whole table finds a cause only when it is shown, and that of one task finds all beforehand. */
static void test_long_queue(gconstpointer report)
{
    TsTrace *trace = load_long_queue(50, 1000);
    JsonObject *all = ts_test_where(ts_test_report(trace, "%s", (const char *)report), "tid=1007");
    JsonObject *own = ts_test_report(trace, "%s --tid=1007", (const char *)report);
    g_assert_cmpuint(ts_test_n_rows(own), >=, 10);
    g_assert_cmpuint(ts_test_n_rows(all), ==, ts_test_n_rows(own));
    for (guint i = 0; i < ts_test_n_rows(own); i++)
        g_assert_true(json_object_equal(ts_test_row_at(all, i), ts_test_row_at(own, i)));
    g_assert_cmpint(ts_test_sum(all, "cause_ns"), >, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cycles/inversion", test_inversion);
    g_test_add_func("/cycles/inheritance", test_inheritance);
    g_test_add_func("/cycles/cyclictest", test_cyclictest);
    g_test_add_func("/cycles/marker-units", test_marker_units);
    g_test_add_func("/cycles/starved-timer-thread", test_starved_timer_thread);
    g_test_add_func("/cycles/throttled", test_throttled);
    g_test_add_func("/cycles/catching-up-and-yielding", test_catching_up_and_yielding);
    g_test_add_func("/cycles/fair-server", test_fair_server);
    g_test_add_func("/cycles/lane-and-chart", test_lane_and_chart);
    g_test_add_func("/cycles/compare", test_compare);
    g_test_add_func("/cycles/bad-deadline", test_bad_deadline);
    g_test_add_data_func("/cycles/long-queue", "cycles", test_long_queue);
    g_test_add_data_func("/cycles/long-queue-of-slices", "slices", test_long_queue);
    return g_test_run();
}
