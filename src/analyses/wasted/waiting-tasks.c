#include "analyses/wasted/waiting-tasks.h"

#include "base/ordering.h"
#include "model/tracks/shapes.h"

/* A time in which a CPU was busy and tasks waited for it. */
typedef struct {
    TsRange range;
    gint64 earlier_ns; /* of those before it */
} Crowding;

/* A range within an episode, and what is worked out only once for all the waits in it. */
typedef struct {
    const TsWasted *wasted;
    TsRange range;
    GArray *idle_cpus;      /* NULL until an affinity is asked about */
    guint cpu;              /* that `crowdings` are of, or TS_NO_CPU */
    TsBulkArray *crowdings; /* by time */
} Scene;

static Scene new_scene(const TsWasted *wasted, gint64 begin, gint64 end)
{
    return (Scene){
        .wasted = wasted, .range = {begin, end}, .cpu = TS_NO_CPU, .crowdings = TS_BULK_ARRAY_OF(Crowding)};
}

static void clear_scene(Scene *scene)
{
    g_clear_pointer(&scene->idle_cpus, g_array_unref);
    ts_bulk_array_free(scene->crowdings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, clear_scene)

static void turn_to_cpu(Scene *scene, guint cpu)
{
    TsBulkArray *crowdings = scene->crowdings;
    scene->cpu = cpu;
    crowdings->len = 0;
    gint64 ns = 0;
    TsPieceIter iter = ts_shape_pieces((TsShape){scene->wasted->queues->cpus[cpu].surplus}, scene->range.begin,
                                       scene->range.end);
    for (TsPiece piece; ts_piece_iter_next(&iter, &piece);) {
        if (piece.first <= 0)
            continue;
        const Crowding crowding = {.range = {piece.begin, piece.end}, .earlier_ns = ns};
        Crowding *last = crowdings->len > 0 ? &g_array_index(crowdings, Crowding, crowdings->len - 1) : NULL;
        if (last && last->range.end == piece.begin)
            last->range.end = piece.end;
        else
            ts_bulk_array_append(crowdings, crowding);
        ns += ts_range_length(crowding.range);
    }
}

static gint64 count_crowded_until(const Scene *scene, gint64 time)
{
    const Crowding *items = (const Crowding *)scene->crowdings->data;
    const guint next = TS_BISECT(i, 0, scene->crowdings->len, items[i].range.begin < time);
    const Crowding *last = next > 0 ? &items[next - 1] : NULL;
    return last ? last->earlier_ns + (MIN(time, last->range.end) - last->range.begin) : 0;
}

static gboolean may_use_idle_cpu(Scene *scene, const TsQueueWait *wait)
{
    const TsWasted *wasted = scene->wasted;
    const guint8 *mask = wasted->affinities ? ts_affinity_at(wasted->affinities, wait->task,
                                                             MAX(wait->begin, scene->range.begin))
                                            : NULL;
    if (!mask)
        return TRUE;
    if (!scene->idle_cpus)
        scene->idle_cpus = ts_wasted_idle_cpus(wasted, scene->range.begin, scene->range.end);
    TS_FOR_EACH (const TsShare, idle, scene->idle_cpus)
        if (idle->index != scene->cpu && idle->index < wasted->schedule->n_cpus && mask[idle->index])
            return TRUE;
    return FALSE;
}

/* The next of a CPU's waits that has a share in the scene. FALSE after the last. */
static gboolean next_share(Scene *scene, guint cpu, TsWaitIter *iter, TsShare *share)
{
    for (const TsQueueWait *wait; (wait = ts_wait_iter_next(iter));) {
        if (scene->cpu != cpu)
            turn_to_cpu(scene, cpu);
        if (scene->crowdings->len == 0)
            return FALSE;
        const gint64 ns = count_crowded_until(scene, wait->end) - count_crowded_until(scene, wait->begin);
        *share = (TsShare){.index = wait->task, .ns = (double)ns};
        if (ns > 0 && may_use_idle_cpu(scene, wait))
            return TRUE;
    }
    return FALSE;
}

TS_DEFINE_ORDER(compare_indexes, TsShare, TS_COMPARE(a->index, b->index))

GArray *ts_wasted_waiting_tasks(const TsWasted *wasted, gint64 begin, gint64 end)
{
    if (!wasted->queues->has_waits)
        return NULL;
    g_auto(Scene) scene = new_scene(wasted, begin, end);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* by task, plus one */
    GArray *shares = TS_ARRAY_OF(TsShare);
    for (guint cpu = 0; cpu < wasted->queues->n_cpus; cpu++) {
        TsWaitIter iter = ts_run_queue_waits(&wasted->queues->cpus[cpu], begin, end);
        for (TsShare share; next_share(&scene, cpu, &iter, &share);) {
            const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GUINT_TO_POINTER(share.index)));
            if (place > 0)
                g_array_index(shares, TsShare, place - 1).ns += share.ns;
            else
                g_hash_table_insert(places, GUINT_TO_POINTER(share.index),
                                    GUINT_TO_POINTER(g_array_append_val(shares, share)->len));
        }
    }
    g_array_sort(shares, compare_indexes);
    return shares;
}

typedef struct {
    guint cpu;
    TsBulkArray *waits; /* TsQueueWait */
} ChosenQueue;

struct TsChosenWaits {
    const TsWasted *wasted;
    GArray *queues; /* ChosenQueue: those that have any */
};

TsChosenWaits *ts_chosen_waits_new(const TsWasted *wasted, const TsTaskSet *tasks, TsRange range,
                                   GCancellable *cancellable)
{
    TsChosenWaits *chosen = TS_NEW(TsChosenWaits, .wasted = wasted, .queues = TS_ARRAY_OF(ChosenQueue));
    for (guint cpu = 0; wasted->queues->has_waits && cpu < wasted->queues->n_cpus; cpu++) {
        const TsBulkArray *all = wasted->queues->cpus[cpu].waits;
        const ChosenQueue queue = {.cpu = cpu, .waits = TS_BULK_ARRAY_OF(TsQueueWait)};
        for (guint i = 0; i < all->len && !ts_is_cancelled_at(i, cancellable); i++) {
            const TsQueueWait *wait = &g_array_index(all, TsQueueWait, i);
            if (wait->begin >= range.end)
                break;
            if (wait->end > range.begin && ts_task_set_has(tasks, wait->task))
                ts_queue_waits_add(queue.waits, wait->begin, wait->end, wait->task);
        }
        if (queue.waits->len > 0)
            g_array_append_val(chosen->queues, queue);
        else
            ts_bulk_array_free(queue.waits);
    }
    return chosen;
}

void ts_chosen_waits_free(TsChosenWaits *chosen)
{
    TS_FOR_EACH (const ChosenQueue, queue, chosen->queues)
        ts_bulk_array_free(queue->waits);
    g_array_unref(chosen->queues);
    g_free(chosen);
}

gboolean ts_chosen_waits_meet(const TsChosenWaits *chosen, gint64 begin, gint64 end)
{
    g_auto(Scene) scene = new_scene(chosen->wasted, begin, end);
    TS_FOR_EACH (const ChosenQueue, queue, chosen->queues) {
        TsWaitIter iter = ts_queue_waits_in(queue->waits, begin, end);
        TsShare share;
        if (next_share(&scene, queue->cpu, &iter, &share))
            return TRUE;
    }
    return FALSE;
}
