/* Gives back the memory of what a view no longer shows. */
#pragma once

#include "view/view.h"

/* Takes one step, in a worker: it unloads the lanes that have no row, or else frees the traces' idle layers.
 * Call it when no work is pending, and again when that is next so. Cheap if there is nothing to do. */
void ts_view_tidy(TsView *view);
