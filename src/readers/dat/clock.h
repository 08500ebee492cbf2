/* The options that turn a raw timestamp into the time that trace-cmd reports. */
#pragma once

#include "readers/dat/dat-cursor.h"

typedef struct {
    GPtrArray *guest_samples; /* for each CPU, a GArray of corrections towards the host's clock; or NULL */
    gboolean interpolates;
    guint32 multiplier; /* from cycles to nanoseconds, or 0 */
    guint32 shift;
    guint64 offset; /* modulo 2^64 */
} TsDatClock;

/* Each takes the body of its option and is FALSE if that is damaged. */
gboolean ts_dat_clock_read_time_shift(TsDatClock *clock, TsCursor *option);
gboolean ts_dat_clock_read_tsc_to_ns(TsDatClock *clock, TsCursor *option);

void ts_dat_clock_clear(TsDatClock *clock);

static inline gboolean ts_dat_clock_is_raw(const TsDatClock *clock)
{
    return !clock->guest_samples && !clock->multiplier && !clock->offset;
}

gint64 ts_dat_clock_convert(const TsDatClock *clock, guint cpu, guint64 raw);
