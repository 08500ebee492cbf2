/* Following the picked task: from run to run, and back to whoever woke it. */
#pragma once

#include "ui/timeline/lane-area.h"

/* `direction` is 1 for the next run or -1 for the one before. */
void ts_follow_runs(TsLaneArea *area, int direction);

/* As ts_view_step_to_waker(), once the walk is built. */
void ts_follow_waker(TsLaneArea *area);

/* Builds the trace's walk in a worker. `done` gets a reference to `area` as its data, and must drop it. */
void ts_follow_prepare(TsLaneArea *area, TsTrace *trace, GAsyncReadyCallback done);
