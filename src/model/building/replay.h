/* One scheduler's doings, replayed into a track for each CPU and task. A stretch is written as unknown when it
 * begins, and is confirmed by the switch that ends it. */
#pragma once

#include "model/building/roster.h"

/* The waker is whoever turns out to have owned the CPU. */
#define TS_WAKER_IS_OWNER G_MAXUINT32

typedef struct {
    TsSpans spans;
    TsLife *current; /* NULL for idle */
    guint task_span; /* this stretch in the states of `current` */
    gboolean has_switched;
    gboolean is_in_doubt; /* the CPU went offline in this stretch, or its switch named nobody */
    gboolean is_going_down;
} TsCpuReplay;

/* Both schedulers add to one list, which so stays in time order. */
typedef struct {
    guint n;
    guint room;
    TsWakeup *items; /* a latency below 0 has not reached its switch-in */
} TsWakeupLog;

typedef struct {
    TsScheduler scheduler;
    gboolean sees_completions; /* apart from the beginnings of wake-ups */
    TsGaps *gaps;
    TsWakeupLog *wakeups;
    GArray *contradictions;
    guint n_cpus;
    TsCpuReplay *cpus;
} TsReplay;

typedef struct {
    gint64 time;
    guint cpu;
    guint event;
    TsLife *prev; /* NULL for idle, or if not known */
    TsLife *next;
    gboolean knows_prev;
    gboolean knows_next;
    gboolean is_real; /* FALSE when a thread merely changes its tid */
    TsLeaveState state;
} TsSwitch;

/* Allocates `cpus`, once the fields before it are set. */
void ts_replay_start(TsReplay *replay);

void ts_replay_switch(TsReplay *replay, const TsSwitch *change);

/* `wakeup` has all but its task, latency and CPU. `queue_cpu` may be TS_NO_REF. */
void ts_replay_wake(TsReplay *replay, TsLife *life, const TsWakeup *wakeup, TsWakeSteps steps, guint queue_cpu);

void ts_replay_suspend(TsReplay *replay, TsLife *life, gint64 time);
void ts_replay_migrate(TsReplay *replay, TsLife *life, gint64 time, guint from_cpu, guint to_cpu);
void ts_replay_found_asleep(TsReplay *replay, TsLife *life, gint64 time);

/* Closes every track. */
void ts_replay_finish(TsReplay *replay, const GPtrArray *lives);
