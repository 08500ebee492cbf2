#pragma once

#include "draw/legend.h"

void ts_paint_swatch(const TsTheme *theme, cairo_t *cr, const TsSwatch *swatch, cairo_rectangle_t area);

/* TsLegendGroups, across the frame. Returns their height; with a NULL `cr` it only measures. */
int ts_paint_legend(TsPainter *painter, cairo_t *cr, const TsFrame *frame, const GArray *groups);
