#include "analyses/events/filter-completion.h"
#include "fuzz/target.h"
#include "loader/loader.h"

static TsTrace *load_example(void)
{
    g_autoptr(TsLoader) loader = ts_loader_new(TS_FILTERED_TRACE);
    return ts_loader_load(loader, NULL, NULL);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    static TsTrace *trace;
    if (!trace)
        trace = load_example();
    g_autofree char *text = g_strndup((const char *)data, size);
    TsFilterSpot spot;
    g_autoptr(TsFilter) filter = ts_filter_new(trace, text, &spot, NULL);
    if (filter)
        ts_matches_unref(ts_filter_run(filter, NULL, NULL));
    else
        g_assert_cmpuint(spot.offset + spot.length, <=, strlen(text));
    for (gsize cursor = 0; cursor <= strlen(text); cursor += 1 + strlen(text) / 4) {
        g_array_unref(ts_filter_complete(trace, text, cursor, &spot));
        g_assert_cmpuint(spot.offset + spot.length, <=, strlen(text));
    }
    return 0;
}
