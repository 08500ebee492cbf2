#include "analyses/paths/path-lane.h"

#include "analyses/markers/markers.h"
#include "analyses/waits/causes.h"
#include "base/containers.h"

/* Interrupts are short if the parts around them are this many times as long. */
#define SHORT_INTERRUPT_RATIO 4

typedef struct {
    TsPathLane *lane;
    TsBulkArray *stretches; /* those before `n_settled` will not grow, and are in the lane's `causes` */
    guint n_settled;
} Builder;

static gboolean have_one_cause(const TsPart *a, const TsPart *b)
{
    return ts_parts_share_cause(a, b) && a->throttle == b->throttle && a->is_preempted == b->is_preempted;
}

static void add_span(TsPathLane *lane, gint64 time, TsSpanKind kind, guint32 place)
{
    ts_spans_append(&lane->causes, time, (TsSpanValue){.kind = kind, .ref = TS_NO_REF});
    ts_bulk_array_append(lane->places, place);
}

static void settle(Builder *builder)
{
    for (; builder->n_settled < builder->stretches->len; builder->n_settled++) {
        const TsPart *part = &g_array_index(builder->stretches, TsPathStretch, builder->n_settled).part;
        add_span(builder->lane, part->range.begin, TS_SPAN_RUN, builder->n_settled);
    }
}

/* The open stretches are one that may yet grow, and then the interrupts since. */
static gboolean extend(Builder *builder, const TsPart *part)
{
    if (builder->n_settled == builder->stretches->len)
        return FALSE;
    TsPathStretch *open = &g_array_index(builder->stretches, TsPathStretch, builder->n_settled);
    const gint64 between = part->range.begin - open->part.range.end;
    const gint64 around = ts_range_length(open->part.range) + ts_range_length(part->range);
    if (!have_one_cause(&open->part, part) || between > around / SHORT_INTERRUPT_RATIO)
        return FALSE;
    open->part.range.end = part->range.end;
    open->interrupted_ns += between;
    builder->stretches->len = builder->n_settled + 1;
    return TRUE;
}

static void add_cause(Builder *builder, const TsPart *part)
{
    if (part->kind != TS_CAUSE_INTERRUPT && extend(builder, part))
        return;
    if (part->kind != TS_CAUSE_INTERRUPT)
        settle(builder);
    if (part->kind == TS_CAUSE_RUNNING)
        add_span(builder->lane, part->range.begin, TS_SPAN_NONE, 0);
    else
        ts_bulk_array_append_many(builder->stretches, &(TsPathStretch){.part = *part}, 1);
}

static void add_part(gpointer state, const TsPart *part)
{
    Builder *builder = state;
    TsSpans *owners = &builder->lane->owners;
    if (owners->n == 0 || owners->values[owners->n - 1].ref != part->task) {
        settle(builder);
        ts_spans_append(owners, part->range.begin, (TsSpanValue){.kind = TS_SPAN_RUN, .ref = part->task});
    }
    add_cause(builder, part);
}

static char *find_slice_name(const TsMarkers *markers, guint task, TsRange range)
{
    const GPtrArray *tracks = ts_markers_of(markers, task);
    for (guint i = 0; tracks && i < tracks->len; i++) {
        const TsSlices *slices = ((const TsMarkerTrack *)tracks->pdata[i])->slices;
        for (guint j = slices ? ts_slices_seek(slices, range.begin) : 0;
             slices && j < slices->n && slices->items[j].begin == range.begin; j++)
            if (slices->items[j].end == range.end)
                return g_strdup(ts_labels_name(slices->labels, slices->items[j].label));
    }
    return NULL;
}

TsPathLane *ts_path_lane_new(TsTrace *trace, guint task, TsRange range, TsOptions *options,
                             GCancellable *cancellable)
{
    const TsPaths *paths = ts_paths(trace, cancellable);
    const TsMarkers *markers = paths ? ts_markers(trace, options, cancellable) : NULL;
    if (!markers)
        return NULL;
    g_autoptr(TsPathLane) lane = g_atomic_rc_box_new0(TsPathLane);
    lane->slice_name = find_slice_name(markers, task, range);
    lane->stretches = TS_BULK_ARRAY_OF(TsPathStretch);
    lane->places = TS_BULK_ARRAY_OF(guint32);
    Builder builder = {.lane = lane, .stretches = lane->stretches};
    lane->guesses = ts_path(paths, task, range, (TsPartSink){add_part, &builder}, cancellable);
    if (g_cancellable_is_cancelled(cancellable))
        return NULL;
    settle(&builder);
    ts_spans_close(&lane->owners, range.end);
    ts_spans_close(&lane->causes, range.end);
    ts_spans_prepare(&lane->owners);
    ts_spans_prepare(&lane->causes);
    return g_steal_pointer(&lane);
}

TsPathLane *ts_path_lane_ref(TsPathLane *lane)
{
    return g_atomic_rc_box_acquire(lane);
}

static void clear_lane(gpointer data)
{
    TsPathLane *lane = data;
    g_free(lane->slice_name);
    ts_spans_clear(&lane->owners);
    ts_spans_clear(&lane->causes);
    ts_bulk_array_free(lane->stretches);
    ts_bulk_array_free(lane->places);
}

void ts_path_lane_unref(TsPathLane *lane)
{
    g_atomic_rc_box_release_full(lane, clear_lane);
}

const TsPathStretch *ts_path_lane_stretch(const TsPathLane *lane, guint span)
{
    if (lane->causes.values[span].kind == TS_SPAN_NONE)
        return NULL;
    return &g_array_index(lane->stretches, TsPathStretch, g_array_index(lane->places, guint32, span));
}
