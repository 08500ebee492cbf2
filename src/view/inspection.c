#include "view/inspection.h"

#include "view/view-private.h"

static gboolean names_something(const TsTarget *target)
{
    return target->cpu != TS_NO_CPU || target->task != TS_NO_TASK || target->event != TS_NO_EVENT ||
           target->lane || target->process || target->cgroup;
}

const TsInspected *ts_view_get_inspected(TsView *view)
{
    return view->has_inspected ? &view->inspected : NULL;
}

gboolean ts_is_same_target(const TsTarget *a, const TsTarget *b)
{
    return ts_is_same_range(a->range, b->range) && a->cpu == b->cpu && a->task == b->task &&
           a->event == b->event && g_strcmp0(a->lane, b->lane) == 0 && a->process == b->process &&
           g_strcmp0(a->cgroup, b->cgroup) == 0;
}

void ts_view_inspect(TsView *view, TsSide side, const TsTarget *target)
{
    const gboolean had_one = view->has_inspected;
    view->has_inspected = target && names_something(target);
    if (view->has_inspected) {
        view->inspected = (TsInspected){.side = side, .target = *target};
        /* A lane's own name goes when the options change. */
        view->inspected.target.lane = g_intern_string(target->lane);
    }
    if (had_one || view->has_inspected)
        ts_view_emit(view, TS_CHANGED_INSPECTED);
}

gboolean ts_view_find_inspected_wait(TsView *view, TsSide side, guint *task, gint64 *time)
{
    const TsInspected *inspected = ts_view_get_inspected(view);
    if (!inspected || inspected->side != side || inspected->target.task == TS_NO_TASK ||
        inspected->target.lane || inspected->target.range.begin == TS_NO_TIME)
        return FALSE;
    const TsRange range = inspected->target.range;
    const TsRange selection = ts_view_get_selection(view, side);
    if (ts_view_has_selection(view, side) && (range.end < selection.begin || range.begin > selection.end))
        return FALSE;
    *task = inspected->target.task;
    *time = range.begin + ts_range_length(range) / 2;
    const TsSpans *states = &ts_trace_schedule(view->sides[side].trace)->tasks[*task]->states;
    const guint span = ts_spans_at(states, *time);
    const gboolean is_within = span != TS_NO_SPAN && states->times[span] <= range.begin;
    /* A task that is woken while it still runs has a wait within its run, whose target names the wake-up. */
    if (is_within && ts_span_is_running(states->values[span]) && states->times[span + 1] >= range.end &&
        inspected->target.event == TS_NO_EVENT)
        *time = states->times[span];
    else if (is_within && ts_span_is_asleep(states->values[span]))
        *time = states->times[span + 1];
    return TRUE;
}

/* Of slices that begin together, the outermost that ends with the target. */
static guint find_slice(const TsSlices *slices, const TsTarget *target)
{
    guint found = TS_NO_SPAN;
    for (guint i = ts_slices_seek(slices, target->range.begin);
         i < slices->n && slices->items[i].begin == target->range.begin; i++) {
        if (target->event != TS_NO_EVENT && slices->items[i].event == target->event)
            return i;
        if (found == TS_NO_SPAN && slices->items[i].end == target->range.end)
            found = i;
    }
    return found;
}

static guint find_instant(const TsInstants *instants, const TsTarget *target)
{
    guint found = TS_NO_SPAN;
    for (guint i = ts_instants_seek(instants, target->range.begin);
         i < instants->n && instants->items[i].time == target->range.begin; i++)
        if (found == TS_NO_SPAN || instants->items[i].event == target->event)
            found = i;
    return found;
}

guint ts_lane_find_item(const TsLane *lane, const TsTarget *target)
{
    if (target->range.begin == TS_NO_TIME)
        return TS_NO_SPAN;
    return lane->slices     ? find_slice(lane->slices, target)
           : lane->instants ? find_instant(lane->instants, target)
                            : TS_NO_SPAN;
}
