/* One row of slices that a lane owns, each named by a number. */
#pragma once

#include "query/lane.h"

typedef struct {
    TsLabels *labels;
    TsSlices *slices;
    GHashTable *label_of_number;
} TsOwnSlices;

/* Makes them the lane's `data` and `slices`. */
TsOwnSlices *ts_lane_own_slices(TsLane *lane);

/* `name_of` gives the label of a number, to free with g_free(); it is the same for the whole lane. */
void ts_own_slices_add(TsOwnSlices *own, TsRange range, gboolean is_unfinished, guint32 event,
                       char *(*name_of)(gint64 number), int number);
