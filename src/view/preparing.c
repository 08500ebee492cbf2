#include "view/preparing.h"

#include "base/work.h"
#include "view/view-private.h"

#define PATIENCE_MS 60

typedef struct {
    TsCatalogue *catalogues[TS_N_SIDES]; /* NULL for a side that is not open */
} Job;

static Job new_job(TsView *view)
{
    Job job = {0};
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        job.catalogues[side] = ts_catalogue_ref(view->sides[side].catalogue);
    return job;
}

static void clear_job(gpointer data)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        g_clear_pointer(&((Job *)data)->catalogues[side], ts_catalogue_unref);
}

static void build_outlines(gpointer data, GCancellable *cancellable)
{
    const Job *job = data;
    for (TsSide side = 0; side < TS_N_SIDES && job->catalogues[side]; side++)
        ts_trace_layer(ts_catalogue_trace(job->catalogues[side]), &ts_outline_layer, cancellable);
}

static void list_owner(TsCatalogue *catalogue, TsSubject owner, GCancellable *cancellable)
{
    const GPtrArray *lanes = ts_catalogue_list(catalogue, owner, cancellable);
    if (!lanes || ts_trace_is_slow(ts_catalogue_trace(catalogue)))
        return;
    TS_FOR_EACH_POINTER (TsLane, lane, lanes)
        if (lane->is_default)
            ts_catalogue_load(catalogue, lane, cancellable);
}

static void list_lanes(gpointer data, GCancellable *cancellable)
{
    const Job *job = data;
    build_outlines(data, cancellable);
    for (TsSide side = 0; side < TS_N_SIDES && job->catalogues[side]; side++) {
        TsCatalogue *catalogue = job->catalogues[side];
        list_owner(catalogue, TS_TRACE_SUBJECT, cancellable);
        for (guint cpu = 0; cpu < ts_trace_schedule(ts_catalogue_trace(catalogue))->n_cpus; cpu++)
            list_owner(catalogue, ts_cpu_subject(cpu), cancellable);
    }
}

void ts_view_stop_preparing(TsView *view)
{
    ts_work_cancel(&view->outlining);
    g_clear_handle_id(&view->patience, g_source_remove);
}

static void on_patience_over(gpointer view)
{
    TS_VIEW(view)->patience = 0;
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static void on_outlined(gpointer view, gpointer data)
{
    TS_VIEW(view)->patience = g_timeout_add_once(PATIENCE_MS, on_patience_over, view);
}

static void on_listed(gpointer view, gpointer data)
{
    ts_view_stop_preparing(view);
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static void on_failed(gpointer view, gpointer data, const char *message)
{
    ts_view_stop_preparing(view);
    ts_work_cancel(&TS_VIEW(view)->loading);
    ts_view_fail(view, data, message);
}

void ts_view_prepare(TsView *view)
{
    static const TsWorkType outlining = {build_outlines, on_outlined,         clear_job,
                                         sizeof(Job),    .failed = on_failed, .turn = TS_TURN_FIRST};
    static const TsWorkType listing = {list_lanes,  on_listed,           clear_job,
                                       sizeof(Job), .failed = on_failed, .turn = TS_TURN_FIRST};
    if (!ts_view_is_preparing(view)) {
        const Job job = new_job(view);
        ts_work_start(&view->outlining, &outlining, &job, view);
    }
    if (!view->loading) {
        const Job job = new_job(view);
        ts_work_start(&view->loading, &listing, &job, view);
    }
}

gboolean ts_view_is_preparing(TsView *view)
{
    return view->outlining || view->patience;
}

void ts_view_foresee_room(TsView *view, int height)
{
    if (view->room != height)
        g_clear_pointer(&view->layout, ts_layout_free);
    view->room = height;
}

void ts_view_fail(gpointer view, gpointer data, const char *message)
{
    ts_view_begin_change(view);
    ts_view_emit(view, TS_CHANGED_ROWS);
    TS_VIEW(view)->failure = g_strdup(message);
    ts_view_end_change(view, NULL);
}

const char *ts_view_get_failure(TsView *view)
{
    return view->failure;
}
