/* What a reader should know about how well a trace tells processes and cgroups. */
#pragma once

#include "query/query.h"

/* Each gives sentences, or NULL if there is nothing to say. Free with g_free(). */
char *ts_describe_unknown_processes(TsTrace *trace);
char *ts_describe_unknown_cgroups(TsTrace *trace, const TsCgroups *cgroups);

/* The same for the filters that a query has. */
char *ts_describe_unknown_members(TsTrace *trace, const TsQuery *query);

/* Whether a task that the query keeps ran outside the chosen cgroups in the range. */
gboolean ts_query_has_moved_task(const TsQuery *query, const TsSchedule *schedule);
