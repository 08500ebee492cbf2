/* What a sleep waited for: the task, timer, disk or interrupt behind its wake-up, through the softirqs and work
 * items that passed it on. */
#pragma once

#include "analyses/interrupts/interrupts.h"
#include "analyses/paths/jobs.h"
#include "analyses/paths/path.h"
#include "analyses/waits/timers.h"
#include "analyses/waits/walk.h"

struct TsPaths {
    const TsSchedule *schedule;
    const TsAccounts *accounts;
    const TsWaits *waits;
    const TsWalk *walk;
    const TsTimers *timers;
    const TsInterrupts *interrupts;
    const TsJobs *jobs;
    gboolean sees_raises;
};

/* A stretch of a path that is still to be told. */
typedef struct {
    TsRange range;
    guint task;
    /* TS_CAUSE_RUNNING stands for the task's own path; else this is the cause that ends the path here. */
    TsCauseKind kind;
    const char *name;
    const TsWakeup *wakeup; /* of TS_CAUSE_TIMER_LATE, which stands for all from its timer's deadline on */
    guint32 bound;          /* only wake-ups before this event count, so every walk comes to an end */
} TsLeg;

/* Appends the TsLegs that make up `sleep`, the latest first. `wakeup` ended it, then or later. */
TsPathGuesses ts_explain_sleep(const TsPaths *paths, const TsWakeup *wakeup, TsRange sleep, GArray *legs);
