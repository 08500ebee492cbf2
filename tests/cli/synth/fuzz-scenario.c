/* Give it data/scenarios as samples. */
#include "cli/synth/scenario.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TsScenario) scenario = ts_scenario_parse((TsText){(const char *)data, size}, NULL, &error);
    g_assert(!scenario != !error);
    return 0;
}
