/* Sums over CPUs and tasks that pass 2^63 ns, on a trace that lasts 127 years. */
#include "support/running.h"

#define LONG_NS 4e18

enum {
    N = 4,
    HOG = 9,
    FIRST_WAITER = 10,
    FIRST_SLEEPER = 20,
};

/* A step is a second. `is_late` adds LONG_NS. */
G_GNUC_PRINTF(6, 7)
static void add(GString *text, guint cpu, int tid, gboolean is_late, guint step, const char *format, ...)
{
    g_string_append_printf(text, "t-%d [%03u] d..2. %u.000000: ", tid, cpu, (is_late ? 4000000000U : 0) + step);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(text, format, arguments);
    va_end(arguments);
    g_string_append_c(text, '\n');
}

static void add_switch(GString *text, guint cpu, gboolean is_late, guint step, int from, int to)
{
    add(text, cpu, from, is_late, step,
        "sched_switch: prev_comm=t prev_pid=%d prev_prio=120 prev_state=S ==> next_comm=t next_pid=%d "
        "next_prio=120",
        from, to);
}

/* For LONG_NS each, N tasks wait behind a hog on CPU 0, N sleep until the hog wakes them, and N other CPUs are
 * idle but for one interrupt. */
static const char *make_trace(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_switch(text, 0, FALSE, 1, 0, HOG);
    for (int i = 0; i < N; i++) {
        add_switch(text, i + 1, FALSE, 1, 0, FIRST_SLEEPER + i);
        add_switch(text, i + 1, FALSE, 2, FIRST_SLEEPER + i, 0);
        add(text, i + 1, 0, FALSE, 3, "irq_handler_entry: irq=7 name=slow");
        add(text, 0, HOG, FALSE, 3, "sched_waking: comm=t pid=%d prio=120 target_cpu=000", FIRST_WAITER + i);
    }
    for (int i = 0; i < N; i++) {
        add(text, 0, HOG, TRUE, 2, "sched_waking: comm=t pid=%d prio=120 target_cpu=%03d", FIRST_SLEEPER + i,
            i + 1);
        add(text, i + 1, 0, TRUE, 3, "irq_handler_exit: irq=7 ret=handled");
        add_switch(text, i + 1, TRUE, 3, 0, FIRST_SLEEPER + i);
    }
    for (int i = 0; i < N; i++)
        add_switch(text, 0, TRUE, 3, i ? FIRST_WAITER + i - 1 : HOG, FIRST_WAITER + i);
    return ts_test_file("long.txt", text->str, -1);
}

static JsonObject *first_row(const TsTestRun *run)
{
    return json_array_get_object_element(json_object_get_array_member(ts_test_json(run), "rows"), 0);
}

static void assert_near(JsonObject *row, const char *key, double expected)
{
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(row, key) / expected, 1, 1e-9);
}

static void test_reports(void)
{
    const char *trace = make_trace();
    JsonObject *latency = ts_test_row(
        ts_test_json(ts_test_run("report", "latency", trace, "--by", "cpu", "--json", NULL)), "cpu", 0);
    assert_near(latency, "total_ns", N * LONG_NS);
    g_assert_cmpint(json_object_get_int_member(latency, "mean_ns"), ==, (gint64)LONG_NS);
    assert_near(first_row(ts_test_run("report", "irqs", trace, "--json", NULL)), "total_ns", N * LONG_NS);
    assert_near(first_row(ts_test_run("report", "wasted", trace, "--json", NULL)), "wasted_ns", N * LONG_NS);
    g_assert_nonnull(strstr(ts_test_run("report", "irqs", trace, NULL)->out, " 16000000000 s "));
    g_assert_nonnull(strstr(ts_test_run("report", "irqs", trace, "--csv", NULL)->out, ",1.6e+19,"));
}

static void test_comparison(void)
{
    g_autofree char *usual = ts_test_fixture("ab-after.dat");
    JsonArray *rows = json_object_get_array_member(
        ts_test_json(ts_test_run("compare", make_trace(), usual, "--json", NULL)), "rows");
    guint n_found = 0;
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonObject *row = json_array_get_object_element(rows, i);
        if (g_str_equal(json_object_get_string_member(row, "metric"), "wasted.wasted_ns_per_s")) {
            assert_near(row, "a", N * 1e9);
            n_found++;
        }
    }
    g_assert_cmpuint(n_found, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/totals/reports", test_reports);
    g_test_add_func("/totals/comparison", test_comparison);
    return g_test_run();
}
