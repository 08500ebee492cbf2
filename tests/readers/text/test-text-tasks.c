/* The figures that text gives. fixtures/text holds small traces written for this project, each of a kind that
 * some tool has misread, with the arithmetic beside it. basic-report.txt.xz is `trace-cmd report` of basic.dat.
 */
#include "support/programs.h"
#include "support/reports.h"

static gboolean has_members(JsonObject *object, JsonObject *wanted)
{
    g_autoptr(GList) names = json_object_get_members(wanted);
    for (const GList *name = names; name; name = name->next)
        if (!json_node_equal(json_object_get_member(object, name->data),
                             json_object_get_member(wanted, name->data)))
            return FALSE;
    return TRUE;
}

static void test_case(gconstpointer name)
{
    const char *trace = ts_test_fixture("text/%s.txt", (const char *)name);
    JsonObject *expected = ts_test_parse(ts_test_contents(ts_test_fixture("text/%s.json", (const char *)name)));

    static const char *const totals[] = {"events", "cpus", "lost_events"};
    JsonObject *info = ts_test_json(ts_test_run("info", trace, "--json", NULL));
    for (guint i = 0; i < G_N_ELEMENTS(totals); i++)
        g_assert_cmpint(ts_test_int(info, totals[i]), ==, ts_test_int(expected, totals[i]));

    JsonObject *rows = ts_test_report(ts_test_load(trace), "tasks");
    JsonArray *tasks = json_object_get_array_member(expected, "tasks");
    for (guint task = 0; task < json_array_get_length(tasks); task++) {
        guint n_matches = 0;
        for (guint row = 0; row < ts_test_n_rows(rows); row++)
            n_matches += has_members(ts_test_row_at(rows, row), json_array_get_object_element(tasks, task));
        g_assert_cmpuint(n_matches, ==, 1);
    }
}

static void assert_same_task(JsonObject *task, JsonObject *exact, gint64 rounding)
{
    static const char *const equal[] = {"comm", "switch_ins", "migrations", "wakeups"};
    static const char *const sums[] = {"run_ns", "open_run_ns", "runnable_ns", "sleep_ns"};
    for (guint i = 0; i < G_N_ELEMENTS(equal); i++)
        g_assert_true(
            json_node_equal(json_object_get_member(task, equal[i]), json_object_get_member(exact, equal[i])));

    const gint64 n_stretches = ts_test_int(exact, "switch_ins") + 1;
    for (guint i = 0; i < G_N_ELEMENTS(sums); i++)
        g_assert_cmpint(ABS(ts_test_int(task, sums[i]) - ts_test_int(exact, sums[i])), <=,
                        n_stretches * rounding);
    g_assert_cmpint(ABS(ts_test_int(task, "wake_latency_max_ns") - ts_test_int(exact, "wake_latency_max_ns")),
                    <=, rounding);
}

/* Every CPU has the same owners in the same order, so the two look alike at any zoom. */
static void assert_same_lanes(TsTrace *trace, TsTrace *exact, gint64 rounding)
{
    const TsSchedule *a = ts_trace_schedule(trace);
    const TsSchedule *b = ts_trace_schedule(exact);
    const gint64 step = 100000;
    guint n_compared = 0;

    g_assert_cmpuint(a->n_cpus, ==, b->n_cpus);
    for (guint cpu = 0; cpu < b->n_cpus; cpu++)
        for (gint64 offset = step; b->begin + offset < b->end; offset += step) {
            const TsTask *owner = ts_schedule_owner(a, cpu, a->begin + offset);
            gboolean is_near = FALSE;
            for (gint64 shift = -rounding; shift <= rounding && !is_near; shift += MAX(rounding / 10, 1)) {
                const TsTask *real = ts_schedule_owner(b, cpu, b->begin + offset + shift);
                is_near = (owner ? owner->tid : 0) == (real ? real->tid : 0);
            }
            g_assert_true(is_near);
            n_compared += owner != NULL;
        }
    g_assert_cmpuint(n_compared, >, 10000);
}

static void assert_like_basic(const char *path)
{
    const gint64 rounding = strstr(path, ".dat") || strstr(path, "report-ns") ? 0 : 1000;
    TsTrace *basic = ts_test_load_fixture("basic.dat");
    TsTrace *trace = ts_test_load(path);
    JsonObject *exact = ts_test_report(basic, "tasks");
    JsonObject *tasks = ts_test_report(trace, "tasks");

    g_assert_cmpuint(ts_test_n_rows(tasks), ==, ts_test_n_rows(exact));
    for (guint i = 0; i < ts_test_n_rows(exact); i++) {
        JsonObject *task = ts_test_row_at(exact, i);
        assert_same_task(ts_test_row(tasks, "tid=%" G_GINT64_FORMAT, ts_test_int(task, "tid")), task, rounding);
    }
    assert_same_lanes(trace, basic, rounding);
}

static void test_report_is_like_dat(void)
{
    const char *path = ts_test_fixture("basic-report.txt.xz");
    assert_like_basic(path);
}

static void test_form(gconstpointer form)
{
    assert_like_basic(ts_test_fixture("basic/%s", (const char *)form));
}

static void add_each(const char *prefix, const char *const *names, GTestDataFunc test)
{
    for (; *names; names++) {
        g_autofree char *path = g_strconcat(prefix, *names, NULL);
        g_test_add_data_func(path, *names, test);
    }
}

int main(int argc, char **argv)
{
    static const char *const cases[] = {"comm-punctuation",
                                        "equal-timestamps",
                                        "integer-timestamps",
                                        "lost-events",
                                        "pid-reuse",
                                        "short-switch-form",
                                        "task-rename",
                                        "tgid-and-unknown-comm",
                                        "waking-before-switch-out",
                                        "wide-flags",
                                        NULL};
    static const char *const forms[] = {"trace-v6.dat.xz",
                                        "trace-v7.dat.xz",
                                        "report-ns.txt.xz",
                                        "report-raw.txt.xz",
                                        "report-latency.txt.xz",
                                        "report-noplugins.txt.xz",
                                        "tracefs.txt.xz",
                                        "tracefs-latency.txt.xz",
                                        "tracefs-noirqinfo.txt.xz",
                                        "tracefs-tgid.txt.xz",
                                        "tracefs-tgid-noirqinfo.txt.xz",
                                        NULL};
    g_test_init(&argc, &argv, NULL);
    add_each("/text/case/", cases, test_case);
    add_each("/text/form/", forms, test_form);
    g_test_add_func("/text/report-is-like-dat", test_report_is_like_dat);
    return g_test_run();
}
