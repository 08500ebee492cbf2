#pragma once

#include "model/trace.h"

/* `span` has just begun; it is the number of the task's spans when the last one has ended. */
typedef void (*TsStateHandler)(gpointer state, const TsTask *task, guint span, gint64 time);

/* Passes over every task's states in time order. FALSE if cancelled. */
gboolean ts_walk_task_states(const TsSchedule *schedule, TsStateHandler handle, gpointer state,
                             GCancellable *cancellable);
