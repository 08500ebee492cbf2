#include "analyses/throttling/throttles.h"

#include <glib/gi18n-lib.h>

char *ts_throttle_describe(const TsThrottle *throttle)
{
    switch (throttle->kind) {
    case TS_THROTTLE_REAL_TIME:
        return g_strdup(_("Throttled, probably by the limit on real-time tasks"));
    case TS_THROTTLE_DEADLINE:
        return g_strdup(_("Throttled, probably by its deadline budget"));
    default:
        return g_strdup(_("Throttled, probably by a quota"));
    }
}

char *ts_throttle_describe_evidence(const TsThrottle *throttle)
{
    return g_strdup(_("This is inferred: its CPU turned idle although the task was runnable."));
}
