/* One or two panes, each an overview, a ruler and lanes, with their menu and marker editor. */
#pragma once

#include "ui/timeline/lane-area.h"

#define TS_TYPE_TIMELINE (ts_timeline_get_type())
G_DECLARE_FINAL_TYPE(TsTimeline, ts_timeline, TS, TIMELINE, GtkBox)

TsTimeline *ts_timeline_new(TsView *view);

TsLaneArea *ts_timeline_area(TsTimeline *self, guint pane);

/* The one that commands act on: where the pointer or the keyboard last came in. */
TsLaneArea *ts_timeline_active_area(TsTimeline *self);

/* x and y are in the area. */
void ts_timeline_show_menu(TsLaneArea *area, double x, double y);
void ts_timeline_edit_marker(TsLaneArea *area, TsSide side, guint index);
