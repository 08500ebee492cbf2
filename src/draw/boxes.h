/* Opaque boxes by the thousand. On an image they are written straight into the pixels; elsewhere, neighbours of
 * one colour become one outline, which keeps vector files small. */
#pragma once

#include "draw/theme.h"

typedef struct {
    cairo_t *cr;
    double left;  /* in user space, where x = 0 is */
    double scale; /* device pixels to one of user space */
    int width;    /* in device pixels */

    guint32 *pixels; /* NULL unless the target is an image */
    int stride;
    int origin_x;
    double origin_y;
    cairo_rectangle_int_t clip;
    GArray *waiting;
} TsBoxes;

/* For a vector surface whose units are too coarse: boxes take `scale` in place of the surface's own. */
void ts_boxes_set_scale(cairo_t *cr, double scale);

void ts_boxes_begin(TsBoxes *boxes, cairo_t *cr, double left, double width);

/* x is in device pixels from `left`, y in user space. Boxes that overlap need a flush between them. */
void ts_boxes_add(TsBoxes *boxes, TsColour colour, int x0, int x1, double top, double bottom);

/* Slanted lines, painted at once. */
void ts_boxes_hatch(TsBoxes *boxes, TsColour colour, int x0, int x1, double top, double bottom);

/* Call it before painting over the boxes in any way. */
void ts_boxes_flush(TsBoxes *boxes);
void ts_boxes_end(TsBoxes *boxes);
