#include "model/time-heap.h"

#define STEPS_PER_CHECK 65536

TsTimeHeap *ts_time_heap_new(guint room)
{
    TsTimeHeap *heap = g_new0(TsTimeHeap, 1);
    heap->entries = g_new(TsTimeEntry, room);
    return heap;
}

void ts_time_heap_free(TsTimeHeap *heap)
{
    g_free(heap->entries);
    g_free(heap);
}

static inline gboolean precedes(const TsTimeEntry *a, const TsTimeEntry *b)
{
    return a->time < b->time || (a->time == b->time && a->track < b->track);
}

void ts_time_heap_add(TsTimeHeap *heap, gint64 time, guint track)
{
    const TsTimeEntry entry = {time, track, 0};
    guint at = heap->n++;
    for (; at > 0 && precedes(&entry, &heap->entries[(at - 1) / 2]); at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

static void replace_first(TsTimeHeap *heap, TsTimeEntry entry)
{
    guint at = 0;
    for (guint child = 1; child < heap->n; child = 2 * at + 1) {
        if (child + 1 < heap->n && precedes(&heap->entries[child + 1], &heap->entries[child]))
            child++;
        if (!precedes(&heap->entries[child], &entry))
            break;
        heap->entries[at] = heap->entries[child];
        at = child;
    }
    heap->entries[at] = entry;
}

void ts_time_heap_advance(TsTimeHeap *heap, gint64 time)
{
    replace_first(heap, (TsTimeEntry){time, heap->entries[0].track, heap->entries[0].position + 1});
}

void ts_time_heap_remove_first(TsTimeHeap *heap)
{
    heap->n--;
    replace_first(heap, heap->entries[heap->n]);
}

gboolean ts_walk_task_states(const TsSchedule *schedule, TsStateHandler handle, gpointer state,
                             GCancellable *cancellable)
{
    g_autoptr(TsTimeHeap) heap = ts_time_heap_new(schedule->n_tasks);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (schedule->tasks[i]->states.n > 0)
            ts_time_heap_add(heap, schedule->tasks[i]->states.times[0], i);
    }
    for (guint step = 0; heap->n > 0; step++) {
        if (step % STEPS_PER_CHECK == 0 && g_cancellable_is_cancelled(cancellable))
            return FALSE;
        const TsTimeEntry first = heap->entries[0];
        const TsTask *task = schedule->tasks[first.track];
        handle(state, task, first.position, first.time);
        if (first.position < task->states.n)
            ts_time_heap_advance(heap, task->states.times[first.position + 1]);
        else
            ts_time_heap_remove_first(heap);
    }
    return TRUE;
}
