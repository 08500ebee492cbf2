#include "base/bulk-array.h"

#include "base/containers.h"
#include "base/sort.h"

TsBulkArray *ts_bulk_array_new(gsize item_size)
{
    return TS_NEW(TsBulkArray, .item_size = item_size);
}

void ts_bulk_array_free(TsBulkArray *array)
{
    if (array)
        ts_bulk_free(array->data);
    g_free(array);
}

gpointer ts_bulk_array_unwrap(TsBulkArray *array)
{
    gpointer items = ts_bulk_resize(array->data, array->len, array->item_size);
    g_free(array);
    return items;
}

void ts_bulk_array_reserve(TsBulkArray *array, guint count)
{
    if (count <= array->room)
        return;
    array->data = ts_bulk_resize(array->data, count, array->item_size);
    array->room = count;
}

void ts_bulk_array_append_many(TsBulkArray *array, gconstpointer items, guint count)
{
    if (count == 0)
        return;
    if (count > array->room - array->len)
        ts_bulk_array_reserve(array, ts_more_room(array->len + count));
    memcpy(array->data + array->len * array->item_size, items, count * array->item_size);
    array->len += count;
}

static int compare_plainly(gconstpointer a, gconstpointer b, gpointer compare)
{
    return (*(const GCompareFunc *)compare)(a, b);
}

void ts_bulk_array_sort(TsBulkArray *array, GCompareFunc compare)
{
    ts_sort_items(array->data, array->len, array->item_size, compare_plainly, &compare);
}
