/* One scheduler's doings, replayed into a track for each CPU and task. A stretch is written as unknown when it
 * begins, and is confirmed by the switch that ends it. */
#pragma once

#include "model/schedule/edges.h"
#include "model/schedule/roster.h"
#include "model/schedule/wakeup-log.h"

typedef struct {
    TsSpans spans;
    TsLife *current;            /* NULL for idle */
    guint task_span;            /* this stretch in the states of `current` */
    gint64 turned_idle;         /* last; or TS_NO_TIME */
    const TsLife *first_queued; /* the first task that it was given, if that was before its first switch */
    gint64 first_queued_at;
    TsLife *found_running; /* as the trace ended; or NULL */
    gboolean has_switched;
    gboolean is_anonymous; /* the switch that began this stretch named nobody */
} TsCpuReplay;

typedef struct {
    TsScheduler scheduler;
    gboolean sees_wakeups;
    gboolean sees_completions; /* apart from the beginnings of wake-ups */
    gboolean sees_migrations;
    gboolean is_of_one_process;
    gboolean has_doubts;        /* that, or there are gaps */
    const TsCoverage *coverage; /* without suspends, which are cut out afterwards */
    TsEdges *edges;
    TsWakeupLog *wakeups;
    GArray *contradictions;
    guint n_cpus;
    TsCpuReplay *cpus;
    gboolean has_left_idle;
    gboolean has_unannounced; /* a task woke without an event, and no gap accounts for it */
    gint64 anonymous_until;   /* the last switch that did not say who left */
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

typedef struct {
    gint64 time;
    guint logging_cpu;
    guint from_cpu; /* or TS_NO_CPU */
    guint to_cpu;   /* likewise */
} TsMigration;

/* Allocates `cpus`, once the fields before it are set. */
void ts_replay_start(TsReplay *replay);

void ts_replay_switch(TsReplay *replay, const TsSwitch *change);

/* `wakeup` has all but its task and latency. Its `cpu` is the one that the event names, or TS_NO_CPU: the run
 * queue if the wake-up completes, and else where the task last was. */
void ts_replay_wake(TsReplay *replay, TsLife *life, const TsWakeup *wakeup, TsWakeSteps steps);

void ts_replay_suspend(TsReplay *replay, TsLife *life, gint64 time);
void ts_replay_migrate(TsReplay *replay, TsLife *life, const TsMigration *migration);
void ts_replay_found_asleep(TsReplay *replay, TsLife *life, gint64 time);

/* Whether the CPU's `current` is known to have had it from its last switch to `time`. */
static inline gboolean ts_replay_stretch_is_whole(const TsReplay *replay, guint number, gint64 time)
{
    const TsCpuReplay *cpu = &replay->cpus[number];
    if (G_LIKELY(!replay->has_doubts))
        return !cpu->is_anonymous;
    return !cpu->is_anonymous && (!replay->is_of_one_process || (cpu->current && cpu->current->is_followed)) &&
           ts_coverage_is_whole(replay->coverage, number, cpu->spans.times[cpu->spans.n - 1], time);
}

/* Closes every track. */
void ts_replay_finish(TsReplay *replay, const GPtrArray *lives);
