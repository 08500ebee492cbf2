#include "analyses/pelt/suspends.h"

GArray *ts_list_suspends(const TsSchedule *schedule)
{
    const GArray *gaps = ts_coverage_gaps(schedule->coverage);
    GArray *suspends = TS_ARRAY_OF(TsGap);
    for (guint i = 0; i < gaps->len; i++) {
        if (g_array_index(gaps, TsGap, i).cause == TS_GAP_SUSPENDED)
            g_array_append_vals(suspends, &g_array_index(gaps, TsGap, i), 1);
    }
    return suspends;
}
