/* How many members of a process or a cgroup run at each moment: the lane that is drawn on the group's own row.
 */
#pragma once

#include "model/cgroups.h"
#include "query/lane.h"

/* Appends a lane that counts when it is loaded. It borrows `members`, which are tasks. Those of a cgroup count
 * while they are in it. */
TsLane *ts_list_activity(GPtrArray *lanes, TsTrace *trace, TsSubject group, const char *title,
                         const GArray *members);

guint ts_activity_count_members(const TsLane *lane);

/* These three are for a loaded lane, and cost the same for any number of members. */
const TsCounter *ts_activity_counter(const TsLane *lane);
guint ts_activity_peak(const TsLane *lane);

/* The members' running time within a range, the inferred time included. */
gint64 ts_activity_running_ns(const TsLane *lane, TsRange range);
