#include "view/stepping.h"

#include "analyses/waits/wait-selection.h"
#include "view/history.h"
#include "view/targets.h"
#include "view/view-private.h"

#define PAN_SHARE 0.1
#define STEPS_IN_SIGHT 100

gboolean ts_view_get_emphasis_in_sight(TsView *view, TsSide side, TsRange *emphasis)
{
    const TsRange visible = ts_view_get_range(view, side);
    return ts_view_get_emphasis(view, side, emphasis) && emphasis->end >= visible.begin &&
           emphasis->begin <= visible.end;
}

TsRange ts_view_find_place(TsView *view, TsSide side, gint64 pointer)
{
    const gint64 time = pointer != TS_NO_TIME ? pointer : ts_range_at(ts_view_get_range(view, side), 0.5);
    TsRange emphasis;
    return ts_view_get_emphasis_in_sight(view, side, &emphasis) ? emphasis : (TsRange){time, time};
}

/* Under one ruler, the other side may have an emphasis of its own in sight. */
static TsRange include_other_side(TsView *view, TsSide side, TsRange emphasis)
{
    TsRange other;
    if (!ts_view_shares_ruler(view) || !ts_view_get_emphasis_in_sight(view, ts_other_side(side), &other))
        return emphasis;
    other = ts_range_shift(other, -ts_view_shift_from(view, side));
    return (TsRange){MIN(emphasis.begin, other.begin), MAX(emphasis.end, other.end)};
}

void ts_view_fit(TsView *view, TsSide side)
{
    const TsRange before = ts_view_get_range(view, side);
    TsRange emphasis;
    if (ts_view_get_emphasis(view, side, &emphasis) && emphasis.begin < emphasis.end)
        ts_view_frame(view, side, include_other_side(view, side, emphasis));
    if (ts_is_same_range(before, ts_view_get_range(view, side)))
        ts_view_show_all(view, side);
}

void ts_view_step_range(TsView *view, TsSide side, int direction)
{
    ts_view_pan(view, side, direction * PAN_SHARE);
}

static gint64 step_from(TsView *view, TsSide side, gint64 time, int direction)
{
    const TsRange visible = ts_view_get_range(view, side);
    const TsRange bounds = ts_view_get_bounds(view, side);
    time += direction * MAX(ts_range_length(visible) / STEPS_IN_SIGHT, 1);
    if (time < visible.begin || time > visible.end)
        ts_view_step_range(view, side, direction);
    return CLAMP(time, bounds.begin, bounds.end);
}

void ts_view_step_cursor(TsView *view, TsSide side, TsRange place, int direction)
{
    ts_view_set_cursor(view, side, step_from(view, side, direction > 0 ? place.end : place.begin, direction));
}

/* The end at the cursor stays, as in text. */
void ts_view_step_selection(TsView *view, TsSide side, TsRange place, int direction)
{
    if (place.begin == place.end)
        ts_view_set_cursor(view, side, place.begin);
    if (ts_view_get_cursor(view, side) == place.end)
        place.begin = step_from(view, side, place.begin, direction);
    else
        place.end = step_from(view, side, place.end, direction);
    ts_view_set_selection(view, side, place);
}

gboolean ts_view_step_to_marker(TsView *view, TsSide side, int direction)
{
    const GArray *markers = ts_view_get_markers(view, side);
    const TsRange visible = ts_view_get_range(view, side);
    TsRange from;
    const gboolean has_start = ts_view_get_emphasis(view, side, &from);
    for (guint i = 0; i < markers->len; i++) {
        const gint64 time = g_array_index(markers, TsMarker, direction > 0 ? i : markers->len - 1 - i).time;
        if (has_start && (direction > 0 ? time <= from.begin : time >= from.begin))
            continue;
        ts_view_begin_jump(view);
        if (time < visible.begin || time > visible.end)
            ts_view_frame(view, side, (TsRange){time, time});
        ts_view_set_cursor(view, side, time);
        ts_view_end_change(view, NULL);
        return TRUE;
    }
    return FALSE;
}

/* The emphasis's start; without one, the edge of the visible range from which all of it lies ahead. */
static gint64 starting_time(TsView *view, TsSide side, int direction)
{
    TsRange range;
    if (ts_view_get_emphasis(view, side, &range))
        return range.begin;
    range = ts_view_get_range(view, side);
    return direction > 0 ? range.begin - 1 : range.end;
}

gboolean ts_view_step_to_run(TsView *view, TsSide side, int direction)
{
    const TsTask *task = ts_view_get_picked_task(view, side);
    const gint64 time = starting_time(view, side, direction);
    const guint run = direction > 0 ? ts_task_next_run(task, time) : ts_task_previous_run(task, time);
    if (run == TS_NO_SPAN)
        return FALSE;
    TsTarget target = TS_ROW_TARGET(task->states.values[run].ref, task->index, NULL);
    target.range = (TsRange){task->states.times[run], task->states.times[run + 1]};
    ts_view_step_to(view, side, &target, NULL);
    return TRUE;
}

/* The hop after the one that is shown, else the task's own last wake-up. */
static const TsWakeup *find_wakeup(const TsWalk *walk, const TsSchedule *schedule, guint task, gint64 time)
{
    for (guint i = ts_schedule_seek_wakeup(schedule, time);
         i < schedule->n_wakeups && schedule->wakeups[i].time == time; i++)
        if (ts_walk_waker(walk, &schedule->wakeups[i]).task == task)
            return ts_walk_back(walk, &schedule->wakeups[i]);
    return ts_walk_wakeup_before(walk, task, time);
}

const TsWakeup *ts_view_step_to_waker(TsView *view, TsSide side, const TsWalk *walk)
{
    const TsViewSide *own = &view->sides[side];
    const TsWakeup *wakeup =
        find_wakeup(walk, ts_trace_schedule(own->trace), own->picked, starting_time(view, side, -1));
    if (!wakeup)
        return NULL;
    const TsWaker waker = ts_walk_waker(walk, wakeup);
    const TsWait wait = ts_wait_of_wakeup(wakeup);
    const TsTarget shown = ts_wait_target(&wait);
    TsTarget step = shown;
    step.task = waker.kind == TS_WAKER_TASK ? waker.task : own->picked;
    ts_view_begin_jump(view);
    ts_view_step_to(view, side, &step, NULL);
    ts_view_inspect(view, side, &shown);
    ts_view_end_change(view, NULL);
    return wakeup;
}
