/* The switches that turn a kind of lane on or off under every owner. */
#include "view/view-private.h"

enum {
    ON_SOMEWHERE = 1 << 0,
    OFF_SOMEWHERE = 1 << 1,
};

gboolean ts_lane_is_known_empty(const TsLane *lane)
{
    if (!ts_lane_is_loaded(lane) || lane->kind == TS_LANE_OVERLAY)
        return FALSE;
    return lane->kind == TS_LANE_CURVES ? !lane->curves || lane->curves->len == 0
                                        : lane->slices && lane->slices->n == 0;
}

gboolean ts_view_lane_is_on(TsView *view, const TsLane *lane)
{
    /* Beside another trace, an empty lane tells something. One that was seen loading keeps its place too, or
     * the rows below it would jump. */
    const gboolean keeps_place =
        view->room > 0 && ts_trace_is_slow(lane->trace) && lane->owner.task == TS_NO_TASK;
    const gboolean is_idle = ts_view_count_sides(view) == 1 && ts_lane_is_known_empty(lane) && !keeps_place;
    return ts_choice_or(ts_row_settings_get_switch(view->settings, lane->name),
                        lane->is_default && !is_idle && !view->settings->omits_defaults);
}

static guint find_uses(const TsLayout *layout, const TsLane *lane)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(layout->lane_uses, lane->name));
}

void ts_layout_note_lane(TsLayout *layout, const TsLane *lane, gboolean is_on)
{
    const guint uses = find_uses(layout, lane) | (is_on ? ON_SOMEWHERE : OFF_SOMEWHERE);
    g_hash_table_insert(layout->lane_uses, lane->name, GUINT_TO_POINTER(uses));
}

static TsLaneSwitch describe_switch(TsView *view, const TsLane *lane)
{
    const guint uses = find_uses(ts_view_layout(view), lane);
    return (TsLaneSwitch){.name = lane->name,
                          .title = lane->title,
                          .topic = lane->topic,
                          .is_shown = uses ? (uses & ON_SOMEWHERE) != 0 : ts_view_lane_is_on(view, lane),
                          .is_mixed = uses == (ON_SOMEWHERE | OFF_SOMEWHERE)};
}

GArray *ts_view_list_switches(TsView *view)
{
    GArray *switches = TS_ARRAY_OF(TsLaneSwitch);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        g_autoptr(GPtrArray) lanes = ts_catalogue_all(view->sides[side].catalogue);
        TS_FOR_EACH_POINTER (const TsLane, lane, lanes) {
            if (!g_hash_table_add(names, lane->name))
                continue;
            const TsLaneSwitch entry = describe_switch(view, lane);
            g_array_append_val(switches, entry);
        }
    }
    return switches;
}

static void drop_exception(TsView *view, TsSide side, const TsLane *lane, gboolean is_shown)
{
    const char *owner = ts_view_owner_key(view, side, lane->owner);
    g_autofree char *key = owner ? g_strconcat(owner, "/", lane->name, NULL) : g_strdup(lane->name);
    ts_row_settings_edit(view->settings, key)->shown = TS_CHOICE_UNSET;
    if (!is_shown)
        ts_row_settings_pin(view->settings, key, FALSE);
}

void ts_view_switch_lanes(TsView *view, const char *name, gboolean is_shown)
{
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        g_autoptr(GPtrArray) lanes = ts_catalogue_all(view->sides[side].catalogue);
        TS_FOR_EACH_POINTER (const TsLane, lane, lanes)
            if (g_str_equal(lane->name, name))
                drop_exception(view, side, lane, is_shown);
    }
    ts_row_settings_switch(view->settings, name, is_shown);
    ts_view_emit(view, TS_CHANGED_ROWS);
}
