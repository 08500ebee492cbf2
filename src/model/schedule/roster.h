/* The tasks met so far: which life a tid stands for, and its name, priority and process. */
#pragma once

#include "model/schedule/builder.h"

#define TS_NO_WAKEUP G_MAXUINT

/* What one scheduler has done with a task. */
typedef struct {
    TsSpans states;           /* empty until the scheduler meets the task */
    TsCounter *prios;         /* as a TsTask's */
    gint64 ran_until;         /* or TS_NO_TIME */
    gint64 seen_at;           /* the last event that told its state */
    guint wakeup;             /* the pending one, or TS_NO_WAKEUP */
    gint16 prio;              /* or TS_NO_PRIO */
    guint16 running_on;       /* or TS_NO_CPU */
    guint16 last_cpu;         /* likewise */
    guint16 place;            /* likewise: where it waits or last ran, by the last event that told */
    guint8 is_guess;          /* its switch-out did not tell sleeping from being preempted */
    guint8 is_queued;         /* its wake-up has completed */
    guint8 kind_if_not_woken; /* what its TS_SPAN_WAKING really was, should another waking follow */
} TsProgress;

typedef struct TsLife TsLife;
struct TsLife {
    gint32 tid;
    guint8 has_run;
    guint8 is_exiting;
    guint8 is_dead;
    guint8 is_forked;
    guint8 is_replaced; /* by a later life of its tid */
    guint8 is_followed; /* in a recording of only some tasks */
    guint8 has_left;    /* a switch names it as leaving */
    guint8 has_met_idle;
    guint8 is_foreign_real_time; /* at some time */
    guint8 is_zombie;            /* so it led a process, or else a debugger traced it */
    guint8 unsettled_runs;       /* above 0 while it has lately been on another CPU */
    guint n_switches;
    TsTask *task;
    const TsLife *creator; /* an earlier thread of its process, or NULL */
    TsText name;
    TsText name_given; /* by a rename that does not say whom it is for, and that came after `name` */
    TsProgress under[TS_N_SCHEDULERS];
};

#define TS_ROSTER_RECENT 4096

typedef struct {
    const TsStore *store;
    const TsCoverage *coverage;
    gboolean sees_forks;
    GHashTable *followed;   /* tids, or NULL */
    GHashTable *local_pids; /* or NULL */
    GPtrArray *lives;
    GHashTable *newest;               /* from tid to TsLife */
    TsLife *recent[TS_ROSTER_RECENT]; /* in front of `newest`, by the tid's low bits */
} TsRoster;

/* Makes `lives` and `newest`, once the fields before them are set. */
void ts_roster_start(TsRoster *roster);

/* The newest life of a tid, even a dead one; a first is made at need. NULL for idle and for no tid. */
TsLife *ts_roster_mention(TsRoster *roster, gint32 tid);

TsLife *ts_roster_find_slowly(TsRoster *roster, gint32 tid, gint64 time);

/* The life of a tid that shows a sign of life at `time`. NULL for idle and for no tid. */
static inline TsLife *ts_roster_find(TsRoster *roster, gint32 tid, gint64 time)
{
    if (tid <= 0)
        return NULL;
    TsLife *life = roster->recent[tid % TS_ROSTER_RECENT];
    return life && life->tid == tid && !life->is_dead ? life : ts_roster_find_slowly(roster, tid, time);
}

/* Starts a life, unless the newest has yet to run: several events announce one birth. */
TsLife *ts_roster_fork(TsRoster *roster, gint32 tid, gint64 time);

void ts_life_change_prio(TsLife *life, TsScheduler scheduler, gint64 time, gint16 prio);

/* `life` may be NULL. */
static inline void ts_life_describe(TsLife *life, TsScheduler scheduler, gint64 time, const TsThread *thread)
{
    if (!life)
        return;
    if (thread->name.length > 0) {
        life->name = thread->name;
        life->name_given.length = 0;
    }
    if (G_UNLIKELY(thread->prio != life->under[scheduler].prio) && thread->prio != TS_NO_PRIO)
        ts_life_change_prio(life, scheduler, time, thread->prio);
}

/* Names the tasks, hands them to `schedule` and clears the roster. */
void ts_roster_finish(TsRoster *roster, TsSchedule *schedule);
