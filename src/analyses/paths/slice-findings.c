#include "analyses/paths/slice-findings.h"

#include "analyses/paths/slice-pools.h"
#include "base/ordering.h"
#include "base/units.h"

#define N_FINDINGS 3
#define FEWEST_TO_TELL_USUAL 5
#define NOTABLE_EXCESS_NS 1000000

typedef struct {
    TsMarkerSlice marked;
    gint64 usual;
    gint64 excess;
} Outlier;

TS_DEFINE_ORDER(compare_outliers, Outlier, TS_COMPARE(b->excess, a->excess))

static void add_finding(TsTrace *trace, const TsPaths *paths, const Outlier *outlier, GArray *findings)
{
    const TsMarkerSlice *marked = &outlier->marked;
    g_autoptr(GArray) causes = ts_path_causes(paths, marked->task, ts_marker_slice_range(marked), NULL, NULL);
    const TsCause *most = &g_array_index(causes, TsCause, 0);
    g_autofree char *length = ts_format_duration(outlier->usual + outlier->excess);
    g_autofree char *usual = ts_format_duration(outlier->usual);
    g_autofree char *why = ts_part_narrate(trace, &most->longest);
    g_autofree char *share = ts_format_duration((gint64)most->ns);
    ts_findings_add(findings, ts_duration_weight(outlier->excess, NOTABLE_EXCESS_NS), "slices",
                    ts_marker_slice_target(marked),
                    _("“%s” took %s, against a usual %s. The largest part, %s: %s"), marked->name, length,
                    usual, share, why);
}

/* One delay makes a slice slow, and all those around it. */
static gboolean repeats_earlier(const GArray *outliers, guint index)
{
    const TsMarkerSlice *own = &g_array_index(outliers, Outlier, index).marked;
    for (guint i = 0; i < index; i++) {
        const TsMarkerSlice *other = &g_array_index(outliers, Outlier, i).marked;
        if (other->task == own->task && other->slice->begin < own->slice->end &&
            own->slice->begin < other->slice->end)
            return TRUE;
    }
    return FALSE;
}

void ts_find_slow_slices(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    g_autoptr(TsQuery) query = ts_query_new(trace);
    g_autoptr(TsBulkArray) slices =
        ts_has_paths(trace) ? ts_select_slices(trace, query, NULL, cancellable) : NULL;
    if (!slices)
        return;
    g_autoptr(GPtrArray) pools = ts_pool_slices(slices);
    g_autoptr(GArray) outliers = TS_ARRAY_OF(Outlier);
    TS_FOR_EACH_POINTER (const TsSlicePool, pool, pools)
        for (guint i = 0; pool->slices->len >= FEWEST_TO_TELL_USUAL && i < MIN(pool->n_slow, N_FINDINGS); i++) {
            const TsMarkerSlice *marked = &g_array_index(pool->slices, TsMarkerSlice, i);
            const Outlier outlier = {*marked, pool->summary.p50,
                                     ts_range_length(ts_marker_slice_range(marked)) - pool->summary.p50};
            if (marked->has_path && outlier.excess >= NOTABLE_EXCESS_NS)
                g_array_append_val(outliers, outlier);
        }
    g_array_sort(outliers, compare_outliers);
    const TsPaths *paths = outliers->len > 0 ? ts_paths(trace, cancellable) : NULL;
    for (guint i = 0, n_found = 0; paths && i < outliers->len && n_found < N_FINDINGS; i++) {
        if (repeats_earlier(outliers, i))
            continue;
        add_finding(trace, paths, &g_array_index(outliers, Outlier, i), findings);
        n_found++;
    }
}
