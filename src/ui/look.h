/* The colours and style that the panel shares with the timeline. */
#pragma once

#include "draw/painter.h"
#include "draw/task-colours.h"

#include <gtk/gtk.h>

#define TS_PANEL_RESOURCE(name) "/org/timeslice/Timeslice/panel/" name

/* Light or dark, as the application is now. */
const TsTheme *ts_look_theme(void);

/* Such as ts_task_colour(), for GTK. */
GdkRGBA ts_look_rgba(TsColour colour);

/* In that theme and the widget's font. */
TsPainter *ts_look_new_painter(GtkWidget *widget);

void ts_look_set_class(gpointer widget, const char *css_class, gboolean is_set);

/* Fades the figures in a widget while their replacement is being worked out. */
void ts_look_set_outdated(gpointer widget, gboolean is_outdated);

/* For a template whose spinner starts on "map" and stops on "unmap". GTK animates one on a hidden page too. */
void ts_look_bind_spinner(GtkWidgetClass *klass);
