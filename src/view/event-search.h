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

/* Rising guint32 event indexes, or NULL without a filter. */
GArray *ts_view_get_matches(TsView *view, TsSide side);

/* The place among the matches, or without a filter among all events, of the first at or after `time`. */
guint ts_view_seek_match(TsView *view, TsSide side, gint64 time);
