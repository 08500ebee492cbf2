#include "analyses/wasted/wasted.h"

#include "base/time-heap.h"
#include "model/tracks/search.h"
#include "model/tracks/shapes.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct {
    TsWasted *wasted;
    gint64 *surplus; /* of each CPU now; 0 where it is not known */
    gint64 n_idle;
    gint64 n_waiting;
    guint8 *is_wanted; /* of each CPU: it is idle, and a waiting task may use it */
    gint64 n_cores;
    TsTimeHeap *crowding; /* for each CPU, a sample of its surplus that is above 0 */
} Sweep;

/* Marks the idle CPUs in `mask`, NULL being all, and tells whether there was one. */
static gboolean want_cpus(const Sweep *sweep, const guint8 *mask)
{
    gboolean has_any = FALSE;
    for (guint cpu = 0; cpu < sweep->wasted->schedule->n_cpus; cpu++) {
        if (sweep->surplus[cpu] < 0 && (!mask || mask[cpu]))
            has_any = sweep->is_wanted[cpu] = TRUE;
    }
    return has_any;
}

static gint64 count_allowed(const Sweep *sweep, gint64 time)
{
    const TsWasted *wasted = sweep->wasted;
    const guint n_cpus = wasted->queues->n_cpus;
    memset(sweep->is_wanted, 0, n_cpus);
    gint64 n_movable = 0;
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        if (sweep->surplus[cpu] <= 0)
            continue;
        gint64 n_here = 0;
        TsWaitIter iter = ts_run_queue_waits(&wasted->queues->cpus[cpu], time, time + 1);
        for (const TsQueueWait *wait; (wait = ts_wait_iter_next(&iter));)
            n_here += want_cpus(sweep, ts_affinity_at(wasted->affinities, wait->task, time));
        n_movable += MIN(n_here, sweep->surplus[cpu]);
    }
    gint64 n_wanted = 0;
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        n_wanted += sweep->is_wanted[cpu];
    return MIN(n_movable, n_wanted);
}

static void count_cores(Sweep *sweep, gint64 time)
{
    TsWasted *wasted = sweep->wasted;
    gint64 n_cores = MIN(sweep->n_idle, sweep->n_waiting);
    if (n_cores > 0 && wasted->affinities)
        n_cores = count_allowed(sweep, time);
    if (n_cores == sweep->n_cores)
        return;
    ts_counter_append(wasted->cores, time, n_cores);
    if (sweep->n_cores == 0)
        ts_slices_enter(wasted->episodes, time, 0, TS_NO_EVENT, 0);
    else if (n_cores == 0)
        ts_slices_leave(wasted->episodes, time, FALSE);
    sweep->n_cores = n_cores;
}

static void set_surplus(Sweep *sweep, guint cpu, double value)
{
    const gint64 before = sweep->surplus[cpu];
    const gint64 after = isnan(value) ? 0 : (gint64)value;
    sweep->n_idle += (after < 0) - (before < 0);
    sweep->n_waiting += MAX(after, 0) - MAX(before, 0);
    sweep->surplus[cpu] = after;
}

/* Tracks below n_cpus are the CPUs' surplus. With affinities it also matters who waits, so the tracks above are
 * the starts of their waits. */
static gboolean track_time(const TsRunQueues *queues, guint track, guint position, gint64 *time)
{
    const TsRunQueue *queue = &queues->cpus[track % queues->n_cpus];
    if (position >= (track < queues->n_cpus ? queue->surplus->n : queue->waits->len))
        return FALSE;
    *time = track < queues->n_cpus ? queue->surplus->times[position]
                                   : g_array_index(queue->waits, TsQueueWait, position).begin;
    return TRUE;
}

static guint seek_crowded(const TsCounter *surplus, guint from)
{
    while (from < surplus->n && !(surplus->values[from] > 0))
        from++;
    return from;
}

/* The first time from `time` on at which any CPU's surplus has a sample above 0; else G_MAXINT64. */
static gint64 find_next_crowding(const Sweep *sweep, gint64 time)
{
    TsTimeHeap *heap = sweep->crowding;
    while (ts_time_heap_earliest(heap) < time) {
        TsTimeEntry entry = heap->entries[0];
        const TsCounter *surplus = sweep->wasted->queues->cpus[entry.track].surplus;
        entry.position =
            seek_crowded(surplus, ts_seek_near(surplus->times, entry.position, surplus->n, 0, time));
        if (entry.position == surplus->n) {
            ts_time_heap_remove_first(heap);
        } else {
            entry.time = surplus->times[entry.position];
            ts_time_heap_replace_first(heap, entry);
        }
    }
    return ts_time_heap_earliest(heap);
}

/* While nobody waits, a CPU's samples do not matter until somebody does. Returns the last of those. */
static guint skip_calm(const Sweep *sweep, TsTimeEntry entry)
{
    if (sweep->n_waiting > 0 || sweep->n_cores > 0)
        return entry.position;
    const TsCounter *surplus = sweep->wasted->queues->cpus[entry.track].surplus;
    return ts_seek_near(surplus->times, entry.position + 1, surplus->n, 0,
                        find_next_crowding(sweep, entry.time)) -
           1;
}

static void find_episodes(TsWasted *wasted, GCancellable *cancellable)
{
    const TsRunQueues *queues = wasted->queues;
    const guint n_tracks = wasted->affinities ? 2 * queues->n_cpus : queues->n_cpus;
    g_autofree gint64 *surplus = g_new0(gint64, queues->n_cpus);
    g_autofree guint8 *is_wanted = g_malloc(queues->n_cpus);
    g_autoptr(TsTimeHeap) crowding = ts_time_heap_new(queues->n_cpus);
    for (guint cpu = 0; cpu < queues->n_cpus; cpu++)
        ts_time_heap_add(crowding, G_MININT64, cpu);
    Sweep sweep = {.wasted = wasted, .surplus = surplus, .is_wanted = is_wanted, .crowding = crowding};
    g_autoptr(TsTimeHeap) heap = ts_time_heap_new(n_tracks);
    gint64 time;
    for (guint track = 0; track < n_tracks; track++) {
        if (track_time(queues, track, 0, &time))
            ts_time_heap_add(heap, time, track);
    }
    ts_counter_append(wasted->cores, wasted->schedule->begin, 0);
    for (guint step = 0; heap->n > 0; step++) {
        if (ts_is_cancelled_at(step, cancellable))
            return;
        TsTimeEntry first = heap->entries[0];
        if (first.track < queues->n_cpus) {
            first.position = heap->entries[0].position = skip_calm(&sweep, first);
            set_surplus(&sweep, first.track, queues->cpus[first.track].surplus->values[first.position]);
        }
        if (track_time(queues, first.track, first.position + 1, &time))
            ts_time_heap_advance(heap, time);
        else
            ts_time_heap_remove_first(heap);
        if (heap->n == 0 || heap->entries[0].time > first.time)
            count_cores(&sweep, first.time);
    }
    ts_slices_leave(wasted->episodes, wasted->schedule->end, FALSE);
    ts_slices_close(wasted->episodes, wasted->schedule->end);
    ts_counter_close(wasted->cores, wasted->schedule->end);
}

static guint find_only_cpu(const TsTask *task)
{
    guint only = TS_NO_CPU;
    for (guint i = 0; i < task->states.n; i++) {
        const TsSpanValue value = task->states.values[i];
        if (!ts_span_is_running(value))
            continue;
        if (only != TS_NO_CPU && only != value.ref)
            return TS_NO_CPU;
        only = value.ref;
    }
    return only;
}

static void free_wasted(gpointer data)
{
    TsWasted *wasted = data;
    ts_counter_free(wasted->cores);
    ts_slices_free(wasted->episodes);
    ts_labels_free(wasted->labels);
    g_array_unref(wasted->only_cpus);
    g_free(wasted);
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    const TsRunQueues *queues = ts_run_queues(trace, cancellable);
    if (!queues)
        return NULL;
    TsWasted *wasted = TS_NEW(TsWasted, .schedule = ts_trace_schedule(trace), .queues = queues);
    if (queues->has_waits && ts_store_has_event(ts_trace_store(trace), TS_AFFINITY_EVENTS))
        wasted->affinities = ts_affinities(trace, NULL);
    wasted->cores = ts_counter_new();
    wasted->labels = ts_labels_new();
    ts_labels_add(wasted->labels, ts_text_of(_("Wasted cores")));
    wasted->episodes = ts_slices_new(wasted->labels);
    wasted->only_cpus = TS_ARRAY_OF(guint);
    for (guint i = 0; i < wasted->schedule->n_tasks; i++)
        g_array_append_val(wasted->only_cpus, (guint){find_only_cpu(wasted->schedule->tasks[i])});
    find_episodes(wasted, cancellable);
    return wasted;
}

const TsWasted *ts_wasted(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, free_wasted};
    return ts_trace_layer(trace, &layer, cancellable);
}

/* The sum over time of a counter's values, each first limited to a range. */
static double integrate(const TsCounter *counter, gint64 begin, gint64 end, double lowest, double highest)
{
    double sum = 0;
    TsPiece piece;
    for (TsPieceIter iter = ts_shape_pieces((TsShape){counter}, begin, end); ts_piece_iter_next(&iter, &piece);)
        sum += CLAMP(piece.first, lowest, highest) * (double)(piece.end - piece.begin);
    return sum;
}

double ts_wasted_ns(const TsWasted *wasted, gint64 begin, gint64 end)
{
    return integrate(wasted->cores, begin, end, 0, INFINITY);
}

static GArray *share_cpus(const TsWasted *wasted, gint64 begin, gint64 end, double lowest, double highest)
{
    GArray *shares = TS_ARRAY_OF(TsShare);
    for (guint cpu = 0; cpu < wasted->queues->n_cpus; cpu++) {
        const double sum = integrate(wasted->queues->cpus[cpu].surplus, begin, end, lowest, highest);
        if (sum != 0)
            g_array_append_val(shares, ((TsShare){cpu, ABS(sum)}));
    }
    return shares;
}

GArray *ts_wasted_idle_cpus(const TsWasted *wasted, gint64 begin, gint64 end)
{
    return share_cpus(wasted, begin, end, TS_IDLE_SURPLUS, 0);
}

GArray *ts_wasted_crowded_cpus(const TsWasted *wasted, gint64 begin, gint64 end)
{
    return share_cpus(wasted, begin, end, 0, INFINITY);
}
