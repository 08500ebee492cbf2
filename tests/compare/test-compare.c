#include "compare/compare.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

#include <math.h>

static const char *before;
static const char *after;

static JsonObject *find_row(JsonObject *rows, guint within, const char *subject, const char *metric)
{
    for (guint i = 0; i < MIN(within, ts_test_n_rows(rows)); i++) {
        JsonObject *row = ts_test_row_at(rows, i);
        if (g_str_equal(ts_test_string(row, "subject"), subject) &&
            g_str_has_prefix(ts_test_string(row, "metric"), metric))
            return row;
    }
    g_error("no row for %s and %s", subject, metric);
}

static void test_planted_cause(void)
{
    JsonObject *rows = ts_test_json(ts_test_run("compare", before, after, "--json", NULL));
    JsonObject *latency = find_row(rows, 2, "duty10", "wake_latency");
    JsonObject *arrival = find_row(rows, 2, "fifo-hog", "run_ns_per_s");
    g_assert_cmpstr(ts_test_string(latency, "cause"), ==, "fifo-hog");
    g_assert_cmpint(ts_test_int(latency, "b"), ==, 20975230);
    g_assert_cmpint(ts_test_int(latency, "b_end_ns") - ts_test_int(latency, "b_ts_ns"), ==, 20975230);
    g_assert_cmpstr(ts_test_string(arrival, "only_in"), ==, "B");
    g_assert_true(ts_test_is_null(arrival, "a"));
    g_assert_true(ts_test_is_null(arrival, "p_value"));
    g_assert_false(json_object_get_boolean_member(arrival, "significant"));
    g_assert_true(ts_test_is_null(arrival, "change_pct"));
    g_assert_nonnull(find_row(rows, G_MAXUINT, "CPU 1 · 2.6 GHz", "freq.residency_pct"));
}

static void test_itself(void)
{
    g_assert_cmpuint(ts_test_n_rows(ts_test_json(ts_test_run("compare", after, after, "--json", NULL))), ==, 0);
    JsonObject *all =
        ts_test_json(ts_test_run("compare", after, after, "--json", "--all", "--pool-workers", NULL));
    g_assert_cmpfloat(ts_test_real(find_row(all, G_MAXUINT, "kworker/*", "run_ns"), "change_pct"), ==, 0);
    find_row(all, G_MAXUINT, "duty10", "switch_ins_per_s");
}

/* Each CPU runs a task half of the time. B is suspended for 10 s in the middle, and its CPU 1 ends early. */
static const char *write_halves(gboolean is_b)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint step = 0; step <= 400; step++) {
        const double time = 1 + step / 100.0 + (is_b && step > 200 ? 10 : 0);
        for (guint cpu = 0; cpu < 2; cpu++) {
            const guint prev = step % 2 ? cpu + 1 : 0;
            const guint next = step % 2 ? 0 : cpu + 1;
            if (is_b && cpu == 1 && step == 100)
                g_string_append(text, "CPU:1 [LOST 301 EVENTS]\n");
            if (!is_b || cpu == 0 || step < 100)
                g_string_append_printf(
                    text,
                    "t%u-%u [00%u] d..2. %.6f: sched_switch: prev_comm=t%u prev_pid=%u prev_prio=120 "
                    "prev_state=%s ==> next_comm=t%u next_pid=%u next_prio=120\n",
                    prev, prev, cpu, time, prev, prev, prev ? "S" : "R", next, next);
        }
        if (is_b && step == 200)
            g_string_append(text, TS_LINE(t1, 1, 0, 3.000001, "suspend_resume: machine_suspend[3] begin")
                                      TS_LINE(t1, 1, 0, 13.000001, "suspend_resume: machine_suspend[3] end"));
    }
    return ts_test_file("trace.txt", text->str, -1);
}

static void test_gaps_change_no_rate(void)
{
    const char *whole = write_halves(FALSE);
    const char *cut = write_halves(TRUE);
    g_assert_cmpuint(ts_test_n_rows(ts_test_json(ts_test_run("compare", whole, cut, "--json", NULL))), ==, 0);
    JsonObject *all = ts_test_json(ts_test_run("compare", whole, cut, "--json", "--all", NULL));
    for (guint cpu = 0; cpu < 2; cpu++)
        g_assert_cmpfloat_with_epsilon(
            ts_test_real(find_row(all, G_MAXUINT, cpu ? "CPU 1" : "CPU 0", "cpus.switches_per_s"), "b"), 100,
            1.1);
    g_assert_true(json_object_get_boolean_member(find_row(all, G_MAXUINT, "t2", "run_ns_per_s"), "b_at_least"));
    g_assert_false(
        json_object_get_boolean_member(find_row(all, G_MAXUINT, "t2", "run_ns_per_s"), "a_at_least"));
}

static void test_own_text(void)
{
    const char *text = ts_test_fixture("basic/tracefs.txt.xz");
    const char *binary = ts_test_fixture("basic.dat");
    g_assert_cmpuint(ts_test_n_rows(ts_test_json(ts_test_run("compare", binary, text, "--json", NULL))), ==, 0);
}

static void test_totals_are_per_second(void)
{
    TsTrace *trace = ts_test_load(before);
    g_autoptr(TsQuery) longer = ts_query_new(trace);
    g_autoptr(TsQuery) shorter = ts_query_new(trace);
    ts_query_set_range(longer, trace, longer->range.begin + 400000000, longer->range.begin + 3200000000);
    ts_query_set_range(shorter, trace, longer->range.begin, longer->range.begin + 1400000000);
    longer->comm = g_strdup("duty50");
    shorter->comm = g_strdup("duty50");
    ts_options_set(longer->options, "all", "");
    g_autoptr(TsTable) table = ts_compare_sides(
        (TsComparedSide[]){{.trace = trace, .query = longer}, {.trace = trace, .query = shorter}},
        longer->options, NULL, NULL);
    JsonObject *rows = ts_test_result(table);
    guint row = 0;
    while (!g_str_equal(ts_test_string(ts_test_row_at(rows, row), "metric"), "run_ns_per_s"))
        row++;
    g_assert_cmpfloat_with_epsilon(ts_test_real(ts_test_row_at(rows, row), "a"), 0.5e9, 0.02e9);
    g_assert_cmpfloat_with_epsilon(ts_test_real(ts_test_row_at(rows, row), "b"), 0.5e9, 0.02e9);
    g_assert_false(json_object_get_boolean_member(ts_test_row_at(rows, row), "significant"));
    g_assert_cmpint(ts_compare_target(table, row, 1, trace).range.end, <=, shorter->range.end);
}

/* This trace's track events begin before its switches and end after them. */
static void test_rates_leave_out_unknown_ends(void)
{
    const char *path = ts_test_fixture("sched-analyzer/x86-balance.perfetto-trace.xz");
    JsonObject *rows = ts_test_json(ts_test_run("compare", path, path, "--json", "--all", NULL));
    double usage = 0;
    for (guint cpu = 0; cpu < 4; cpu++) {
        g_autofree char *name = g_strdup_printf("CPU %u", cpu);
        usage += ts_test_real(find_row(rows, G_MAXUINT, name, "cpus.usage_pct"), "a") / 100;
    }
    const double running = ts_test_real(find_row(rows, G_MAXUINT, "All tasks", "run_ns_per_s"), "a") / 1e9;
    g_assert_cmpfloat_with_epsilon(running / usage, 1, 0.05);
}

static void test_limits(void)
{
    static const struct {
        const char *limit;
        int status;
    } cases[] = {
        {"wake_latency_max_ns>20ms", 3},
        {"wake_latency_max_ns>21ms", 0},
        {"duty10:wake_latency_p99_ns>500%", 3},
        {"duty50:run_ns_per_s>10%", 0},
        {"CPU 1:cpus.usage_pct<60", 3},
        {"wake_latncy_max_ns>1ms", 2},
        {"wake_latency_max_ns", 2},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpint(ts_test_run("compare", before, after, "--fail-if", cases[i].limit, NULL)->status, ==,
                        cases[i].status);
}

static void test_one_task(void)
{
    const TsTestRun *run = ts_test_run("compare", before, after, "--json", "--all", "--comm", "duty10", NULL);
    g_assert_nonnull(find_row(ts_test_json(run), 5, "duty10", "wake_latency"));
    g_assert_null(strstr(run->out, "residency"));
    g_assert_null(strstr(run->out, "irqs."));
}

static void test_untraced_interrupts(void)
{
    const char *with_vectors = ts_test_fixture("basic.dat");
    const TsTestRun *run = ts_test_run("compare", with_vectors, before, "--json", "--all", NULL);
    g_assert_null(strstr(run->out, "vector ·"));
    ts_assert_has_text(run->out, "soft ·");
    ts_assert_has_text(run->err, "“vector”, since B has none");
}

static void test_no_wakeups(void)
{
    const char *switches =
        ts_test_file("t", TS_SWITCH(0, 1.000000, a, 1, S, b, 2) TS_SWITCH(0, 1.500000, b, 2, S, a, 1), -1);
    g_assert_nonnull(strstr(ts_test_run("compare", before, switches, NULL)->err,
                            "runnable time, since B lacks sched_waking"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    before = ts_test_fixture("ab-before.dat");
    after = ts_test_fixture("ab-after.dat");
    g_test_add_func("/compare/planted-cause", test_planted_cause);
    g_test_add_func("/compare/itself", test_itself);
    g_test_add_func("/compare/own-text", test_own_text);
    g_test_add_func("/compare/totals-are-per-second", test_totals_are_per_second);
    g_test_add_func("/compare/rates-leave-out-unknown-ends", test_rates_leave_out_unknown_ends);
    g_test_add_func("/compare/limits", test_limits);
    g_test_add_func("/compare/one-task", test_one_task);
    g_test_add_func("/compare/untraced-interrupts", test_untraced_interrupts);
    g_test_add_func("/compare/no-wakeups", test_no_wakeups);
    g_test_add_func("/compare/gaps-change-no-rate", test_gaps_change_no_rate);
    return g_test_run();
}
