#include "analyses/paths/slice-selection.h"

#include "analyses/paths/path.h"
#include "base/ordering.h"

static gint64 length_of(const TsMarkerSlice *marked)
{
    return ts_range_length(ts_marker_slice_range(marked));
}

TS_DEFINE_ORDER(compare_slices, TsMarkerSlice,
                length_of(a) != length_of(b) ? TS_COMPARE(length_of(b), length_of(a))
                                             : TS_COMPARE(a->slice->event, b->slice->event))

static void add_track(TsTrace *trace, const TsQuery *query, const char *glob, const TsMarkerTrack *track,
                      TsBulkArray *selected)
{
    const TsSlices *slices = track->slices;
    for (guint i = 0; i < slices->n && slices->items[i].begin <= query->range.end; i++) {
        const TsSlice *slice = &slices->items[i];
        const TsMarkerSlice marked = {.slice = slice,
                                      .name = ts_labels_name(slices->labels, slice->label),
                                      .task = track->task,
                                      .has_path = track->is_of_thread};
        if (ts_query_meets(query, slice->begin, slice->end) && (!glob || ts_glob_matches(glob, marked.name)) &&
            ts_query_has_cpu(query, ts_store_slot(ts_trace_store(trace), slice->event)->cpu))
            ts_bulk_array_append(selected, marked);
    }
}

TsBulkArray *ts_select_slices(TsTrace *trace, const TsQuery *query, const char *glob, GCancellable *cancellable)
{
    const TsMarkers *markers = ts_markers(trace, query->options, cancellable);
    if (!markers)
        return NULL;
    g_autoptr(TsTaskSet) tasks = ts_query_tasks(query, ts_trace_schedule(trace), FALSE);
    TsBulkArray *selected = TS_BULK_ARRAY_OF(TsMarkerSlice);
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, markers->tracks);
    for (gpointer key; g_hash_table_iter_next(&iter, &key, NULL);) {
        const TsMarkerTrack *track = key;
        if (track->slices && (!ts_query_filters_tasks(query) || ts_task_set_has(tasks, track->task)))
            add_track(trace, query, glob, track, selected);
    }
    ts_bulk_array_sort(selected, compare_slices);
    return selected;
}

const TsMarkerSlice *ts_first_slice_with_path(const TsBulkArray *slices)
{
    TS_FOR_EACH (const TsMarkerSlice, marked, slices)
        if (marked->has_path)
            return marked;
    return NULL;
}

TsTarget ts_marker_slice_target(const TsMarkerSlice *marked)
{
    return (TsTarget){ts_marker_slice_range(marked), TS_NO_CPU, marked->task, marked->slice->event,
                      marked->has_path ? TS_PATH_LANE : NULL};
}
