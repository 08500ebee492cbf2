#include "view/catalogue.h"

#include "base/holder.h"
#include "base/ordering.h"

struct TsCatalogue {
    TsTrace *trace;
    TsOptions *options;
    TsHolder *holder; /* of the layers that its lanes borrow */
    GMutex lock;
    GTree *lanes;   /* from an owner's code to a GPtrArray */
    GArray *owners; /* the TsSubjects that are listed */
};

/* The trace sorts first, then CPUs, then tasks. */
static gpointer code_of(TsSubject owner)
{
    if (owner.task != TS_NO_TASK)
        return GUINT_TO_POINTER(TS_MAX_CPUS + 1 + owner.task);
    return GUINT_TO_POINTER(owner.cpu == TS_NO_CPU ? 0 : owner.cpu + 1);
}

static gint compare_codes(gconstpointer a, gconstpointer b, gpointer data)
{
    return TS_COMPARE(GPOINTER_TO_UINT(a), GPOINTER_TO_UINT(b));
}

TsCatalogue *ts_catalogue_new(TsTrace *trace, TsOptions *options)
{
    TsCatalogue *catalogue = g_atomic_rc_box_new0(TsCatalogue);
    catalogue->trace = g_object_ref(trace);
    catalogue->options = ts_options_copy(options);
    catalogue->lanes = g_tree_new_full(compare_codes, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    catalogue->holder = ts_holder_new();
    catalogue->owners = TS_ARRAY_OF(TsSubject);
    g_mutex_init(&catalogue->lock);
    return catalogue;
}

TsCatalogue *ts_catalogue_ref(TsCatalogue *catalogue)
{
    return g_atomic_rc_box_acquire(catalogue);
}

static void clear_catalogue(gpointer data)
{
    TsCatalogue *catalogue = data;
    g_tree_unref(catalogue->lanes);
    g_array_unref(catalogue->owners);
    ts_holder_unref(catalogue->holder);
    g_hash_table_unref(catalogue->options);
    g_object_unref(catalogue->trace);
    g_mutex_clear(&catalogue->lock);
}

void ts_catalogue_unref(TsCatalogue *catalogue)
{
    g_atomic_rc_box_release_full(catalogue, clear_catalogue);
}

TsTrace *ts_catalogue_trace(const TsCatalogue *catalogue)
{
    return catalogue->trace;
}

const GPtrArray *ts_catalogue_peek(TsCatalogue *catalogue, TsSubject owner)
{
    g_mutex_lock(&catalogue->lock);
    const GPtrArray *lanes = g_tree_lookup(catalogue->lanes, code_of(owner));
    g_mutex_unlock(&catalogue->lock);
    return lanes;
}

const GPtrArray *ts_catalogue_list(TsCatalogue *catalogue, TsSubject owner, GCancellable *cancellable)
{
    if (!ts_catalogue_peek(catalogue, owner)) {
        TsHolder *before = ts_holder_swap(catalogue->holder);
        g_autoptr(GPtrArray) lanes = ts_lanes_list(catalogue->trace, owner, catalogue->options, cancellable);
        ts_holder_swap(before);
        if (g_cancellable_is_cancelled(cancellable))
            return NULL;
        g_mutex_lock(&catalogue->lock);
        if (!g_tree_lookup(catalogue->lanes, code_of(owner))) {
            g_tree_insert(catalogue->lanes, code_of(owner), g_steal_pointer(&lanes));
            g_array_append_val(catalogue->owners, owner);
        }
        g_mutex_unlock(&catalogue->lock);
    }
    return ts_catalogue_peek(catalogue, owner);
}

gboolean ts_catalogue_load(TsCatalogue *catalogue, TsLane *lane, GCancellable *cancellable)
{
    TsHolder *before = ts_holder_swap(catalogue->holder);
    const gboolean is_loaded = ts_lane_load(lane, cancellable);
    ts_holder_swap(before);
    return is_loaded;
}

TsCatalogue *ts_catalogue_renew(TsCatalogue *catalogue, GHashTable *kept, GCancellable *cancellable)
{
    g_mutex_lock(&catalogue->lock);
    g_autoptr(GArray) owners = g_array_copy(catalogue->owners);
    g_mutex_unlock(&catalogue->lock);
    TsCatalogue *renewed = ts_catalogue_new(catalogue->trace, catalogue->options);
    TS_FOR_EACH (const TsSubject, owner, owners) {
        const GPtrArray *before = ts_catalogue_peek(catalogue, *owner);
        const GPtrArray *lanes = ts_catalogue_list(renewed, *owner, cancellable);
        for (guint i = 0; lanes && i < MIN(lanes->len, before->len); i++)
            if (g_hash_table_contains(kept, before->pdata[i]) && ts_lane_is_loaded(before->pdata[i]))
                ts_catalogue_load(renewed, lanes->pdata[i], cancellable);
    }
    return renewed;
}

static gboolean collect_lanes(gpointer code, gpointer lanes, gpointer all)
{
    g_ptr_array_extend(all, lanes, NULL, NULL);
    return FALSE;
}

GPtrArray *ts_catalogue_all(TsCatalogue *catalogue)
{
    GPtrArray *all = g_ptr_array_new();
    g_mutex_lock(&catalogue->lock);
    g_tree_foreach(catalogue->lanes, collect_lanes, all);
    g_mutex_unlock(&catalogue->lock);
    return all;
}
