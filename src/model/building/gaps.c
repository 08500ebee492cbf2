#include "model/building/gaps.h"

#include "model/tracks/search.h"

static void add_loss(TsGaps *gaps, const TsLoss *loss)
{
    TsInterval *last =
        gaps->merged->len ? &g_array_index(gaps->merged, TsInterval, gaps->merged->len - 1) : NULL;
    if (last && loss->begin <= last->end)
        last->end = MAX(last->end, loss->end);
    else
        g_array_append_vals(gaps->merged, &(TsInterval){loss->begin, loss->end}, 1);
    g_array_append_vals(gaps->losses, loss, 1);
}

static gint64 *new_times(guint n)
{
    gint64 *times = g_new(gint64, n);
    for (guint i = 0; i < n; i++)
        times[i] = TS_NO_TIME;
    return times;
}

static gboolean is_from_kernel(const TsStore *store, const TsSlot *slot)
{
    return !(store->classes[slot->class_id].flags & (TS_CLASS_USER_SPACE | TS_CLASS_TRACK_EVENT));
}

static gint64 find_kernel_end(const TsStore *store)
{
    for (guint index = store->n_events; index-- > 0;)
        if (is_from_kernel(store, ts_store_slot(store, index)))
            return ts_store_slot(store, index)->time;
    return store->last_time;
}

void ts_gaps_init(TsGaps *gaps, const TsStore *store, const gboolean *is_scheduling)
{
    *gaps = (TsGaps){
        .store = store,
        .losses = g_array_new(FALSE, FALSE, sizeof(TsLoss)),
        .merged = g_array_new(FALSE, FALSE, sizeof(TsInterval)),
        .next_begin = TS_NO_TIME,
        .lost_until = TS_NO_TIME,
        .cpu_lost_until = new_times(store->n_cpus),
        .first_times = new_times(store->n_cpus),
        .kernel_end = find_kernel_end(store),
    };
    g_autoptr(GHashTable) buffers = store->n_losses ? ts_store_find_buffers(store, is_scheduling) : NULL;
    for (guint i = 0; i < store->n_losses; i++) {
        const TsLoss *loss = &store->losses[i];
        if (g_hash_table_contains(buffers, GUINT_TO_POINTER(loss->buffer)) &&
            (loss->cpu == TS_NO_CPU || loss->cpu < store->n_cpus))
            add_loss(gaps, loss);
    }
}

void ts_gaps_clear(TsGaps *gaps)
{
    g_array_unref(gaps->losses);
    g_array_unref(gaps->merged);
    g_free(gaps->cpu_lost_until);
    g_free(gaps->first_times);
}

void ts_gaps_begin_losses(TsGaps *gaps, gint64 time)
{
    for (; gaps->n_begun < gaps->losses->len; gaps->n_begun++) {
        const TsLoss *loss = &g_array_index(gaps->losses, TsLoss, gaps->n_begun);
        if (loss->begin >= time) {
            gaps->next_begin = loss->begin;
            return;
        }
        const gboolean is_anywhere = loss->cpu == TS_NO_CPU;
        const guint end_cpu = is_anywhere ? gaps->store->n_cpus : loss->cpu + 1;
        for (guint cpu = is_anywhere ? 0 : loss->cpu; cpu < end_cpu; cpu++)
            gaps->cpu_lost_until[cpu] = MAX(gaps->cpu_lost_until[cpu], loss->end);
        gaps->lost_until = MAX(gaps->lost_until, loss->end);
    }
    gaps->next_begin = G_MAXINT64;
}

gint64 ts_gaps_next_loss(const TsGaps *gaps, gint64 time)
{
    const TsInterval *merged = (const TsInterval *)gaps->merged->data;
    const guint next = ts_seek_time(&merged->end, sizeof *merged, 0, gaps->merged->len, time + 1);
    return MAX(time, merged[next].begin);
}

gint64 ts_gaps_first_time(TsGaps *gaps, guint cpu, guint index)
{
    const TsStore *store = gaps->store;
    while (gaps->first_times[cpu] == TS_NO_TIME && gaps->n_searched <= index) {
        const TsSlot *slot = ts_store_slot(store, gaps->n_searched++);
        if (slot->cpu < store->n_cpus && gaps->first_times[slot->cpu] == TS_NO_TIME &&
            is_from_kernel(store, slot))
            gaps->first_times[slot->cpu] = slot->time;
    }
    return gaps->first_times[cpu] == TS_NO_TIME ? ts_store_slot(store, index)->time : gaps->first_times[cpu];
}
