/* report-time TRACE REPORT...: prints how long each report takes on an open trace, as a Markdown table. */
#include "loader/loader.h"
#include "query/report.h"

static void time_report(TsTrace *trace, const TsReport *report, GError **error)
{
    g_autoptr(TsQuery) query = ts_query_new(trace);
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(TsTable) table = ts_report_run(report, trace, query, NULL, error);
    if (table)
        g_print("| `%s` | %.0f ms |\n", report->name, g_timer_elapsed(timer, NULL) * 1e3);
}

int main(int argc, char **argv)
{
    gboolean is_well_used = argc > 2;
    for (int i = 2; i < argc; i++)
        is_well_used &= ts_report_find(argv[i]) != NULL;
    if (!is_well_used) {
        g_printerr("Usage: report-time TRACE REPORT...\n");
        return EXIT_FAILURE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TsLoader) loader = ts_loader_new(argv[1]);
    ts_loader_set_use_cache(loader, FALSE);
    g_autoptr(TsTrace) trace = ts_loader_load(loader, NULL, &error);

    g_print("| Report | Time |\n|---|--:|\n");
    for (int i = 2; !error && i < argc; i++)
        time_report(trace, ts_report_find(argv[i]), &error);
    if (error)
        g_printerr("%s\n", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
