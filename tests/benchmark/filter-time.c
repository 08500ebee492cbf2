/* filter-time TRACE FILTER: prints how many seconds the filter takes over an open trace, as in the window. */
#include "analyses/events/events.h"
#include "loader/loader.h"

int main(int argc, char **argv)
{
    if (argc != 3) {
        g_printerr("Usage: filter-time TRACE FILTER\n");
        return EXIT_FAILURE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TsLoader) loader = ts_loader_new(argv[1]);
    ts_loader_set_use_cache(loader, FALSE);
    g_autoptr(TsTrace) trace = ts_loader_load(loader, NULL, &error);

    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(TsFilter) filter = trace ? ts_filter_new(trace, argv[2], NULL, &error) : NULL;
    if (!filter) {
        g_printerr("%s\n", error->message);
        return EXIT_FAILURE;
    }
    g_autoptr(TsMatches) matches = ts_filter_run(filter, NULL, NULL);
    g_print("%.6f\n", g_timer_elapsed(timer, NULL));
    return matches->len > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
