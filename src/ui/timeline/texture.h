/* Turns what src/draw paints into something that GTK can keep and show. */
#pragma once

#include "draw/paint-timeline.h"

#include <gtk/gtk.h>

/* It must cover every pixel. */
typedef void (*TsPaintFunc)(TsPainter *painter, cairo_t *cr, const TsFrame *frame);

/* Paints once, at the widget's size and in device pixels. */
GskRenderNode *ts_paint_node(GtkWidget *widget, TsPaintFunc paint, TsPainter *painter, const TsFrame *frame);

/* Shares the pixels of an ARGB32 image. */
GdkTexture *ts_texture_new_for_surface(cairo_surface_t *surface);
