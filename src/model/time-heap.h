/* Merges many tracks by time. Each entry is a track and how far it has been read. */
#pragma once

#include "model/trace.h"

typedef struct {
    gint64 time;
    guint32 track;
    guint32 position;
} TsTimeEntry;

/* Its first entry is the earliest; among equal times, that of the lowest track. Start it with room for all. */
typedef struct {
    TsTimeEntry *entries;
    guint n;
} TsTimeHeap;

TsTimeHeap *ts_time_heap_new(guint room);
void ts_time_heap_free(TsTimeHeap *heap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsTimeHeap, ts_time_heap_free)

void ts_time_heap_add(TsTimeHeap *heap, gint64 time, guint track);

/* Moves the first entry on to its next position, which is at `time`. */
void ts_time_heap_advance(TsTimeHeap *heap, gint64 time);
void ts_time_heap_remove_first(TsTimeHeap *heap);

/* `span` has just begun; it is the number of the task's spans when the last one has ended. */
typedef void (*TsStateHandler)(gpointer state, const TsTask *task, guint span, gint64 time);

/* Passes over every task's states in time order. FALSE if cancelled. */
gboolean ts_walk_task_states(const TsSchedule *schedule, TsStateHandler handle, gpointer state,
                             GCancellable *cancellable);
