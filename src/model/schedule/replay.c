/* Switches. */
#include "model/schedule/replay-private.h"

void ts_replay_start(TsReplay *replay)
{
    replay->anonymous_until = TS_NO_TIME;
    replay->cpus = g_new(TsCpuReplay, replay->n_cpus);
    for (guint cpu = 0; cpu < replay->n_cpus; cpu++) {
        replay->cpus[cpu] = (TsCpuReplay){.turned_idle = TS_NO_TIME};
        ts_spans_append(&replay->cpus[cpu].spans, replay->edges->store->first_time, UNKNOWN_SPAN);
    }
}

/* A CPU is idle only once it has run what it was given. If the trace does not show that, it starts late. */
static void review_first_queued(const TsReplay *replay, guint number)
{
    TsCpuReplay *cpu = &replay->cpus[number];
    const gint64 time = cpu->first_queued_at;
    if (!cpu->has_switched || cpu->first_queued->under[replay->scheduler].seen_at == time)
        expect_event(replay, number, time, time, time + TS_PATIENCE_NS);
    cpu->first_queued = NULL;
}

void ts_replay_infer_first_stretch(const TsReplay *replay, const TsSwitch *change)
{
    TsCpuReplay *cpu = &replay->cpus[change->cpu];
    gint64 since = MIN(replay->edges->cpus[change->cpu].first, change->time);
    if (change->knows_prev && !change->prev && cpu->first_queued)
        review_first_queued(replay, change->cpu);
    if (!change->knows_prev || replay->is_of_one_process ||
        !ts_coverage_is_whole(replay->coverage, change->cpu, since, change->time))
        return;
    if (change->prev) {
        TsProgress *progress = progress_of(replay, change->prev);
        if (progress->running_on != TS_NO_CPU)
            return;
        since = MAX(since, MAX(change->prev->task->birth, progress->ran_until));
        while (progress->states.n > 1 && last_time(&progress->states) > since)
            progress->states.n--;
        /* It came to the CPU unseen, so the end of what it did before is not known. */
        if (ts_span_is_off_cpu(*last_value(&progress->states))) {
            *last_value(&progress->states) = UNKNOWN_SPAN;
            if (progress->wakeup != TS_NO_WAKEUP && replay->wakeups->items[progress->wakeup].time < since)
                drop_wakeup(progress);
        }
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
    const TsCpuReplay *cpu = &replay->cpus[change->cpu];
    const TsContradiction contradiction = {
        .event = change->event,
        .since = last_time(&cpu->spans),
        .running_tid = cpu->current ? cpu->current->tid : 0,
        .named_tid = change->prev ? change->prev->tid : 0,
        .next_tid = change->next ? change->next->tid : 0,
        .is_explained = !ts_replay_stretch_is_whole(replay, change->cpu, change->time),
    };
    g_array_append_val(replay->contradictions, contradiction);
}

static inline TsSpanKind kind_after(TsLeaveState state)
{
    switch (state) {
    case TS_LEFT_UNKNOWN:
        return TS_SPAN_UNKNOWN;
    case TS_LEFT_RUNNABLE:
    case TS_LEFT_LIKELY_RUNNABLE:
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
    TsProgress *progress = progress_of(replay, life);
    if (G_UNLIKELY(progress->running_on != change->cpu)) {
        /* The clocks of two CPUs may put its next switch-in before this. */
        if (progress->running_on != TS_NO_CPU)
            return;
        /* Its switch-in is missing, and with it the end of any wait. */
        last_value(&progress->states)->kind = TS_SPAN_UNKNOWN;
        drop_wakeup(progress);
    }
    TsSpanKind kind = kind_after(change->state);
    if (progress->is_queued || (kind == TS_SPAN_PREEMPTED && !replay->sees_completions))
        cancel_wakeup(replay, progress);
    progress->kind_if_not_woken = kind;
    if (progress->wakeup != TS_NO_WAKEUP && kind != TS_SPAN_PREEMPTED)
        kind = TS_SPAN_WAKING;
    set_state(progress, change->time, kind, kind == TS_SPAN_WAKING ? TS_NO_CPU : change->cpu);
    progress->is_guess = kind != TS_SPAN_WAKING &&
                         (change->state == TS_LEFT_LIKELY_RUNNABLE || change->state == TS_LEFT_LIKELY_SLEEPING);
    progress->running_on = TS_NO_CPU;
    progress->place = progress->last_cpu = change->cpu;
    progress->ran_until = change->time;
    life->has_run = life->has_left = TRUE;
    life->has_met_idle |= !change->next;
    life->n_switches++;
    if (change->state == TS_LEFT_DEAD || (change->state == TS_LEFT_SLEEPING_OR_DEAD && life->is_exiting)) {
        life->is_dead = TRUE;
        life->task->death = change->time;
        cancel_wakeup(replay, progress);
    }
}

/* What a switch-in tells about the time since the task was last seen. */
static inline void review_absence(TsReplay *replay, TsLife *life, const TsSwitch *change)
{
    TsProgress *progress = &life->under[replay->scheduler];
    TsSpanValue *state = last_value(&progress->states);
    if (G_UNLIKELY(progress->is_guess) && replay->sees_wakeups)
        state->kind = TS_SPAN_PREEMPTED;
    if (G_LIKELY(ts_span_is_runnable(*state))) {
        if (replay->sees_migrations && progress->place != change->cpu && progress->is_queued)
            expect_event(replay, progress->place, progress->seen_at, change->time, change->time);
        weigh_doubt(replay, life, change->time, change->cpu);
    } else if (ts_span_is_off_cpu(*state)) {
        note_unannounced(replay, life, change->time);
        if (replay->is_of_one_process)
            lose_track(progress, progress->seen_at);
        weigh_doubt(replay, life, change->time,
                    replay->scheduler == TS_SCHEDULER_FOREIGN ? change->cpu : TS_NO_CPU);
    } else if (progress->running_on != TS_NO_CPU) {
        expect_event(replay, progress->running_on, progress->seen_at, change->time, change->time);
        drop_wakeup(progress);
    } else if (progress->states.n == 1 && replay->scheduler == TS_SCHEDULER_LINUX && change->is_real) {
        life->task->waited_from = MAX(replay->anonymous_until, life->task->birth);
    }
}

static inline void switch_in(TsReplay *replay, TsLife *life, const TsSwitch *change)
{
    TsProgress *progress = progress_of(replay, life);
    review_absence(replay, life, change);
    if (progress->wakeup != TS_NO_WAKEUP) {
        TsWakeup *wakeup = &replay->wakeups->items[progress->wakeup];
        wakeup->latency = change->time - wakeup->time;
        wakeup->cpu = change->cpu;
        if (wakeup->prio == TS_NO_PRIO)
            wakeup->prio = progress->prio != TS_NO_PRIO ? progress->prio : life->under[TS_SCHEDULER_LINUX].prio;
    }
    TsSpanValue *waited = last_value(&progress->states);
    if (waited->kind == TS_SPAN_WAKING && waited->ref == TS_NO_REF)
        waited->ref = change->cpu;

    const gboolean has_moved = progress->last_cpu != TS_NO_CPU && progress->last_cpu != change->cpu;
    begin_state(progress, change->time,
                (TsSpanValue){.kind = TS_SPAN_UNKNOWN,
                              .switched_in = change->is_real,
                              .migrated = has_moved,
                              .ref = change->cpu});
    life->unsettled_runs = has_moved ? SETTLING_RUNS : MAX(life->unsettled_runs, 1) - 1;
    replay->cpus[change->cpu].task_span = progress->states.n - 1;
    progress->running_on = progress->place = progress->last_cpu = change->cpu;
    drop_wakeup(progress);
    life->has_run = TRUE;
    life->has_met_idle |= change->knows_prev && !change->prev;
    life->n_switches++;
}

void ts_replay_switch(TsReplay *replay, const TsSwitch *change)
{
    TsCpuReplay *cpu = &replay->cpus[change->cpu];
    TsLife *prev = change->prev;
    if (G_UNLIKELY(!cpu->has_switched)) {
        ts_replay_infer_first_stretch(replay, change);
    } else if (G_UNLIKELY(change->knows_prev && prev != cpu->current)) {
        note_contradiction(replay, change);
    } else if (ts_replay_stretch_is_whole(replay, change->cpu, change->time)) {
        prev = cpu->current;
        confirm_stretch(replay, cpu, TS_SPAN_RUN);
    } else if (prev && prev->under[replay->scheduler].running_on == change->cpu) {
        /* It may have left and come back meanwhile. */
        drop_wakeup(&prev->under[replay->scheduler]);
    }

    if (G_UNLIKELY(cpu->current != prev) && cpu->current) {
        TsProgress *vanished = &cpu->current->under[replay->scheduler];
        if (vanished->running_on == change->cpu) {
            vanished->running_on = vanished->place = TS_NO_CPU;
            vanished->ran_until = change->time;
            drop_wakeup(vanished);
        }
    }
    if (prev)
        switch_out(replay, prev, change);
    else if (change->knows_prev)
        replay->has_left_idle = TRUE;
    else
        replay->anonymous_until = change->time;
    if (change->next)
        switch_in(replay, change->next, change);
    else
        cpu->turned_idle = change->time;
    ts_spans_append(&cpu->spans, change->time,
                    (TsSpanValue){.kind = TS_SPAN_UNKNOWN, .switched_in = change->is_real, .ref = TS_NO_REF});
    cpu->current = change->next;
    cpu->has_switched = TRUE;
    cpu->is_anonymous = !change->knows_next;
    if (G_UNLIKELY(cpu->first_queued) && !change->next)
        review_first_queued(replay, change->cpu);
}
