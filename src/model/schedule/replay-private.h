/* The steps that the parts of a replay share. They are inline, since most run for every event. */
#pragma once

#include "model/schedule/doubt.h"

#define UNKNOWN_SPAN ((TsSpanValue){.kind = TS_SPAN_UNKNOWN, .ref = TS_NO_REF})

/* A task that has run so often on one CPU in a row is taken to be bound to it. */
#define SETTLING_RUNS 16

/* A CPU's first switch tells who ran since its first event. Sets the CPU's `current` if that is certain. */
void ts_replay_infer_first_stretch(const TsReplay *replay, const TsSwitch *change);

static inline TsSpanValue *last_value(TsSpans *spans)
{
    return &spans->values[spans->n - 1];
}

static inline gint64 last_time(const TsSpans *spans)
{
    return spans->times[spans->n - 1];
}

static inline guint ref_of(guint cpu)
{
    return cpu == TS_NO_CPU ? TS_NO_REF : cpu;
}

static inline TsProgress *progress_of(const TsReplay *replay, TsLife *life)
{
    TsProgress *progress = &life->under[replay->scheduler];
    if (G_UNLIKELY(progress->states.n == 0)) {
        const TsSpanKind kind = replay->scheduler == TS_SCHEDULER_FOREIGN ? TS_SPAN_NONE
                                : life->is_forked                         ? TS_SPAN_SLEEP
                                                                          : TS_SPAN_UNKNOWN;
        ts_spans_append(&progress->states, life->task->birth, (TsSpanValue){.kind = kind, .ref = TS_NO_REF});
        progress->seen_at = life->task->birth;
    }
    return progress;
}

static inline void begin_state(TsProgress *progress, gint64 time, TsSpanValue state)
{
    ts_spans_append(&progress->states, time, state);
    progress->seen_at = time;
    progress->is_guess = FALSE;
}

static inline void set_state(TsProgress *progress, gint64 time, TsSpanKind kind, guint cpu)
{
    begin_state(progress, time, (TsSpanValue){.kind = kind, .ref = ref_of(cpu)});
}

/* The pending wake-up, if any, stays unfinished. */
static inline void drop_wakeup(TsProgress *progress)
{
    progress->wakeup = TS_NO_WAKEUP;
    progress->is_queued = FALSE;
}

static inline void cancel_wakeup(const TsReplay *replay, TsProgress *progress)
{
    if (progress->wakeup != TS_NO_WAKEUP)
        replay->wakeups->items[progress->wakeup].latency = TS_WAKEUP_CANCELLED;
    drop_wakeup(progress);
}

/* Such a wake-up may have done no more than put off the sleep, until its completion shows otherwise. */
static inline gboolean began_on_cpu(const TsProgress *progress)
{
    return progress->kind_if_not_woken != TS_SPAN_UNKNOWN && !progress->is_queued;
}

/* The task is unknown from `time` on. */
static inline void lose_track(TsProgress *progress, gint64 time)
{
    TsSpanValue *state = last_value(&progress->states);
    if (state->kind == TS_SPAN_WAKING && began_on_cpu(progress))
        time = last_time(&progress->states);
    if (time == last_time(&progress->states))
        *state = UNKNOWN_SPAN;
    else
        ts_spans_append(&progress->states, time, UNKNOWN_SPAN);
    drop_wakeup(progress);
    progress->place = TS_NO_CPU;
    progress->is_guess = FALSE;
}

/* An event at `time` finds the task at `cpu`, which is TS_NO_CPU if it does not tell. */
static inline void weigh_doubt(const TsReplay *replay, TsLife *life, gint64 time, guint cpu)
{
    const gint64 doubt = ts_doubt_start(replay, life, time);
    if (G_UNLIKELY(doubt != TS_NO_TIME) && !ts_doubt_is_lifted(replay, life, time, cpu))
        lose_track(&life->under[replay->scheduler], doubt);
}

/* `cpu` must have logged something since `since`, or must do so by `due`. Unless a known gap accounts for it,
 * that counts against the CPU's silence at an end of the trace. */
static inline void expect_event(const TsReplay *replay, guint cpu, gint64 since, gint64 time, gint64 due)
{
    if (replay->scheduler == TS_SCHEDULER_LINUX && cpu != TS_NO_CPU &&
        (!replay->has_doubts || ts_coverage_is_whole(replay->coverage, cpu, since, due + 1)))
        ts_edges_note_work(replay->edges, cpu, time, due);
}

/* A sleeping task turns up awake. */
static inline void note_unannounced(TsReplay *replay, TsLife *life, gint64 time)
{
    if (replay->scheduler != TS_SCHEDULER_LINUX || !replay->sees_wakeups ||
        (life->is_forked && !life->has_run) || ts_doubt_start(replay, life, time) != TS_NO_TIME)
        return;
    replay->has_unannounced = TRUE;
    ts_edges_note_unannounced(replay->edges, time);
}

static inline void confirm_stretch(const TsReplay *replay, TsCpuReplay *cpu, TsSpanKind kind)
{
    TsSpanValue *owner = last_value(&cpu->spans);
    *owner = (TsSpanValue){.kind = cpu->current ? kind : TS_SPAN_NONE,
                           .switched_in = owner->switched_in,
                           .ref = cpu->current ? cpu->current->task->index : owner->ref};
    if (cpu->current)
        cpu->current->under[replay->scheduler].states.values[cpu->task_span].kind = kind;
}
