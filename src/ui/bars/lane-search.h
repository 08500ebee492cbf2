/* A search bar that narrows the timeline to the lanes whose names match. */
#pragma once

#include "ui/timeline/timeline.h"

#include <adwaita.h>

#define TS_TYPE_LANE_SEARCH (ts_lane_search_get_type())
G_DECLARE_FINAL_TYPE(TsLaneSearch, ts_lane_search, TS, LANE_SEARCH, AdwBin)

GtkWidget *ts_lane_search_new(TsTimeline *timeline);

/* Shows the bar with the keyboard in it. */
void ts_lane_search_start(TsLaneSearch *self);
