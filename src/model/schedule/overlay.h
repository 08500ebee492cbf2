#pragma once

#include "model/schedule/replay.h"

/* Lays the foreign scheduler's finished tracks over Linux's, which then tell the true owner of each CPU. */
void ts_overlay_foreign(TsReplay *linux_replay, const TsReplay *foreign, const GPtrArray *lives);

/* Makes the time unknown in which the machine was suspended, except for tasks that slept through it. `suspends`
 * holds TsGaps, by begin. */
void ts_overlay_suspends(TsSchedule *schedule, const GArray *suspends);
