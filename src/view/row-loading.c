/* Gets what the rows lack, in stages so that the CPUs show first: the outline, lists of lanes, their data,
 * and last the tasks' throttles and the CPUs' fine digests. */
#include "view/view-private.h"

#include "base/work.h"
#include "view/cpu-digests.h"
#include "view/throttle-tracks.h"

typedef struct {
    TsCatalogue *catalogue; /* keeps the trace and the lanes alive */
    gboolean wants_outline;
    gboolean wants_throttles;
    gboolean wants_digests;
    GArray *owners;   /* to list */
    GPtrArray *lanes; /* to load */
    guint task;       /* whose runs are wanted, or TS_NO_TASK */
    TsTaskRuns *runs;
} Work;

typedef struct {
    guint n_sides;
    Work sides[TS_N_SIDES];
} Job;

static void clear_job(gpointer data)
{
    Job *job = data;
    for (TsSide side = 0; side < job->n_sides; side++) {
        Work *work = &job->sides[side];
        g_array_unref(work->owners);
        g_ptr_array_unref(work->lanes);
        g_clear_pointer(&work->runs, ts_task_runs_unref);
        ts_catalogue_unref(work->catalogue);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static Job new_job(TsView *view)
{
    const TsLayout *layout = ts_view_layout(view);
    Job job = {.n_sides = ts_view_count_sides(view)};
    for (TsSide side = 0; side < job.n_sides; side++) {
        const TsViewSide *state = &view->sides[side];
        job.sides[side] = (Work){.catalogue = ts_catalogue_ref(state->catalogue),
                                 .wants_outline = layout->outlines[side] == NULL,
                                 .owners = g_array_copy(layout->unlisted[side]),
                                 .lanes = g_ptr_array_new(),
                                 .task = state->picked_runs ? TS_NO_TASK : state->picked};
    }
    return job;
}

static void want_lane(Work *work, TsLane *lane)
{
    if (lane && !ts_lane_is_loaded(lane))
        g_ptr_array_add(work->lanes, lane);
}

static void want_rows(Job *job, TsView *view, guint pane, double top, double bottom)
{
    const TsRow *row;
    for (guint i = ts_view_row_at(view, pane, MAX(top, 0));
         (row = ts_view_get_row(view, pane, i)) && row->y < bottom; i++) {
        job->sides[row->side].wants_throttles |=
            row->kind == TS_ROW_TASK &&
            !ts_trace_peek_layer(ts_view_get_trace(view, row->side), &ts_throttle_tracks_layer);
        job->sides[row->side].wants_digests |=
            row->kind == TS_ROW_CPU && ts_lacks_fine_digest(ts_view_get_trace(view, row->side), row->owner.cpu);
        want_lane(&job->sides[row->side], row->lane);
        want_lane(&job->sides[ts_other_side(row->side)], row->twin);
    }
}

static gboolean has_listing(const Work *work)
{
    return work->wants_outline || work->owners->len > 0 || work->task != TS_NO_TASK;
}

static gboolean has_work(const Job *job)
{
    for (TsSide side = 0; side < job->n_sides; side++)
        if (has_listing(&job->sides[side]) || job->sides[side].lanes->len > 0 ||
            job->sides[side].wants_throttles || job->sides[side].wants_digests)
            return TRUE;
    return FALSE;
}

static void run_job(gpointer data, GCancellable *cancellable)
{
    Job *job = data;
    for (TsSide side = 0; side < job->n_sides; side++) {
        Work *work = &job->sides[side];
        TsTrace *trace = ts_catalogue_trace(work->catalogue);
        if (work->wants_outline)
            ts_trace_layer(trace, &ts_outline_layer, cancellable);
        if (work->task != TS_NO_TASK)
            work->runs = ts_task_runs_new(trace, work->task);
        for (guint i = 0; i < work->owners->len && !g_cancellable_is_cancelled(cancellable); i++)
            ts_catalogue_list(work->catalogue, g_array_index(work->owners, TsSubject, i), cancellable);
        for (guint i = 0;
             !has_listing(work) && i < work->lanes->len && !g_cancellable_is_cancelled(cancellable); i++)
            ts_catalogue_load(work->catalogue, work->lanes->pdata[i], cancellable);
        if (has_listing(work) || work->lanes->len > 0)
            continue;
        if (work->wants_digests)
            ts_trace_layer(trace, &ts_fine_digests_layer, cancellable);
        if (work->wants_throttles)
            ts_trace_layer(trace, &ts_throttle_tracks_layer, cancellable);
    }
}

static void finish_job(gpointer owner, gpointer data)
{
    TsView *view = owner;
    Job *job = data;
    for (TsSide side = 0; side < job->n_sides; side++) {
        Work *work = &job->sides[side];
        TsViewSide *state = &view->sides[side];
        if (state->catalogue == work->catalogue && state->picked == work->task && !state->picked_runs)
            state->picked_runs = g_steal_pointer(&work->runs);
    }
    ts_view_emit(view, TS_CHANGED_ROWS);
}

void ts_view_request_rows(TsView *view, guint pane, double top, double bottom)
{
    static const TsWorkType loading = {run_job, finish_job, clear_job, sizeof(Job), .failed = ts_view_fail};
    view->requested[pane].top = top;
    view->requested[pane].bottom = bottom;
    if (view->failure)
        return;
    ts_view_request_paths(view);
    ts_view_request_culprits(view);
    if (view->loading)
        return;
    Job job = new_job(view);
    want_rows(&job, view, pane, top, bottom);
    if (has_work(&job))
        ts_work_start(&view->loading, &loading, &job, view);
    else
        clear_job(&job);
}

gboolean ts_view_is_loading(TsView *view)
{
    return view->loading || view->following || view->blaming;
}

gboolean ts_view_load(TsView *view, GCancellable *cancellable)
{
    /* Another view may have loaded lanes since these rows were laid out. */
    ts_view_emit(view, TS_CHANGED_ROWS);
    ts_view_load_paths(view, cancellable);
    ts_view_load_culprits(view, cancellable);
    while (!g_cancellable_is_cancelled(cancellable)) {
        g_auto(Job) job = new_job(view);
        for (guint pane = 0; pane < ts_view_count_panes(view); pane++)
            want_rows(&job, view, pane, 0, G_MAXINT);
        if (!has_work(&job))
            return TRUE;
        run_job(&job, cancellable);
        finish_job(view, &job);
    }
    return FALSE;
}
