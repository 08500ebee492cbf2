/* What is under the pointer. */
#include "draw/frame.h"

#include "analyses/waits/waits.h"
#include "view/view-private.h"

#define REACH 2
#define EDGE_HEIGHT 3

/* The span under the pointer, or the longest near it if that one is empty or too thin to point at. */
static guint find_span(const TsSpans *spans, gint64 time, const gint64 *near)
{
    if (spans->n == 0)
        return TS_NO_SPAN;
    const guint under = ts_spans_at(spans, time);
    const TsSpanKind kind = under == TS_NO_SPAN ? TS_SPAN_NONE : spans->values[under].kind;
    if (kind != TS_SPAN_NONE && spans->times[under + 1] - spans->times[under] >= (near[1] - near[0]) / REACH)
        return under;
    TsSpanColumn sums;
    ts_spans_columns(spans, near, 1, &sums);
    return sums.longest != TS_NO_SPAN ? sums.longest : kind != TS_SPAN_NONE ? under : TS_NO_SPAN;
}

static void hit_own_track(TsHit *hit, TsView *view, const TsRow *row, const gint64 *near)
{
    const TsSpans *spans = ts_row_spans(view, row);
    hit->item = find_span(spans, hit->time, near);
    if (hit->item == TS_NO_SPAN)
        return;
    const TsSpanValue value = spans->values[hit->item];
    hit->target.range.begin = spans->times[hit->item];
    hit->target.range.end = spans->times[hit->item + 1];
    if (row->kind == TS_ROW_CPU && ts_span_is_running(value))
        hit->target.task = value.ref;
    else if (row->kind == TS_ROW_TASK && value.ref != TS_NO_REF)
        hit->target.cpu = value.ref;
}

static void take_slice(TsHit *hit, const TsSlices *slices, guint item)
{
    hit->item = item;
    hit->target.range = (TsRange){slices->items[item].begin, slices->items[item].end};
    hit->target.event = slices->items[item].event;
}

static gboolean hit_slice(TsHit *hit, const TsSlices *slices, guint depth, const gint64 *near)
{
    if (!slices || depth >= slices->n_rows)
        return FALSE;
    const TsSpans *spans = ts_slices_row(slices, depth);
    const guint span = find_span(spans, hit->time, near);
    if (span == TS_NO_SPAN)
        return FALSE;
    take_slice(hit, slices, ts_slices_index_of(spans, span));
    return TRUE;
}

static void hit_instant(TsHit *hit, const TsInstants *instants, const gint64 *near)
{
    guint nearest = ts_instants_seek(instants, hit->time);
    if (nearest > 0 && (nearest == instants->n || hit->time - instants->items[nearest - 1].time <
                                                      instants->items[nearest].time - hit->time))
        nearest--;
    if (nearest == instants->n || ABS(instants->items[nearest].time - hit->time) > near[1] - near[0])
        return;
    hit->item = nearest;
    hit->target.range.begin = hit->target.range.end = instants->items[nearest].time;
    hit->target.event = instants->items[nearest].event;
}

static guint part_at(const TsRow *row, double y, guint count)
{
    const TsBand body = ts_row_body(row);
    return (guint)CLAMP((y - body.top) / (body.bottom - body.top) * count, 0, MAX(count, 1) - 1);
}

static void hit_lane(TsHit *hit, TsView *view, const TsRow *row, const TsLane *lane, double y,
                     const gint64 *near)
{
    if (lane->kind == TS_LANE_INSTANTS && lane->instants)
        hit_instant(hit, lane->instants, near);
    else if (lane->kind == TS_LANE_HEAT_MAP && lane->curves && lane->curves->len > 0)
        hit->item = part_at(row, y, lane->curves->len);
    else
        hit_slice(hit, lane->slices, part_at(row, y, ts_row_count_depths(view, row)), near);
}

/* The innermost interrupt wins. */
static gboolean hit_strip(TsHit *hit, const TsSlices *slices, const gint64 *near)
{
    for (guint depth = 0;
         hit_slice(hit, slices, depth, depth == 0 ? near : (gint64[]){hit->time, hit->time + 1}); depth++)
        hit->is_on_overlay = TRUE;
    return hit->is_on_overlay;
}

/* Where the task simply ran, the lower track is empty and the upper one answers. */
static void hit_path(TsHit *hit, const TsPathLane *lane, TsPathTier tier, const gint64 *near)
{
    const guint cause = tier == TS_PATH_CAUSES ? find_span(&lane->causes, hit->time, near) : TS_NO_SPAN;
    const TsPathStretch *stretch = cause == TS_NO_SPAN ? NULL : ts_path_lane_stretch(lane, cause);
    hit->tier = stretch ? TS_PATH_CAUSES : TS_PATH_OWNERS;
    hit->item = stretch ? cause : find_span(&lane->owners, hit->time, near);
    if (stretch) {
        hit->target.range = stretch->part.range;
        hit->target.task = stretch->part.task;
        hit->target.cpu = stretch->part.cpu;
    } else if (hit->item != TS_NO_SPAN) {
        hit->target.range = (TsRange){lane->owners.times[hit->item], lane->owners.times[hit->item + 1]};
        hit->target.task = lane->owners.values[hit->item].ref;
    }
}

static TsHitPart label_part(const TsFrame *frame, const TsRow *row, double x, double y)
{
    if (row->kind == TS_ROW_PATH && x >= frame->label_width - TS_CLOSER_WIDTH && y < row->height - EDGE_HEIGHT)
        return TS_HIT_CLOSER;
    if (x < TS_EXPANDER_WIDTH && y < ts_row_header(row).bottom)
        return TS_HIT_CLOSER;
    if (row->is_expandable && (ts_row_is_heading(row) || x < TS_EXPANDER_WIDTH + row->depth * TS_INDENT))
        return TS_HIT_EXPANDER;
    return y >= row->height - EDGE_HEIGHT ? TS_HIT_ROW_EDGE : TS_HIT_LABEL;
}

TsHit ts_hit_nothing(const TsFrame *frame)
{
    return (TsHit){.part = TS_HIT_NOTHING,
                   .row = TS_NO_ROW,
                   .side = ts_frame_side(frame),
                   .time = TS_NO_TIME,
                   .target = TS_NO_TARGET,
                   .item = TS_NO_SPAN};
}

TsHit ts_hit_test(const TsFrame *frame, double x, double y)
{
    TsHit hit = ts_hit_nothing(frame);
    hit.row = ts_frame_row_at(frame, y);
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, hit.row);
    hit.side = row ? row->side : hit.side;
    if (x >= frame->label_width)
        hit.time = ts_frame_time_at(frame, hit.side, x);
    if (!row)
        return hit;
    y -= ts_frame_top_of(frame, row);
    hit.target.cpu = row->owner.cpu;
    hit.target.task = row->owner.task;
    hit.part = x < frame->label_width ? label_part(frame, row, x, y) : TS_HIT_LANE;
    if (hit.part != TS_HIT_LANE || row->kind == TS_ROW_GROUP)
        return hit;

    const gint64 near[] = {ts_frame_time_at(frame, hit.side, x - REACH),
                           ts_frame_time_at(frame, hit.side, x + REACH) + 1};
    const TsLane *lane = ts_row_loaded_lane(row);
    if (row->kind == TS_ROW_PATH) {
        const TsPathLane *path = frame->view->sides[row->side].path_lane;
        if (path)
            hit_path(&hit, path, y < ts_path_band(row, TS_PATH_CAUSES).top ? TS_PATH_OWNERS : TS_PATH_CAUSES,
                     near);
    } else if (ts_row_is_signals(row) && y >= ts_row_footer(row).top) {
        const TsRow own = ts_footer_as_row(row);
        hit.is_on_footer = TRUE;
        hit_own_track(&hit, frame->view, &own, near);
    } else if (row->kind == TS_ROW_LANE) {
        const guint flagged = lane ? ts_row_flag_at(frame, row, x, y) : TS_NO_SPAN;
        if (flagged != TS_NO_SPAN)
            take_slice(&hit, lane->slices, flagged);
        else if (lane)
            hit_lane(&hit, frame->view, row, lane, y, near);
    } else if (!lane || y > ts_row_strip(row).bottom + 1 || !hit_strip(&hit, lane->slices, near)) {
        hit_own_track(&hit, frame->view, row, near);
    }
    return hit;
}

/* A wait is one thing, though it has a span for each CPU that it waited for. */
static TsTarget whole_span(const TsSpans *spans, const TsHit *hit)
{
    TsTarget thing = hit->target;
    if (ts_span_is_runnable(spans->values[hit->item])) {
        const TsRunnableStretch stretch = ts_runnable_stretch(spans, hit->item);
        thing.range = (TsRange){spans->times[stretch.first], spans->times[stretch.last + 1]};
    }
    return thing;
}

static TsTarget group_at(TsView *view, const TsRow *row, gint64 time)
{
    TsTarget thing = TS_NO_TARGET;
    thing.range = (TsRange){time, time};
    thing.cgroup = row->owner.cgroup;
    if (!thing.cgroup)
        thing.process =
            ts_trace_schedule(ts_view_get_trace(view, row->side))->tasks[g_array_index(row->members, guint, 0)];
    return thing;
}

TsTarget ts_hit_find_thing(const TsFrame *frame, const TsHit *hit)
{
    const TsRow *row = ts_view_get_row(frame->view, frame->pane, hit->row);
    if (!row || hit->part != TS_HIT_LANE)
        return TS_NO_TARGET;
    if (ts_row_has_activity(row))
        return group_at(frame->view, row, hit->time);
    const TsLane *lane =
        (row->kind == TS_ROW_LANE && !hit->is_on_footer) || hit->is_on_overlay ? ts_row_loaded_lane(row) : NULL;
    TsTarget thing = hit->target;
    if (lane && lane->curves && lane->curves->len > 0 && lane->kind != TS_LANE_BAND &&
        thing.range.begin == TS_NO_TIME)
        thing.range = (TsRange){hit->time, hit->time};
    thing.lane = lane ? lane->name : NULL;
    if (thing.range.begin == TS_NO_TIME)
        return TS_NO_TARGET;
    return lane || row->kind == TS_ROW_PATH ? thing : whole_span(ts_row_spans(frame->view, row), hit);
}
