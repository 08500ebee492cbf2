/* What the hover and the details pane both say of a span of a task or a CPU. Free the results with g_free(), or
 * g_strfreev(). */
#pragma once

#include "analyses/waits/waits.h"
#include "model/subject.h"

#define TS_OPEN_RUN_NOTE N_("Inferred: the trace lacks its start or its end")

/* "21.0 ms", or "at least 21.0 ms" if the trace lacks its start or its end. */
char *ts_span_format_length(const TsSpans *spans, guint span);

/* "ping ran 2.1 ms on CPU 1", for a known state of the task. */
char *ts_describe_state(const TsTask *task, TsSpanValue value, guint cpu, const char *length);

/* "ping waited 2.1 ms for CPU 1". `causes` are its own. */
char *ts_describe_wait(const TsTask *task, const TsWait *wait, const GArray *causes);

/* Lines on why a span of a task or a CPU is unknown. */
GStrv ts_explain_unknown(const TsSchedule *schedule, TsSubject owner, guint span);
