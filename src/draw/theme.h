/* Every colour that is painted, in light and dark. Those of tasks are in task-colours.h. */
#pragma once

#include <cairo.h>
#include <glib.h>

/* 0xRRGGBB. */
typedef guint32 TsColour;

#define TS_N_SERIES 8

typedef struct {
    gboolean is_dark;
    TsColour background;
    TsColour heading; /* behind a group's row */
    TsColour text;
    TsColour dim_text;
    TsColour grid;
    TsColour border;
    TsColour accent;
    TsColour warning;
    TsColour marker;
    TsColour neutral; /* the overview, and whatever has no colour of its own */
    TsColour foreign; /* run under another scheduler */
    TsColour interrupt;
    TsColour shades[2]; /* the weakest and the strongest of one hue */
    TsColour waking;
    TsColour preempted;
    TsColour throttled;
    TsColour blocked;
    TsColour series[TS_N_SERIES]; /* of curves and charts */
} TsTheme;

const TsTheme *ts_theme_get(gboolean is_dark);

/* A scale from 0 to 1 whose lightness only goes one way. */
TsColour ts_theme_heat_colour(const TsTheme *theme, double level);

/* `share` of `to`, the rest of `from`. */
TsColour ts_colour_mix(TsColour from, TsColour to, double share);

/* Black or white, whichever reads better on `fill`. */
TsColour ts_colour_ink(TsColour fill);

void ts_set_colour(cairo_t *cr, TsColour colour, double alpha);
