/* Sums over CPUs and tasks that pass 2^63 ns, on a trace that lasts 127 years. */
#include "support/programs.h"
#include "support/reports.h"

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

static void test_reports(void)
{
    const char *path = make_trace();
    TsTrace *trace = ts_test_load(path);
    JsonObject *latency = ts_test_row(ts_test_report(trace, "latency --by=cpu"), "cpu=0");
    ts_assert_near(latency, "total_ns", N * LONG_NS, N * LONG_NS * 1e-9);
    g_assert_cmpint(ts_test_int(latency, "mean_ns"), ==, (gint64)LONG_NS);
    ts_assert_near(ts_test_row_at(ts_test_report(trace, "irqs"), 0), "total_ns", N * LONG_NS,
                   N * LONG_NS * 1e-9);
    ts_assert_near(ts_test_row_at(ts_test_report(trace, "wasted"), 0), "wasted_ns", N * LONG_NS,
                   N * LONG_NS * 1e-9);
    g_assert_nonnull(strstr(ts_test_run("report", "irqs", path, NULL)->out, " 16000000000 s "));
    g_assert_nonnull(strstr(ts_test_run("report", "irqs", path, "--csv", NULL)->out, ",1.6e+19,"));
}

static void test_comparison(void)
{
    const char *usual = ts_test_fixture("ab-after.dat");
    JsonObject *changes = ts_test_json(ts_test_run("compare", make_trace(), usual, "--json", NULL));
    ts_assert_near(ts_test_row(changes, "metric=wasted.wasted_ns_per_s"), "a", N * 1e9, N);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/totals/reports", test_reports);
    g_test_add_func("/totals/comparison", test_comparison);
    return g_test_run();
}
