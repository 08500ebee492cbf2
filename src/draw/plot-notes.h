/* How the painters of rows tell a frame's legend what they draw. They do nothing if it has none, as on the
 * screen. An `area` counts device pixels of the row's full height. */
#pragma once

#include "draw/legend.h"
#include "draw/plot.h"

void ts_plot_note_task(const TsPlot *plot, guint task, TsColour colour, double area);

/* A slice or an instant of the row's lane. */
void ts_plot_note_label(const TsPlot *plot, const char *label, TsColour colour, double area);

/* `ns` within `range` of the row's task. Waiting that throttling hides is left out. */
void ts_plot_note_wait(const TsPlot *plot, TsSpanKind kind, TsColour colour, TsRange range, gint64 ns);

void ts_plot_note_curve(const TsPlot *plot, const TsCurve *curve, gboolean is_twin);
void ts_plot_note_heat(const TsPlot *plot);
void ts_plot_note_cause(const TsPlot *plot, const TsPart *part, TsColour colour);

/* What has no TsMark. `name` is translated. */
void ts_plot_note_shape(const TsPlot *plot, const char *name, TsSwatchShape shape, TsColour colour);
