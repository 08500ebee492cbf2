/* Moving through time in steps, from the view's emphasis. A direction is 1 for later or -1 for earlier. */
#pragma once

#include "analyses/waits/walk.h"
#include "view/view.h"

/* Where a step starts: the emphasis if it is in sight; else an empty range at `pointer`, or at the middle if
 * that is TS_NO_TIME. */
TsRange ts_view_find_place(TsView *view, TsSide side, gint64 pointer);
gboolean ts_view_get_emphasis_in_sight(TsView *view, TsSide side, TsRange *emphasis);

/* Fits the emphasis; without one, or if it is fitted already, the whole trace. */
void ts_view_fit(TsView *view, TsSide side);

void ts_view_step_range(TsView *view, TsSide side, int direction);

/* Both pan if the step leaves the visible range. */
void ts_view_step_cursor(TsView *view, TsSide side, TsRange place, int direction);
void ts_view_step_selection(TsView *view, TsSide side, TsRange place, int direction);

/* FALSE if there is no marker that way. */
gboolean ts_view_step_to_marker(TsView *view, TsSide side, int direction);

/* A task must be picked. FALSE if it has no run that way. */
gboolean ts_view_step_to_run(TsView *view, TsSide side, int direction);

/* A task must be picked. Shows its last wake-up and picks the waker, so that the next call goes one hop
 * further. Returns that wake-up, or NULL if there is none. */
const TsWakeup *ts_view_step_to_waker(TsView *view, TsSide side, const TsWalk *walk);
