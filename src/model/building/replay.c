#include "model/building/replay.h"

#include "model/building/doubt.h"

#define UNKNOWN_SPAN ((TsSpanValue){.kind = TS_SPAN_UNKNOWN, .ref = TS_NO_REF})

/* A task that has run so often on one CPU in a row is taken to be bound to it. */
#define SETTLING_RUNS 16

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

void ts_replay_start(TsReplay *replay)
{
    replay->anonymous_until = TS_NO_TIME;
    replay->cpus = g_new(TsCpuReplay, replay->n_cpus);
    for (guint cpu = 0; cpu < replay->n_cpus; cpu++) {
        replay->cpus[cpu] = (TsCpuReplay){.turned_idle = TS_NO_TIME};
        ts_spans_append(&replay->cpus[cpu].spans, replay->edges->store->first_time, UNKNOWN_SPAN);
    }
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

static inline void set_state(TsProgress *progress, gint64 time, TsSpanKind kind, guint cpu)
{
    ts_spans_append(&progress->states, time, (TsSpanValue){.kind = kind, .ref = ref_of(cpu)});
    progress->seen_at = time;
    progress->is_guess = FALSE;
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

/* The task is unknown from `time` on. */
static void lose_track(TsProgress *progress, gint64 time)
{
    TsSpanValue *state = last_value(&progress->states);
    /* A wake-up that began on the CPU may have done no more than put off the sleep. */
    if (state->kind == TS_SPAN_WAKING && progress->kind_if_not_woken != TS_SPAN_UNKNOWN && !progress->is_queued)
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
static void note_unannounced(TsReplay *replay, TsLife *life, gint64 time)
{
    if (replay->scheduler != TS_SCHEDULER_LINUX || !replay->sees_wakeups || life->is_forked > life->has_run ||
        ts_doubt_start(replay, life, time) != TS_NO_TIME)
        return;
    replay->has_unannounced = TRUE;
    ts_edges_note_unannounced(replay->edges, time);
}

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

/* A CPU is idle only once it has run what it was given. If the trace does not show that, it starts late. */
static void review_first_queued(const TsReplay *replay, guint number)
{
    TsCpuReplay *cpu = &replay->cpus[number];
    const gint64 time = cpu->first_queued_at;
    if (!cpu->has_switched || cpu->first_queued->under[replay->scheduler].seen_at == time)
        expect_event(replay, number, time, time, time + TS_PATIENCE_NS);
    cpu->first_queued = NULL;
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
            wakeup->prio = life->prio;
    }
    TsSpanValue *waited = last_value(&progress->states);
    if (waited->kind == TS_SPAN_WAKING && waited->ref == TS_NO_REF)
        waited->ref = change->cpu;

    set_state(progress, change->time, TS_SPAN_UNKNOWN, change->cpu);
    last_value(&progress->states)->switched_in = change->is_real;
    last_value(&progress->states)->migrated =
        progress->last_cpu != TS_NO_CPU && progress->last_cpu != change->cpu;
    life->unsettled_runs =
        last_value(&progress->states)->migrated ? SETTLING_RUNS : MAX(life->unsettled_runs, 1) - 1;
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
        infer_first_stretch(replay, change);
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
        const gboolean began_on_cpu = progress->kind_if_not_woken != TS_SPAN_UNKNOWN && !progress->is_queued;
        if (began_on_cpu || state->kind != TS_SPAN_WAKING) {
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

void ts_replay_migrate(TsReplay *replay, TsLife *life, const TsMigration *migration)
{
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

static void close_track(const TsReplay *replay, TsSpans *spans, gint64 end)
{
    if (replay->edges->kernel_end < end && last_time(spans) <= replay->edges->kernel_end)
        ts_spans_append(spans, replay->edges->kernel_end, UNKNOWN_SPAN);
    ts_spans_close(spans, end);
}

/* Where the CPU's last stretch is known to reach: the kernel's last event, or a gap that lasts as long. */
static gint64 find_open_end(const TsReplay *replay, guint number)
{
    const gint64 last = replay->edges->cpus[number].last;
    const gint64 end = replay->edges->kernel_end;
    const gboolean ends_early = ts_coverage_first_unseen(replay->coverage, number, last, end) == last &&
                                ts_coverage_resumes(replay->coverage, number, last) >= end;
    return ends_early ? last : end;
}

static void finish_cpu(const TsReplay *replay, guint number)
{
    TsCpuReplay *cpu = &replay->cpus[number];
    const gint64 end = cpu->has_switched ? find_open_end(replay, number) : TS_NO_TIME;
    TsProgress *progress = cpu->current ? &cpu->current->under[replay->scheduler] : NULL;
    const gboolean is_last_state = progress && cpu->task_span == progress->states.n - 1;
    const gboolean has_moved_on =
        progress &&
        (is_last_state ? cpu->current->task->death < end
                       : end == replay->edges->kernel_end || progress->states.times[cpu->task_span + 1] < end);
    if (cpu->has_switched && !has_moved_on && !replay->is_of_one_process &&
        ts_replay_stretch_is_whole(replay, number, end)) {
        confirm_stretch(replay, cpu, TS_SPAN_OPEN_RUN);
        if (end < replay->edges->kernel_end) {
            ts_spans_append(&cpu->spans, end, UNKNOWN_SPAN);
            if (progress)
                ts_spans_insert(&progress->states, cpu->task_span + 1, end, UNKNOWN_SPAN);
        }
    }
    close_track(replay, &cpu->spans, replay->edges->store->last_time);
}

/* Nothing follows the task's last state to bear it out. */
static void review_last_state(const TsReplay *replay, TsLife *life)
{
    TsProgress *progress = &life->under[replay->scheduler];
    TsSpanValue *state = last_value(&progress->states);
    if (progress->running_on != TS_NO_CPU) {
        cancel_wakeup(replay, progress);
    } else if (state->kind == TS_SPAN_WAKING && progress->kind_if_not_woken != TS_SPAN_UNKNOWN &&
               !progress->is_queued) {
        *state = (TsSpanValue){.kind = progress->kind_if_not_woken, .ref = ref_of(progress->place)};
        cancel_wakeup(replay, progress);
    }
    if (!ts_span_is_off_cpu(*state))
        return;
    /* One that was replaced must have run, unseen, to give up its tid. */
    if (life->is_replaced || replay->is_of_one_process || (progress->is_guess && ts_span_is_runnable(*state)))
        lose_track(progress, last_time(&progress->states));
    else
        weigh_doubt(replay, life, replay->edges->kernel_end, TS_NO_CPU);
}

static void finish_life(const TsReplay *replay, TsLife *life)
{
    if (replay->scheduler == TS_SCHEDULER_FOREIGN && life->under[replay->scheduler].states.n == 0)
        return;
    const gint64 death = life->task->death;
    TsSpans *states = &progress_of(replay, life)->states;
    while (states->n > 1 && last_time(states) > death)
        states->n--;
    if (life->is_dead && states->n > 1 && last_time(states) == death && !last_value(states)->switched_in)
        states->n--;
    if (!life->is_dead)
        review_last_state(replay, life);
    close_track(replay, states, death);
}

void ts_replay_finish(TsReplay *replay, const GPtrArray *lives)
{
    for (guint cpu = 0; cpu < replay->n_cpus; cpu++)
        finish_cpu(replay, cpu);
    for (guint i = 0; i < lives->len; i++)
        finish_life(replay, lives->pdata[i]);
}
