#include "model/layers.h"

#include "base/containers.h"

#define CANCEL_POLL_US (20 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    gconstpointer type;
    char *key;
    GDestroyNotify free;
    gpointer data; /* NULL until it is built */
    gboolean is_building;
    gboolean is_latest; /* of its type, to be asked for */
    GSList *holders;    /* NULL among them stands for the trace */
} Layer;

struct TsLayers {
    GMutex lock;
    GCond build_ended;
    GSList *all; /* the last built comes first, since a layer may borrow from older ones */
};

struct TsLayerHolder {
    TsTrace *trace;
};

static void free_layer(gpointer data)
{
    Layer *layer = data;
    g_clear_pointer(&layer->data, layer->free);
    g_slist_free(layer->holders);
    g_free(layer->key);
    g_free(layer);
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

/* Frees them after it has unlocked, so that nobody waits for that. */
static void unlock_and_drop_unused(TsLayers *layers)
{
    GSList *unused = NULL;
    for (GSList *link = layers->all, *next; link; link = next) {
        const Layer *layer = link->data;
        next = link->next;
        if (!layer->holders && !layer->is_latest) {
            layers->all = g_slist_remove_link(layers->all, link);
            unused = g_slist_concat(unused, link);
        }
    }
    g_mutex_unlock(&layers->lock);
    g_slist_free_full(unused, free_layer);
}

/* A layer is held before it is built, so it cannot be dropped under those who build it or wait for it. */
static Layer *hold(TsLayers *layers, gconstpointer type, const char *key, TsLayerHolder *holder)
{
    g_mutex_lock(&layers->lock);
    Layer *layer = find(layers, type, key);
    if (!layer) {
        layer = TS_NEW(Layer, .type = type, .key = g_strdup(key));
        layers->all = g_slist_prepend(layers->all, layer);
    }
    if (!g_slist_find(layer->holders, holder))
        layer->holders = g_slist_prepend(layer->holders, holder);
    for (const GSList *link = layers->all; link; link = link->next) {
        Layer *other = link->data;
        if (other->type == type)
            other->is_latest = other == layer;
    }
    unlock_and_drop_unused(layers);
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
    gpointer data = type->build(trace, settings, cancellable);
    if (g_cancellable_is_cancelled(cancellable))
        g_clear_pointer(&data, type->free);
    g_mutex_lock(&layers->lock);
    layer->is_building = FALSE;
    layer->data = data;
    layer->free = type->free;
    layers->all = g_slist_prepend(g_slist_remove(layers->all, layer), layer);
    g_cond_broadcast(&layers->build_ended);
    return data;
}

gconstpointer ts_trace_keyed_layer(TsTrace *trace, const TsKeyedLayerType *type, const char *key,
                                   gconstpointer settings, TsLayerHolder *holder, GCancellable *cancellable)
{
    return build_once(trace, hold(ts_trace_layers(trace), type, key, holder), type, settings, cancellable);
}

static gpointer build_plain(TsTrace *trace, gconstpointer type, GCancellable *cancellable)
{
    return ((const TsLayerType *)type)->build(trace, cancellable);
}

gconstpointer ts_trace_layer(TsTrace *trace, const TsLayerType *type, GCancellable *cancellable)
{
    const TsKeyedLayerType plain = {build_plain, type->free};
    return build_once(trace, hold(ts_trace_layers(trace), type, NULL, NULL), &plain, type, cancellable);
}

gconstpointer ts_trace_peek_layer(TsTrace *trace, const TsLayerType *type)
{
    TsLayers *layers = ts_trace_layers(trace);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&layers->lock);
    const Layer *layer = find(layers, type, NULL);
    return layer ? layer->data : NULL;
}

TsLayerHolder *ts_layer_holder_new(TsTrace *trace)
{
    return TS_NEW(TsLayerHolder, .trace = g_object_ref(trace));
}

void ts_layer_holder_free(TsLayerHolder *holder)
{
    TsLayers *layers = ts_trace_layers(holder->trace);
    g_mutex_lock(&layers->lock);
    for (const GSList *link = layers->all; link; link = link->next) {
        Layer *layer = link->data;
        layer->holders = g_slist_remove(layer->holders, holder);
    }
    unlock_and_drop_unused(layers);
    g_object_unref(holder->trace);
    g_free(holder);
}
