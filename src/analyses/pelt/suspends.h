/* The gaps in which PELT's clock stands still. */
#pragma once

#include "model/trace.h"

/* TsGap, by begin. The caller frees the array. */
GArray *ts_list_suspends(const TsSchedule *schedule);

/* The first of them that ends after `time`, or NULL. */
static inline const TsGap *ts_next_suspend(const GArray *suspends, gint64 time)
{
    for (guint i = 0; i < suspends->len; i++) {
        if (g_array_index(suspends, TsGap, i).end > time)
            return &g_array_index(suspends, TsGap, i);
    }
    return NULL;
}
