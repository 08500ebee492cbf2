#include "model/schedule/kernel-age.h"

#include "model/schedule/task-states.h"

static gboolean has_switch_format_before_4_14(const TsStore *store)
{
    for (guint i = 0; i < store->n_classes; i++)
        if (g_str_equal(store->classes[i].name, "sched_switch") &&
            strstr(store->classes[i].print_format, "{ 64, \"x\" }"))
            return TRUE;
    return FALSE;
}

TsKernelAge ts_kernel_age(const TsStore *store, const char *version)
{
    if (strverscmp(version, "4.14") >= 0 && has_switch_format_before_4_14(store))
        return TS_KERNEL_BEFORE;
    const char *release = ts_store_property(store, TS_PROPERTY_KERNEL);
    if (release && g_ascii_isdigit(*release))
        return strverscmp(release, version) < 0 ? TS_KERNEL_BEFORE : TS_KERNEL_SINCE;
    return strverscmp(version, "4.20") >= 0 && ts_find_state_dialect(store).is_shifted ? TS_KERNEL_BEFORE
                                                                                       : TS_KERNEL_NOT_TOLD;
}
