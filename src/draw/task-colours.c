#include "draw/task-colours.h"

#include "view/view-private.h"

#include <math.h>

/* Distances are in OKLab, where 0.02 can just be seen. */
#define LEAST_FROM_STATES 0.08
#define DARKEST 0.46
#define LIGHTEST 0.84
#define HUE_SPREAD 24

/* OKLCh. */
typedef struct {
    double lightness;
    double chroma;
    double degrees;
} Hue;

typedef struct {
    double lightness;
    double a;
    double b;
} Lab;

/* The lightnesses of the strong hues set them as far apart as can be, the first ones most, under normal sight,
 * deuteranopia and protanopia. Red, orange and yellow are left to the states. */
static const Hue hues[TS_N_HUES] = {
    {0.70, 0.16, 255}, {0.68, 0.15, 150}, {0.60, 0.17, 352}, {0.82, 0.12, 200},
    {0.48, 0.18, 318}, {0.48, 0.09, 70},  {0.82, 0.16, 125}, {0.58, 0.16, 282},
    {0.58, 0.12, 230}, {0.48, 0.12, 175}, {0.72, 0.16, 335}, {0.60, 0.11, 105},

    {0.62, 0.06, 10},  {0.70, 0.06, 45},  {0.58, 0.05, 60},  {0.70, 0.06, 100},
    {0.52, 0.06, 130}, {0.74, 0.07, 160}, {0.60, 0.06, 185}, {0.69, 0.06, 215},
    {0.50, 0.06, 250}, {0.64, 0.06, 275}, {0.53, 0.06, 320}, {0.71, 0.06, 340},
};

static double decode(guint channel)
{
    const double value = (channel & 0xff) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static guint encode(double value)
{
    return (guint)lround(255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

static Lab to_lab(TsColour colour)
{
    const double red = decode(colour >> 16);
    const double green = decode(colour >> 8);
    const double blue = decode(colour);
    const double l = cbrt(0.4122214708 * red + 0.5363325363 * green + 0.0514459929 * blue);
    const double m = cbrt(0.2119034982 * red + 0.6806995451 * green + 0.1073969566 * blue);
    const double s = cbrt(0.0883024619 * red + 0.2817188376 * green + 0.6299787005 * blue);
    return (Lab){0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
                 1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
                 0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s};
}

/* With as much of its chroma as sRGB can show. */
static TsColour to_colour(Hue hue)
{
    for (;;) {
        const double a = hue.chroma * cos(hue.degrees * G_PI / 180);
        const double b = hue.chroma * sin(hue.degrees * G_PI / 180);
        const double l = pow(hue.lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
        const double m = pow(hue.lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
        const double s = pow(hue.lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
        const double red = 4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s;
        const double green = -1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s;
        const double blue = -0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s;
        if (fmin(red, fmin(green, blue)) >= 0 && fmax(red, fmax(green, blue)) <= 1)
            return encode(red) << 16 | encode(green) << 8 | encode(blue);
        hue.chroma *= 0.97;
    }
}

static gboolean is_near(Lab first, Lab second)
{
    return hypot(first.lightness - second.lightness, hypot(first.a - second.a, first.b - second.b)) <
           LEAST_FROM_STATES;
}

static gboolean is_near_state(TsColour colour, const TsTheme *theme)
{
    const TsColour states[] = {theme->waking,  theme->preempted, theme->throttled,
                               theme->blocked, theme->interrupt, theme->warning};
    const Lab lab = to_lab(colour);
    for (guint i = 0; i < G_N_ELEMENTS(states); i++)
        if (is_near(lab, to_lab(states[i])))
            return TRUE;
    return FALSE;
}

/* Van der Corput's sequence, from 0 to 1: each value falls into the widest gap that those before it have left.
 */
static double spread(guint n, guint base)
{
    return n == 0 ? 0 : (n % base + spread(n / base, base)) / base;
}

static Hue shade_of(Hue hue, guint n)
{
    const double range = LIGHTEST - DARKEST;
    hue.lightness = DARKEST + fmod(hue.lightness - DARKEST + spread(n, 2) * range, range);
    hue.degrees += HUE_SPREAD * (fmod(0.5 + spread(n, 3), 1) - 0.5);
    return hue;
}

static void mix_shades(Hue hue, TsColour *shades)
{
    for (guint n = 0, n_mixed = 0; n_mixed < TS_N_SHADES; n++) {
        const TsColour colour = to_colour(shade_of(hue, n));
        if (!is_near_state(colour, ts_theme_get(FALSE)) && !is_near_state(colour, ts_theme_get(TRUE)))
            shades[n_mixed++] = colour;
    }
}

TsColour ts_tint_colour(TsTint tint)
{
    static TsColour palette[TS_N_HUES][TS_N_SHADES];
    static gsize is_mixed[TS_N_HUES];
    if (g_once_init_enter(&is_mixed[tint.hue])) {
        mix_shades(hues[tint.hue], palette[tint.hue]);
        g_once_init_leave(&is_mixed[tint.hue], TRUE);
    }
    return palette[tint.hue][tint.shade];
}

TsColour ts_task_colour(TsView *view, TsSide side, guint task)
{
    return ts_tint_colour(g_array_index(view->sides[side].tints, TsTint, task));
}

TsColour ts_label_colour(const char *name)
{
    const TsNameHash hash = ts_name_hash(name);
    return ts_tint_colour(
        (TsTint){.hue = TS_N_STRONG_HUES + hash % TS_N_MUTED_HUES, .shade = hash / TS_N_MUTED_HUES % 3});
}

TsColour ts_tone_colour(const TsTheme *theme, TsTone tone)
{
    switch (tone) {
    case TS_TONE_WAKING:
        return theme->waking;
    case TS_TONE_PREEMPTED:
        return theme->preempted;
    case TS_TONE_INTERRUPT:
        return theme->interrupt;
    case TS_TONE_THROTTLED:
        return theme->throttled;
    case TS_TONE_BLOCKED:
        return theme->blocked;
    case TS_TONE_ASLEEP:
        return ts_colour_mix(theme->neutral, theme->background, 0.45);
    case TS_TONE_NONE:
    case TS_TONE_NEUTRAL:
        break;
    }
    return theme->neutral;
}
