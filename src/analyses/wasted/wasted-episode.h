/* One episode of wasted cores, in pictures. */
#pragma once

#include "analyses/wasted/waiting-tasks.h"

/* Its waiting tasks, idle and crowded CPUs, and the balance passes that ran meanwhile. Slow. */
void ts_episode_add_charts(TsTrace *trace, const TsWasted *wasted, gint64 begin, gint64 end, GPtrArray *charts);

/* Its name and tid, and whether it seems pinned. Free with g_free(). */
char *ts_waiting_task_label(const TsWasted *wasted, guint index);

/* Whether nothing but its history suggests that the task could not have moved. */
gboolean ts_task_seems_pinned(const TsWasted *wasted, guint task);

/* Orders TsShares from the largest. */
void ts_shares_rank(GArray *shares);
