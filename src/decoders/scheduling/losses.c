#include "decoders/scheduling/losses.h"

#include "model/tracks/search.h"

typedef struct {
    gint64 begin;
    gint64 end;
} Gap;

/* Each list holds Gaps in order and apart, or is NULL. */
struct TsLosses {
    GArray *all;
    GArray *unplaced; /* those of no one CPU */
    guint n_cpus;
    GArray **cpus;
};

static GHashTable *find_buffers(const TsStore *store, TsClassTest test)
{
    g_autofree gboolean *is_wanted = g_new(gboolean, store->n_classes);
    for (guint i = 0; i < store->n_classes; i++)
        is_wanted[i] = test(&store->classes[i]);
    return ts_store_find_buffers(store, is_wanted);
}

static void add_loss(GArray **list, const TsLoss *loss)
{
    if (!*list)
        *list = g_array_new(FALSE, FALSE, sizeof(Gap));
    Gap *last = (*list)->len > 0 ? &g_array_index(*list, Gap, (*list)->len - 1) : NULL;
    if (last && loss->begin < last->end)
        last->end = MAX(last->end, loss->end);
    else
        g_array_append_vals(*list, &(Gap){loss->begin, loss->end}, 1);
}

TsLosses *ts_losses_new(const TsStore *store, TsClassTest is_wanted)
{
    TsLosses *losses = g_new0(TsLosses, 1);
    if (store->n_losses == 0)
        return losses;

    losses->n_cpus = store->n_cpus;
    losses->cpus = g_new0(GArray *, store->n_cpus);
    g_autoptr(GHashTable) buffers = find_buffers(store, is_wanted);
    for (guint i = 0; i < store->n_losses; i++) {
        const TsLoss *loss = &store->losses[i];
        if (!g_hash_table_contains(buffers, GUINT_TO_POINTER(loss->buffer)))
            continue;
        add_loss(&losses->all, loss);
        if (loss->cpu == TS_NO_CPU)
            add_loss(&losses->unplaced, loss);
        else if (loss->cpu < losses->n_cpus)
            add_loss(&losses->cpus[loss->cpu], loss);
    }
    return losses;
}

void ts_losses_free(TsLosses *losses)
{
    for (guint cpu = 0; cpu < losses->n_cpus; cpu++)
        g_clear_pointer(&losses->cpus[cpu], g_array_unref);
    g_clear_pointer(&losses->all, g_array_unref);
    g_clear_pointer(&losses->unplaced, g_array_unref);
    g_free(losses->cpus);
    g_free(losses);
}

static gint64 first_in(const GArray *list, gint64 from, gint64 to)
{
    if (!list)
        return TS_NO_TIME;
    const Gap *items = (const Gap *)list->data;
    const guint next = ts_seek_time(&items->end, sizeof *items, 0, list->len, MIN(from, G_MAXINT64 - 1) + 1);
    return next < list->len && items[next].begin < to ? MAX(items[next].begin, from) : TS_NO_TIME;
}

gint64 ts_losses_first(const TsLosses *losses, guint cpu, gint64 from, gint64 to)
{
    if (!losses->all)
        return TS_NO_TIME;
    if (cpu >= losses->n_cpus)
        return first_in(losses->all, from, to);
    const gint64 own = first_in(losses->cpus[cpu], from, to);
    const gint64 unplaced = first_in(losses->unplaced, from, to);
    return own == TS_NO_TIME || unplaced == TS_NO_TIME ? MAX(own, unplaced) : MIN(own, unplaced);
}
