#include "base/sort.h"

#include "base/ordering.h"

#include <stdlib.h>
#include <string.h>

enum {
    RADIX_BITS = 11,
    RADIX = 1 << RADIX_BITS,
};

static int compare_integers(const void *a, const void *b)
{
    return TS_COMPARE(*(const gint64 *)a, *(const gint64 *)b);
}

/* Times come by the million but differ only in their low bits, so a few counting passes sort them. */
static void radix_sort(gint64 *values, gsize count)
{
    gint64 min = values[0];
    gint64 max = values[0];
    for (gsize i = 1; i < count; i++) {
        min = MIN(min, values[i]);
        max = MAX(max, values[i]);
    }
    g_autofree gint64 *spare = g_new(gint64, count);
    for (guint shift = 0; shift < 64 && ((guint64)max - min) >> shift; shift += RADIX_BITS) {
        gsize starts[RADIX + 1] = {0};
        for (gsize i = 0; i < count; i++)
            starts[(((guint64)values[i] - min) >> shift) % RADIX + 1]++;
        for (guint digit = 1; digit < RADIX; digit++)
            starts[digit] += starts[digit - 1];
        for (gsize i = 0; i < count; i++)
            spare[starts[(((guint64)values[i] - min) >> shift) % RADIX]++] = values[i];
        memcpy(values, spare, count * sizeof *values);
    }
}

void ts_sort_integers(gint64 *values, gsize count)
{
    if (count > RADIX)
        radix_sort(values, count);
    else if (count > 1)
        qsort(values, count, sizeof *values, compare_integers);
}
