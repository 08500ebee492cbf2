/* Whether cycles end in time. No trace holds a thread's deadline, so it is the period unless the user gives
 * one. */
#pragma once

#include "analyses/cycles/cycles.h"
#include "query/query.h"
#include "query/table.h"

#include <glib/gi18n-lib.h>

// clang-format off
#define TS_DEADLINE_OPTION \
    {"deadline", TS_OPTION_TEXT, N_("Deadline"), \
     N_("How long after its release a cycle must end; by default, its period"), "DURATION", N_("e.g. 3ms")}
// clang-format on

/* 0 if the options have none. */
gboolean ts_parse_deadline(TsOptions *options, gint64 *deadline, GError **error);

/* `given` is what ts_parse_deadline() gave. */
static inline gint64 ts_deadline_of(const TsPeriodicThread *thread, gint64 given)
{
    return given > 0 ? given : thread->period;
}

typedef enum {
    TS_CYCLE_UNJUDGED,
    TS_CYCLE_ON_TIME,
    TS_CYCLE_LATE,
} TsPunctuality;

/* One whose end is not known has missed if it had not even started by the deadline. */
static inline TsPunctuality ts_cycle_punctuality(const TsCycle *cycle, gint64 deadline)
{
    if (ts_cycle_length(cycle) > deadline)
        return TS_CYCLE_LATE;
    return cycle->end == TS_NO_TIME || cycle->is_open ? TS_CYCLE_UNJUDGED : TS_CYCLE_ON_TIME;
}

/* Under any scheduler. */
gboolean ts_cycle_is_real_time(TsTrace *trace, const TsPeriodicThread *thread, const TsCycle *cycle);

/* Whether it is released in the range, on a chosen CPU. The caller asks about its thread. */
static inline gboolean ts_query_has_cycle(const TsQuery *query, const TsCycle *cycle)
{
    return ts_query_has_time(query, cycle->release) &&
           (cycle->cpu == TS_NO_CPU || ts_query_has_cpu(query, cycle->cpu));
}

/* Its box in the thread's lane, which begins after the release if the cycle before was still under way. */
TsTarget ts_cycle_target(const TsPeriodicThread *thread, const TsCycle *cycle);

/* Says on the table what the figures of these TsPeriodicThreads rest on. */
void ts_table_note_cycles(TsTable *table, const GPtrArray *threads, gint64 given_deadline);

/* The TsPeriodicThreads that a query keeps. NULL only if cancelled. */
GPtrArray *ts_select_periodic_threads(TsTrace *trace, const TsQuery *query, GCancellable *cancellable);
