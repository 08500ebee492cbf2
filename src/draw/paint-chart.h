/* Paints a report's chart, with its title and note, on whatever background is there. */
#pragma once

#include "draw/painter.h"
#include "query/chart.h"

void ts_paint_chart(TsPainter *painter, cairo_t *cr, const TsChart *chart, int width, int height);

/* The height that suits it at this width. It fits itself into less. */
int ts_chart_natural_height(const TsChart *chart, int width);

/* Plain text about the bin, bar or cell at a point, or NULL. Free with g_free(). */
char *ts_chart_describe(TsPainter *painter, const TsChart *chart, int width, int height, double x, double y);
