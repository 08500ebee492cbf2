/* The groups of events that --signals chooses from. */
#pragma once

#include <glib.h>

typedef enum {
    TS_GROUP_ALWAYS = 1 << 0,
    TS_GROUP_IRQ = 1 << 1,
    TS_GROUP_POWER = 1 << 2,
    TS_GROUP_PELT = 1 << 3,
    TS_GROUP_TASK_PELT = 1 << 4,
    TS_GROUP_NR_RUNNING = 1 << 5,
    TS_GROUP_BALANCE = 1 << 6,
    TS_GROUP_IPI = 1 << 7,
    TS_GROUP_ALL = (1 << 8) - 1,
} TsSignalGroups;

/* Reads names with commas between them. The result always has TS_GROUP_ALWAYS. */
gboolean ts_signal_groups_parse(const char *text, TsSignalGroups *groups, GError **error);

/* Their names, with `separator` between them. Free with g_free(). */
char *ts_signal_groups_format(TsSignalGroups groups, const char *separator);
