#include "draw/theme.h"

#include <math.h>

/* The hues differ in lightness too, and leave yellow to waiting, so that they hold without red and green. */
static const TsTheme light = {
    .background = 0xffffff,
    .heading = 0xf4f4f5,
    .text = 0x2e3436,
    .dim_text = 0x6b6f73,
    .grid = 0xefeff0,
    .border = 0xdedee0,
    .accent = 0x3584e4,
    .warning = 0xe01b24,
    .marker = 0x9141ac,
    .neutral = 0x9a9996,
    .foreign = 0x241f31,
    .interrupt = 0xa51d2d,
    .waking = 0xf6c915,
    .preempted = 0xc64600,
    .blocked = 0x3d3846,
    .series = {0x1c71d8, 0xe66100, 0x1a9c74, 0x9141ac, 0xb5835a, 0x2aa7c9, 0xd5508f, 0x5e5c64},
    .hues = {0x3584e4, 0xf5874a, 0x57c785, 0xc488d8, 0x5bc0cb, 0xe0668c, 0xa3c95e, 0x7b6fd6, 0xcdab8f, 0x1f8f7a,
             0x8fbcf2, 0xb0632f, 0xf2a7bb, 0x2b5f9e, 0x96459b, 0x7f9ba8},
};

static const TsTheme dark = {
    .is_dark = TRUE,
    .background = 0x1e1e1e,
    .heading = 0x2a2a2b,
    .text = 0xeeeeec,
    .dim_text = 0xa4a6a8,
    .grid = 0x2b2b2c,
    .border = 0x3b3b3d,
    .accent = 0x62a0ea,
    .warning = 0xf66151,
    .marker = 0xdc8add,
    .neutral = 0x77767b,
    .foreign = 0xf6f5f4,
    .interrupt = 0xff7b63,
    .waking = 0xf5d442,
    .preempted = 0xe66100,
    .blocked = 0xc0bfbc,
    .series = {0x62a0ea, 0xffa348, 0x4fd1a5, 0xdc8add, 0xcdab8f, 0x6fd3ec, 0xf283b4, 0xc0bfbc},
    .hues = {0x4a90e8, 0xeb8449, 0x52bd7f, 0xbd84d1, 0x55b7c2, 0xda678b, 0x9bbf5a, 0x857ade, 0xc2a287, 0x259c86,
             0x8bb6ea, 0xb86c38, 0xe8a0b4, 0x3c6fb0, 0xa555aa, 0x7f9ba8},
};

const TsTheme *ts_theme_get(gboolean is_dark)
{
    return is_dark ? &dark : &light;
}

guint ts_hue_of(const char *name)
{
    guint32 hash = 2166136261U; /* FNV-1a, as GLib does not promise to keep its own */
    for (const char *c = name; *c; c++)
        hash = (hash ^ (guchar)*c) * 16777619U;
    return (hash ^ (hash >> 16)) % TS_N_HUES;
}

TsColour ts_theme_task_colour(const TsTheme *theme, const char *name)
{
    return theme->hues[ts_hue_of(name)];
}

TsColour ts_theme_heat_colour(const TsTheme *theme, double level)
{
    static const TsColour stops[2][5] = {
        {0xf6f8fb, 0xa9cdee, 0xf0913f, 0xc7302f, 0x4d0f45},
        {0x242529, 0x2b4f80, 0xc4503f, 0xf59c3c, 0xfdf0a8},
    };
    const TsColour *scale = stops[theme->is_dark != FALSE];
    const guint last = G_N_ELEMENTS(stops[0]) - 1;
    const double position = fmin(fmax(level, 0), 1) * last;
    const guint below = MIN((guint)position, last - 1);
    return ts_colour_mix(scale[below], scale[below + 1], position - below);
}

TsColour ts_colour_mix(TsColour from, TsColour to, double share)
{
    const guint32 weight = (guint32)(share * 256);
    const guint32 outer = (from & 0xff00ff) * (256 - weight) + (to & 0xff00ff) * weight;
    const guint32 middle = (from & 0xff00) * (256 - weight) + (to & 0xff00) * weight;
    return ((outer >> 8) & 0xff00ff) | ((middle >> 8) & 0xff00);
}

TsColour ts_colour_ink(TsColour fill)
{
    const guint luma = (299 * (fill >> 16) + 587 * ((fill >> 8) & 0xff) + 114 * (fill & 0xff)) / 1000;
    return luma > 135 ? 0x16161a : 0xffffff;
}

void ts_set_colour(cairo_t *cr, TsColour colour, double alpha)
{
    cairo_set_source_rgba(cr, (colour >> 16) / 255.0, ((colour >> 8) & 0xff) / 255.0, (colour & 0xff) / 255.0,
                          alpha);
}
