#include "view/targets.h"

#include "analyses/cycles/cycles.h"
#include "view/history.h"
#include "view/view-private.h"

/* A step keeps the zoom while its target takes at least this share of the visible range. */
#define MIN_VISIBLE_SHARE 0.002

/* NULL for the trace itself, and while there are no rows yet. */
static const char *owner_key_of(TsView *view, TsSide side, const TsTarget *target)
{
    return ts_view_owner_key(view, side, (TsSubject){.cpu = target->cpu, .task = target->task});
}

/* Opens the list that has the row of a process or a cgroup, and returns that row's key; else NULL. */
static const char *uncover_group(TsView *view, TsSide side, const TsTarget *target)
{
    const TsOutline *outline = ts_view_layout(view)->outlines[side];
    const TsGroup *group = outline ? ts_outline_group_of(outline, target) : NULL;
    if (!group)
        return NULL;
    const char *list = target->cgroup ? TS_CGROUPS_KEY : TS_TASKS_KEY;
    ts_view_set_hidden(view, list, FALSE);
    ts_view_set_expanded(view, list, TRUE);
    ts_view_set_hidden(view, group->caption.key, FALSE);
    return group->caption.key;
}

/* Returns the key of the row that the target is in, or NULL. Free with g_free(). */
static char *open_lane(TsView *view, TsSide side, const TsTarget *target)
{
    if (g_strcmp0(target->lane, TS_PATH_LANE) == 0 && target->task != TS_NO_TASK &&
        ts_view_show_path(view, side, target->task, target->range))
        return g_strdup(TS_PATH_KEY);
    if (g_strcmp0(target->lane, TS_CYCLES_LANE) == 0 && target->range.begin != TS_NO_TIME)
        ts_view_show_path(view, side, target->task, target->range);
    const char *owner = target->process || target->cgroup ? uncover_group(view, side, target)
                                                          : owner_key_of(view, side, target);
    char *key = owner && target->lane ? g_strconcat(owner, "/", target->lane, NULL)
                                      : g_strdup(owner ? owner : target->lane);
    if (owner && target->lane)
        ts_view_set_expanded(view, owner, TRUE);
    if (target->lane)
        ts_view_set_hidden(view, key, FALSE);
    return key;
}

void ts_view_show_target(TsView *view, TsSide side, const TsTarget *target, gpointer origin)
{
    ts_view_begin_jump(view);
    ts_view_inspect(view, side, target);
    if (target->range.begin != TS_NO_TIME) {
        ts_view_frame(view, side, target->range);
        ts_view_set_highlight(view, side, target->range);
    }
    if (target->task != TS_NO_TASK)
        ts_view_pick(view, side, target->task);
    g_autofree char *key = open_lane(view, side, target);
    ts_view_end_change(view, origin);
    if (key)
        g_signal_emit_by_name(view, "row-revealed", side, key);
}

void ts_view_step_to(TsView *view, TsSide side, const TsTarget *target, gpointer origin)
{
    const TsRange range = target->range;
    const TsRange visible = ts_view_get_range(view, side);
    const gint64 middle = range.begin + ts_range_length(range) / 2;
    const double share = (double)ts_range_length(range) / (double)ts_range_length(visible);
    ts_view_begin_jump(view);
    ts_view_inspect(view, side, target);
    if (share > 0 && (share < MIN_VISIBLE_SHARE || share > 1))
        ts_view_frame(view, side, range);
    else if (range.begin < visible.begin || range.end > visible.end)
        ts_view_frame(view, side, (TsRange){middle, middle});
    ts_view_set_highlight(view, side, range);
    ts_view_pick(view, side, target->task);
    ts_view_end_change(view, origin);
    /* An event is marked on its CPU's row, which is no help out of sight. */
    const char *key = target->task == TS_NO_TASK ? owner_key_of(view, side, target) : NULL;
    if (key)
        g_signal_emit_by_name(view, "row-revealed", side, key);
}

/* Unlinking keeps the user's alignment, and one zoom keeps the two lengths comparable. */
static void show_both(TsView *view, const TsTarget *targets)
{
    if (view->is_linked)
        ts_view_set_linked(view, FALSE);
    TsRange widest = {0}; /* from its target's start */
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        ts_view_show_target(view, side, &targets[side], NULL);
        if (ts_range_length(view->sides[side].range) > ts_range_length(widest))
            widest = ts_range_shift(view->sides[side].range, -targets[side].range.begin);
    }
    /* Both tasks stand below the CPUs, even if one was in sight further down, so that their rows match. */
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        ts_view_restore_pick(view, side, view->sides[side].picked, view->sides[side].picked);
    ts_view_set_ranges(view, (const TsRange[]){ts_range_shift(widest, targets[TS_SIDE_A].range.begin),
                                               ts_range_shift(widest, targets[TS_SIDE_B].range.begin)});
}

void ts_view_show_targets(TsView *view, const TsTarget targets[TS_N_SIDES], gpointer origin)
{
    const gboolean is_in_a = targets[TS_SIDE_A].range.begin != TS_NO_TIME;
    const gboolean is_in_b = targets[TS_SIDE_B].range.begin != TS_NO_TIME;
    const TsSide side = !is_in_a && (is_in_b || targets[TS_SIDE_B].task != TS_NO_TASK) ? TS_SIDE_B : TS_SIDE_A;
    ts_view_begin_jump(view);
    if (is_in_a && is_in_b)
        show_both(view, targets);
    else
        ts_view_show_target(view, side, &targets[side], NULL);
    /* A change is no one thing. */
    ts_view_inspect(view, side, NULL);
    ts_view_end_change(view, origin);
}
