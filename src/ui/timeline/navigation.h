/* Moving through time from the keyboard or a menu. A direction is 1 for later or -1 for earlier. */
#pragma once

#include "ui/timeline/lane-area.h"

/* At the pointer, else at the selection if that is in sight, else at the middle. */
void ts_navigate_zoom(TsLaneArea *area, double factor);
void ts_navigate_zoom_step(TsLaneArea *area, int direction);
void ts_navigate_pan(TsLaneArea *area, int direction);

void ts_navigate_move_cursor(TsLaneArea *area, int direction);
void ts_navigate_extend_selection(TsLaneArea *area, int direction);

/* Shows the hover of what the focused row has at the cursor. */
TsHit ts_navigate_hover_at_cursor(TsLaneArea *area);

/* Drops the selection, the inspected thing and the picked task. */
void ts_navigate_clear(TsLaneArea *area);

/* Marks both ends of the selection if it is in sight, else the pointer or the middle. Returns the index of the
 * first. */
guint ts_navigate_mark(TsLaneArea *area);
void ts_navigate_to_marker(TsLaneArea *area, int direction);

/* These follow the picked task: from run to run, and back to whoever woke it. */
void ts_navigate_to_run(TsLaneArea *area, int direction);
void ts_navigate_to_waker(TsLaneArea *area);

/* Shows the path of the slice under the pointer, else of the picked or focused task over the range that
 * ts_view_choose_path_range() gives. */
void ts_navigate_to_path(TsLaneArea *area);

/* Back for a negative direction, and else Forward. */
void ts_navigate_retrace(TsLaneArea *area, int direction);
