/* A recording that a trigger stopped has a marker there, and opens on what led to it. */
#pragma once

#include "view/view.h"

/* Has a worker find the cause, and then shows it as a target. Nothing happens if the view has no trigger or two
 * traces, or if something else is being looked at by then. */
void ts_view_go_to_trigger(TsView *view);
