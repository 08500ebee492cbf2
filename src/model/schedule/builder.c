#include "model/schedule/builder-private.h"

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

void ts_builder_add_downtime(TsBuilder *builder, guint cpu, gint64 begin, gint64 end, TsGapCause cause)
{
    const TsGap gap = {.begin = begin, .end = end, .buffer = TS_EVERY_BUFFER, .cpu = cpu, .cause = cause};
    if (end > begin)
        g_array_append_val(cause == TS_GAP_SUSPENDED ? builder->suspends : builder->gaps, gap);
}

static void vote_on_logger(TsBuilder *builder, gint32 pid, gboolean was_running)
{
    const int votes = GPOINTER_TO_INT(g_hash_table_lookup(builder->logger_votes, GINT_TO_POINTER(pid)));
    g_hash_table_insert(builder->logger_votes, GINT_TO_POINTER(pid),
                        GINT_TO_POINTER(CLAMP(votes, G_MININT + 1, G_MAXINT - 1) + (was_running ? 1 : -1)));
}

/* The tid that Linux runs on the event's CPU, if that is known by now; else TS_NO_PID. */
static inline gint32 running_tid(const TsBuilder *builder, const TsEvent *event)
{
    const TsReplay *replay = &builder->replays[TS_SCHEDULER_LINUX];
    if (event->cpu >= replay->n_cpus || !replay->cpus[event->cpu].has_switched ||
        !ts_replay_stretch_is_whole(replay, event->cpu, event->time))
        return TS_NO_PID;
    return replay->cpus[event->cpu].current ? replay->cpus[event->cpu].current->tid : 0;
}

/* By a majority, since an application's clock may put an event just beside its run. */
void ts_builder_check_logger(TsBuilder *builder, const TsEvent *event)
{
    const gint32 tid = running_tid(builder, event);
    if (tid != TS_NO_PID && ts_event_pid(event) >= 0)
        vote_on_logger(builder, ts_event_pid(event), tid == ts_event_pid(event));
}

gint32 ts_builder_logger(TsBuilder *builder, const TsEvent *event)
{
    const gint32 pid = ts_event_pid(event);
    return ts_is_global_pid(builder->hindsight->local_pids, pid) ? pid : running_tid(builder, event);
}

static inline TsLife *meet(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread)
{
    TsLife *life = ts_roster_find(&builder->roster, thread->tid, time);
    ts_life_describe(life, scheduler, time, thread);
    return life;
}

static inline guint checked_cpu(const TsBuilder *builder, gint64 cpu)
{
    return cpu >= 0 && cpu < builder->store->n_cpus ? (guint)cpu : TS_NO_CPU;
}

void ts_builder_switch(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                       const TsThread *prev, TsLeaveState state, const TsThread *next)
{
    if (event->cpu >= builder->store->n_cpus)
        return;
    const gint32 pid = ts_event_pid(event);
    if (G_UNLIKELY(pid != prev->tid) && pid >= 0 && prev->tid > 0 && scheduler == TS_SCHEDULER_LINUX)
        vote_on_logger(builder, pid, FALSE);
    TsSwitch change = {.time = event->time, .cpu = event->cpu, .event = index, .is_real = TRUE, .state = state};
    change.prev = meet(builder, scheduler, event->time, prev);
    change.next = meet(builder, scheduler, event->time, next);
    change.knows_prev = change.prev || prev->tid == 0;
    change.knows_next = change.next || next->tid == 0;
    ts_replay_switch(&builder->replays[scheduler], &change);
}

static inline guint32 find_waker(TsBuilder *builder, const TsEvent *event)
{
    const gboolean is_stamped = ts_is_global_pid(builder->hindsight->local_pids, ts_event_pid(event));
    /* The usual case is settled here, since asking the finished tracks costs a search for each wake-up. */
    const gint32 tid = is_stamped                                    ? ts_event_pid(event)
                       : builder->evidence & TS_HAS_FOREIGN_SWITCHES ? TS_NO_PID
                                                                     : running_tid(builder, event);
    if (tid == TS_NO_PID)
        return TS_WAKER_IS_OWNER;
    const TsLife *waker = ts_roster_find(&builder->roster, tid, event->time);
    return waker ? waker->task->index : TS_NO_TASK;
}

void ts_builder_wake(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                     const TsThread *thread, TsWakeSteps steps, gint64 cpu)
{
    builder->first_wake_event = MIN(builder->first_wake_event, event->time);
    if (G_UNLIKELY(steps & TS_WAKE_IS_FIRST))
        ts_roster_fork(&builder->roster, thread->tid, event->time);
    TsLife *life = meet(builder, scheduler, event->time, thread);
    if (!life)
        return;
    /* A waking names the CPU that the task last ran on, which may have been before the trace. */
    if (G_UNLIKELY(cpu >= builder->store->n_cpus) && (steps & TS_WAKE_COMPLETES || life->has_run))
        ts_edges_note_unlisted(builder->edges, cpu, event->time);
    const TsWakeup wakeup = {
        .time = event->time,
        .waker = steps & TS_WAKE_BEGINS ? find_waker(builder, event) : TS_NO_TASK,
        .event = index,
        .cpu = checked_cpu(builder, cpu),
        .waker_cpu = event->cpu,
        .prio = thread->prio,
        .flags = (steps & TS_WAKE_IS_FIRST ? TS_WAKEUP_NEW_TASK : 0) |
                 (scheduler == TS_SCHEDULER_FOREIGN ? TS_WAKEUP_FOREIGN : 0),
    };
    ts_replay_wake(&builder->replays[scheduler], life, &wakeup, steps);
}

void ts_builder_suspend(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread)
{
    TsLife *life = meet(builder, scheduler, time, thread);
    if (life)
        ts_replay_suspend(&builder->replays[scheduler], life, time);
}

void ts_builder_migrate(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, const TsThread *thread,
                        gint64 from_cpu, gint64 to_cpu)
{
    /* A new task is placed before the trace announces it, so this must not count as a sign of life. */
    TsLife *life = g_hash_table_lookup(builder->roster.newest, GINT_TO_POINTER(thread->tid));
    const TsMigration migration = {
        .time = event->time,
        .logging_cpu = event->cpu,
        .from_cpu = checked_cpu(builder, from_cpu),
        .to_cpu = checked_cpu(builder, to_cpu),
    };
    if (G_UNLIKELY(to_cpu >= builder->store->n_cpus))
        ts_edges_note_unlisted(builder->edges, to_cpu, event->time);
    if (life && !life->is_dead && to_cpu >= 0)
        ts_replay_migrate(&builder->replays[scheduler], life, &migration);
}

void ts_builder_fork(TsBuilder *builder, gint64 time, const TsThread *child, gint32 tgid, gint32 parent_tid)
{
    TsLife *life = ts_roster_fork(&builder->roster, child->tid, time);
    const TsLife *parent = ts_roster_mention(&builder->roster, parent_tid);
    ts_life_describe(life, TS_SCHEDULER_LINUX, time, child);
    if (life && tgid > 0)
        life->task->tgid = tgid;
    else if (life && parent)
        life->creator = parent;
}

void ts_builder_set_process(TsBuilder *builder, gint32 tid, gint64 tgid)
{
    const TsLife *life = g_hash_table_lookup(builder->roster.newest, GINT_TO_POINTER(tid));
    if (life && tgid > 0 && tgid <= G_MAXINT32)
        life->task->tgid = (gint32)tgid;
}

void ts_builder_found_zombie(TsBuilder *builder, gint32 tid)
{
    TsLife *life = g_hash_table_lookup(builder->roster.newest, GINT_TO_POINTER(tid));
    if (life)
        life->is_zombie = TRUE;
}

void ts_builder_exit(TsBuilder *builder, gint64 time, const TsThread *thread)
{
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
    TsLife *leader = ts_roster_fork(&builder->roster, tid, event->time);
    if (!leader)
        return;
    const TsSwitch change = {
        .time = event->time,
        .cpu = event->cpu,
        .event = index,
        .prev = thread,
        .next = leader,
        .knows_prev = TRUE,
        .knows_next = TRUE,
        .state = TS_LEFT_DEAD,
    };
    ts_replay_switch(replay, &change);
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

void ts_builder_found_running(TsBuilder *builder, const TsEvent *event, const TsThread *thread)
{
    TsLife *life = meet(builder, TS_SCHEDULER_LINUX, event->time, thread);
    if (event->cpu < builder->store->n_cpus && (builder->evidence & TS_HAS_SWITCHES))
        builder->replays[TS_SCHEDULER_LINUX].cpus[event->cpu].found_running = life;
}

void ts_builder_found_asleep(TsBuilder *builder, gint64 time, gint32 tid)
{
    TsLife *life = ts_roster_mention(&builder->roster, tid);
    if (life && (builder->evidence & TS_HAS_SWITCHES))
        ts_replay_found_asleep(&builder->replays[TS_SCHEDULER_LINUX], life, time);
}

static gboolean names_equal(TsText a, TsText b)
{
    const gsize length = strnlen(a.bytes, a.length);
    return length == strnlen(b.bytes, b.length) && memcmp(a.bytes, b.bytes, length) == 0;
}

void ts_builder_rename_some_thread(TsBuilder *builder, const TsEvent *event, TsText old_name, TsText new_name)
{
    TsLife *life = ts_roster_mention(&builder->roster, ts_builder_logger(builder, event));
    if (!life)
        return;
    const TsText own = life->name_given.length ? life->name_given : life->name;
    if (own.length == 0 || old_name.length == 0 || names_equal(own, old_name))
        life->name_given = new_name;
}

void ts_builder_confirm_rename(TsBuilder *builder, const TsEvent *event)
{
    TsLife *life =
        g_hash_table_lookup(builder->roster.newest, GINT_TO_POINTER(ts_builder_logger(builder, event)));
    if (life && life->name_given.length > 0) {
        life->name = life->name_given;
        life->name_given.length = 0;
    }
}
