/* The body of a TS_CHART_STACK. */
#pragma once

#include "draw/painter.h"
#include "query/chart.h"

/* `colours` has one for each column. */
void ts_paint_stack(TsPainter *painter, cairo_t *cr, const TsChart *chart, const TsColour *colours,
                    cairo_rectangle_t area);

/* The index of the value that is drawn at or near a point, or -1. */
int ts_find_in_stack(const TsChart *chart, cairo_rectangle_t area, double x, double y);

int ts_stack_natural_height(const TsChart *chart, int width);
