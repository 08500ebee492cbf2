/* Switches for each kind of lane by topic, the lane providers' options, and the way back for hidden lanes. */
#pragma once

#include "view/view.h"

#include <adwaita.h>

#define TS_TYPE_LANES_SIDEBAR (ts_lanes_sidebar_get_type())
G_DECLARE_FINAL_TYPE(TsLanesSidebar, ts_lanes_sidebar, TS, LANES_SIDEBAR, AdwBin)

GtkWidget *ts_lanes_sidebar_new(TsView *view);

/* Puts the keyboard in the row of an option. */
void ts_lanes_sidebar_focus_option(TsLanesSidebar *self, const char *name);
