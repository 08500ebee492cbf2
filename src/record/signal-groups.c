#include "record/signal-groups.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

const TsSignalGroup ts_signal_groups[TS_N_SIGNAL_GROUPS] = {
    {TS_GROUP_ALWAYS, "sched", N_("Switches, wake-ups, cgroups and throttling")},
    {TS_GROUP_IRQ, "irq", N_("Interrupts and softirqs")},
    {TS_GROUP_MARKERS, "markers", N_("What programs write to trace_marker")},
    {TS_GROUP_TIMERS, "timers", N_("Timers")},
    {TS_GROUP_LOCKS, "locks", N_("Waits for locks, and priority inheritance")},
    {TS_GROUP_BLOCK, "block", N_("Requests to disks")},
    {TS_GROUP_WORKQUEUE, "workqueue", N_("The work of kernel workers")},
    {TS_GROUP_POWER, "power", N_("Frequencies and idle states")},
    {TS_GROUP_PELT, "pelt", N_("The load and utilisation of CPUs")},
    {TS_GROUP_TASK_PELT, "task-pelt", N_("The load and utilisation of tasks")},
    {TS_GROUP_NR_RUNNING, "nr-running", N_("The lengths of run queues")},
    {TS_GROUP_BALANCE, "balance", N_("Load balancing and its outcomes")},
    {TS_GROUP_IPI, "ipi", N_("Interrupts that CPUs send each other")},
};

static const TsSignalGroup *find_group(const char *name)
{
    for (guint i = 0; i < TS_N_SIGNAL_GROUPS; i++)
        if (g_str_equal(ts_signal_groups[i].name, name))
            return &ts_signal_groups[i];
    return NULL;
}

gboolean ts_signal_groups_parse(const char *text, TsSignalGroups *groups, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    *groups = TS_GROUP_ALWAYS;
    for (char **name = names; *name; name++) {
        const TsSignalGroup *found = find_group(g_strstrip(*name));
        if (!found) {
            g_autofree char *known = ts_signal_groups_format(TS_GROUP_ALL, ", ");
            return ts_fail(error, TS_ERROR_USAGE, _("“%s” is no group of signals. Choose from: %s"), *name,
                           known);
        }
        *groups |= found->group;
    }
    return TRUE;
}

char *ts_signal_groups_format(TsSignalGroups groups, const char *separator)
{
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < TS_N_SIGNAL_GROUPS; i++)
        if (groups & ts_signal_groups[i].group)
            g_string_append_printf(names, "%s%s", names->len ? separator : "", ts_signal_groups[i].name);
    return g_string_free(names, FALSE);
}
