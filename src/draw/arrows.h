#pragma once

#include "draw/paint-timeline.h"

/* Wake-ups and migrations in the selection, or of the picked task, and the links of instants. A kind with too
 * many to read is left out. */
void ts_paint_arrows(const TsTheme *theme, cairo_t *cr, const TsFrame *frame, TsSide side);
