/* The runs that stay in full colour while a task is picked: its own, and those that kept it waiting. */
#pragma once

#include "view/view.h"

/* Some runs as a track per CPU, so that they show exactly among the others. */
typedef struct {
    guint n_cpus;
    TsSpans *cpus;
} TsTaskRuns;

/* Slow: call it in a worker. */
TsTaskRuns *ts_task_runs_new(TsTrace *trace, guint task);
TsTaskRuns *ts_task_runs_ref(TsTaskRuns *runs);
void ts_task_runs_unref(TsTaskRuns *runs);

/* Whether span `span` of a CPU's own track is among them. `runs` may be NULL. */
gboolean ts_task_runs_contain(const TsTaskRuns *runs, const TsSchedule *schedule, guint cpu, guint span);

/* What ts_view_request_rows() and ts_view_load() do for the runs that kept the picked task waiting. They have a
 * worker of their own, since they need the account, which may take long. */
void ts_view_request_culprits(TsView *view);
void ts_view_load_culprits(TsView *view, GCancellable *cancellable);
