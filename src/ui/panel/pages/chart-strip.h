/* Charts side by side: as many as fit, with a button for the rest. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_CHART_STRIP (ts_chart_strip_get_type())
G_DECLARE_FINAL_TYPE(TsChartStrip, ts_chart_strip, TS, CHART_STRIP, GtkWidget)

/* Two arrays of TsChart, shown in this order; either may be NULL. One of `second` is left out if `first` has
 * its title. Returns how many charts there are. */
guint ts_chart_strip_set_charts(TsChartStrip *self, GPtrArray *first, GPtrArray *second);
