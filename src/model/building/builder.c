#include "model/builder.h"

#include "model/building/overlay.h"

struct TsBuilder {
    const TsStore *store;
    TsEvidence evidence;
    gboolean *is_scheduling; /* by class */
    TsGaps gaps;
    TsWakeupLog wakeups;
    GArray *contradictions;
    TsReplay replays[TS_N_SCHEDULERS];
    TsRoster roster;
};

static GSList *decoders;

void ts_core_decoder_register(const TsCoreDecoder *decoder)
{
    decoders = g_slist_append(decoders, (gpointer)decoder);
}

gboolean ts_builder_expect(TsBuilder *builder, const char *events, TsEvidence evidence)
{
    gboolean any = FALSE;
    for (guint i = 0; i < builder->store->n_classes; i++) {
        const TsClass *klass = &builder->store->classes[i];
        if (klass->count > 0 && ts_spellings_contain(events, ts_class_short_name(klass)))
            any = builder->is_scheduling[i] = TRUE;
    }
    if (any)
        builder->evidence |= evidence;
    return any;
}

static inline TsLife *meet(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread)
{
    TsLife *life = ts_roster_find(&builder->roster, thread->tid, time);
    ts_life_describe(life, scheduler, time, thread);
    return life;
}

static inline guint checked_cpu(const TsBuilder *builder, gint64 cpu)
{
    return cpu >= 0 && cpu < builder->store->n_cpus ? (guint)cpu : TS_NO_REF;
}

void ts_builder_switch(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                       const TsThread *prev, TsLeaveState state, const TsThread *next)
{
    if (event->cpu >= builder->store->n_cpus)
        return;
    ts_gaps_advance(&builder->gaps, event->time);
    TsSwitch change = {event->time, event->cpu, index, .is_real = TRUE, .state = state};
    change.prev = meet(builder, scheduler, event->time, prev);
    change.next = meet(builder, scheduler, event->time, next);
    change.knows_prev = change.prev || prev->tid == 0;
    change.knows_next = change.next || next->tid == 0;
    ts_replay_switch(&builder->replays[scheduler], &change);
}

static inline guint32 find_waker(TsBuilder *builder, const TsEvent *event)
{
    const gint32 pid = ts_event_pid(event);
    if (pid >= 0) {
        const TsLife *waker = ts_roster_find(&builder->roster, pid, event->time);
        return waker ? waker->task->index : TS_NO_TASK;
    }
    if (event->cpu >= builder->store->n_cpus)
        return TS_NO_TASK;
    /* The usual case is settled here, since asking the finished tracks costs a search for each wake-up. */
    const TsCpuReplay *cpu = &builder->replays[TS_SCHEDULER_LINUX].cpus[event->cpu];
    if (!cpu->has_switched || cpu->is_in_doubt || (builder->evidence & TS_HAS_FOREIGN_SWITCHES) ||
        cpu->spans.times[cpu->spans.n - 1] < builder->gaps.cpu_lost_until[event->cpu])
        return TS_WAKER_IS_OWNER;
    return cpu->current ? cpu->current->task->index : TS_NO_TASK;
}

void ts_builder_wake(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                     const TsThread *thread, TsWakeSteps steps, gint64 queue_cpu)
{
    ts_gaps_advance(&builder->gaps, event->time);
    if (G_UNLIKELY(steps & TS_WAKE_IS_FIRST))
        ts_roster_fork(&builder->roster, thread->tid, event->time);
    TsLife *life = meet(builder, scheduler, event->time, thread);
    if (!life)
        return;
    const TsWakeup wakeup = {
        .time = event->time,
        .waker = steps & TS_WAKE_BEGINS ? find_waker(builder, event) : TS_NO_TASK,
        .event = index,
        .waker_cpu = event->cpu,
        .prio = thread->prio,
        .flags = (steps & TS_WAKE_IS_FIRST ? TS_WAKEUP_NEW_TASK : 0) |
                 (scheduler == TS_SCHEDULER_FOREIGN ? TS_WAKEUP_FOREIGN : 0),
    };
    ts_replay_wake(&builder->replays[scheduler], life, &wakeup, steps, checked_cpu(builder, queue_cpu));
}

void ts_builder_suspend(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread)
{
    ts_gaps_advance(&builder->gaps, time);
    TsLife *life = meet(builder, scheduler, time, thread);
    if (life)
        ts_replay_suspend(&builder->replays[scheduler], life, time);
}

void ts_builder_migrate(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread,
                        gint64 from_cpu, gint64 to_cpu)
{
    ts_gaps_advance(&builder->gaps, time);
    /* A new task is placed before the trace announces it, so this must not count as a sign of life. */
    TsLife *life = g_hash_table_lookup(builder->roster.newest, GINT_TO_POINTER(thread->tid));
    if (life && !life->is_dead && checked_cpu(builder, to_cpu) != TS_NO_REF)
        ts_replay_migrate(&builder->replays[scheduler], life, time, checked_cpu(builder, from_cpu), to_cpu);
}

void ts_builder_fork(TsBuilder *builder, gint64 time, const TsThread *child, gint32 tgid, gint32 parent_tid)
{
    ts_gaps_advance(&builder->gaps, time);
    TsLife *life = ts_roster_fork(&builder->roster, child->tid, time);
    const TsLife *parent = ts_roster_mention(&builder->roster, parent_tid);
    ts_life_describe(life, TS_SCHEDULER_LINUX, time, child);
    if (life && (tgid > 0 || parent))
        life->task->tgid = tgid > 0 ? tgid : parent->task->tgid;
}

void ts_builder_exit(TsBuilder *builder, gint64 time, const TsThread *thread)
{
    ts_gaps_advance(&builder->gaps, time);
    TsLife *life = meet(builder, TS_SCHEDULER_LINUX, time, thread);
    if (life)
        life->is_exiting = TRUE;
}

void ts_builder_exec(TsBuilder *builder, const TsEvent *event, guint index, gint32 old_tid, gint32 tid)
{
    if (old_tid == tid || event->cpu >= builder->store->n_cpus)
        return;
    TsReplay *replay = &builder->replays[TS_SCHEDULER_LINUX];
    TsLife *thread = replay->cpus[event->cpu].current;
    if (!thread || thread->tid != old_tid)
        return;
    ts_gaps_advance(&builder->gaps, event->time);
    TsLife *leader = ts_roster_fork(&builder->roster, tid, event->time);
    if (!leader)
        return;
    leader->task->tgid = tid;
    ts_replay_switch(
        replay, &(TsSwitch){event->time, event->cpu, index, thread, leader, TRUE, TRUE, FALSE, TS_LEFT_DEAD});
}

void ts_builder_describe(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread,
                         gint32 tgid)
{
    TsLife *life = ts_roster_mention(&builder->roster, thread->tid);
    if (!life || life->is_dead)
        return;
    ts_life_describe(life, scheduler, time, thread);
    if (tgid > 0)
        life->task->tgid = tgid;
}

void ts_builder_found_asleep(TsBuilder *builder, gint64 time, gint32 tid)
{
    ts_gaps_advance(&builder->gaps, time);
    TsLife *life = ts_roster_mention(&builder->roster, tid);
    if (life && (builder->evidence & TS_HAS_SWITCHES))
        ts_replay_found_asleep(&builder->replays[TS_SCHEDULER_LINUX], life, time);
}

void ts_builder_hotplug(TsBuilder *builder, gint64 cpu, gboolean is_coming_up)
{
    for (guint i = 0; checked_cpu(builder, cpu) != TS_NO_REF && i < TS_N_SCHEDULERS; i++) {
        TsCpuReplay *replay = &builder->replays[i].cpus[cpu];
        replay->is_in_doubt |= is_coming_up && replay->is_going_down;
        replay->is_going_down = !is_coming_up;
    }
}

static void start(TsBuilder *builder)
{
    ts_gaps_init(&builder->gaps, builder->store, builder->is_scheduling);
    ts_roster_init(&builder->roster, &builder->gaps, builder->evidence & TS_HAS_FORKS);
    builder->contradictions = g_array_new(FALSE, FALSE, sizeof(TsContradiction));
    for (TsScheduler scheduler = 0; scheduler < TS_N_SCHEDULERS; scheduler++) {
        builder->replays[scheduler] = (TsReplay){
            .scheduler = scheduler,
            .sees_completions =
                scheduler == TS_SCHEDULER_FOREIGN || (builder->evidence & TS_HAS_WAKEUP_TARGETS),
            .gaps = &builder->gaps,
            .wakeups = &builder->wakeups,
            .contradictions = builder->contradictions,
            .n_cpus = builder->store->n_cpus,
        };
        ts_replay_start(&builder->replays[scheduler]);
    }
}

static void take_wakeups(TsSchedule *schedule, const TsWakeupLog *log)
{
    for (guint i = 0; i < log->n; i++) {
        TsWakeup wakeup = log->items[i];
        if (wakeup.latency < 0)
            continue;
        if (wakeup.waker == TS_WAKER_IS_OWNER) {
            const TsTask *owner = ts_schedule_owner(schedule, wakeup.waker_cpu, wakeup.time);
            wakeup.waker = owner ? owner->index : TS_NO_TASK;
        }
        log->items[schedule->n_wakeups++] = wakeup;
    }
    schedule->wakeups = g_renew(TsWakeup, log->items, schedule->n_wakeups);
}

static void finish(TsBuilder *builder, TsSchedule *schedule)
{
    const TsStore *store = builder->store;
    TsReplay *linux_replay = &builder->replays[TS_SCHEDULER_LINUX];
    TsReplay *foreign = &builder->replays[TS_SCHEDULER_FOREIGN];
    ts_gaps_advance(&builder->gaps, store->last_time);
    ts_replay_finish(linux_replay, builder->roster.lives);
    ts_replay_finish(foreign, builder->roster.lives);
    if (builder->evidence & TS_HAS_FOREIGN_SWITCHES)
        ts_overlay_foreign(linux_replay, foreign, builder->roster.lives);

    *schedule = (TsSchedule){store->first_time, store->last_time, builder->evidence, store->n_cpus};
    schedule->cpus = g_new(TsSpans, store->n_cpus);
    for (guint cpu = 0; cpu < store->n_cpus; cpu++) {
        schedule->cpus[cpu] = linux_replay->cpus[cpu].spans;
        ts_spans_clear(&foreign->cpus[cpu].spans);
    }
    g_free(linux_replay->cpus);
    g_free(foreign->cpus);
    ts_roster_finish(&builder->roster, schedule);
    take_wakeups(schedule, &builder->wakeups);
    schedule->n_contradictions = builder->contradictions->len;
    schedule->contradictions = (TsContradiction *)g_array_free(builder->contradictions, FALSE);
    schedule->gaps = g_array_new(FALSE, FALSE, sizeof(TsGap));
    for (const TsLoss *loss = store->losses; loss < store->losses + store->n_losses; loss++)
        g_array_append_vals(schedule->gaps,
                            &(TsGap){loss->begin, loss->end, loss->buffer, loss->cpu, loss->cause}, 1);
    schedule->coverage = ts_coverage_new(store, schedule->gaps, builder->is_scheduling);
    ts_gaps_clear(&builder->gaps);
}

gboolean ts_schedule_build(TsSchedule *schedule, const TsStore *store, TsGauge gauge, GCancellable *cancellable)
{
    g_autofree TsBuilder *builder = g_new0(TsBuilder, 1);
    g_autofree gboolean *is_scheduling = g_new0(gboolean, store->n_classes);
    g_autoptr(TsScan) scan = ts_scan_new(store);
    g_autoptr(GPtrArray) states = g_ptr_array_new();
    builder->store = store;
    builder->is_scheduling = is_scheduling;
    for (const GSList *link = decoders; link; link = link->next)
        g_ptr_array_add(states, ((const TsCoreDecoder *)link->data)->attach(builder, scan, store));

    start(builder);
    ts_scan_set_gauge(scan, gauge);
    const gboolean is_whole = ts_scan_run(scan, cancellable);
    finish(builder, schedule);

    guint i = 0;
    for (const GSList *link = decoders; link; link = link->next, i++)
        if (states->pdata[i])
            ((const TsCoreDecoder *)link->data)->free(states->pdata[i]);
    return is_whole;
}
