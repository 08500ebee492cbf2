#include "view/catalogue.h"

#include "base/ordering.h"

struct TsCatalogue {
    TsTrace *trace;
    TsOptions *options;
    GMutex lock;
    GTree *lanes; /* from an owner's code to a GPtrArray */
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
        g_autoptr(GPtrArray) lanes = ts_lanes_list(catalogue->trace, owner, catalogue->options, cancellable);
        if (g_cancellable_is_cancelled(cancellable))
            return NULL;
        g_mutex_lock(&catalogue->lock);
        if (!g_tree_lookup(catalogue->lanes, code_of(owner)))
            g_tree_insert(catalogue->lanes, code_of(owner), g_steal_pointer(&lanes));
        g_mutex_unlock(&catalogue->lock);
    }
    return ts_catalogue_peek(catalogue, owner);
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
