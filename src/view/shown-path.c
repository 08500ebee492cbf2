#include "view/shown-path.h"

#include "base/work.h"
#include "view/view-private.h"

TsShownPath ts_view_get_path(TsView *view, TsSide side)
{
    return view->sides[side].path;
}

static void place_path(TsView *view, TsSide side, TsShownPath path)
{
    TsViewSide *own = &view->sides[side];
    if (own->path.task == path.task && ts_is_same_range(own->path.range, path.range))
        return;
    own->path = path;
    g_clear_pointer(&own->path_lane, ts_path_lane_unref);
    ts_view_emit(view, TS_CHANGED_PATH | TS_CHANGED_ROWS);
}

gboolean ts_view_show_path(TsView *view, TsSide side, guint task, TsRange range)
{
    const TsTask *own = ts_trace_schedule(view->sides[side].trace)->tasks[task];
    range = (TsRange){MAX(range.begin, own->birth), MIN(range.end, own->death)};
    if (range.end <= range.begin)
        return FALSE;
    place_path(view, side, (TsShownPath){task, range});
    return TRUE;
}

void ts_view_close_path(TsView *view, TsSide side)
{
    place_path(view, side, TS_NO_PATH);
}

TsRange ts_view_choose_path_range(TsView *view, TsSide side)
{
    const TsViewSide *own = &view->sides[side];
    if (ts_range_length(own->attention.highlight) > 0)
        return own->attention.highlight;
    return ts_view_has_selection(view, side) ? own->attention.selection : own->range;
}

typedef struct {
    TsSide side;
    TsTrace *trace;
    TsShownPath path;
    TsOptions *options;
    TsPathLane *lane;
} Job;

static void run_job(gpointer data, GCancellable *cancellable)
{
    Job *job = data;
    job->lane = ts_path_lane_new(job->trace, job->path.task, job->path.range, job->options, cancellable);
}

static void finish_job(gpointer owner, gpointer data)
{
    TsView *view = owner;
    Job *job = data;
    view->sides[job->side].path_lane = g_steal_pointer(&job->lane);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static void clear_job(gpointer data)
{
    Job *job = data;
    g_clear_pointer(&job->lane, ts_path_lane_unref);
    g_hash_table_unref(job->options);
    g_object_unref(job->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static gboolean lacks_lane(const TsViewSide *side)
{
    return side->path.task != TS_NO_TASK && !side->path_lane;
}

static Job new_job(TsView *view, TsSide side)
{
    return (Job){.side = side,
                 .trace = g_object_ref(view->sides[side].trace),
                 .path = view->sides[side].path,
                 .options = ts_options_copy(view->options)};
}

void ts_view_request_paths(TsView *view)
{
    static const TsWorkType work = {run_job, finish_job, clear_job, sizeof(Job), .failed = ts_view_fail};
    for (TsSide side = 0; side < TS_N_SIDES && !view->following; side++) {
        if (lacks_lane(&view->sides[side])) {
            const Job job = new_job(view, side);
            ts_work_start(&view->following, &work, &job, view);
        }
    }
}

void ts_view_load_paths(TsView *view, GCancellable *cancellable)
{
    ts_work_cancel(&view->following);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        if (lacks_lane(&view->sides[side])) {
            g_auto(Job) job = new_job(view, side);
            run_job(&job, cancellable);
            finish_job(view, &job);
        }
    }
}
