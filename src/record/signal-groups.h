/* The groups of events that a recording can hold, for --signals and for the window. */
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
    TS_GROUP_MARKERS = 1 << 8,
    TS_GROUP_TIMERS = 1 << 9,
    TS_GROUP_LOCKS = 1 << 10,
    TS_GROUP_BLOCK = 1 << 11,
    TS_GROUP_WORKQUEUE = 1 << 12,
} TsSignalGroups;

#define TS_N_SIGNAL_GROUPS 13
#define TS_GROUP_ALL ((TsSignalGroups)((1 << TS_N_SIGNAL_GROUPS) - 1))
#define TS_GROUPS_THAT_NAME_CODE (TS_GROUP_IPI | TS_GROUP_TIMERS | TS_GROUP_WORKQUEUE)

typedef struct {
    TsSignalGroups group;
    const char *name;
    const char *description; /* not yet translated */
} TsSignalGroup;

/* In the order in which they are shown. */
extern const TsSignalGroup ts_signal_groups[TS_N_SIGNAL_GROUPS];

/* `text` is names with commas. The result always has TS_GROUP_ALWAYS. */
gboolean ts_signal_groups_parse(const char *text, TsSignalGroups *groups, GError **error);

/* Their names, with `separator` between them. Free with g_free(). */
char *ts_signal_groups_format(TsSignalGroups groups, const char *separator);
