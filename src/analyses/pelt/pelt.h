/* The kernel's geometric series, taken as continuous: an average closes half of the distance to its target in
 * each half-life. */
#pragma once

#include <glib.h>
#include <math.h>

/* Half-lives are counted in the kernel's periods. */
#define TS_PELT_PERIOD_NS (1024.0 * 1024.0)
#define TS_KERNEL_HALF_LIFE 32

/* Of 1024: how far a drawn curve may stray from the series. */
#define TS_PELT_TOLERANCE 0.125

static inline double ts_pelt_time_constant(guint half_life)
{
    return half_life * TS_PELT_PERIOD_NS / G_LN2;
}

/* Where the next point must lie for a straight line to stay within the tolerance, when the average is
 * `distance` from its target at `time`. No later than `limit`. */
static inline gint64 ts_pelt_step_end(double time_constant, double distance, gint64 time, gint64 limit)
{
    if (distance < TS_PELT_TOLERANCE / 8)
        return limit;
    const double step = time_constant * sqrt(8 * TS_PELT_TOLERANCE / MIN(distance, 4096));
    return step < (double)(limit - time) ? time + (gint64)step + 1 : limit;
}
