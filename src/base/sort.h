#pragma once

#include <glib.h>

void ts_sort_integers(gint64 *values, gsize count);

/* As g_qsort_with_data(): equal items keep their order. Its spare copy is in bulk memory. */
void ts_sort_items(gpointer items, gsize count, gsize item_size, GCompareDataFunc compare, gpointer data);
