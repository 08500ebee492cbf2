/* Memory for whatever grows with the number of events. It is used as the heap is, but past a budget it lies in
 * files (base/room.h), so a trace may be larger than memory. Any thread may call these. */
#pragma once

#include <glib.h>

/* As g_realloc_n(), except that a count of 0 still gives a block. Free it with ts_bulk_free(). */
gpointer ts_bulk_resize(gpointer block, gsize count, gsize item_size);
gpointer ts_bulk_zeroed(gsize count, gsize item_size);
void ts_bulk_free(gpointer block);

#define ts_bulk_new(Type, count) ((Type *)ts_bulk_resize(NULL, count, sizeof(Type)))
#define ts_bulk_new0(Type, count) ((Type *)ts_bulk_zeroed(count, sizeof(Type)))
#define ts_bulk_renew(Type, block, count) ((Type *)ts_bulk_resize(block, count, sizeof(Type)))

static inline void ts_bulk_cleanup(void *variable)
{
    ts_bulk_free(*(void **)variable);
}

/* As g_autofree. */
#define ts_autobulk __attribute__((cleanup(ts_bulk_cleanup)))

/* The next length of a growing array. Half as much again: doubling would leave too much unused. */
static inline guint ts_more_room(guint room)
{
    return MIN((guint64)room + room / 2 + 4, G_MAXUINT - 1);
}
