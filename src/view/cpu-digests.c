#include "view/cpu-digests.h"

#include "base/bulk.h"
#include "base/parallel.h"

typedef struct {
    TsTrace *trace;
    GPtrArray *digests; /* a TsDigest or NULL for each CPU */
    GCancellable *cancellable;
} Building;

static gboolean gains_by_fine_digest(TsTrace *trace, guint cpu)
{
    return ts_digest_finest_level(&ts_trace_schedule(trace)->cpus[cpu]) > TS_COARSE_BUCKETS;
}

static void digest_cpu(guint cpu, gpointer data)
{
    const Building *building = data;
    TsTrace *trace = building->trace;
    if (gains_by_fine_digest(trace, cpu) && !g_cancellable_is_cancelled(building->cancellable))
        building->digests->pdata[cpu] = ts_digest_new(&ts_trace_schedule(trace)->cpus[cpu],
                                                      ts_trace_extent(trace), G_MAXUINT, building->cancellable);
}

static gpointer build_digests(TsTrace *trace, GCancellable *cancellable)
{
    Building building = {
        .trace = trace, .digests = g_ptr_array_new_with_free_func(ts_bulk_free), .cancellable = cancellable};
    g_ptr_array_set_size(building.digests, (gint)ts_trace_schedule(trace)->n_cpus);
    ts_parallel_for(building.digests->len, digest_cpu, &building);
    return building.digests;
}

const TsLayerType ts_fine_digests_layer = {.build = build_digests, .free = (GDestroyNotify)g_ptr_array_unref};

gboolean ts_lacks_fine_digest(TsTrace *trace, guint cpu)
{
    return gains_by_fine_digest(trace, cpu) && !ts_trace_peek_layer(trace, &ts_fine_digests_layer);
}

const TsDigest *ts_cpu_digest_peek(TsTrace *trace, const TsOutline *outline, guint cpu)
{
    const GPtrArray *fine =
        gains_by_fine_digest(trace, cpu) ? ts_trace_peek_layer(trace, &ts_fine_digests_layer) : NULL;
    return (fine ? fine : outline->digests)->pdata[cpu];
}
