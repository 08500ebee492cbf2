/* Every stretch in which a task was runnable and did not run. */
#pragma once

#include "base/range.h"
#include "model/trace.h"

typedef enum {
    TS_AFTER_WAKEUP,
    TS_AFTER_PREEMPTION,
    TS_AFTER_UNSEEN, /* it was waiting when the trace first saw it */
} TsWaitStart;

typedef struct {
    TsRange range;
    guint task;
    guint cpu; /* where it then ran or, if it is open, last waited; or TS_NO_CPU */
    TsWaitStart after;
    gboolean is_open;       /* its start or its end is not in the trace, so its length is a lower bound */
    const TsWakeup *wakeup; /* that began it, or NULL */
} TsWait;

typedef struct TsWaits TsWaits;

/* The layer, which is quick to build. NULL only if cancelled. All calls on it are quick. */
const TsWaits *ts_waits(TsTrace *trace, GCancellable *cancellable);

/* Of one of the schedule's finished wake-ups. */
TsWait ts_wait_of_wakeup(const TsWakeup *wakeup);

typedef struct {
    void (*add)(gpointer state, const TsWait *wait);
    gpointer state;
} TsWaitSink;

/* Hands over the task's waits that touch `range`, by time and not clipped. */
void ts_waits_visit(const TsWaits *waits, guint task, TsRange range, TsWaitSink sink);

/* Appends the same to an array on the heap, so it is for a short range. */
void ts_waits_list(const TsWaits *waits, guint task, TsRange range, GArray *out);

/* The task's last finished wake-up before a time or, at that time, before an event; or NULL. */
const TsWakeup *ts_waits_wakeup_before(const TsWaits *waits, guint task, gint64 time, guint32 event);

/* The wake-up, finished or not, that came for the task at exactly `time`; or NULL. */
const TsWakeup *ts_waits_wakeup_at(const TsWaits *waits, guint task, gint64 time);

/* Neighbouring spans in which a task is runnable. It has several if it is moved meanwhile. */
typedef struct {
    guint first;
    guint last;
    guint cpu; /* as a TsWait's */
} TsRunnableStretch;

/* The one that holds `span`, which is runnable. */
TsRunnableStretch ts_runnable_stretch(const TsSpans *states, guint span);
