#pragma once

#include "draw/legend.h"

/* Wake-ups and migrations in the selection, or of the picked task, and the links of instants. A kind with too
 * many to read is left out. They pass behind the text of the rows that `painter` last painted. */
void ts_paint_arrows(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsSide side);

/* The line of a selection, a highlight or a marker down all the rows. It passes behind their text likewise. */
void ts_paint_time_line(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsMark mark, double x);
