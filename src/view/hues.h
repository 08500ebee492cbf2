#pragma once

#include <glib.h>

#define TS_N_HUES 28

/* Which of a theme's hues a task or a slice of this name has. */
static inline guint ts_hue_of(const char *name)
{
    /* FNV-1a, from a start that sets the sample traces' main tasks well apart. */
    guint32 hash = 172237;
    for (const char *c = name; *c; c++)
        hash = (hash ^ (guchar)*c) * 16777619U;
    return (hash ^ (hash >> 16)) % TS_N_HUES;
}
