/* Says what the colours and shapes on the screen mean. It does no work while it is closed. */
#pragma once

#include "ui/timeline/timeline.h"

#define TS_TYPE_LEGEND_POPOVER (ts_legend_popover_get_type())
G_DECLARE_FINAL_TYPE(TsLegendPopover, ts_legend_popover, TS, LEGEND_POPOVER, GtkPopover)

GtkWidget *ts_legend_popover_new(TsTimeline *timeline);
