/* A band above a pane's lanes: the overview or the ruler. */
#pragma once

#include "ui/timeline/lane-area.h"
#include "ui/timeline/texture.h"

#define TS_TYPE_STRIP (ts_strip_get_type())
G_DECLARE_FINAL_TYPE(TsStrip, ts_strip, TS, STRIP, GtkWidget)

/* `area` gives the frame and the painter. */
GtkWidget *ts_strip_new(TsLaneArea *area, TsPaintFunc paint, int height, const char *accessible_name);
