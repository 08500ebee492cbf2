#include "base/sort.h"

#include "base/bulk.h"
#include "base/ordering.h"

#include <stdlib.h>
#include <string.h>

enum {
    RADIX_BITS = 11,
    RADIX = 1 << RADIX_BITS,
    MOST_SORTED_ON_HEAP = 1 << 16,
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
    ts_autobulk gint64 *spare = ts_bulk_new(gint64, count);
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

void ts_sort_items(gpointer items, gsize count, gsize item_size, GCompareDataFunc compare, gpointer data)
{
    if (count <= MOST_SORTED_ON_HEAP) {
        g_qsort_with_data(items, (gint)count, item_size, compare, data);
        return;
    }
    char *out = items;
    char *right = out + count / 2 * item_size;
    const char *end = out + count * item_size;
    ts_sort_items(out, count / 2, item_size, compare, data);
    ts_sort_items(right, count - count / 2, item_size, compare, data);
    if (compare(right - item_size, right, data) <= 0)
        return;

    ts_autobulk char *spare = memcpy(ts_bulk_resize(NULL, count / 2, item_size), out, right - out);
    const char *left = spare;
    const char *left_end = spare + (right - out);
    for (; left < left_end && right < end; out += item_size) {
        const gboolean takes_left = compare(left, right, data) <= 0;
        memcpy(out, takes_left ? left : right, item_size);
        left += takes_left ? item_size : 0;
        right += takes_left ? 0 : item_size;
    }
    memcpy(out, left, left_end - left);
}
