#include "model/layers.h"

#include "base/containers.h"
#include "base/holder.h"

#define CANCEL_POLL_US (20 * G_TIME_SPAN_MILLISECOND)

/* Counted, since a holder may outlast the trace. */
typedef struct {
    gconstpointer type;
    char *key;
    GDestroyNotify free;
    gpointer data;      /* NULL until it is built */
    TsHolder *borrowed; /* the layers that it got while it was built */
    gboolean is_building;
    gboolean is_latest; /* of its type, to be asked for */
    gboolean is_held_by_trace;
    gint n_holders; /* atomic; it rises only under the lock */
} Layer;

struct TsLayers {
    GMutex lock;
    GCond build_ended;
    GSList *all; /* the last built comes first, since a layer may borrow from older ones */
};

static void free_layer(gpointer data)
{
    Layer *layer = data;
    g_clear_pointer(&layer->data, layer->free);
    ts_holder_unref(layer->borrowed);
    g_free(layer->key);
    g_atomic_rc_box_release(layer);
}

TsLayers *ts_layers_new(void)
{
    TsLayers *layers = g_new0(TsLayers, 1);
    g_mutex_init(&layers->lock);
    g_cond_init(&layers->build_ended);
    return layers;
}

void ts_layers_free(TsLayers *layers)
{
    g_slist_free_full(layers->all, free_layer);
    g_mutex_clear(&layers->lock);
    g_cond_clear(&layers->build_ended);
    g_free(layers);
}

static Layer *find(const TsLayers *layers, gconstpointer type, const char *key)
{
    for (const GSList *link = layers->all; link; link = link->next) {
        Layer *layer = link->data;
        if (layer->type == type && g_strcmp0(layer->key, key) == 0)
            return layer;
    }
    return NULL;
}

static gboolean is_idle(const Layer *layer)
{
    return !layer->is_held_by_trace && g_atomic_int_get(&layer->n_holders) == 0;
}

static gboolean is_superseded(const Layer *layer)
{
    return !layer->is_latest && is_idle(layer);
}

/* Frees them after it has unlocked, so that nobody waits for that. Returns whether there were any. */
static gboolean unlock_and_drop(TsLayers *layers, gboolean (*is_unwanted)(const Layer *layer))
{
    GSList *unwanted = NULL;
    for (GSList *link = layers->all, *next; link; link = next) {
        next = link->next;
        if (is_unwanted(link->data)) {
            layers->all = g_slist_remove_link(layers->all, link);
            unwanted = g_slist_concat(unwanted, link);
        }
    }
    g_mutex_unlock(&layers->lock);
    const gboolean has_dropped = unwanted != NULL;
    g_slist_free_full(unwanted, free_layer);
    return has_dropped;
}

static void let_go(gpointer layer)
{
    g_atomic_int_add(&((Layer *)layer)->n_holders, -1);
    g_atomic_rc_box_release(layer);
}

static void lend(Layer *layer)
{
    TsHolder *holder = ts_holder_current();
    if (!holder)
        layer->is_held_by_trace = TRUE;
    else if (ts_holder_add(holder, layer, let_go))
        g_atomic_int_inc(&((Layer *)g_atomic_rc_box_acquire(layer))->n_holders);
}

/* A layer is held before it is built, so it cannot be dropped under those who build it or wait for it. */
static Layer *hold(TsLayers *layers, gconstpointer type, const char *key, gboolean is_permanent)
{
    g_mutex_lock(&layers->lock);
    Layer *layer = find(layers, type, key);
    if (!layer) {
        layer = g_atomic_rc_box_new(Layer);
        *layer = (Layer){.type = type, .key = g_strdup(key), .is_held_by_trace = is_permanent};
        layers->all = g_slist_prepend(layers->all, layer);
    }
    lend(layer);
    for (const GSList *link = layers->all; link; link = link->next) {
        Layer *other = link->data;
        if (other->type == type)
            other->is_latest = other == layer;
    }
    unlock_and_drop(layers, is_superseded);
    return layer;
}

static gconstpointer build_once(TsTrace *trace, Layer *layer, const TsKeyedLayerType *type,
                                gconstpointer settings, GCancellable *cancellable)
{
    TsLayers *layers = ts_trace_layers(trace);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&layers->lock);
    while (layer->is_building && !g_cancellable_is_cancelled(cancellable))
        g_cond_wait_until(&layers->build_ended, &layers->lock, g_get_monotonic_time() + CANCEL_POLL_US);
    if (layer->data || layer->is_building)
        return layer->data;

    layer->is_building = TRUE;
    g_mutex_unlock(&layers->lock);
    g_autoptr(TsHolder) borrowed = ts_holder_new();
    TsHolder *outer = ts_holder_swap(borrowed);
    gpointer data = type->build(trace, settings, cancellable);
    ts_holder_swap(outer);
    if (g_cancellable_is_cancelled(cancellable))
        g_clear_pointer(&data, type->free);
    g_mutex_lock(&layers->lock);
    layer->is_building = FALSE;
    layer->data = data;
    layer->borrowed = data ? g_steal_pointer(&borrowed) : NULL;
    layer->free = type->free;
    layers->all = g_slist_prepend(g_slist_remove(layers->all, layer), layer);
    g_cond_broadcast(&layers->build_ended);
    return data;
}

gconstpointer ts_trace_keyed_layer(TsTrace *trace, const TsKeyedLayerType *type, const char *key,
                                   gconstpointer settings, GCancellable *cancellable)
{
    return build_once(trace, hold(ts_trace_layers(trace), type, key, type->is_permanent), type, settings,
                      cancellable);
}

static gpointer build_plain(TsTrace *trace, gconstpointer type, GCancellable *cancellable)
{
    return ((const TsLayerType *)type)->build(trace, cancellable);
}

gconstpointer ts_trace_layer(TsTrace *trace, const TsLayerType *type, GCancellable *cancellable)
{
    const TsKeyedLayerType plain = {build_plain, type->free};
    return build_once(trace, hold(ts_trace_layers(trace), type, NULL, type->is_permanent), &plain, type,
                      cancellable);
}

gconstpointer ts_trace_peek_layer(TsTrace *trace, const TsLayerType *type)
{
    TsLayers *layers = ts_trace_layers(trace);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&layers->lock);
    Layer *layer = find(layers, type, NULL);
    if (!layer || !layer->data)
        return NULL;
    lend(layer);
    return layer->data;
}

gboolean ts_trace_has_idle_layers(TsTrace *trace)
{
    TsLayers *layers = ts_trace_layers(trace);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&layers->lock);
    for (const GSList *link = layers->all; link; link = link->next)
        if (((const Layer *)link->data)->data && is_idle(link->data))
            return TRUE;
    return FALSE;
}

/* Each round lets go of what its layers had borrowed. */
void ts_trace_drop_idle_layers(TsTrace *trace)
{
    TsLayers *layers = ts_trace_layers(trace);
    do
        g_mutex_lock(&layers->lock);
    while (unlock_and_drop(layers, is_idle));
}
