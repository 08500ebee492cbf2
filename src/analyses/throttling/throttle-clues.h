/* What other events than switches tell about stays that may be throttles. */
#pragma once

#include "analyses/throttling/stays.h"
#include "base/bulk-array.h"

/* What the scheduler does in answer to an event, it does within this time. */
#define TS_PROMPTLY_NS 1000000

#define TS_EXPIRY_EVENTS "hrtimer_expire_entry|timer_hrtimer_expire_entry"

typedef struct TsClues TsClues;

/* Reads only the events in the TsStays, and just before a deadline task's, so ask only about those. */
TsClues *ts_clues_new(TsTrace *trace, const TsBulkArray *stays, GCancellable *cancellable);
void ts_clues_free(TsClues *clues);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsClues, ts_clues_free)

/* From when the task was surely on the run queue; TS_NO_TIME if the trace does not tell. */
gint64 ts_clues_queued_at(const TsClues *clues, const TsStay *stay);

/* Whether the trace shows that the task was on that run queue until the stay's end. */
gboolean ts_clues_is_placed(const TsClues *clues, const TsStay *stay);

/* Whether the task began the stay by calling sched_yield(). */
gboolean ts_clues_has_yielded(const TsClues *clues, const TsStay *stay);

/* The last time in a range that a CPU entered an idle state, or TS_NO_TIME. */
gint64 ts_clues_last_idle_entry(const TsClues *clues, guint cpu, TsRange range);

/* The last time in a range that a timer refilled any budget of that kind, or TS_NO_TIME. */
gint64 ts_clues_last_refill(const TsClues *clues, TsThrottleKind limit, TsRange range);

gboolean ts_clues_have_refills(const TsClues *clues);

/* Whether the trace would show every refill in a range. */
gboolean ts_clues_see_refills(const TsClues *clues, TsRange range);
