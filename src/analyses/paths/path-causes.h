/* A critical path summed up for people. */
#pragma once

#include "analyses/paths/path.h"
#include "analyses/waits/causes.h"

/* Whether the trace has the events without which a path says nothing. */
static inline gboolean ts_has_paths(TsTrace *trace)
{
    return ts_need_is_met(trace, &ts_need_switches) && ts_need_is_met(trace, &ts_need_wakeups);
}

/* Its TsCauses, the largest first. Adds to `guesses`, which may be NULL. */
GArray *ts_path_causes(const TsPaths *paths, guint task, TsRange range, TsPathGuesses *guesses,
                       GCancellable *cancellable);

/* Adds them as a TS_CHART_BREAKDOWN of what is called `name`. Slow: call it in a worker. */
void ts_path_add_chart(TsTrace *trace, guint task, TsRange range, const char *name, GPtrArray *charts);

/* A sentence on each thing that was inferred, and from what. Free with g_strfreev(). */
GStrv ts_path_describe_guesses(TsPathGuesses guesses);

/* Adds those as notes. */
void ts_table_note_path_guesses(TsTable *table, TsPathGuesses guesses);
