/* Wake-ups as they begin. Both schedulers add to one list, which so stays in time order. */
#pragma once

#include "base/bulk.h"
#include "model/trace.h"
#include "model/tracks/search.h"

/* The waker is whoever turns out to have owned the CPU. */
#define TS_WAKER_IS_OWNER G_MAXUINT32

/* In place of a latency. */
enum {
    TS_WAKEUP_UNFINISHED = -1, /* no switch-in is known to have ended it */
    TS_WAKEUP_CANCELLED = -2,  /* the task had not left its CPU, so it never waited */
};

typedef struct {
    guint n;
    guint room;
    TsWakeup *items;
} TsWakeupLog;

/* Returns its index. */
static inline guint ts_wakeup_log_add(TsWakeupLog *log, const TsWakeup *wakeup, guint task)
{
    if (G_UNLIKELY(log->n == log->room)) {
        log->room = ts_more_room(log->room);
        log->items = ts_bulk_renew(TsWakeup, log->items, log->room);
    }
    log->items[log->n] = *wakeup;
    log->items[log->n].task = task;
    log->items[log->n].latency = TS_WAKEUP_UNFINISHED;
    return log->n++;
}

/* Gives the wake-ups to a schedule whose tracks and coverage are finished. */
void ts_wakeup_log_finish(TsWakeupLog *log, TsSchedule *schedule);
