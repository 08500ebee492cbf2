/* What the details pane says of each kind of thing, and where its links lead. */
#include "details/target-details.h"

#include "base/units.h"
#include "support/lines.h"
#include "support/pixels.h"
#include "support/reports.h"
#include "view/inspection.h"

static TsView *view_of(const char *fixture)
{
    TsView *view = ts_view_new();
    g_test_queue_unref(view);
    ts_view_set_trace(view, TS_SIDE_A, ts_test_load_fixture(fixture));
    return view;
}

static TsTrace *trace_of(TsView *view)
{
    return ts_view_get_trace(view, TS_SIDE_A);
}

static TsDetails *tell(TsView *view, TsTarget target)
{
    TsDetails *details = ts_details_of_target(view, TS_SIDE_A, &target, ts_theme_get(FALSE), NULL);
    g_test_queue_destroy((GDestroyNotify)ts_details_free, details);
    return details;
}

static TsDetails *tell_first_row(TsView *view, const char *command)
{
    return tell(view, ts_table_target(ts_test_table(trace_of(view), "%s", command), 0));
}

static const char *text_of(const TsDetails *details)
{
    char *text = ts_details_to_text(details);
    g_test_queue_free(text);
    return text;
}

static TsDetails *follow(TsView *view, const TsDetails *details, const char *text)
{
    TS_FOR_EACH (const TsDetail, line, details->lines)
        if (line->is_link && strstr(line->text, text))
            return tell(view, line->link);
    g_error("No link “%s” in:\n%s", text, text_of(details));
}

static void test_wait(void)
{
    TsView *view = view_of("paths/chain.dat");
    const TsDetails *wait = tell_first_row(view, "waits --comm=janitor");
    g_assert_cmpstr(wait->title, ==, "janitor waited 25.1 ms for CPU 3 after a preemption");
    ts_assert_has_text(text_of(wait), "Why\nindexer was running (real-time 50): 24.8 ms\n");
    ts_assert_has_text(text_of(wait), "Who waited for it\nfront, asleep");
    ts_assert_has_text(text_of(wait), "client, in request 25: 29.4 ms\n");
    ts_assert_has_text(text_of(wait), "Priority: nice 0\n");

    ts_assert_has_text(follow(view, wait, "indexer was running")->title, "indexer ran 25.1 ms on CPU 3");
    ts_assert_has_text(follow(view, wait, "front, asleep")->title, "front slept");
    const TsDetails *slice = follow(view, wait, "in request 25");
    g_assert_cmpstr(slice->title, ==, "request 25, 29.4 ms");
    ts_assert_has_text(text_of(slice), "Why\njanitor was preempted by indexer (real-time 50): 24.8 ms\n");
    const TsDetails *event = follow(view, wait, "Switched out");
    g_assert_cmpstr(event->title, ==, "sched_switch");
    ts_assert_has_text(text_of(event), "prev_comm: janitor\n");
    ts_assert_has_text(text_of(event), "next_comm: indexer\n");
}

/* Each line of "Why" is a row of `explain` for that wait. */
static void test_agrees_with_explain(void)
{
    TsView *view = view_of("ab-after.dat");
    const TsTable *waits = ts_test_table(trace_of(view), "waits");
    for (guint row = 0; row < 60; row++) {
        const TsTarget target = ts_table_target(waits, row);
        g_autofree char *at = ts_format_time(ts_range_at(target.range, 0.5));
        JsonObject *explained = ts_test_report(trace_of(view), "explain --tid=%d --at=%s",
                                               ts_trace_schedule(trace_of(view))->tasks[target.task]->tid, at);
        guint n = 0;
        double sum = 0;
        const TsDetails *details = tell(view, target);
        TS_FOR_EACH (const TsDetail, line, details->lines) {
            if (line->kind != TS_DETAIL_SHARE)
                continue;
            sum += line->weight;
            if (!line->is_link)
                continue;
            JsonObject *cause = ts_test_row_at(explained, n++);
            g_assert_cmpstr(line->text, ==, ts_test_string(cause, "description"));
            g_assert_cmpfloat(line->weight, ==, ts_test_real(cause, "ns"));
        }
        g_assert_cmpfloat(sum, ==, (double)ts_range_length(target.range));
    }
}

static void test_stacks(void)
{
    TsView *view = view_of("waits/stacks.dat");
    const TsDetails *sleep = tell_first_row(view, "sleeps --comm=pong");
    ts_assert_has_text(sleep->title, "pong slept for ");
    ts_assert_has_text(text_of(sleep), "Stack at the switch\n__schedule\nschedule\npipe_read\n");
    ts_assert_has_text(text_of(sleep), "Stack of the waker\n");
    ts_assert_has_text(follow(view, sleep, "Woken by ping")->title, "ping ran ");
}

static void test_throttle(void)
{
    TsView *view = view_of("throttling/quota.dat");
    const TsDetails *wait = tell_first_row(view, "throttles");
    ts_assert_has_text(text_of(wait), "Why\nThrottled by ");
    g_assert_null(strstr(wait->title, "preemption"));
}

/* A finding and the details that it opens name the same CPU. */
static void test_moved_while_waiting(void)
{
    TsView *view = view_of("basic.dat");
    const TsTable *waits = ts_test_table(trace_of(view), "waits");
    guint n_moved = 0;
    for (guint row = 0; row < 300; row++) {
        const TsTarget target = ts_table_target(waits, row);
        const TsDetails *details = tell(view, target);
        const TsDetail *most = &g_array_index(details->lines, TsDetail, 1);
        if (!strstr(most->text, "was running") || 2 * most->weight <= (double)ts_range_length(target.range))
            continue;
        g_autofree char *waited = g_strdup_printf("for CPU %u", most->link.cpu);
        g_autofree char *ran = g_strdup_printf("then ran on CPU %u.", target.cpu);
        ts_assert_has_text(details->title, waited);
        if (most->link.cpu != target.cpu)
            ts_assert_has_text(text_of(details), ran);
        n_moved += most->link.cpu != target.cpu;
    }
    g_assert_cmpuint(n_moved, >, 0);
}

static void test_open_and_unknown(void)
{
    g_autofree char *text = ts_test_known_trace();
    g_autoptr(TsView) view = ts_test_view(ts_test_load_text(text), NULL);
    const gint64 lost = TS_TEST_START + 500 * TS_TEST_MS;
    const gint64 late = TS_TEST_START + 900 * TS_TEST_MS;
    const TsDetails *unknown = tell(view, (TsTarget){{lost, lost}, 2, TS_NO_TASK, TS_NO_EVENT});
    ts_assert_has_text(unknown->title, "Unknown for ");
    ts_assert_has_text(text_of(unknown), "lost");
    const guint tail = ts_test_task(trace_of(view), "tail")->index;
    ts_assert_has_text(tell(view, (TsTarget){{late, late}, 2, tail, TS_NO_EVENT})->title, "tail ran at least ");
}

/* Without switches, nothing says that a CPU or a thread did not run. */
static void test_never_seen(void)
{
    g_autoptr(TsView) view = ts_test_view(
        ts_test_load_text("main-10 (   10) [000] d..2. 1.000000: " TS_WAKES(sched_waking, aide, 11, 0),
                          "aide-11 (   10) [000] d..2. 1.500000: " TS_WAKES(sched_waking, main, 10, 0)),
        NULL);
    TsTarget process = TS_NO_TARGET;
    process.process = ts_test_task(trace_of(view), "main");
    g_assert_null(strstr(text_of(tell(view, TS_ROW_TARGET(0, TS_NO_TASK, NULL))), "0 ns"));
    ts_assert_has_text(text_of(tell(view, process)), "aide (11)\n");
    g_assert_null(strstr(text_of(tell(view, process)), "0 ns"));
}

static void test_cpu_agrees_with_report(void)
{
    TsView *view = view_of("ab-after.dat");
    JsonObject *cpu = ts_test_row(ts_test_report(trace_of(view), "cpus"), "cpu=1");
    g_autofree char *idle = ts_format_duration(ts_test_int(cpu, "idle_ns"));
    g_autofree char *line = g_strdup_printf("Idle: %s\n", idle);
    const TsDetails *details = tell(view, TS_ROW_TARGET(1, TS_NO_TASK, NULL));
    ts_assert_has_text(text_of(details), line);
    ts_assert_has_text(text_of(details), "Tasks by running time\nfifo-hog (");
}

/* Without scheduling events, a CPU's or a task's curves are lanes of the trace. */
static void test_counters_alone(void)
{
    TsView *view = view_of("sched-analyzer/app.perfetto-trace.xz");
    ts_assert_has_text(tell_first_row(view, "signals")->title, "CPU 0 util_avg");
    ts_assert_has_text(tell_first_row(view, "samples --tid=174")->title, "duty50 (174) util_avg");
}

static void assert_told(TsView *view, const char *source, const TsTarget *target, guint depth)
{
    g_autoptr(TsDetails) details = ts_details_of_target(view, TS_SIDE_A, target, ts_theme_get(FALSE), NULL);
    if (!*details->title)
        g_error("Nothing is told of a target of %s", source);
    TS_FOR_EACH (const TsDetail, line, details->lines) {
        g_assert_true(g_utf8_validate(line->text, -1, NULL));
        /* Printing an event starts a process. */
        if (depth > 0 && line->is_link && line->link.event == TS_NO_EVENT)
            assert_told(view, line->text, &line->link, depth - 1);
    }
}

/* Whatever a table's row or a link leads to has details. */
static void test_every_report(gconstpointer fixture)
{
    TsView *view = view_of(fixture);
    guint n_told = 0;
    for (const GSList *link = ts_reports(); link; link = link->next) {
        const TsReport *report = link->data;
        g_autoptr(TsQuery) query = ts_query_new(trace_of(view));
        g_autoptr(TsTable) table = ts_report_run(report, trace_of(view), query, NULL, NULL);
        for (guint i = 0; table && ts_table_n_rows(table) > 0 && i < 2; i++) {
            const TsTarget target = ts_table_target(table, i * (ts_table_n_rows(table) - 1));
            ts_view_inspect(view, TS_SIDE_A, &target);
            if (ts_view_get_inspected(view))
                assert_told(view, report->name, &target, 1);
            n_told += ts_view_get_inspected(view) != NULL;
        }
    }
    g_assert_cmpuint(n_told, >, 6);
}

int main(int argc, char **argv)
{
    static const char *const fixtures[] = {"basic.dat",           "balance/graph.dat",
                                           "pelt/tprobes.dat",    "coverage/lost-midstream.dat",
                                           "cobalt/workload.dat", "throttling/quota.dat"};
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/details/wait", test_wait);
    g_test_add_func("/details/agrees-with-explain", test_agrees_with_explain);
    g_test_add_func("/details/stacks", test_stacks);
    g_test_add_func("/details/throttle", test_throttle);
    g_test_add_func("/details/moved-while-waiting", test_moved_while_waiting);
    g_test_add_func("/details/open-and-unknown", test_open_and_unknown);
    g_test_add_func("/details/never-seen", test_never_seen);
    g_test_add_func("/details/counters-alone", test_counters_alone);
    g_test_add_func("/details/cpu-agrees-with-report", test_cpu_agrees_with_report);
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        g_autofree char *path = g_strconcat("/details/every-report/", fixtures[i], NULL);
        g_test_add_data_func(path, fixtures[i], test_every_report);
    }
    return g_test_run();
}
