/* Finding the events that match the view's filter and its picks. */
#pragma once

#include "analyses/events/event-picks.h"
#include "analyses/events/events.h"
#include "view/view.h"

typedef struct {
    GError *error; /* or NULL */
    TsFilterSpot spot;
} TsFilterProblem;

/* The keys of one kind that are picked, or NULL for all. An event matches if it has one of each kind, and the
 * filter holds for it. Setting them is a TS_CHANGED_FILTER. */
const char *const *ts_view_get_event_picks(TsView *view, TsPickKind kind);
void ts_view_set_event_picks(TsView *view, TsPickKind kind, const char *const *keys);

/* Runs the filter in a worker; TS_CHANGED_MATCHES follows. A side that refuses it keeps the matches that it
 * had. */
void ts_view_search_events(TsView *view);
gboolean ts_view_is_searching(TsView *view);
const TsFilterProblem *ts_view_get_filter_problem(TsView *view, TsSide side);

/* Rising guint32 event indexes, or NULL with neither a filter nor picks. */
TsMatches *ts_view_get_matches(TsView *view, TsSide side);

/* The place among the matches, or without a filter among all events, of the first at or after `time`. */
guint ts_view_seek_match(TsView *view, TsSide side, gint64 time);
