/* Every event as a table row, and the filter that picks among them. docs/events.md has the filter's syntax. */
#pragma once

#include "analyses/events/matches.h"
#include "query/query.h"
#include "query/table.h"

/* The lane option that plots numeric fields: "EVENT.FIELD,EVENT.FIELD". */
#define TS_PLOT_OPTION "plot"

typedef struct TsFilter TsFilter;

/* The bytes of a filter's text that an error is about. */
typedef struct {
    guint offset;
    guint length;
} TsFilterSpot;

/* Quick. Plain words that name no event are searched for; blank text matches everything. `spot` may be NULL. */
TsFilter *ts_filter_new(TsTrace *trace, const char *text, TsFilterSpot *spot, GError **error);
void ts_filter_free(TsFilter *filter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsFilter, ts_filter_free)

/* Narrows it to the events of these names, as ts_class_short_name() gives them. */
void ts_filter_keep_events(TsFilter *filter, const char *const *names);

/* The matching events within `query` (NULL: the whole trace). Slow: call it
 * in a worker. NULL if cancelled. */
TsMatches *ts_filter_run(const TsFilter *filter, const TsQuery *query, GCancellable *cancellable);

/* Quick. The events of `matches`, which it keeps a reference to, or all for NULL. Its "text" column is slow. */
TsTable *ts_events_table(TsTrace *trace, TsMatches *matches);

/* The fields of one event that can be plotted, each as "EVENT.FIELD". Free with g_strfreev(). */
GStrv ts_events_plottable_fields(TsTrace *trace, guint index);
