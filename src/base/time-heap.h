/* Merges many tracks by time. Each entry is a track and how far it has been read. It is all inline, since
 * millions of spans pass through it. */
#pragma once

#include <glib.h>

typedef struct {
    gint64 time;
    guint64 turn; /* among equal times, the lowest comes first */
    guint32 track;
    guint32 position;
} TsTimeEntry;

/* Its first entry is the earliest. */
typedef struct {
    guint n;
    TsTimeEntry entries[];
} TsTimeHeap;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsTimeHeap, g_free)

/* It never grows past `room`. */
static inline TsTimeHeap *ts_time_heap_new(guint room)
{
    return g_malloc0(sizeof(TsTimeHeap) + room * sizeof(TsTimeEntry));
}

/* G_MAXINT64 if it is empty. */
static inline gint64 ts_time_heap_earliest(const TsTimeHeap *heap)
{
    return heap->n ? heap->entries[0].time : G_MAXINT64;
}

static inline gboolean ts_time_entry_precedes(const TsTimeEntry *a, const TsTimeEntry *b)
{
    return a->time < b->time || (a->time == b->time && a->turn < b->turn);
}

static inline void ts_time_heap_push(TsTimeHeap *heap, TsTimeEntry entry)
{
    guint at = heap->n++;
    for (; at > 0 && ts_time_entry_precedes(&entry, &heap->entries[(at - 1) / 2]); at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

/* Adds a track at its start. Such tracks take turns by their numbers. */
static inline void ts_time_heap_add(TsTimeHeap *heap, gint64 time, guint track)
{
    ts_time_heap_push(heap, (TsTimeEntry){.time = time, .turn = track, .track = track});
}

static inline void ts_time_heap_replace_first(TsTimeHeap *heap, TsTimeEntry entry)
{
    guint at = 0;
    for (guint child = 1, n = heap->n; child < n; child = 2 * at + 1) {
        child += child + 1 < n && ts_time_entry_precedes(&heap->entries[child + 1], &heap->entries[child]);
        if (!ts_time_entry_precedes(&heap->entries[child], &entry))
            break;
        heap->entries[at] = heap->entries[child];
        at = child;
    }
    heap->entries[at] = entry;
}

/* Moves the first entry on to its next position, which is at `time`. */
static inline void ts_time_heap_advance(TsTimeHeap *heap, gint64 time)
{
    TsTimeEntry entry = heap->entries[0];
    entry.time = time;
    entry.position++;
    ts_time_heap_replace_first(heap, entry);
}

/* Returns its track. */
static inline guint ts_time_heap_remove_first(TsTimeHeap *heap)
{
    const guint track = heap->entries[0].track;
    heap->n--;
    ts_time_heap_replace_first(heap, heap->entries[heap->n]);
    return track;
}
