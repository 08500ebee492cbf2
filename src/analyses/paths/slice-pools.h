/* Slices whose names differ only in their numbers, and what the slow ones among them have that the others lack.
 */
#pragma once

#include "analyses/paths/path-causes.h"
#include "analyses/paths/slice-selection.h"
#include "query/durations.h"

typedef struct {
    char *name;           /* "request", of "request 12" */
    TsBulkArray *slices;  /* TsMarkerSlice: the finished ones, the longest first */
    TsBulkArray *lengths; /* theirs, the shortest first */
    TsSummary summary;
    guint n_slow; /* the first few, which took over twice the median */
} TsSlicePool;

/* The name of the pool that a slice belongs to. Free with g_free(). */
char *ts_slice_pool_name(const char *name);

/* Pools TsMarkerSlices that come longest first. The pool with the largest total comes first. */
GPtrArray *ts_pool_slices(const TsBulkArray *slices);

/* TsCauses whose `ns` is the mean of a slow slice less that of a usual one, the largest first and all above 0.
 * Tasks count by name, since each slice may have a new one. It follows every slice's path. */
GArray *ts_slice_pool_excess(TsTrace *trace, const TsSlicePool *pool, TsPathGuesses *guesses,
                             GCancellable *cancellable);
