/* Which cgroup each task was in. */
#pragma once

#include "model/trace.h"

typedef struct TsCgroups TsCgroups;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsCgroups *ts_cgroups(TsTrace *trace, GCancellable *cancellable);

/* A path such as "/shop.service", or NULL if the trace does not tell. Both last as long as the trace. */
const char *ts_cgroup_of_task(const TsCgroups *cgroups, guint task, gint64 time);
const char *ts_cgroup_of_id(const TsCgroups *cgroups, guint64 id);
