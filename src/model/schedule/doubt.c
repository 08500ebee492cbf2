#include "model/schedule/doubt.h"

/* The steps of one wake-up follow each other within this time. */
#define WAKEUP_STEP_NS (100 * 1000)

static gboolean was_in_view(const TsReplay *replay, guint cpu, gint64 from, gint64 to)
{
    return cpu != TS_NO_CPU && ts_coverage_first_unseen(replay->coverage, cpu, from, to) == TS_NO_TIME;
}

static gboolean is_stranger(const TsReplay *replay, const TsLife *life)
{
    return replay->is_of_one_process && !life->is_followed;
}

gint64 ts_doubt_find_start(const TsReplay *replay, const TsLife *life, gint64 time)
{
    const TsProgress *progress = &life->under[replay->scheduler];
    if (!ts_span_is_off_cpu(progress->states.values[progress->states.n - 1]))
        return TS_NO_TIME;
    if (is_stranger(replay, life))
        return progress->seen_at;
    /* The foreign scheduler's threads keep to their CPUs, so another CPU's gap hides none of their runs. */
    const guint cpu = replay->scheduler == TS_SCHEDULER_FOREIGN ? progress->place : TS_NO_CPU;
    return ts_coverage_first_unseen(replay->coverage, cpu, progress->seen_at, time);
}

/* The wake-up has begun, and no event has shown its completion. */
static gboolean is_known_to_be_queued(const TsReplay *replay, const TsProgress *progress)
{
    const TsWakeup *wakeup = &replay->wakeups->items[progress->wakeup];
    if (replay->sees_completions || progress->kind_if_not_woken != TS_SPAN_UNKNOWN)
        return FALSE;
    /* With nothing to show which CPU the waker chose, only its own is safe. */
    return replay->sees_migrations || wakeup->waker_cpu == progress->place;
}

gboolean ts_doubt_is_lifted(const TsReplay *replay, const TsLife *life, gint64 time, guint cpu)
{
    const TsProgress *progress = &life->under[replay->scheduler];
    if (is_stranger(replay, life))
        return FALSE;
    if (replay->scheduler == TS_SCHEDULER_FOREIGN)
        return was_in_view(replay, cpu, progress->seen_at, time);
    if (cpu != progress->place || !was_in_view(replay, cpu, progress->seen_at, time))
        return FALSE;
    if (!ts_span_is_runnable(progress->states.values[progress->states.n - 1]))
        return TRUE;
    /* A CPU that turns idle has nobody waiting. */
    if (replay->cpus[cpu].turned_idle > progress->seen_at)
        return FALSE;
    if (life->unsettled_runs > 0 &&
        ts_coverage_unseen_ns(replay->coverage, TS_NO_CPU, progress->seen_at, time) > TS_ROUND_TRIP_NS)
        return FALSE;
    return progress->wakeup == TS_NO_WAKEUP || progress->is_queued ||
           (is_known_to_be_queued(replay, progress) &&
            was_in_view(replay, replay->wakeups->items[progress->wakeup].waker_cpu, progress->seen_at, time));
}

/* The wake-up that has begun and is not complete, if its waker's CPU has been in view since; else NULL. */
static const TsWakeup *find_begun(const TsReplay *replay, const TsLife *life, gint64 time)
{
    const TsProgress *progress = &life->under[replay->scheduler];
    if (progress->wakeup == TS_NO_WAKEUP || progress->is_queued || is_stranger(replay, life))
        return NULL;
    const TsWakeup *wakeup = &replay->wakeups->items[progress->wakeup];
    return was_in_view(replay, wakeup->waker_cpu, wakeup->time, time) ? wakeup : NULL;
}

gboolean ts_doubt_is_same_wakeup(const TsReplay *replay, const TsLife *life, const TsWakeup *completion)
{
    const TsWakeup *begun = find_begun(replay, life, completion->time);
    if (!begun)
        return FALSE;
    /* A completion is logged by the waker or by the CPU that gets the task, and this waker began no other. */
    if (completion->waker_cpu == begun->waker_cpu && completion->cpu != begun->waker_cpu)
        return TRUE;
    if (!replay->sees_migrations)
        return completion->time - begun->time <= WAKEUP_STEP_NS;
    return completion->cpu == life->under[replay->scheduler].place &&
           was_in_view(replay, completion->cpu, begun->time, completion->time);
}

gboolean ts_doubt_is_placement(const TsReplay *replay, const TsLife *life, const TsMigration *migration)
{
    const TsWakeup *begun = find_begun(replay, life, migration->time);
    return begun && migration->logging_cpu == begun->waker_cpu &&
           migration->from_cpu == life->under[replay->scheduler].place &&
           migration->time - begun->time <= WAKEUP_STEP_NS;
}
