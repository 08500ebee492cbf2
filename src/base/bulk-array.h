/* A GArray in bulk memory. g_array_index() and TS_FOR_EACH take it too. */
#pragma once

#include "base/bulk.h"

#include <string.h>

typedef struct {
    char *data;
    guint len; /* may be lowered freely */
    guint room;
    gsize item_size;
} TsBulkArray;

TsBulkArray *ts_bulk_array_new(gsize item_size);
#define TS_BULK_ARRAY_OF(Type) ts_bulk_array_new(sizeof(Type))

/* `array` may be NULL. */
void ts_bulk_array_free(TsBulkArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsBulkArray, ts_bulk_array_free)

/* Frees the array and returns its items, which are freed with ts_bulk_free(). */
gpointer ts_bulk_array_unwrap(TsBulkArray *array);

/* Makes room for `count` items in all. Knowing that beforehand spares the copies of growing. */
void ts_bulk_array_reserve(TsBulkArray *array, guint count);

void ts_bulk_array_append_many(TsBulkArray *array, gconstpointer items, guint count);

static inline void ts_bulk_array_append_sized(TsBulkArray *array, gconstpointer item, gsize item_size)
{
    if (G_UNLIKELY(array->len == array->room))
        ts_bulk_array_reserve(array, ts_more_room(array->room));
    memcpy(array->data + array->len++ * item_size, item, item_size);
}

/* `item` is a variable of the array's own type. */
#define ts_bulk_array_append(array, item) ts_bulk_array_append_sized(array, &(item), sizeof(item))

/* Equal items keep their order. */
void ts_bulk_array_sort(TsBulkArray *array, GCompareFunc compare);
