#pragma once

#include "analyses/throttling/throttles.h"
#include "model/state-walk.h"

/* As ts_walk_task_states(), but it also stops where a throttle begins or ends within a span. FALSE if
 * cancelled. */
gboolean ts_walk_states_and_throttles(const TsSchedule *schedule, const TsThrottles *throttles,
                                      TsStateHandler handle, gpointer state, GCancellable *cancellable);

/* When the task's first throttle in a range begins, but no earlier than the range; else the range's end. Quick.
 */
gint64 ts_unthrottled_until(const TsThrottles *throttles, guint task, TsRange range);
