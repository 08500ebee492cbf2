/* What the scheduling reports take from a query. */
#pragma once

#include "query/report.h"

#include <glib/gi18n-lib.h>

#define TS_MIN_OPTION                                                                      \
    {                                                                                      \
        "min", TS_OPTION_TEXT, N_("At least"), N_("Leave out what is shorter"), "DURATION" \
    }
#define TS_MAX_OPTION                                                                    \
    {                                                                                    \
        "max", TS_OPTION_TEXT, N_("At most"), N_("Leave out what is longer"), "DURATION" \
    }
#define TS_FROM_OPTION                                                                         \
    {                                                                                          \
        "from", TS_OPTION_CHOICE, N_("From"),                                                  \
            N_("Measure from the wake-up, or from the deadline of its timer"), "wakeup|timer", \
            N_("Wake-up|Timer")                                                                \
    }

/* For each task, the one that stands for it (with `by_name`, the first of its name), or TS_NO_TASK if the query
 * leaves it out. Free with g_free(). */
guint *ts_select_tasks(const TsSchedule *schedule, const TsQuery *query, gboolean by_name);

/* --min and --max, both included. */
gboolean ts_select_durations(const TsQuery *query, gint64 *min, gint64 *max, GError **error);

/* Whether a stretch starts in the query's range or reaches into it. */
static inline gboolean ts_query_meets(const TsQuery *query, gint64 begin, gint64 end)
{
    return ts_query_has_time(query, begin) ||
           (begin < query->range.begin && MIN(end, query->range.end) > query->range.begin);
}

typedef struct {
    gint64 ns;
    const TsWakeup *wakeup;
} TsWait;

gboolean ts_query_is_from_timer(const TsQuery *query);

/* The TsWaits that start in the range, by time. With --from timer, those with a known deadline, counted from
 * it. NULL only if cancelled. */
GArray *ts_select_waits(TsTrace *trace, const TsQuery *query, GCancellable *cancellable);

/* Says on the table what the trace lacks for ts_select_waits(), if anything, and which wake-ups that leaves
 * out. Call it after that. */
gboolean ts_table_require_waits(TsTable *table, const TsQuery *query);

/* For a table in which a TsWaker is inferred. */
void ts_table_note_inferred_wakers(TsTable *table);

TsTarget ts_wait_target(const TsWait *wait);

/* For a loop: looks at the cancellable once in many steps. */
static inline gboolean ts_is_cancelled_at(guint step, GCancellable *cancellable)
{
    return step % 16384 == 0 && g_cancellable_is_cancelled(cancellable);
}
