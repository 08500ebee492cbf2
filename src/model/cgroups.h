/* Which cgroup each task was in. */
#pragma once

#include "base/range.h"
#include "model/trace.h"

typedef struct TsCgroups TsCgroups;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsCgroups *ts_cgroups(TsTrace *trace, GCancellable *cancellable);

/* A path such as "/shop.service", or NULL if the trace does not tell. Both last as long as the trace. */
const char *ts_cgroup_of_task(const TsCgroups *cgroups, guint task, gint64 time);
const char *ts_cgroup_of_id(const TsCgroups *cgroups, guint64 id);

/* A task is in `path` from `since` until its next stay. */
typedef struct {
    gint64 since;
    const char *path; /* or NULL; equal paths are one pointer */
} TsCgroupStay;

typedef struct {
    const TsCgroupStay *items; /* by time; there is always a first, since G_MININT64 */
    guint n;
} TsCgroupStays;

TsCgroupStays ts_cgroup_stays(const TsCgroups *cgroups, guint task);

static inline TsRange ts_cgroup_stay_range(TsCgroupStays stays, guint i)
{
    return (TsRange){stays.items[i].since, i + 1 < stays.n ? stays.items[i + 1].since : G_MAXINT64};
}

/* Whether the trace tells the cgroup of any task. */
gboolean ts_cgroups_are_known(const TsCgroups *cgroups);

/* Tasks may be moved in several hierarchies of cgroup v1. The paths are those of one, whose number this is; 0
 * is cgroup v2. Returns whether there were others. */
gboolean ts_cgroups_chose_hierarchy(const TsCgroups *cgroups, guint *hierarchy);

/* Whether `glob` names the cgroup or one above it. FALSE if `path` is NULL. */
gboolean ts_cgroup_matches(const char *glob, const char *path);
