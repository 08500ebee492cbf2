#include "view/history.h"

#include "view/view-private.h"

#define MOST_PLACES 200

typedef struct {
    struct {
        TsRange range;
        TsAttention attention;
        guint picked;
        guint promoted;
        TsShownPath path;
        double scroll;
    } sides[TS_N_SIDES];
    gboolean is_linked;
    gboolean has_inspected;
    TsInspected inspected;
} Place;

static Place present_place(TsView *view)
{
    Place place = {
        .is_linked = view->is_linked, .has_inspected = view->has_inspected, .inspected = view->inspected};
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        const TsViewSide *own = &view->sides[side];
        place.sides[side].range = own->range;
        place.sides[side].attention = own->attention;
        place.sides[side].picked = own->picked;
        place.sides[side].promoted = own->promoted;
        place.sides[side].path = own->path;
        if (side < ts_view_count_panes(view))
            place.sides[side].scroll = view->requested[side].top - ts_view_get_fixed_height(view, side);
    }
    return place;
}

/* Whether going from one to the other would show no change. */
static gboolean is_same_place(const Place *a, const Place *b)
{
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (!ts_is_same_range(a->sides[side].range, b->sides[side].range) ||
            a->sides[side].picked != b->sides[side].picked)
            return FALSE;
    return a->has_inspected == b->has_inspected &&
           (!a->has_inspected || (a->inspected.side == b->inspected.side &&
                                  ts_is_same_target(&a->inspected.target, &b->inspected.target)));
}

static GQueue *trail_of(TsView *view, int direction)
{
    return direction < 0 ? &view->places_behind : &view->places_ahead;
}

static void leave_place(TsView *view, GQueue *trail)
{
    const Place place = present_place(view);
    if (!g_queue_is_empty(trail) && is_same_place(g_queue_peek_tail(trail), &place))
        g_free(g_queue_pop_tail(trail));
    g_queue_push_tail(trail, g_memdup2(&place, sizeof place));
    if (trail->length > MOST_PLACES)
        g_free(g_queue_pop_head(trail));
}

void ts_view_forget_places(TsView *view)
{
    g_queue_clear_full(&view->places_behind, g_free);
    g_queue_clear_full(&view->places_ahead, g_free);
    view->has_inspected = FALSE;
}

void ts_view_begin_jump(TsView *view)
{
    ts_view_begin_change(view);
    /* A jump that is made of jumps is one. */
    if (view->untold & TS_CHANGED_HISTORY)
        return;
    leave_place(view, &view->places_behind);
    g_queue_clear_full(&view->places_ahead, g_free);
    ts_view_emit(view, TS_CHANGED_HISTORY);
}

/* The nearest place on the trail that differs from the present one, or NULL. */
static GList *find_next(TsView *view, int direction)
{
    const Place present = present_place(view);
    GList *link = trail_of(view, direction)->tail;
    return link && is_same_place(link->data, &present) ? link->prev : link;
}

gboolean ts_view_can_retrace(TsView *view, int direction)
{
    return find_next(view, direction) != NULL;
}

static void return_to(TsView *view, const Place *place)
{
    if (place->is_linked != view->is_linked)
        ts_view_set_linked(view, place->is_linked);
    ts_view_set_ranges(view, (const TsRange[]){place->sides[TS_SIDE_A].range, place->sides[TS_SIDE_B].range});
    /* B first, so that A has the last word while they are linked. */
    for (TsSide side = ts_view_count_sides(view); side-- > 0;) {
        const TsShownPath path = place->sides[side].path;
        ts_view_set_attention(view, side, place->sides[side].attention);
        if (path.task == TS_NO_TASK)
            ts_view_close_path(view, side);
        else
            ts_view_show_path(view, side, path.task, path.range);
    }
    for (TsSide side = 0; side < ts_view_count_sides(view); side++)
        ts_view_restore_pick(view, side, place->sides[side].picked, place->sides[side].promoted);
    ts_view_inspect(view, place->inspected.side, place->has_inspected ? &place->inspected.target : NULL);
}

gboolean ts_view_retrace(TsView *view, int direction, double scrolls[TS_N_SIDES])
{
    const GList *next = find_next(view, direction);
    if (!next)
        return FALSE;
    GQueue *trail = trail_of(view, direction);
    while (trail->tail != next)
        g_free(g_queue_pop_tail(trail));
    g_autofree Place *place = g_queue_pop_tail(trail);
    leave_place(view, trail_of(view, -direction));
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        scrolls[side] = place->sides[side].scroll;
    ts_view_begin_change(view);
    return_to(view, place);
    ts_view_emit(view, TS_CHANGED_HISTORY);
    ts_view_end_change(view, NULL);
    return TRUE;
}
