#include "analyses/throttling/throttles.h"

#include "analyses/throttling/throttle-inference.h"
#include "base/ordering.h"

struct TsThrottles {
    GArray *items; /* TsThrottle, by task and then by time */
};

TS_DEFINE_ORDER(by_task_and_time, TsThrottle,
                a->task != b->task ? TS_COMPARE(a->task, b->task) : TS_COMPARE(a->range.begin, b->range.begin))

static gpointer build_throttles(TsTrace *trace, GCancellable *cancellable)
{
    TsThrottles *throttles = TS_NEW(TsThrottles, .items = TS_ARRAY_OF(TsThrottle));
    ts_infer_throttles(trace, throttles->items, cancellable);
    g_array_sort(throttles->items, by_task_and_time);
    return throttles;
}

static void free_throttles(gpointer data)
{
    TsThrottles *throttles = data;
    g_array_unref(throttles->items);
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
