/* Turns what src/draw paints into something that GTK can keep and show. */
#pragma once

#include "draw/timeline.h"

#include <gtk/gtk.h>

/* It must cover every pixel. */
typedef void (*TsPaintFunc)(TsPainter *painter, cairo_t *cr, const TsFrame *frame);

/* A texture of the widget's size, in device pixels. */
GdkTexture *ts_texture_paint(GtkWidget *widget, TsPaintFunc paint, TsPainter *painter, const TsFrame *frame);

/* Stretches `texture` over the widget. */
void ts_texture_snapshot(GdkTexture *texture, GtkWidget *widget, GtkSnapshot *snapshot);

/* Shares the pixels of an ARGB32 image. */
GdkTexture *ts_texture_new_for_surface(cairo_surface_t *surface);
