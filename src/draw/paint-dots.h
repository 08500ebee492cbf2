/* The body of a TS_CHART_DOTS. */
#pragma once

#include "draw/painter.h"
#include "query/chart.h"

void ts_paint_dots(TsPainter *painter, cairo_t *cr, const TsChart *chart, cairo_rectangle_t area);

/* The index of the value whose dot is at a point, or -1. */
int ts_find_dot(TsPainter *painter, const TsChart *chart, cairo_rectangle_t area, double x, double y);

int ts_dots_natural_height(const TsChart *chart);
