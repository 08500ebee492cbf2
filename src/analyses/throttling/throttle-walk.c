#include "analyses/throttling/throttle-walk.h"

#include "base/bulk-array.h"
#include "base/ordering.h"

typedef struct {
    gint64 time;
    const TsTask *task;
    guint span;
} Edge;

typedef struct {
    const TsBulkArray *edges; /* by time */
    guint next;
    TsStateHandler handle;
    gpointer state;
} Walk;

TS_DEFINE_ORDER(by_time, Edge, TS_COMPARE(a->time, b->time))

static void add_edge(TsBulkArray *edges, const TsTask *task, gint64 time)
{
    const Edge edge = {.time = time, .task = task, .span = ts_spans_at(&task->states, time)};
    if (edge.span != TS_NO_SPAN && task->states.times[edge.span] < time &&
        time < task->states.times[edge.span + 1])
        ts_bulk_array_append(edges, edge);
}

/* An edge lies within a span, so the end of that span comes after it. */
static void pass_edges_first(gpointer state, const TsTask *task, guint span, gint64 time)
{
    Walk *walk = state;
    for (; walk->next < walk->edges->len; walk->next++) {
        const Edge *edge = &g_array_index(walk->edges, Edge, walk->next);
        if (edge->time > time)
            break;
        walk->handle(walk->state, edge->task, edge->span, edge->time);
    }
    walk->handle(walk->state, task, span, time);
}

gboolean ts_walk_states_and_throttles(const TsSchedule *schedule, const TsThrottles *throttles,
                                      TsStateHandler handle, gpointer state, GCancellable *cancellable)
{
    const TsThrottleList all = ts_throttles_all(throttles);
    g_autoptr(TsBulkArray) edges = TS_BULK_ARRAY_OF(Edge);
    for (guint i = 0; i < all.n; i++) {
        add_edge(edges, schedule->tasks[all.items[i].task], all.items[i].range.begin);
        add_edge(edges, schedule->tasks[all.items[i].task], all.items[i].range.end);
    }
    ts_bulk_array_sort(edges, by_time);
    Walk walk = {.edges = edges, .handle = handle, .state = state};
    return ts_walk_task_states(schedule, pass_edges_first, &walk, cancellable);
}

gint64 ts_unthrottled_until(const TsThrottles *throttles, guint task, TsRange range)
{
    const TsThrottleList list = ts_throttles_of(throttles, task, range);
    return list.n > 0 ? MAX(list.items[0].range.begin, range.begin) : range.end;
}
