#include "view/shown-page.h"

#include "view/view-private.h"

const char *ts_view_get_page(TsView *view)
{
    if (view->page)
        return view->page;
    return ts_view_count_sides(view) == TS_N_SIDES ? TS_CHANGES_PAGE_NAME : TS_OVERVIEW_PAGE_NAME;
}

void ts_view_set_page(TsView *view, const char *name)
{
    view->page = g_intern_string(name);
    ts_view_emit(view, TS_CHANGED_PAGE);
}
