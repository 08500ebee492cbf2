#include "model/building/replay.h"

#include "model/tracks/search.h"

#define UNKNOWN_SPAN ((TsSpanValue){.kind = TS_SPAN_UNKNOWN, .ref = TS_NO_REF})

static inline TsSpanValue *last_value(TsSpans *spans)
{
    return &spans->values[spans->n - 1];
}

static inline gint64 last_time(const TsSpans *spans)
{
    return spans->times[spans->n - 1];
}

void ts_replay_start(TsReplay *replay)
{
    replay->cpus = g_new0(TsCpuReplay, replay->n_cpus);
    for (guint cpu = 0; cpu < replay->n_cpus; cpu++)
        ts_spans_append(&replay->cpus[cpu].spans, replay->gaps->store->first_time, UNKNOWN_SPAN);
}

/* The foreign scheduler's threads keep to their CPUs, so another CPU's loss hides none of their runs. */
static inline gint64 lost_until(const TsReplay *replay, guint cpu)
{
    const gboolean is_pinned = replay->scheduler == TS_SCHEDULER_FOREIGN && cpu != TS_NO_CPU;
    return is_pinned ? replay->gaps->cpu_lost_until[cpu] : replay->gaps->lost_until;
}

/* Brings a task up to `time`. While any CPU lost events, one that was not running may have run unseen. */
static inline TsProgress *catch_up(const TsReplay *replay, TsLife *life, gint64 time)
{
    TsProgress *progress = &life->under[replay->scheduler];
    TsSpans *states = &progress->states;
    if (G_UNLIKELY(states->n == 0)) {
        const TsSpanKind kind = replay->scheduler == TS_SCHEDULER_FOREIGN ? TS_SPAN_NONE
                                : life->is_forked                         ? TS_SPAN_SLEEP
                                                                          : TS_SPAN_UNKNOWN;
        ts_spans_append(states, life->task->birth, (TsSpanValue){.kind = kind, .ref = TS_NO_REF});
    }
    if (G_UNLIKELY(last_time(states) < replay->gaps->lost_until) &&
        last_value(states)->kind > TS_SPAN_OPEN_RUN &&
        last_time(states) < lost_until(replay, progress->last_cpu)) {
        const gint64 loss = ts_gaps_next_loss(replay->gaps, last_time(states));
        if (loss < time)
            ts_spans_append(states, loss, UNKNOWN_SPAN);
    }
    return progress;
}

static inline void set_state(TsProgress *progress, gint64 time, TsSpanKind kind, guint cpu)
{
    ts_spans_append(&progress->states, time, (TsSpanValue){.kind = kind, .ref = cpu});
}

static inline gboolean stretch_is_whole(const TsReplay *replay, guint cpu)
{
    return !replay->cpus[cpu].is_in_doubt &&
           last_time(&replay->cpus[cpu].spans) >= replay->gaps->cpu_lost_until[cpu];
}

static inline void confirm_stretch(const TsReplay *replay, TsCpuReplay *cpu, TsSpanKind kind)
{
    last_value(&cpu->spans)->kind = cpu->current ? kind : TS_SPAN_NONE;
    if (cpu->current) {
        last_value(&cpu->spans)->ref = cpu->current->task->index;
        cpu->current->under[replay->scheduler].states.values[cpu->task_span].kind = kind;
    }
}

/* A CPU's first switch tells who ran since its first event. */
static void infer_first_stretch(const TsReplay *replay, const TsSwitch *change)
{
    TsCpuReplay *cpu = &replay->cpus[change->cpu];
    gint64 since = ts_gaps_first_time(replay->gaps, change->cpu, change->event);
    if (!change->knows_prev || cpu->is_in_doubt || since < replay->gaps->cpu_lost_until[change->cpu])
        return;
    if (change->prev) {
        TsProgress *progress = catch_up(replay, change->prev, since);
        if (progress->running_on != TS_NO_CPU)
            return;
        since = MAX(since, MAX(change->prev->task->birth, progress->ran_until));
        while (progress->states.n > 1 && last_time(&progress->states) > since)
            progress->states.n--;
        set_state(progress, since, TS_SPAN_UNKNOWN, change->cpu);
        progress->running_on = change->cpu;
        cpu->task_span = progress->states.n - 1;
    }
    cpu->current = change->prev;
    ts_spans_append(&cpu->spans, since, UNKNOWN_SPAN);
    confirm_stretch(replay, cpu, TS_SPAN_OPEN_RUN);
}

static void note_contradiction(const TsReplay *replay, const TsSwitch *change)
{
    const TsLife *running = replay->cpus[change->cpu].current;
    const TsContradiction contradiction = {
        change->event,
        running ? running->tid : 0,
        change->prev ? change->prev->tid : 0,
        !stretch_is_whole(replay, change->cpu),
    };
    g_array_append_val(replay->contradictions, contradiction);
}

static inline TsSpanKind kind_after(TsLeaveState state)
{
    switch (state) {
    case TS_LEFT_UNKNOWN:
        return TS_SPAN_UNKNOWN;
    case TS_LEFT_RUNNABLE:
        return TS_SPAN_PREEMPTED;
    case TS_LEFT_BLOCKED:
        return TS_SPAN_BLOCKED;
    case TS_LEFT_TO_LINUX:
        return TS_SPAN_NONE;
    default:
        return TS_SPAN_SLEEP;
    }
}

static inline void switch_out(const TsReplay *replay, TsLife *life, const TsSwitch *change)
{
    TsProgress *progress = catch_up(replay, life, change->time);
    if (G_UNLIKELY(progress->running_on != change->cpu)) {
        /* The clocks of two CPUs may put its next switch-in before this. */
        if (progress->running_on != TS_NO_CPU)
            return;
        last_value(&progress->states)->kind = TS_SPAN_UNKNOWN;
    }
    TsSpanKind kind = kind_after(change->state);
    if (progress->is_queued || (kind == TS_SPAN_PREEMPTED && !replay->sees_completions))
        progress->wakeup = TS_NO_WAKEUP;
    progress->kind_if_not_woken = kind;
    if (progress->wakeup != TS_NO_WAKEUP && kind != TS_SPAN_PREEMPTED)
        kind = TS_SPAN_WAKING;
    set_state(progress, change->time, kind, kind == TS_SPAN_WAKING ? TS_NO_REF : change->cpu);
    progress->running_on = TS_NO_CPU;
    progress->last_cpu = change->cpu;
    progress->ran_until = change->time;
    progress->is_queued = FALSE;
    life->has_run = TRUE;
    if (change->state == TS_LEFT_DEAD || (change->state == TS_LEFT_SLEEPING_OR_DEAD && life->is_exiting)) {
        life->is_dead = TRUE;
        life->task->death = change->time;
        progress->wakeup = TS_NO_WAKEUP;
    }
}

static inline void switch_in(const TsReplay *replay, TsLife *life, const TsSwitch *change)
{
    TsProgress *progress = catch_up(replay, life, change->time);
    if (progress->wakeup != TS_NO_WAKEUP) {
        TsWakeup *wakeup = &replay->wakeups->items[progress->wakeup];
        if (wakeup->time >= lost_until(replay, change->cpu))
            wakeup->latency = change->time - wakeup->time;
        wakeup->cpu = change->cpu;
        if (wakeup->prio == TS_NO_PRIO)
            wakeup->prio = life->prio;
    }
    TsSpanValue *waited = last_value(&progress->states);
    if (waited->kind == TS_SPAN_WAKING && waited->ref == TS_NO_REF)
        waited->ref = change->cpu;

    const gboolean migrated = progress->last_cpu != TS_NO_CPU && progress->last_cpu != change->cpu;
    ts_spans_append(&progress->states, change->time,
                    (TsSpanValue){TS_SPAN_UNKNOWN, FALSE, change->is_real, migrated, change->cpu});
    replay->cpus[change->cpu].task_span = progress->states.n - 1;
    progress->running_on = progress->last_cpu = change->cpu;
    progress->wakeup = TS_NO_WAKEUP;
    progress->is_queued = FALSE;
    life->has_run = TRUE;
}

void ts_replay_switch(TsReplay *replay, const TsSwitch *change)
{
    TsCpuReplay *cpu = &replay->cpus[change->cpu];
    TsLife *prev = change->prev;
    if (G_UNLIKELY(!cpu->has_switched)) {
        infer_first_stretch(replay, change);
    } else if (G_UNLIKELY(change->knows_prev && prev != cpu->current)) {
        note_contradiction(replay, change);
    } else if (stretch_is_whole(replay, change->cpu)) {
        prev = cpu->current;
        confirm_stretch(replay, cpu, TS_SPAN_RUN);
    }

    if (G_UNLIKELY(cpu->current != prev) && cpu->current) {
        TsProgress *vanished = &cpu->current->under[replay->scheduler];
        if (vanished->running_on == change->cpu) {
            vanished->running_on = TS_NO_CPU;
            vanished->ran_until = change->time;
        }
    }
    if (prev)
        switch_out(replay, prev, change);
    if (change->next)
        switch_in(replay, change->next, change);
    ts_spans_append(&cpu->spans, change->time,
                    (TsSpanValue){.kind = TS_SPAN_UNKNOWN, .switched_in = change->is_real, .ref = TS_NO_REF});
    cpu->current = change->next;
    cpu->has_switched = TRUE;
    cpu->is_in_doubt = !change->knows_next;
}

static inline guint log_wakeup(TsWakeupLog *log, const TsWakeup *wakeup, const TsLife *life)
{
    if (G_UNLIKELY(log->n == log->room)) {
        log->room = ts_more_room(log->room);
        log->items = g_renew(TsWakeup, log->items, log->room);
    }
    log->items[log->n] = *wakeup;
    log->items[log->n].task = life->task->index;
    log->items[log->n].latency = -1;
    return log->n++;
}

void ts_replay_wake(TsReplay *replay, TsLife *life, const TsWakeup *wakeup, TsWakeSteps steps, guint queue_cpu)
{
    TsProgress *progress = catch_up(replay, life, wakeup->time);
    TsSpanValue *state = last_value(&progress->states);
    if (steps & TS_WAKE_BEGINS) {
        if (state->kind == TS_SPAN_WAKING && progress->wakeup != TS_NO_WAKEUP)
            state->kind = progress->kind_if_not_woken;
        progress->wakeup = log_wakeup(replay->wakeups, wakeup, life);
        progress->is_queued = FALSE;
    }
    if (steps & TS_WAKE_COMPLETES)
        progress->is_queued = TRUE;

    /* A stretch across a loss does not show that the task is still running. */
    if (progress->running_on != TS_NO_CPU && stretch_is_whole(replay, progress->running_on)) {
        if (progress->is_queued)
            progress->wakeup = TS_NO_WAKEUP;
        return;
    }
    if (!ts_span_is_runnable(*state)) {
        set_state(progress, wakeup->time, TS_SPAN_WAKING, queue_cpu);
        progress->kind_if_not_woken = TS_SPAN_UNKNOWN;
        progress->running_on = TS_NO_CPU;
    } else if (state->kind == TS_SPAN_WAKING && state->ref == TS_NO_REF) {
        state->ref = queue_cpu;
    }
}

void ts_replay_suspend(TsReplay *replay, TsLife *life, gint64 time)
{
    TsProgress *progress = catch_up(replay, life, time);
    if (progress->running_on != TS_NO_CPU || !ts_span_is_runnable(*last_value(&progress->states)))
        return;
    set_state(progress, time, TS_SPAN_SLEEP, progress->last_cpu == TS_NO_CPU ? TS_NO_REF : progress->last_cpu);
    progress->wakeup = TS_NO_WAKEUP;
    progress->is_queued = FALSE;
}

void ts_replay_migrate(TsReplay *replay, TsLife *life, gint64 time, guint from_cpu, guint to_cpu)
{
    TsProgress *progress = catch_up(replay, life, time);
    TsSpanValue *state = last_value(&progress->states);
    if (!ts_span_is_runnable(*state) || state->ref == to_cpu)
        return;
    if (state->ref == TS_NO_REF) {
        /* This is the wake-up choosing a run queue, and its completion will name it. */
        if (replay->sees_completions && !progress->is_queued)
            return;
        state->ref = from_cpu;
    }
    set_state(progress, time, state->kind, to_cpu);
}

void ts_replay_found_asleep(TsReplay *replay, TsLife *life, gint64 time)
{
    TsProgress *progress = catch_up(replay, life, time);
    if (progress->states.n == 1 && last_value(&progress->states)->kind == TS_SPAN_UNKNOWN)
        set_state(progress, time, TS_SPAN_SLEEP, TS_NO_REF);
}

static void close_track(const TsReplay *replay, TsSpans *spans, gint64 end)
{
    if (replay->gaps->kernel_end < end && last_time(spans) <= replay->gaps->kernel_end)
        ts_spans_append(spans, replay->gaps->kernel_end, UNKNOWN_SPAN);
    ts_spans_close(spans, end);
}

static void finish_cpu(const TsReplay *replay, guint number)
{
    TsCpuReplay *cpu = &replay->cpus[number];
    const TsLife *life = cpu->current;
    const gboolean has_moved_on =
        life && (life->is_replaced || life->under[replay->scheduler].running_on != number);
    if (cpu->has_switched && !cpu->is_going_down && !has_moved_on && stretch_is_whole(replay, number))
        confirm_stretch(replay, cpu, TS_SPAN_OPEN_RUN);
    close_track(replay, &cpu->spans, replay->gaps->store->last_time);
}

static void finish_life(const TsReplay *replay, TsLife *life)
{
    if (replay->scheduler == TS_SCHEDULER_FOREIGN && life->under[replay->scheduler].states.n == 0)
        return;
    const gint64 death = life->task->death;
    TsSpans *states = &catch_up(replay, life, death)->states;
    while (states->n > 1 && last_time(states) > death)
        states->n--;
    if (life->is_dead && states->n > 1 && last_time(states) == death && !last_value(states)->switched_in)
        states->n--;
    /* It must have run, unseen, to give up its tid. */
    if (life->is_replaced && !life->is_dead && last_value(states)->kind > TS_SPAN_OPEN_RUN)
        last_value(states)->kind = TS_SPAN_UNKNOWN;
    close_track(replay, states, death);
}

void ts_replay_finish(TsReplay *replay, const GPtrArray *lives)
{
    for (guint cpu = 0; cpu < replay->n_cpus; cpu++)
        finish_cpu(replay, cpu);
    for (guint i = 0; i < lives->len; i++)
        finish_life(replay, lives->pdata[i]);
}
