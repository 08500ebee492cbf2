/* Recordings of only some tasks. perf without -a logs their switch-outs; ftrace's pid filter logs every switch
 * that one of them has a part in. */
#pragma once

#include "model/schedule/replay.h"

/* After a replay that took the trace for whole: the set of the tids that were followed, or NULL if all were. */
GHashTable *ts_find_followed_tids(const TsReplay *replay, const TsRoster *roster);

/* Appends a TsGap for each stretch in which a CPU's owner is unknown. */
void ts_add_one_process_gaps(const TsSchedule *schedule, GArray *gaps);
