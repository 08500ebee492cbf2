#include "analyses/throttling/throttle-wording.h"

#include <glib/gi18n-lib.h>

char *ts_throttle_name_limit(const TsThrottle *throttle)
{
    if (throttle->kind == TS_THROTTLE_REAL_TIME)
        return g_strdup(_("the limit on real-time tasks"));
    if (throttle->kind == TS_THROTTLE_DEADLINE)
        return g_strdup(_("a deadline budget"));
    if (throttle->kind == TS_THROTTLE_PLUGIN) {
        g_autofree char *kind = ts_text_printable(throttle->kind_name);
        return g_strdup_printf(_("another scheduler (%s)"), kind);
    }
    if (throttle->cgroup) {
        g_autofree char *cgroup = ts_text_printable(throttle->cgroup);
        return g_strdup_printf(_("the quota of %s"), cgroup);
    }
    if (throttle->cgroup_id == 0)
        return g_strdup(_("a quota"));
    g_autofree char *id = g_strdup_printf("%" G_GUINT64_FORMAT, throttle->cgroup_id);
    return g_strdup_printf(_("the quota of cgroup %s"), id);
}

char *ts_throttle_describe(const TsThrottle *throttle)
{
    g_autofree char *limit = ts_throttle_name_limit(throttle);
    return g_strdup_printf(throttle->is_inferred ? _("Throttled, probably by %s") : _("Throttled by %s"),
                           limit);
}

static const char *word_evidence(const TsThrottle *throttle)
{
    const gboolean is_quota = throttle->kind == TS_THROTTLE_QUOTA;
    switch (throttle->evidence) {
    case TS_THROTTLE_BY_PROBES:
        return _("Probes on throttle_cfs_rq and unthrottle_cfs_rq recorded the throttling.");
    case TS_THROTTLE_BY_PASSING_OVER:
        return is_quota ? _("Throttling is inferred from a CPU that turned idle while the task was on its run "
                            "queue.")
                        : _("Throttling is inferred from a CPU that chose idle or a less urgent task while the "
                            "task was on its run queue.");
    case TS_THROTTLE_BY_REFILL:
        return _("Throttling is inferred from a CPU that had time for the task, but ran it only when a timer "
                 "refilled a budget.");
    case TS_THROTTLE_BY_COMPANY:
        return _(
            "Throttling is inferred from another task under the same limit, which was throttled at that time.");
    case TS_THROTTLE_BY_HISTORY:
        return _("Throttling is inferred from a CPU that had time for a task which was also throttled at other "
                 "times.");
    default:
        return throttle->is_inferred ? _("A plugin inferred the throttling from its scheduler’s events.")
                                     : _("A plugin read the throttling from its scheduler’s events.");
    }
}

char *ts_throttle_describe_evidence(const TsThrottle *throttle)
{
    return g_strdup(word_evidence(throttle));
}
