#include "record/signal-groups.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

/* In the order of TsSignalGroups. "sched" alone asks for no more than what is always there. */
static const char *const group_names[] = {"sched",      "irq",     "power", "pelt", "task-pelt",
                                          "nr-running", "balance", "ipi",   NULL};

gboolean ts_signal_groups_parse(const char *text, TsSignalGroups *groups, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    *groups = TS_GROUP_ALWAYS;
    for (char **name = names; *name; name++) {
        guint bit = 0;
        while (group_names[bit] && !g_str_equal(group_names[bit], g_strstrip(*name)))
            bit++;
        if (!group_names[bit]) {
            g_autofree char *known = ts_signal_groups_format(TS_GROUP_ALL, ", ");
            return ts_fail(error, TS_ERROR_USAGE, _("“%s” is no group of signals. Choose from: %s"), *name,
                           known);
        }
        *groups |= 1U << bit;
    }
    return TRUE;
}

char *ts_signal_groups_format(TsSignalGroups groups, const char *separator)
{
    GString *list = g_string_new(NULL);
    for (guint bit = 0; group_names[bit]; bit++)
        if (groups & (1U << bit))
            g_string_append_printf(list, "%s%s", list->len ? separator : "", group_names[bit]);
    return g_string_free(list, FALSE);
}
