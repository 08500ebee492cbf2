#include "model/state-walk.h"

#include "base/time-heap.h"

gboolean ts_walk_task_states(const TsSchedule *schedule, TsStateHandler handle, gpointer state,
                             GCancellable *cancellable)
{
    g_autoptr(TsTimeHeap) heap = ts_time_heap_new(schedule->n_tasks);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        if (schedule->tasks[i]->states.n > 0)
            ts_time_heap_add(heap, schedule->tasks[i]->states.times[0], i);
    }
    for (guint step = 0; heap->n > 0; step++) {
        if (ts_is_cancelled_at(step, cancellable))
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
