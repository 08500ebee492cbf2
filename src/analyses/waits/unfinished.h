/* The wake-ups that latency figures leave out, because no switch-in is known to have ended them. */
#pragma once

#include "query/report.h"

typedef struct {
    guint count;
    guint n_still_waiting;   /* at the trace's end; a gap hides the end of the others */
    const TsWakeup *longest; /* by its lower bound; NULL if there is none */
} TsUnfinished;

void ts_unfinished_add(TsUnfinished *unfinished, const TsWakeup *wakeup);

static inline TsCell ts_unfinished_longest_cell(const TsUnfinished *unfinished)
{
    return unfinished->longest ? ts_cell_int(unfinished->longest->latency) : ts_cell_null();
}

/* Those that start in the query's range, as pointers to TsWakeup. One whose CPU is unknown may be any CPU's. */
GPtrArray *ts_select_unfinished(const TsSchedule *schedule, const TsQuery *query);

/* Counts them in a note, if there are any. */
void ts_table_note_unfinished(TsTable *table, const TsQuery *query);
