/* The range and filter that a report answers for. */
#pragma once

#include "base/options.h"
#include "base/range.h"
#include "model/cgroups.h"
#include "query/colouring.h"

typedef struct {
    TsRange range;         /* within the trace */
    gboolean includes_end; /* when the range reaches the trace's end, whose events belong to it */
    GArray *cpus;          /* TsNumberRange; NULL for all */
    GArray *tids;          /* likewise */
    char *comm;            /* a glob; NULL for all */
    TsOptions *options;    /* the report's own */
    GArray *pids;          /* TsNumberRange; NULL for all */
    /* See ts_query_set_cgroup(). */
    const TsCgroups *cgroups;
    char *cgroup;             /* a glob; NULL for all */
    GHashTable *cgroup_paths; /* those that it takes */
    TsColouring colouring;    /* for the table: the trace's own, unless it is seen beside another */
} TsQuery;

/* The whole trace, with no filter. */
TsQuery *ts_query_new(TsTrace *trace);
TsQuery *ts_query_copy(const TsQuery *query);
void ts_query_free(TsQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsQuery, ts_query_free)

/* Clips the range to the trace. */
void ts_query_set_range(TsQuery *query, TsTrace *trace, gint64 begin, gint64 end);

/* Narrows it to one tid. */
void ts_query_set_tid(TsQuery *query, gint32 tid);

/* Narrows it to the cgroups that `glob` names and those below them; NULL does nothing. Slow: call it in a
 * worker. FALSE only if cancelled. */
gboolean ts_query_set_cgroup(TsQuery *query, TsTrace *trace, const char *glob, GCancellable *cancellable);

/* Whether a moment is in the range. Ranges that touch never count a moment twice. */
static inline gboolean ts_query_has_time(const TsQuery *query, gint64 time)
{
    return time >= query->range.begin &&
           (time < query->range.end || (query->includes_end && time == query->range.end));
}

/* Whether a stretch starts in the range or reaches into it. */
static inline gboolean ts_query_meets(const TsQuery *query, gint64 begin, gint64 end)
{
    return ts_query_has_time(query, begin) ||
           (begin < query->range.begin && MIN(end, query->range.end) > query->range.begin);
}

gboolean ts_query_has_cpu(const TsQuery *query, guint cpu);

static inline gboolean ts_query_filters_tasks(const TsQuery *query)
{
    return query->tids || query->comm || query->pids || query->cgroup;
}

/* By tid, name and process, and by the cgroups that it is in at any time in the range. For many questions, make
 * a TsTaskSet. */
gboolean ts_query_has_task(const TsQuery *query, const TsTask *task);

/* The same by its cgroup at one moment. */
gboolean ts_query_has_task_at(const TsQuery *query, const TsTask *task, gint64 time);

/* A task that no scheduling event knows, to ask the filters about. */
static inline TsTask ts_bare_task(gint32 tid, const char *name)
{
    return (TsTask){.index = TS_NO_TASK, .tid = tid, .tgid = TS_NO_PID, .name = name ? name : ""};
}

/* Steps through the task's stays in the chosen cgroups; `place` starts at 0. `part` gets the query narrowed to
 * the stay, and borrows from it. A query without `cgroups` is its own one part. */
gboolean ts_query_next_stay(const TsQuery *query, const TsTask *task, guint *place, TsQuery *part);

/* The tasks of one trace that a query keeps. */
typedef struct {
    guint n_tasks;
    guint stand_ins[]; /* by task: itself, or the first of its name where they are merged; or TS_NO_TASK */
} TsTaskSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsTaskSet, g_free)

TsTaskSet *ts_query_tasks(const TsQuery *query, const TsSchedule *schedule, gboolean merges_names);

static inline gboolean ts_task_set_has(const TsTaskSet *tasks, guint task)
{
    return task < tasks->n_tasks && tasks->stand_ins[task] != TS_NO_TASK;
}
