/* The waits that a query asks about. */
#pragma once

#include "analyses/waits/waits.h"
#include "base/bulk-array.h"
#include "query/report.h"

#define TS_FROM_OPTION                                                                         \
    {                                                                                          \
        "from", TS_OPTION_CHOICE, N_("From"),                                                  \
            N_("Measure from the wake-up, or from the deadline of its timer"), "wakeup|timer", \
            N_("Wake-up|Timer")                                                                \
    }

gboolean ts_query_is_from_timer(const TsQuery *query);

/* Hands over some of the waits that a query asks about. FALSE if cancelled. */
typedef gboolean (*TsWaitSelector)(TsTrace *trace, const TsQuery *query, TsWaitSink sink,
                                   GCancellable *cancellable);

/* Those of the finished wake-ups that start in the range, by time. With --from timer, those with a known
 * deadline, counted from it. */
gboolean ts_select_wakeup_waits(TsTrace *trace, const TsQuery *query, TsWaitSink sink,
                                GCancellable *cancellable);

/* Whether it starts in the range or reaches into it, on a chosen CPU. One whose CPU is unknown may be any
 * CPU's. */
static inline gboolean ts_query_has_wait(const TsQuery *query, const TsWait *wait)
{
    return ts_query_meets(query, wait->range.begin, wait->range.end) &&
           (wait->cpu == TS_NO_CPU || ts_query_has_cpu(query, wait->cpu));
}

/* Those of any kind, task after task. */
gboolean ts_select_every_wait(TsTrace *trace, const TsQuery *query, TsWaitSink sink, GCancellable *cancellable);

/* The selected TsWaits from `min` to `max` long, the longest first. NULL only if cancelled. */
TsBulkArray *ts_longest_waits(TsWaitSelector select, TsTrace *trace, const TsQuery *query, gint64 min,
                              gint64 max, GCancellable *cancellable);

/* Says on the table which wake-ups ts_select_wakeup_waits() left out, and what --from timer lacks. Call it
 * after that. FALSE if the trace can have no such waits. */
gboolean ts_table_note_waits(TsTable *table, const TsQuery *query);

/* For a table in which a TsWaker is inferred. */
void ts_table_note_inferred_wakers(TsTable *table);

/* That note's sentence. */
const char *ts_describe_inferred_wakers(void);

static inline TsTarget ts_wait_target(const TsWait *wait)
{
    return (TsTarget){wait->range, wait->cpu, wait->task, wait->wakeup ? wait->wakeup->event : TS_NO_EVENT};
}
