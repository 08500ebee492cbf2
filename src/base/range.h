/* Arithmetic on times that stays in bounds, whatever a trace or a saved view holds. */
#pragma once

#include <glib.h>

/* Any two times within this can be subtracted. */
#define TS_TIME_LIMIT G_GINT64_CONSTANT(4500000000000000000)

typedef struct {
    gint64 begin;
    gint64 end;
} TsRange;

static inline gint64 ts_time_add(gint64 time, gint64 change)
{
    gint64 sum;
    if (__builtin_add_overflow(time, change, &sum))
        sum = change;
    return CLAMP(sum, -TS_TIME_LIMIT, TS_TIME_LIMIT);
}

static inline gint64 ts_range_length(TsRange range)
{
    return range.end - range.begin;
}

static inline gint64 ts_range_overlap(TsRange a, TsRange b)
{
    return MAX(MIN(a.end, b.end) - MAX(a.begin, b.begin), 0);
}

static inline TsRange ts_range_shift(TsRange range, gint64 change)
{
    return (TsRange){ts_time_add(range.begin, change), ts_time_add(range.end, change)};
}

/* The time that is `share` of the way through; it may lie outside. */
static inline gint64 ts_range_at(TsRange range, double share)
{
    const double change = share * (double)ts_range_length(range);
    return ts_time_add(range.begin, (gint64)CLAMP(change, -2.0 * TS_TIME_LIMIT, 2.0 * TS_TIME_LIMIT));
}

static inline double ts_range_share_of(TsRange range, gint64 time)
{
    return (double)(ts_time_add(time, 0) - range.begin) / (double)MAX(ts_range_length(range), 1);
}
