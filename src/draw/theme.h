/* Every colour that is painted, in light and dark. */
#pragma once

#include "view/hues.h"

#include <cairo.h>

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
    TsColour hues[TS_N_HUES];     /* of tasks and slices */
} TsTheme;

const TsTheme *ts_theme_get(gboolean is_dark);

/* From the name alone, so a task has one colour everywhere and in every trace. */
TsColour ts_theme_task_colour(const TsTheme *theme, const char *name);

/* A scale from 0 to 1 whose lightness only goes one way. */
TsColour ts_theme_heat_colour(const TsTheme *theme, double level);

/* `share` of `to`, the rest of `from`. */
TsColour ts_colour_mix(TsColour from, TsColour to, double share);

/* Black or white, whichever reads better on `fill`. */
TsColour ts_colour_ink(TsColour fill);

void ts_set_colour(cairo_t *cr, TsColour colour, double alpha);
