#include "view/view-runs.h"

#include "view/view-private.h"

GPtrArray *ts_view_get_runs(TsView *view, TsSide side)
{
    return view->sides[side].runs;
}

void ts_view_set_runs(TsView *view, TsSide side, GPtrArray *runs)
{
    if (runs == view->sides[side].runs)
        return;
    g_clear_pointer(&view->sides[side].runs, g_ptr_array_unref);
    view->sides[side].runs = runs ? g_ptr_array_ref(runs) : NULL;
    ts_view_emit(view, TS_CHANGED_TRACES);
}
