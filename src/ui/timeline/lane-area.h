/* The rows of one pane: a scrollable widget that paints only what is in sight, and knows which row has the
 * keyboard and what is under the pointer. */
#pragma once

#include "analyses/waits/walk.h"
#include "draw/paint-timeline.h"

#include <gtk/gtk.h>

#define TS_TYPE_LANE_AREA (ts_lane_area_get_type())
G_DECLARE_FINAL_TYPE(TsLaneArea, ts_lane_area, TS, LANE_AREA, GtkWidget)

TsLaneArea *ts_lane_area_new(TsView *view, guint pane);

TsView *ts_lane_area_view(TsLaneArea *self);
TsPainter *ts_lane_area_painter(TsLaneArea *self);
TsFrame ts_lane_area_frame(TsLaneArea *self);

/* FALSE while the view has no trace for this pane: there is then nothing to paint or to point at. */
gboolean ts_lane_area_is_live(TsLaneArea *self);

/* The side that keys act on: that of the focused row, else the pane's own. */
TsSide ts_lane_area_side(TsLaneArea *self);

/* Outlines and describes what is at a point, until the lanes change or the hover is cleared. */
TsHit ts_lane_area_hover(TsLaneArea *self, double x, double y);
void ts_lane_area_clear_hover(TsLaneArea *self);

/* Or NULL. */
const TsHit *ts_lane_area_get_hover(TsLaneArea *self);

/* Where the pointer is along the lanes, for zooming at it; negative when it is elsewhere. */
double ts_lane_area_pointer_x(TsLaneArea *self);
void ts_lane_area_set_pointer_x(TsLaneArea *self, double x);

/* TS_NO_ROW or NULL if no row has the keyboard. */
guint ts_lane_area_focus_index(TsLaneArea *self);
const TsRow *ts_lane_area_focus_row(TsLaneArea *self);
void ts_lane_area_set_focus_index(TsLaneArea *self, guint index);

/* The same, and scrolls to it. */
void ts_lane_area_go_to_row(TsLaneArea *self, guint index);

void ts_lane_area_scroll_by(TsLaneArea *self, int distance);

/* The side's walk. If that is NULL, a worker builds it and `then` is called. */
const TsWalk *ts_lane_area_need_walk(TsLaneArea *self, TsSide side, void (*then)(TsLaneArea *area));

/* How often the rows have been painted. */
guint ts_lane_area_count_paints(TsLaneArea *self);
