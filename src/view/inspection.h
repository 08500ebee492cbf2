/* The one thing that was last clicked or gone to, which the details pane tells of and the timeline outlines. */
#pragma once

#include "view/view.h"

typedef struct {
    TsSide side;
    TsTarget target; /* its `lane` lasts for good */
} TsInspected;

/* NULL if there is none. It lasts until the view changes. */
const TsInspected *ts_view_get_inspected(TsView *view);

/* A NULL `target`, or one that names nothing, drops it. */
void ts_view_inspect(TsView *view, TsSide side, const TsTarget *target);

/* The task and the time of the wait that belongs to the inspected thing: itself, the one before a run, or the
 * one after a sleep. FALSE if it is no task's, or lies outside the selection. */
gboolean ts_view_find_inspected_wait(TsView *view, TsSide side, guint *task, gint64 *time);

/* The slice or instant of a loaded lane that a target means, or TS_NO_SPAN. */
guint ts_lane_find_item(const TsLane *lane, const TsTarget *target);
