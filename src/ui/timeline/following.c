#include "ui/timeline/following.h"

#include "analyses/waits/walk.h"

#include <glib/gi18n-lib.h>

static const TsTask *need_picked_task(TsSession *session, TsSide side)
{
    const guint task = ts_session_picked_task(session, side);
    if (task != TS_NO_TASK)
        return ts_trace_schedule(ts_session_trace(session, side))->tasks[task];
    ts_session_toast(session, _("Click a task first"));
    return NULL;
}

/* The selection's start; without one, the edge of the visible range from which all of it lies ahead. */
static gint64 starting_time(TsView *view, TsSide side, int direction)
{
    TsRange range;
    if (ts_view_get_selection(view, side, &range))
        return range.begin;
    range = ts_view_get_range(view, side);
    return direction > 0 ? range.begin - 1 : range.end;
}

void ts_follow_runs(TsLaneArea *area, int direction)
{
    TsSession *session = ts_lane_area_session(area);
    const TsSide side = ts_lane_area_side(area);
    const TsTask *task = need_picked_task(session, side);
    if (!task)
        return;
    const gint64 time = starting_time(ts_session_view(session), side, direction);
    const guint run = direction > 0 ? ts_task_next_run(task, time) : ts_task_previous_run(task, time);
    if (run == TS_NO_SPAN) {
        ts_session_toast(session, direction > 0 ? _("%s has no later run") : _("%s has no earlier run"),
                         task->name);
        return;
    }
    TsTarget target = TS_NO_TARGET;
    target.range.begin = task->states.times[run];
    target.range.end = task->states.times[run + 1];
    target.task = task->index;
    ts_session_step_to(session, side, &target);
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

/* The hop after the one that is shown, else the task's own last wake-up. */
static const TsWakeup *find_wakeup(TsLaneArea *area, const TsWalk *walk, const TsSchedule *schedule, guint task)
{
    const gint64 time = starting_time(ts_lane_area_frame(area).view, ts_lane_area_side(area), -1);
    for (guint i = ts_schedule_seek_wakeup(schedule, time); i < schedule->n_wakeups; i++) {
        const TsWakeup *shown = &schedule->wakeups[i];
        if (shown->time != time)
            break;
        if (ts_walk_waker(walk, shown).task == task)
            return ts_walk_back(walk, shown);
    }
    return ts_walk_wakeup_before(walk, task, time);
}

void ts_follow_waker(TsLaneArea *area)
{
    TsSession *session = ts_lane_area_session(area);
    const TsSide side = ts_lane_area_side(area);
    const TsTask *task = need_picked_task(session, side);
    if (!task)
        return;
    TsTrace *trace = ts_session_trace(session, side);
    const TsWalk *walk = ts_walk_peek(trace);
    if (!walk) {
        ts_follow_prepare(area, trace, on_walk_built);
        return;
    }
    const TsWakeup *wakeup = find_wakeup(area, walk, ts_trace_schedule(trace), task->index);
    if (!wakeup) {
        ts_session_toast(session, _("The trace has no earlier wake-up of %s"), task->name);
        return;
    }
    const TsWaker waker = ts_walk_waker(walk, wakeup);
    TsTarget target = TS_NO_TARGET;
    target.range.begin = wakeup->time;
    target.range.end = wakeup->time + wakeup->latency;
    target.task = waker.kind == TS_WAKER_TASK ? waker.task : task->index;
    ts_session_step_to(session, side, &target);
    g_autofree char *description = ts_walk_describe(walk, wakeup);
    ts_session_toast(session, "%s: %s", task->name, description);
}
