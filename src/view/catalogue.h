/* The lanes of one trace under one set of options, listed as they are wanted. Views and workers share it. */
#pragma once

#include "query/lane.h"

typedef struct TsCatalogue TsCatalogue;

/* Keeps the trace alive and copies the options. */
TsCatalogue *ts_catalogue_new(TsTrace *trace, TsOptions *options);
TsCatalogue *ts_catalogue_ref(TsCatalogue *catalogue);
void ts_catalogue_unref(TsCatalogue *catalogue);

TsTrace *ts_catalogue_trace(const TsCatalogue *catalogue);

/* The owner's TsLanes, which last as long as the catalogue; NULL until they are listed. Never waits for a
 * worker. */
const GPtrArray *ts_catalogue_peek(TsCatalogue *catalogue, TsSubject owner);

/* Lists them if need be, which is slow. NULL only if cancelled. */
const GPtrArray *ts_catalogue_list(TsCatalogue *catalogue, TsSubject owner, GCancellable *cancellable);

/* As ts_lane_load(), for one of its lanes. The layers that the lane borrows last as long as the catalogue. */
gboolean ts_catalogue_load(TsCatalogue *catalogue, TsLane *lane, GCancellable *cancellable);

/* A new one with the same owners listed, where of the loaded lanes only those in the set `kept` are loaded
 * again. Slow. */
TsCatalogue *ts_catalogue_renew(TsCatalogue *catalogue, GHashTable *kept, GCancellable *cancellable);

/* Every TsLane listed so far, owner after owner. Free the array alone. */
GPtrArray *ts_catalogue_all(TsCatalogue *catalogue);
