/* The page that the panel shows. It goes by the name of its report, such as "latency", or else by one of these.
 */
#pragma once

#include "view/view.h"

#define TS_OVERVIEW_PAGE_NAME "overview"
#define TS_CHANGES_PAGE_NAME "changes"
#define TS_EVENTS_PAGE_NAME "events"

/* Never NULL. New traces start at the overview, or at the changes if they are two. */
const char *ts_view_get_page(TsView *view);

/* TS_CHANGED_PAGE follows even if the name is the same, since it also asks for the panel to be in sight. */
void ts_view_set_page(TsView *view, const char *name);
