/* Doubts about a trace that show only once its signals are decoded. */
#pragma once

#include "analyses/run-queues/run-queues.h"

/* The trace's own warnings, and then those of the reports. Slow: call it in a worker. Free with g_strfreev().
 */
GStrv ts_list_all_warnings(TsTrace *trace, GCancellable *cancellable);

const char *ts_junk_balance_warning(void);

/* How often recorded and derived lengths are equal; NULL if there is nothing to compare. Free with g_free(). */
char *ts_describe_agreement(const TsRunQueues *queues, gboolean *is_warning);
