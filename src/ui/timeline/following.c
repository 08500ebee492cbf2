#include "ui/timeline/following.h"

#include "ui/feedback.h"
#include "view/stepping.h"

#include <glib/gi18n-lib.h>

static const TsTask *need_picked_task(TsLaneArea *area)
{
    const TsTask *task = ts_view_get_picked_task(ts_lane_area_view(area), ts_lane_area_side(area));
    if (!task)
        ts_toast(area, _("Click a task first"));
    return task;
}

void ts_follow_runs(TsLaneArea *area, int direction)
{
    const TsTask *task = need_picked_task(area);
    if (task && !ts_view_step_to_run(ts_lane_area_view(area), ts_lane_area_side(area), direction))
        ts_toast(area, direction > 0 ? _("%s has no later run") : _("%s has no earlier run"), task->name);
}

static void build_walk(GTask *task, gpointer area, gpointer trace, GCancellable *cancellable)
{
    g_task_return_boolean(task, ts_walk(trace, cancellable) != NULL);
}

void ts_follow_prepare(TsLaneArea *area, TsTrace *trace, GAsyncReadyCallback done)
{
    g_autoptr(GTask) building = g_task_new(NULL, NULL, done, g_object_ref(area));
    g_task_set_task_data(building, g_object_ref(trace), g_object_unref);
    g_task_run_in_thread(building, build_walk);
}

static void on_walk_built(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(TsLaneArea) area = data;
    if (gtk_widget_get_mapped(GTK_WIDGET(area)))
        ts_follow_waker(area);
}

void ts_follow_waker(TsLaneArea *area)
{
    TsView *view = ts_lane_area_view(area);
    const TsSide side = ts_lane_area_side(area);
    const TsTask *task = need_picked_task(area);
    if (!task)
        return;
    TsTrace *trace = ts_view_get_trace(view, side);
    const TsWalk *walk = ts_walk_peek(trace);
    if (!walk) {
        ts_follow_prepare(area, trace, on_walk_built);
        return;
    }
    const TsWakeup *wakeup = ts_view_step_to_waker(view, side, walk);
    if (!wakeup) {
        ts_toast(area, _("The trace has no earlier wake-up of %s"), task->name);
        return;
    }
    g_autofree char *description = ts_walk_describe(walk, wakeup);
    ts_toast(area, "%s: %s", task->name, description);
}
