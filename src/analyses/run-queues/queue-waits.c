#include "analyses/run-queues/queue-waits.h"

#include "analyses/throttling/throttle-walk.h"
#include "base/ordering.h"
#include "base/time-heap.h"

#define NO_WAIT G_MAXUINT32

void ts_queue_waits_add(TsBulkArray *waits, gint64 begin, gint64 end, guint task)
{
    if (waits->len == waits->room)
        ts_bulk_array_reserve(waits, ts_more_room(waits->room));
    TsQueueWait *items = (TsQueueWait *)waits->data;
    guint32 longer = waits->len - 1;
    while (longer != NO_WAIT && items[longer].end <= end)
        longer = items[longer].outlasted_by;
    items[waits->len++] = (TsQueueWait){.begin = begin, .end = end, .task = task, .outlasted_by = longer};
}

typedef struct {
    const TsSchedule *schedule;
    const TsThrottles *throttles; /* NULL if there are none */
    guint n_cpus;
} Gathering;

/* The first moment of a range at which the task is not throttled; else the range's end, or later. */
static gint64 skip_throttles(const TsThrottles *throttles, guint task, TsRange range)
{
    const TsThrottleList list = ts_throttles_of(throttles, task, range);
    for (guint i = 0; i < list.n && list.items[i].range.begin <= range.begin; i++)
        range.begin = list.items[i].range.end;
    return range.begin;
}

/* Moves an entry, whose track is a task and whose position is a span, to the first wait from its time on. Of
 * waits that begin together, those that a throttle has let go come first. FALSE if there is none. */
static inline gboolean seek_wait(const Gathering *gathering, TsTimeEntry *entry)
{
    const TsSpans *states = &gathering->schedule->tasks[entry->track]->states;
    for (guint span = entry->position; span < states->n; span++) {
        const TsSpanValue value = states->values[span];
        if (!ts_span_is_runnable(value) || value.foreign || value.ref >= gathering->n_cpus)
            continue;
        TsRange rest = {MAX(entry->time, states->times[span]), states->times[span + 1]};
        if (gathering->throttles && rest.begin < rest.end)
            rest.begin = skip_throttles(gathering->throttles, entry->track, rest);
        if (rest.begin < rest.end) {
            entry->time = rest.begin;
            entry->turn = (guint64)(rest.begin == states->times[span]) << 32 | entry->track;
            entry->position = span;
            return TRUE;
        }
    }
    return FALSE;
}

gboolean ts_queue_waits_gather(const TsSchedule *schedule, const TsThrottles *throttles,
                               TsBulkArray *const *cpus, guint n_cpus, GCancellable *cancellable)
{
    const Gathering gathering = {.schedule = schedule,
                                 .throttles = ts_throttles_all(throttles).n > 0 ? throttles : NULL,
                                 .n_cpus = n_cpus};
    g_autoptr(TsTimeHeap) heap = ts_time_heap_new(schedule->n_tasks);
    for (guint task = 0; task < schedule->n_tasks; task++) {
        TsTimeEntry entry = {.time = G_MININT64, .track = task};
        if (seek_wait(&gathering, &entry))
            ts_time_heap_push(heap, entry);
    }
    for (guint step = 0; heap->n > 0; step++) {
        if (ts_is_cancelled_at(step, cancellable))
            return FALSE;
        TsTimeEntry entry = heap->entries[0];
        const TsSpans *states = &schedule->tasks[entry.track]->states;
        TsRange wait = {entry.time, states->times[entry.position + 1]};
        if (gathering.throttles)
            wait.end = ts_unthrottled_until(throttles, entry.track, wait);
        ts_queue_waits_add(cpus[states->values[entry.position].ref], wait.begin, wait.end, entry.track);
        entry.time = wait.end;
        if (seek_wait(&gathering, &entry))
            ts_time_heap_replace_first(heap, entry);
        else
            ts_time_heap_remove_first(heap);
    }
    return TRUE;
}

TsWaitIter ts_queue_waits_in(const TsBulkArray *waits, gint64 begin, gint64 end)
{
    const guint low = TS_BISECT(i, 0, waits->len, g_array_index(waits, TsQueueWait, i).begin < end);
    return (TsWaitIter){.waits = waits, .begin = begin, .next = low - 1};
}

const TsQueueWait *ts_wait_iter_next(TsWaitIter *iter)
{
    while (iter->next != NO_WAIT) {
        const TsQueueWait *wait = &g_array_index(iter->waits, TsQueueWait, iter->next);
        if (wait->end > iter->begin) {
            iter->next--;
            return wait;
        }
        iter->next = wait->outlasted_by;
    }
    return NULL;
}
