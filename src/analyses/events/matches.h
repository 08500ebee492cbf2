/* The events that a filter matched. They never change, so the view and its tables share them. */
#pragma once

#include "base/bulk-array.h"

/* g_array_index() and TS_FOR_EACH take it. */
typedef struct {
    guint32 *data; /* indexes of events, rising */
    guint len;
} TsMatches;

/* Takes `indexes`. */
TsMatches *ts_matches_new(TsBulkArray *indexes);
TsMatches *ts_matches_ref(TsMatches *matches);
void ts_matches_unref(TsMatches *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsMatches, ts_matches_unref)
