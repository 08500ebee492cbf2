/* Searching the arrays that tracks are made of. */
#pragma once

#include "base/ordering.h"

#include <glib.h>

/* The first of items `low` to `high` whose time is at or after `time`, else `high`. An item is `stride` bytes
 * and starts with its time. */
static inline guint ts_seek_time(const void *items, gsize stride, guint low, guint high, gint64 time)
{
    return TS_BISECT(i, low, high, *(const gint64 *)((const char *)items + i * stride) < time);
}

/* The first of times `low` to `high` that is after `time`, else `high`. */
static inline guint ts_seek_after(const gint64 *times, guint low, guint high, gint64 time)
{
    return time == G_MAXINT64 ? high : ts_seek_time(times, sizeof *times, low, high, time + 1);
}

/* The same as ts_seek_time(), for an answer that is likely to be about `stride` past `low`. */
static inline guint ts_seek_near(const gint64 *times, guint low, guint high, guint stride, gint64 time)
{
    for (guint64 step = stride + 1; step < high - low; step *= 2) {
        if (times[low + step - 1] >= time)
            return ts_seek_time(times, sizeof *times, low, low + step - 1, time);
        low += step;
    }
    return ts_seek_time(times, sizeof *times, low, high, time);
}
