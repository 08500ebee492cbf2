/* Cairo's SVG surface writes text as outlines. So each line is drawn as a numbered stroke, which Cairo orders
 * and clips like anything else, and a <text> element then takes that stroke's place. */
#pragma once

#include "draw/theme.h"

#include <pango/pango.h>

/* From now on the SVG surface collects text. */
void ts_svg_text_collect(cairo_surface_t *surface);
gboolean ts_svg_text_is_collected(cairo_t *cr);

/* x and y are the layout's top left. `anchor` is as in TsTextStyle, and is the point that stays in place if the
 * text is edited or its font is missing. */
void ts_svg_text_add(cairo_t *cr, PangoLayout *layout, TsColour colour, double x, double y, double anchor);

/* `svg` is what the finished surface wrote. Free the result with g_free(). */
char *ts_svg_text_insert(cairo_surface_t *surface, const char *svg);
