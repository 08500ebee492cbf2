/* Appends points to a sloped counter, leaving out those that a straight line passes within a tolerance. */
#pragma once

#include "model/tracks/counter.h"

#include <math.h>

typedef struct {
    TsCounter *counter;
    double tolerance;
    /* The slopes from the last sample but one that stay close to every point left out since. */
    double lowest;
    double highest;
} TsPolyline;

static inline void ts_polyline_add(TsPolyline *line, gint64 time, double value)
{
    TsCounter *counter = line->counter;
    guint n = counter->n;
    if (n > 0 && counter->times[n - 1] == time && counter->values[n - 1] == value)
        return;
    const gboolean has_slope = n >= 2 && counter->times[n - 2] < counter->times[n - 1];
    const double slope =
        has_slope ? (value - counter->values[n - 2]) / (double)(time - counter->times[n - 2]) : 0;
    if (has_slope && slope >= line->lowest && slope <= line->highest) {
        counter->times[n - 1] = time;
        counter->values[n - 1] = value;
    } else {
        ts_counter_append(counter, time, value);
        line->lowest = -INFINITY;
        line->highest = INFINITY;
        n++;
    }
    if (n >= 2 && counter->times[n - 2] < time) {
        const double per_ns = 1 / (double)(time - counter->times[n - 2]);
        const double rise = value - counter->values[n - 2];
        line->lowest = MAX(line->lowest, (rise - line->tolerance) * per_ns);
        line->highest = MIN(line->highest, (rise + line->tolerance) * per_ns);
    }
}
