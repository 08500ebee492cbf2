/* What the mouse, the touchpad and the touch screen do on a pane. */
#pragma once

#include "ui/timeline/lane-area.h"

/* A press that moves fewer pixels is a click. */
#define TS_DRAG_THRESHOLD 4

/* Hovering, clicking and dragging on `widget`, which is the area itself or its ruler. */
void ts_pointer_attach(GtkWidget *widget, TsLaneArea *area);

/* Dragging the visible range along the overview. */
void ts_pointer_attach_overview(GtkWidget *overview, TsLaneArea *area);

/* Zooming and panning by wheel and pinch, anywhere in `pane`. */
void ts_pointer_attach_wheel(GtkWidget *pane, TsLaneArea *area);
