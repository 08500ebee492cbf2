#include <timeslice-plugin.h>

#if defined(FAULT_OTHER_ABI)
const TsPlugin ts_plugin = {.abi = TS_PLUGIN_ABI + 1};
#elif defined(FAULT_NEWER)
const TsPlugin ts_plugin = {.abi = TS_PLUGIN_ABI, .revision = TS_PLUGIN_REVISION + 1};
#elif defined(FAULT_TAKEN_REPORT)
static void run(const void *analysis, TsPluginTable *table, int64_t begin, int64_t end)
{
}

static const TsPluginColumn columns[] = {{"tid", "TID", TS_PLUGIN_COLUMN_ID}, {0}};
static const TsPluginReport report = {"tasks", "Tasks", "The name of a built-in report", columns, run};
static const TsPluginReport *const reports[] = {&report, NULL};
const TsPlugin ts_plugin = {.abi = TS_PLUGIN_ABI, .title = "Faulty", .events = "*", .reports = reports};
#elif defined(FAULT_BAD_FORM)
static const TsPluginTextForm forms[] = {{"odd_event", "load=%d%"}, {0}};
const TsPlugin ts_plugin = {.abi = TS_PLUGIN_ABI,
                            .revision = TS_PLUGIN_REVISION,
                            .title = "Faulty",
                            .events = "*",
                            .text_forms = forms};
#endif
