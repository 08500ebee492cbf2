/* Going where a table's row leads. The selection stays, and so the table does. Each call is one jump, told
 * with `origin`, and the target becomes the inspected thing. */
#pragma once

#include "view/view.h"

/* Zooms to the target's time and highlights it, picks its task, and brings its lane into sight. For
 * TS_PATH_LANE, that is the path of its task and time. */
void ts_view_show_target(TsView *view, TsSide side, const TsTarget *target, gpointer origin);

/* The same, but it keeps the zoom if the target can be made out at it, and scrolls only to a CPU. */
void ts_view_step_to(TsView *view, TsSide side, const TsTarget *target, gpointer origin);

/* Shows a target in each side, or in the one that has it. Two are at unrelated times, so the sides are then
 * unlinked. */
void ts_view_show_targets(TsView *view, const TsTarget targets[TS_N_SIDES], gpointer origin);
