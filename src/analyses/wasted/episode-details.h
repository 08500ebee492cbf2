/* One episode of wasted cores, told in words. */
#pragma once

#include "analyses/wasted/wasted.h"
#include "query/details.h"

/* Appends a few lines of plain text. */
void ts_episode_describe(const TsWasted *wasted, gint64 begin, gint64 end, GString *out);

/* With links to its waiting tasks and its balance passes. Slow. */
void ts_episode_detail(TsTrace *trace, const TsWasted *wasted, TsRange episode, TsDetails *details,
                       GCancellable *cancellable);
