/* What the kernel was doing for somebody else when it logged an event: running a timer, finishing a disk's
 * request, or working off an item of a work queue. */
#pragma once

#include "model/trace.h"

typedef struct {
    guint32 first_event;
    guint32 last_event;
    guint32 queued_by; /* of a work item: the event that queued it, or TS_NO_EVENT */
    guint32 outer;     /* of a timer: the place of the one that it interrupted, plus one */
    const char *name;  /* the timer's function or the disk's number, or NULL; lasts as long as its layer */
} TsJob;

typedef struct TsJobs TsJobs;

/* The layer. Slow at first: call it in a worker. NULL only if cancelled. */
const TsJobs *ts_jobs(TsTrace *trace, GCancellable *cancellable);

/* The innermost timer handler that was open on the CPU at an event, or NULL. */
const TsJob *ts_jobs_timer_at(const TsJobs *jobs, guint cpu, guint32 event);

/* The last request that a disk completed on the CPU before an event, or NULL. */
const TsJob *ts_jobs_request_before(const TsJobs *jobs, guint cpu, guint32 event);

/* The work item that the task was running at an event, or NULL. */
const TsJob *ts_jobs_work_at(const TsJobs *jobs, guint task, guint32 event);
