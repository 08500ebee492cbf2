/* One episode of wasted cores, told in pictures and words. */
#pragma once

#include "analyses/run-queues/wasted.h"

/* Its waiting tasks, idle and crowded CPUs, and the balance passes that ran meanwhile. Slow. */
void ts_episode_add_charts(TsTrace *trace, const TsWasted *wasted, gint64 begin, gint64 end, GPtrArray *charts);

/* Appends a few lines of plain text. */
void ts_episode_describe(const TsWasted *wasted, gint64 begin, gint64 end, GString *out);

/* Whether nothing but its history suggests that the task could not have moved. */
gboolean ts_task_seems_pinned(const TsWasted *wasted, guint task);

/* Orders TsShares from the largest. */
void ts_shares_rank(GArray *shares);
