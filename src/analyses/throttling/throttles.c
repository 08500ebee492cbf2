#include "analyses/throttling/throttles.h"

#include "analyses/throttling/quota-probes.h"
#include "analyses/throttling/throttle-inference.h"
#include "base/ordering.h"

struct TsThrottles {
    TsBulkArray *items; /* TsThrottle, by task and then by time */
};

static GSList *sources;

TS_DEFINE_ORDER(by_task_and_time, TsThrottle,
                a->task != b->task ? TS_COMPARE(a->task, b->task) : TS_COMPARE(a->range.begin, b->range.begin))

void ts_throttle_source_register(const TsThrottleSource *source)
{
    sources = g_slist_append(sources, (gpointer)source);
}

static void add_runnable_parts(const TsSchedule *schedule, const TsThrottle *told, TsBulkArray *found)
{
    const TsSpans *states = &schedule->tasks[told->task]->states;
    for (guint i = ts_spans_seek(states, told->range.begin);
         i < states->n && states->times[i] < told->range.end; i++) {
        if (!ts_span_is_runnable(states->values[i]))
            continue;
        TsThrottle part = *told;
        part.range =
            (TsRange){MAX(told->range.begin, states->times[i]), MIN(told->range.end, states->times[i + 1])};
        part.is_open = part.range.end == states->times[i + 1] && ts_spans_lacks_end(states, i);
        ts_bulk_array_append(found, part);
        /* Its end was not told, so it says nothing of later stretches. */
        if (told->is_open && part.range.end > part.range.begin)
            return;
    }
}

static void collect_foreign(TsTrace *trace, TsBulkArray *found, GCancellable *cancellable)
{
    g_autoptr(GArray) told = TS_ARRAY_OF(TsThrottle);
    for (const GSList *link = sources; link; link = link->next)
        ((const TsThrottleSource *)link->data)->collect(trace, told, cancellable);
    TS_FOR_EACH (const TsThrottle, throttle, told)
        add_runnable_parts(ts_trace_schedule(trace), throttle, found);
}

/* Where two limits held a task at once, the time goes to the one that came first. */
static void remove_overlaps(TsBulkArray *throttles)
{
    TsThrottle *items = (TsThrottle *)throttles->data;
    guint n_kept = 0;
    for (guint i = 0; i < throttles->len; i++) {
        TsThrottle throttle = items[i];
        if (n_kept > 0 && items[n_kept - 1].task == throttle.task)
            throttle.range.begin = MAX(throttle.range.begin, items[n_kept - 1].range.end);
        if (throttle.range.end > throttle.range.begin)
            items[n_kept++] = throttle;
    }
    throttles->len = n_kept;
}

static gpointer build_throttles(TsTrace *trace, GCancellable *cancellable)
{
    TsThrottles *throttles = TS_NEW(TsThrottles, .items = TS_BULK_ARRAY_OF(TsThrottle));
    ts_infer_throttles(trace, throttles->items, cancellable);
    ts_apply_quota_probes(trace, throttles->items, cancellable);
    collect_foreign(trace, throttles->items, cancellable);
    ts_bulk_array_sort(throttles->items, by_task_and_time);
    remove_overlaps(throttles->items);
    return throttles;
}

static void free_throttles(gpointer data)
{
    TsThrottles *throttles = data;
    ts_bulk_array_free(throttles->items);
    g_free(throttles);
}

const TsThrottles *ts_throttles(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {.build = build_throttles, .free = free_throttles};
    return ts_trace_layer(trace, &layer, cancellable);
}

TsThrottleList ts_throttles_of(const TsThrottles *throttles, guint task, TsRange range)
{
    const TsThrottle *items = (const TsThrottle *)throttles->items->data;
    const guint n = throttles->items->len;
    const guint first = TS_BISECT(
        i, 0, n, items[i].task < task || (items[i].task == task && items[i].range.end <= range.begin));
    const guint end = TS_BISECT(i, first, n, items[i].task == task && items[i].range.begin < range.end);
    return (TsThrottleList){.items = end > first ? items + first : NULL, .n = end - first};
}

TsThrottleList ts_throttles_all(const TsThrottles *throttles)
{
    return (TsThrottleList){.items = (const TsThrottle *)throttles->items->data, .n = throttles->items->len};
}
