/* Finding the events that match the view's filter. */
#pragma once

#include "analyses/events/events.h"
#include "view/view.h"

typedef struct {
    GError *error; /* or NULL */
    TsFilterSpot spot;
} TsFilterProblem;

/* Runs the filter in a worker; TS_CHANGED_MATCHES follows. A side that refuses it keeps the matches that it
 * had. */
void ts_view_search_events(TsView *view);
gboolean ts_view_is_searching(TsView *view);
const TsFilterProblem *ts_view_get_filter_problem(TsView *view, TsSide side);
