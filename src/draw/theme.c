#include "draw/theme.h"

#include <math.h>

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
    .shades = {0xd9c2ea, 0x55257a},
    .waking = 0xf6c915,
    .preempted = 0xc64600,
    .throttled = 0x5b21b6,
    .blocked = 0x3d3846,
    .series = {0x1c71d8, 0xe66100, 0x1a9c74, 0x9141ac, 0xb5835a, 0x2aa7c9, 0xd5508f, 0x5e5c64},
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
    .shades = {0x5b4473, 0xe6c8fb},
    .waking = 0xf5d442,
    .preempted = 0xe66100,
    .throttled = 0xc9a7ff,
    .blocked = 0xc0bfbc,
    .series = {0x62a0ea, 0xffa348, 0x4fd1a5, 0xdc8add, 0xcdab8f, 0x6fd3ec, 0xf283b4, 0xc0bfbc},
};

const TsTheme *ts_theme_get(gboolean is_dark)
{
    return is_dark ? &dark : &light;
}

TsColour ts_theme_heat_colour(const TsTheme *theme, double level)
{
    static const TsColour stops[2][4] = {
        {0xf9fbfd, 0xa6cbee, 0xdc4f7c, 0x57082c},
        {0x222326, 0x2c5082, 0xe0607e, 0xffe3b8},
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
    return luma > 125 ? 0x16161a : 0xffffff;
}

void ts_set_colour(cairo_t *cr, TsColour colour, double alpha)
{
    cairo_set_source_rgba(cr, (colour >> 16) / 255.0, ((colour >> 8) & 0xff) / 255.0, (colour & 0xff) / 255.0,
                          alpha);
}
