/* A layer is what an analysis builds from a trace when it is first wanted, such as interrupts or PELT curves.
 * It is built once, however many threads ask.
 *
 * A layer that a thread gets lasts as long as that thread's current holder (base/holder.h), and with none, as
 * long as the trace. One that is got while another layer is built lasts as long as that layer. */
#pragma once

#include <gio/gio.h>

typedef struct _TsTrace TsTrace;

/* A layer that depends on the trace alone. */
typedef struct {
    /* May want other layers. It must not keep a reference to the trace. Once cancelled it may return NULL or
     * half a layer, which is freed. */
    gpointer (*build)(TsTrace *trace, GCancellable *cancellable);
    GDestroyNotify free;
    gboolean is_permanent; /* it lasts as long as the trace, whoever gets it */
} TsLayerType;

/* Slow at first: call it in a worker. NULL only if cancelled. */
gconstpointer ts_trace_layer(TsTrace *trace, const TsLayerType *type, GCancellable *cancellable);

/* The layer if it is built already, else NULL. Never waits. */
gconstpointer ts_trace_peek_layer(TsTrace *trace, const TsLayerType *type);

/* Whether some layer is built, and nothing holds it. Quick. */
gboolean ts_trace_has_idle_layers(TsTrace *trace);

/* Frees those layers, which are built again when they are next wanted. Call it in a worker. */
void ts_trace_drop_idle_layers(TsTrace *trace);

/* A layer that depends on settings too, so that a trace may have several of one type. */
typedef struct {
    gpointer (*build)(TsTrace *trace, gconstpointer settings, GCancellable *cancellable);
    GDestroyNotify free;
    gboolean is_permanent;
} TsKeyedLayerType;

/* As ts_trace_layer(), where `key` stands for all of `settings`. Idle layers of the type that have other keys
 * are dropped. */
gconstpointer ts_trace_keyed_layer(TsTrace *trace, const TsKeyedLayerType *type, const char *key,
                                   gconstpointer settings, GCancellable *cancellable);

/* For TsTrace, which owns one. */
typedef struct TsLayers TsLayers;

TsLayers *ts_layers_new(void);
void ts_layers_free(TsLayers *layers);
TsLayers *ts_trace_layers(TsTrace *trace);
