/* Outlines the inspected thing in each row that shows it, and marks an instant with a diamond. */
#pragma once

#include "draw/frame.h"

void ts_paint_inspected(const TsTheme *theme, cairo_t *cr, const TsFrame *frame, TsSide side);
