/* Whether a task that is off every CPU may have run unseen. While any CPU hides events it may have, unless the
 * next event finds it where it was left and that CPU was in view meanwhile. */
#pragma once

#include "model/schedule/replay.h"

/* Given longer, a CPU out of view may well have taken a task, run it and sent it back. */
#define TS_ROUND_TRIP_NS (1000 * 1000)

gint64 ts_doubt_find_start(const TsReplay *replay, const TsLife *life, gint64 time);

/* The first moment since the task was last seen at which it may have run unseen; else TS_NO_TIME. */
static inline gint64 ts_doubt_start(const TsReplay *replay, const TsLife *life, gint64 time)
{
    return G_UNLIKELY(replay->has_doubts) ? ts_doubt_find_start(replay, life, time) : TS_NO_TIME;
}

/* Whether an event that finds the task on the run queue of `cpu` or last run there lifts the doubt. */
gboolean ts_doubt_is_lifted(const TsReplay *replay, const TsLife *life, gint64 time, guint cpu);

/* Whether `completion` is that of the wake-up that has begun. If not, that one may have been completed unseen,
 * and this is a later one's. */
gboolean ts_doubt_is_same_wakeup(const TsReplay *replay, const TsLife *life, const TsWakeup *completion);

/* Whether the migration is the choice of a CPU by the wake-up that has begun. */
gboolean ts_doubt_is_placement(const TsReplay *replay, const TsLife *life, const TsMigration *migration);
