/* Our figures against those that lttng-analyses and perf printed for the same recordings. */
#include "support/reports.h"

#include <math.h>

static GMatchInfo *match_lines(const char *fixture, const char *pattern)
{
    const char *text = ts_test_contents(ts_test_fixture("%s", fixture));
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    GMatchInfo *match;
    g_regex_match(regex, text, 0, &match);
    return match;
}

static gint64 number_in(const GMatchInfo *match, int group, double scale)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return llround(g_ascii_strtod(text, NULL) * scale);
}

static void test_schedstats(void)
{
    JsonObject *table = ts_test_report(ts_test_load_fixture("lttng-analyses"), "latency");
    g_autoptr(GMatchInfo) match =
        match_lines("peers/lttng-schedstats.txt", "\\((\\d+)\\) +(\\d+) +[\\d.]+ +[\\d.]+ +([\\d.]+)");
    guint n_tasks = 0;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL), n_tasks++) {
        JsonObject *row = ts_test_row(table, "tid=%" G_GINT64_FORMAT, number_in(match, 1, 1));
        g_assert_cmpint(ts_test_int(row, "count"), ==, number_in(match, 2, 1));
        g_assert_cmpint(ts_test_int(row, "max_ns"), ==, number_in(match, 3, 1e3));
    }
    g_assert_cmpuint(n_tasks, ==, 56);
    g_assert_cmpuint(ts_test_n_rows(table), ==, n_tasks);
}

static void test_irqstats(void)
{
    static const char *const keys[] = {"min_ns", "mean_ns", "max_ns", "stdev_ns"};
    JsonObject *table = ts_test_report(ts_test_load_fixture("lttng-analyses"), "irqs");
    g_autoptr(GMatchInfo) match = match_lines(
        "peers/lttng-irqstats.txt", "^(\\d+): <(.*)> +(\\d+) +([\\d.]+) +([\\d.]+) +([\\d.]+) +([\\d.]+)");
    guint n_irqs = 0;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL), n_irqs++) {
        g_autofree char *name = g_match_info_fetch(match, 2);
        JsonObject *row = ts_test_row(table, "name=%s", name);
        g_assert_cmpstr(ts_test_string(row, "kind"), ==, "hard");
        g_assert_cmpint(ts_test_int(row, "number"), ==, number_in(match, 1, 1));
        g_assert_cmpint(ts_test_int(row, "count"), ==, number_in(match, 3, 1));
        for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
            g_assert_cmpint(ts_test_int(row, keys[i]), ==, number_in(match, 4 + i, 1e3));
    }
    g_assert_cmpuint(n_irqs, ==, 2);
}

static gint64 run_time_of(JsonObject *table, gint64 tid)
{
    return ts_test_sum(ts_test_where(table, "tid=%" G_GINT64_FORMAT, tid), "run_ns");
}

/* timehist cuts its figures to microseconds, and books the last runs of the exiting thread `pong` to tid -1. */
static void test_timehist(void)
{
    TsTrace *trace = ts_test_load_fixture("peers/perf-script.txt.xz");
    JsonObject *table = ts_test_report(trace, "task-cpus");
    g_autoptr(GMatchInfo) match = match_lines("peers/perf-sched-timehist-summary.txt",
                                              "\\[(-?\\d+)(?:/\\d+)?\\] +-?\\d+ +\\d+ +([\\d.]+)");
    const gint32 pong = ts_test_task(trace, "pong")->tid;
    gint64 of_pong = 0;
    guint n_rows = 0;
    for (; g_match_info_matches(match); g_match_info_next(match, NULL), n_rows++) {
        const gint64 tid = number_in(match, 1, 1);
        if (tid == -1 || tid == pong)
            of_pong += number_in(match, 2, 1e6);
        else
            g_assert_cmpint(run_time_of(table, tid) / 1000, ==, number_in(match, 2, 1e3));
    }
    g_assert_cmpuint(n_rows, ==, 46);
    g_assert_cmpint(ABS(run_time_of(table, pong) - of_pong), <, 2000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/peers/lttng-schedstats", test_schedstats);
    g_test_add_func("/peers/lttng-irqstats", test_irqstats);
    g_test_add_func("/peers/perf-sched-timehist", test_timehist);
    return g_test_run();
}
