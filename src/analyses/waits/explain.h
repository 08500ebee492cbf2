/* One wait in sentences, and as a chart. Both are slow at first: call them in a worker. */
#pragma once

#include "analyses/waits/causes.h"

#define TS_EXPLAIN_REPORT "explain"

#define TS_SHARED_QUEUE_NOTE \
    N_("Under sched_ext the queue may be shared by several CPUs, so no one task is blamed.")

/* How it began, what an inferred cause rests on, and what is odd about it. `causes` are its own. Free with
 * g_strfreev(). */
GStrv ts_explain_remarks(TsTrace *trace, const TsWait *wait, const GArray *causes);

/* Adds its causes as a TS_CHART_BREAKDOWN with the remarks, unless it took no time. */
void ts_explain_add_chart(TsTrace *trace, const TsWait *wait, GPtrArray *charts);

/* The CPU that it mostly waited for, which may not be the one that it then ran on; or TS_NO_CPU. */
guint ts_wait_main_cpu(const TsWait *wait, const GArray *causes);

/* "21.0 ms", or "at least 21.0 ms". Quick. Free with g_free(). */
char *ts_wait_format_length(const TsWait *wait);
