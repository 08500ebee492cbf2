/* One chart, with a read-out under the pointer and buttons to copy and export it. */
#pragma once

#include "query/chart.h"

#include <adwaita.h>

#define TS_TYPE_CHART_VIEW (ts_chart_view_get_type())
G_DECLARE_FINAL_TYPE(TsChartView, ts_chart_view, TS, CHART_VIEW, AdwBin)

/* Shows one of an array of TsChart, and takes a reference to the array. */
void ts_chart_view_set_chart(TsChartView *self, GPtrArray *charts, guint index);
const TsChart *ts_chart_view_get_chart(TsChartView *self);
