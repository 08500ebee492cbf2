/* What happens to a task between its runs: wake-ups and migrations. */
#include "model/schedule/replay-private.h"

static inline void enqueue(const TsReplay *replay, const TsLife *life, gint64 time, guint number)
{
    if (number == TS_NO_CPU)
        return;
    TsCpuReplay *cpu = &replay->cpus[number];
    if (cpu->has_switched ? !cpu->current && !cpu->is_anonymous : ts_edges_is_silent(replay->edges, number)) {
        expect_event(replay, number, time, time, time + TS_PATIENCE_NS);
    } else if (!cpu->has_switched && !cpu->first_queued) {
        cpu->first_queued = life;
        cpu->first_queued_at = time;
    }
}

static void wake_on_cpu(const TsReplay *replay, TsLife *life, const TsWakeup *wakeup, TsWakeSteps steps)
{
    TsProgress *progress = &life->under[replay->scheduler];
    cancel_wakeup(replay, progress);
    if (wakeup->waker_cpu == progress->running_on && replay->scheduler == TS_SCHEDULER_LINUX)
        return;
    /* It is about to leave the CPU, or else it has left unseen. */
    expect_event(replay, progress->running_on, progress->seen_at, wakeup->time, wakeup->time + TS_PATIENCE_NS);
    if (!(steps & TS_WAKE_COMPLETES))
        progress->wakeup = ts_wakeup_log_add(replay->wakeups, wakeup, life->task->index);
}

/* A wake-up shows that the task slept, whatever was thought of it. `last_cpu` may be TS_NO_CPU. */
static inline void review_sleep(const TsReplay *replay, TsLife *life, gint64 time, guint last_cpu)
{
    TsProgress *progress = &life->under[replay->scheduler];
    TsSpanValue *state = last_value(&progress->states);
    if (G_UNLIKELY(progress->is_guess))
        state->kind = TS_SPAN_SLEEP;
    if (G_UNLIKELY(progress->wakeup != TS_NO_WAKEUP)) {
        if (began_on_cpu(progress) || state->kind != TS_SPAN_WAKING) {
            cancel_wakeup(replay, progress);
            state->kind = state->kind == TS_SPAN_WAKING ? progress->kind_if_not_woken : state->kind;
            state->ref = ref_of(progress->place);
        } else {
            expect_event(replay, last_cpu != TS_NO_CPU ? last_cpu : progress->place, progress->seen_at, time,
                         time);
            lose_track(progress, last_time(&progress->states));
        }
    }
    if (G_UNLIKELY(last_cpu != progress->place) && progress->place != TS_NO_CPU && last_cpu != TS_NO_CPU) {
        life->unsettled_runs = SETTLING_RUNS;
        expect_event(replay, last_cpu, progress->seen_at, time, time + TS_PATIENCE_NS);
    }
    weigh_doubt(replay, life, time, replay->scheduler == TS_SCHEDULER_FOREIGN ? progress->place : last_cpu);
}

/* Whether an event that completes a wake-up has to stand for its beginning too. */
static inline gboolean lacks_beginning(TsReplay *replay, TsLife *life, const TsWakeup *wakeup)
{
    const TsProgress *progress = &life->under[replay->scheduler];
    if (progress->wakeup == TS_NO_WAKEUP || progress->is_queued)
        return TRUE;
    const gint64 elapsed = wakeup->time - progress->seen_at;
    if (G_UNLIKELY(elapsed > TS_ROUND_TRIP_NS) && wakeup->cpu != progress->place && replay->sees_migrations)
        expect_event(replay, progress->place, progress->seen_at, wakeup->time, wakeup->time);
    else if (G_UNLIKELY(elapsed > TS_PATIENCE_NS))
        note_unannounced(replay, life, wakeup->time);
    return ts_doubt_start(replay, life, wakeup->time) != TS_NO_TIME &&
           !ts_doubt_is_same_wakeup(replay, life, wakeup);
}

static inline void begin_wakeup(TsReplay *replay, TsLife *life, const TsWakeup *wakeup, TsWakeSteps steps)
{
    TsProgress *progress = &life->under[replay->scheduler];
    if (!(steps & TS_WAKE_BEGINS) && ts_span_is_asleep(*last_value(&progress->states)))
        note_unannounced(replay, life, wakeup->time);
    /* A new task has been nowhere, so it cannot have run. */
    if (!(steps & TS_WAKE_IS_FIRST))
        review_sleep(replay, life, wakeup->time, steps & TS_WAKE_COMPLETES ? TS_NO_CPU : wakeup->cpu);
    progress->wakeup = ts_wakeup_log_add(replay->wakeups, wakeup, life->task->index);
    progress->is_queued = FALSE;
    if (!(steps & TS_WAKE_BEGINS)) {
        TsWakeup *logged = &replay->wakeups->items[progress->wakeup];
        logged->flags |= TS_WAKEUP_UNSEEN_WAKER;
        logged->waker = TS_NO_TASK;
    }
}

void ts_replay_wake(TsReplay *replay, TsLife *life, const TsWakeup *wakeup, TsWakeSteps steps)
{
    TsProgress *progress = progress_of(replay, life);
    if (G_UNLIKELY(progress->running_on != TS_NO_CPU)) {
        if (ts_replay_stretch_is_whole(replay, progress->running_on, wakeup->time)) {
            wake_on_cpu(replay, life, wakeup, steps);
            return;
        }
        progress->running_on = progress->place = TS_NO_CPU;
    }
    if (steps & TS_WAKE_BEGINS || (steps & TS_WAKE_MAY_BEGIN && lacks_beginning(replay, life, wakeup)))
        begin_wakeup(replay, life, wakeup, steps);
    else if (replay->scheduler == TS_SCHEDULER_FOREIGN)
        weigh_doubt(replay, life, wakeup->time, progress->place);

    const guint queue = steps & TS_WAKE_COMPLETES ? wakeup->cpu : TS_NO_CPU;
    TsSpanValue *state = last_value(&progress->states);
    if (!ts_span_is_runnable(*state)) {
        set_state(progress, wakeup->time, TS_SPAN_WAKING, queue);
        progress->kind_if_not_woken = TS_SPAN_UNKNOWN;
    } else if (state->kind == TS_SPAN_WAKING && state->ref == TS_NO_REF) {
        state->ref = ref_of(queue);
    }
    progress->seen_at = wakeup->time;
    if (replay->scheduler == TS_SCHEDULER_LINUX)
        progress->place = wakeup->cpu;
    progress->is_queued |= (steps & TS_WAKE_COMPLETES) != 0;
    enqueue(replay, life, wakeup->time, queue);
}

void ts_replay_suspend(TsReplay *replay, TsLife *life, gint64 time)
{
    TsProgress *progress = progress_of(replay, life);
    weigh_doubt(replay, life, time, progress->place);
    if (progress->running_on != TS_NO_CPU || !ts_span_is_runnable(*last_value(&progress->states)))
        return;
    set_state(progress, time, TS_SPAN_SLEEP, progress->last_cpu);
    cancel_wakeup(replay, progress);
}

/* The other scheduler's wake-ups name no CPU, so a thread is taken to be where it was last put. */
static void move_foreign(const TsReplay *replay, TsLife *life, const TsMigration *migration)
{
    TsProgress *progress = progress_of(replay, life);
    if (progress->running_on != TS_NO_CPU || migration->to_cpu == TS_NO_CPU ||
        migration->to_cpu == progress->place)
        return;
    weigh_doubt(replay, life, migration->time, progress->place);
    TsSpanValue *state = last_value(&progress->states);
    if (ts_span_is_runnable(*state)) {
        if (state->ref == TS_NO_REF)
            state->ref = ref_of(progress->place);
        set_state(progress, migration->time, state->kind, migration->to_cpu);
    }
    progress->place = migration->to_cpu;
}

void ts_replay_migrate(TsReplay *replay, TsLife *life, const TsMigration *migration)
{
    if (G_UNLIKELY(replay->scheduler == TS_SCHEDULER_FOREIGN)) {
        move_foreign(replay, life, migration);
        return;
    }
    const gint64 time = migration->time;
    TsProgress *progress = progress_of(replay, life);
    if (!ts_span_is_off_cpu(*last_value(&progress->states)))
        return;
    if (migration->from_cpu != TS_NO_CPU && progress->place != TS_NO_CPU &&
        (migration->from_cpu != progress->place ||
         (progress->is_queued && time - progress->seen_at > TS_ROUND_TRIP_NS &&
          ts_edges_is_silent(replay->edges, progress->place))))
        expect_event(replay, migration->from_cpu, progress->seen_at, time, time);
    /* One that was thought asleep may have been woken unseen at any time. */
    if (ts_span_is_asleep(*last_value(&progress->states)))
        weigh_doubt(replay, life, time, TS_NO_CPU);
    else if (ts_doubt_start(replay, life, time) != TS_NO_TIME &&
             !ts_doubt_is_placement(replay, life, migration))
        weigh_doubt(replay, life, time, migration->from_cpu);

    TsSpanValue *state = last_value(&progress->states);
    progress->seen_at = time;
    progress->place = migration->to_cpu;
    life->unsettled_runs = SETTLING_RUNS;
    if (!ts_span_is_runnable(*state) || state->ref == migration->to_cpu || progress->is_guess)
        return;
    if (state->ref == TS_NO_REF) {
        /* This is the wake-up choosing a run queue, and its completion will name it. */
        if (replay->sees_completions && !progress->is_queued)
            return;
        state->ref = ref_of(migration->from_cpu);
    }
    set_state(progress, time, state->kind, migration->to_cpu);
    enqueue(replay, life, time, migration->to_cpu);
}

void ts_replay_found_asleep(TsReplay *replay, TsLife *life, gint64 time)
{
    TsProgress *progress = progress_of(replay, life);
    if (progress->states.n == 1 && last_value(&progress->states)->kind == TS_SPAN_UNKNOWN)
        set_state(progress, time, TS_SPAN_SLEEP, TS_NO_CPU);
}
