/* path-time TRACE: prints the seconds that opening takes, and then those of `path` over the whole trace for the
 * task that changes its state most often, with the layers that it builds. */
#include "loader/loader.h"
#include "query/report.h"

static const TsTask *find_liveliest(const TsSchedule *schedule)
{
    const TsTask *best = schedule->tasks[0];
    for (guint i = 1; i < schedule->n_tasks; i++)
        best = schedule->tasks[i]->states.n > best->states.n ? schedule->tasks[i] : best;
    return best;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        g_printerr("Usage: path-time TRACE\n");
        return EXIT_FAILURE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(TsLoader) loader = ts_loader_new(argv[1]);
    ts_loader_set_use_cache(loader, FALSE);
    g_autoptr(TsTrace) trace = ts_loader_load(loader, NULL, &error);
    if (!trace || ts_trace_schedule(trace)->n_tasks == 0) {
        g_printerr("%s\n", error ? error->message : "The trace has no tasks");
        return EXIT_FAILURE;
    }
    const double opening = g_timer_elapsed(timer, NULL);

    g_autoptr(TsQuery) query = ts_query_new(trace);
    ts_query_set_tid(query, find_liveliest(ts_trace_schedule(trace))->tid);
    g_timer_start(timer);
    g_autoptr(TsTable) table = ts_report_run(ts_report_find("path"), trace, query, NULL, &error);
    if (!table) {
        g_printerr("%s\n", error->message);
        return EXIT_FAILURE;
    }
    g_print("%f %f\n", opening, g_timer_elapsed(timer, NULL));
    return EXIT_SUCCESS;
}
