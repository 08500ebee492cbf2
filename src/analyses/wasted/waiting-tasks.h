/* Whose waits an episode of wasted cores is made of. */
#pragma once

#include "analyses/wasted/wasted.h"
#include "query/query.h"

/* For a range within an episode, the tasks that waited for a busy CPU and may have used an idle one, as an
 * array of TsShare by index; NULL if the trace does not name them. */
GArray *ts_wasted_waiting_tasks(const TsWasted *wasted, gint64 begin, gint64 end);

/* The waits of some tasks, apart from those of a run queue that may be far longer. */
typedef struct TsChosenWaits TsChosenWaits;

/* Of those that reach into `range`. */
TsChosenWaits *ts_chosen_waits_new(const TsWasted *wasted, const TsTaskSet *tasks, TsRange range,
                                   GCancellable *cancellable);
void ts_chosen_waits_free(TsChosenWaits *chosen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsChosenWaits, ts_chosen_waits_free)

/* Whether ts_wasted_waiting_tasks() would list one of its tasks. */
gboolean ts_chosen_waits_meet(const TsChosenWaits *chosen, gint64 begin, gint64 end);
