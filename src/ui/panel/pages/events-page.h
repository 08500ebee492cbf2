/* Every event, or those that match the view's filter, in step with the timeline. Grabbing its focus goes to the
 * filter. */
#pragma once

#include "ui/panel/pages/page.h"

#define TS_TYPE_EVENTS_PAGE (ts_events_page_get_type())
G_DECLARE_FINAL_TYPE(TsEventsPage, ts_events_page, TS, EVENTS_PAGE, TsPage)
