/* Named moments, each with an optional link to another CPU: markers, idle misses, IPIs, search matches. */
#pragma once

#include "model/tracks/slices.h"

#define TS_NO_LINK G_MAXUINT32

typedef struct {
    gint64 time;
    guint32 label;
    guint32 event;    /* or TS_NO_EVENT */
    guint32 link_cpu; /* an arrow leads there; or TS_NO_LINK */
    gint32 argument;  /* the decoder's own */
} TsInstant;

typedef struct {
    guint n;
    guint room;
    TsInstant *items;
    const TsLabels *labels;
} TsInstants;

/* `labels` must outlive the track. */
TsInstants *ts_instants_new(const TsLabels *labels);
void ts_instants_free(TsInstants *instants);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsInstants, ts_instants_free)

/* Times never go back. */
void ts_instants_append(TsInstants *instants, const TsInstant *instant);

/* The first instant at or after `time`; n if there is none. Two calls count a pixel's instants. */
guint ts_instants_seek(const TsInstants *instants, gint64 time);
