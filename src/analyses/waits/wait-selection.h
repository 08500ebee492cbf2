/* The waits that a query asks about. */
#pragma once

#include "query/report.h"

#define TS_FROM_OPTION                                                                         \
    {                                                                                          \
        "from", TS_OPTION_CHOICE, N_("From"),                                                  \
            N_("Measure from the wake-up, or from the deadline of its timer"), "wakeup|timer", \
            N_("Wake-up|Timer")                                                                \
    }

typedef struct {
    gint64 ns;
    const TsWakeup *wakeup;
} TsWait;

gboolean ts_query_is_from_timer(const TsQuery *query);

/* The TsWaits that start in the range, by time. With --from timer, those with a known deadline, counted from
 * it. NULL only if cancelled. */
GArray *ts_select_waits(TsTrace *trace, const TsQuery *query, GCancellable *cancellable);

/* Says on the table which wake-ups ts_select_waits() left out, and what --from timer lacks. Call it after that.
 * FALSE if the trace can have no such waits. */
gboolean ts_table_note_waits(TsTable *table, const TsQuery *query);

/* For a table in which a TsWaker is inferred. */
void ts_table_note_inferred_wakers(TsTable *table);

TsTarget ts_wait_target(const TsWait *wait);
