/* The places that were left by a jump: a click on a thing, a table's row, a link or a step. */
#pragma once

#include "view/view.h"

/* As ts_view_begin_change(), but Back leads to where the view is now. End it with ts_view_end_change(). */
void ts_view_begin_jump(TsView *view);

/* A negative direction is Back, and a positive one Forward. */
gboolean ts_view_can_retrace(TsView *view, int direction);

/* Gives how far each pane was scrolled there. FALSE if there is no such place. */
gboolean ts_view_retrace(TsView *view, int direction, double scrolls[TS_N_SIDES]);
