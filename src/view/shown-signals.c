#include "view/shown-signals.h"

#include "view/view-private.h"

gboolean ts_view_can_show_signals(TsView *view, TsSide side, TsSubject subject)
{
    return ts_view_owner_key(view, side, subject) != NULL;
}

/* NULL if the subject has no row. Free with g_free(). */
static char *dup_key(TsView *view, TsSide side, TsSubject subject)
{
    const char *owner = ts_view_owner_key(view, side, subject);
    return owner ? g_strconcat(owner, "/", TS_SIGNALS_LANE, NULL) : NULL;
}

void ts_view_show_signals(TsView *view, TsSide side, TsSubject subject)
{
    g_autofree char *key = dup_key(view, side, subject);
    if (!key)
        return;
    ts_row_settings_edit(view->settings, key)->shown = TS_CHOICE_UNSET;
    ts_view_set_pinned(view, key, TRUE);
    g_signal_emit_by_name(view, "row-revealed", side, key);
}

void ts_view_close_signals(TsView *view, TsSide side, TsSubject subject)
{
    g_autofree char *key = dup_key(view, side, subject);
    if (!key)
        return;
    const gboolean is_on_everywhere =
        ts_row_settings_get_switch(view->settings, TS_SIGNALS_LANE) == TS_CHOICE_YES;
    ts_row_settings_edit(view->settings, key)->shown = is_on_everywhere ? TS_CHOICE_NO : TS_CHOICE_UNSET;
    ts_view_set_pinned(view, key, FALSE);
}

gboolean ts_view_shows_signals(TsView *view, TsSide side, TsSubject subject)
{
    g_autofree char *key = dup_key(view, side, subject);
    return key && ts_view_find_row(view, MIN(side, ts_view_count_panes(view) - 1), side, key) != TS_NO_ROW;
}
