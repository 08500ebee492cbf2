/* One line of plain text, never markup. Layouts are kept from frame to frame. */
#pragma once

#include "draw/painter.h"

typedef enum {
    TS_FONT_TINY,
    TS_FONT_SMALL,
    TS_FONT_BODY,
    TS_FONT_BOLD,
    TS_FONT_TITLE,
    TS_N_FONTS,
} TsFont;

typedef struct {
    TsFont font;
    TsColour colour;
    double anchor; /* 0: the text starts at x; 0.5: it is centred there; 1: it ends there */
    double room;   /* longer text is cut with an ellipsis; 0 for no limit */
} TsTextStyle;

/* y is the line's middle. Returns its width. */
double ts_paint_text(TsPainter *painter, cairo_t *cr, const char *text, double x, double y, TsTextStyle style);
double ts_measure_text(TsPainter *painter, const char *text, TsFont font);

/* Wraps to `style.room`, with its top at y. Returns its height; with a NULL `cr` it only measures. */
double ts_paint_paragraph(TsPainter *painter, cairo_t *cr, const char *text, double x, double y,
                          TsTextStyle style);

/* The painter remembers where it wrote between these two calls, until the first is made again. */
void ts_painter_begin_labels(TsPainter *painter);
void ts_painter_end_labels(TsPainter *painter);

/* Narrows the clip to `area`, less those places. */
void ts_clip_around_labels(TsPainter *painter, cairo_t *cr, cairo_rectangle_t area);

void ts_fill_rectangle(cairo_t *cr, TsColour colour, double x, double y, double width, double height);
void ts_fill_rounded(cairo_t *cr, TsColour colour, cairo_rectangle_t area, double radius);
