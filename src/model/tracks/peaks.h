/* Finds the largest of any run of keys in logarithmic time. */
#pragma once

#include "base/bulk.h"

#include <glib.h>
#include <math.h>

typedef struct {
    double key;
    guint item;
} TsPeak;

#define TS_NO_PEAK ((TsPeak){-INFINITY, G_MAXUINT})

/* A binary tree in an array, with leaf i at nodes[n + i]. */
typedef struct {
    guint n;
    TsPeak *nodes; /* free with ts_bulk_free() */
} TsPeaks;

static inline TsPeak ts_peak_max(TsPeak a, TsPeak b)
{
    return b.key > a.key ? b : a;
}

/* Returns the leaves, to fill before ts_peaks_build(). */
static inline TsPeak *ts_peaks_init(TsPeaks *peaks, guint n)
{
    *peaks = (TsPeaks){n, ts_bulk_new(TsPeak, 2 * (gsize)n + 1)};
    return peaks->nodes + n;
}

static inline void ts_peaks_build(TsPeaks *peaks)
{
    for (gsize i = peaks->n; i-- > 1;)
        peaks->nodes[i] = ts_peak_max(peaks->nodes[2 * i], peaks->nodes[2 * i + 1]);
}

/* Over leaves `low` up to but not including `high`. */
static inline TsPeak ts_peaks_find(const TsPeaks *peaks, guint low, guint high)
{
    TsPeak best = TS_NO_PEAK;
    for (low += peaks->n, high += peaks->n; low < high; low /= 2, high /= 2) {
        if (low & 1)
            best = ts_peak_max(best, peaks->nodes[low++]);
        if (high & 1)
            best = ts_peak_max(best, peaks->nodes[--high]);
    }
    return best;
}
