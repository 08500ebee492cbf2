#include "analyses/overview/overview.h"
#include "support/programs.h"
#include "support/traces.h"

static char *list_lacks(const TsOverview *overview)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < overview->lacks->len; i++)
        g_string_append_printf(list, "%s; ", g_array_index(overview->lacks, TsLack, i).what);
    return g_string_free(list, FALSE);
}

static void test_planted_cause(void)
{
    g_autoptr(TsOverview) overview = ts_overview_new(ts_test_load_fixture("ab-after.dat"), NULL);
    g_assert_cmpstr(g_array_index(overview->findings, TsFinding, 0).text, ==,
                    "duty10 waited 21.0 ms for CPU 1, mostly behind fifo-hog");
    g_autofree char *lacks = list_lacks(overview);
    g_assert_cmpstr(lacks, ==, "Kernel stacks; Timers; PELT; Load balancing; IPIs; ");
    g_assert_cmpstr(g_array_index(overview->lacks, TsLack, 0).command, ==,
                    "sudo trace-cmd record -e sched -T sleep 5");
}

static void test_junk_is_a_warning(void)
{
    const char *path = ts_test_fixture("sched-analyzer/x86-balance.perfetto-trace.xz");
    const TsTestRun *run = ts_test_run("info", path, "--json", NULL);
    JsonArray *warnings = json_object_get_array_member(ts_test_json(run), "warnings");
    g_assert_cmpuint(json_array_get_length(warnings), ==, 2);
    ts_assert_has_text(json_array_get_string_element(warnings, 0), "junk CPU numbers");
    ts_assert_has_text(run->err, "junk CPU numbers");
    ts_assert_has_text(ts_test_run("report", "balance", path, NULL)->err, "warning: The numbers");
    ts_assert_row(
        ts_test_json(ts_test_run("report", "overview", path, "--sort=kind:desc", "--limit=1", "--json", NULL)),
        "kind=warning");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/overview/planted-cause", test_planted_cause);
    g_test_add_func("/overview/junk-is-a-warning", test_junk_is_a_warning);
    return g_test_run();
}
