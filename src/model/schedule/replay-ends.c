/* The last stretch of each track, which no event closes. */
#include "model/schedule/replay-private.h"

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

/* The task that is found on a CPU that never switched tells as much as if it had left it at the end. */
static void infer_only_stretch(const TsReplay *replay, guint number)
{
    TsLife *owner = replay->cpus[number].found_running;
    /* If it has a switch elsewhere, the one that brought it here is missing. */
    if (owner && !owner->has_run && !owner->is_replaced)
        ts_replay_infer_first_stretch(
            replay,
            &(TsSwitch){.time = replay->edges->kernel_end, .cpu = number, .prev = owner, .knows_prev = TRUE});
}

static void finish_cpu(const TsReplay *replay, guint number)
{
    TsCpuReplay *cpu = &replay->cpus[number];
    if (!cpu->has_switched)
        infer_only_stretch(replay, number);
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
    } else if (state->kind == TS_SPAN_WAKING && began_on_cpu(progress)) {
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
