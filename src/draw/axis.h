/* The axis of a row of curves, which its grid, its labels and its curves share. */
#pragma once

#include "draw/frame.h"

#define TS_MOST_AXIS_TICKS 12

/* Of its axis, how far a lane that cuts spikes lets them rise. */
#define TS_AXIS_HEADROOM 1.12

typedef struct {
    TsBand band; /* within the row */
    double min;
    double pixels_per_unit;
} TsAxis;

typedef struct {
    guint n;
    double values[TS_MOST_AXIS_TICKS]; /* rising */
} TsAxisTicks;

TsAxis ts_row_axis(const TsRow *row);

/* Round values that are far enough apart to be labelled. */
TsAxisTicks ts_row_axis_ticks(const TsRow *row);

/* A value beyond the axis stays at its edge. */
static inline double ts_axis_y(const TsAxis *axis, double value)
{
    const double y = axis->band.bottom - (value - axis->min) * axis->pixels_per_unit;
    return y < axis->band.bottom ? MAX(y, axis->band.top) : axis->band.bottom;
}
