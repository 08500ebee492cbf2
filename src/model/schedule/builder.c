/* Each fact has two halves here. A decoder's call notes it down, and the builder's own thread applies it. */
#include "model/schedule/builder-private.h"

#define PREFETCH_DISTANCE 12

typedef struct Fact Fact;
typedef void (*ApplyFunc)(TsBuilder *builder, const Fact *fact);

/* A TsThread in less room. */
typedef struct {
    const char *name;
    gint32 tid;
    gint16 prio;
    guint16 name_length;
} Thread;

/* It holds all that is needed of its event, whose record is in another processor's cache. */
struct Fact {
    ApplyFunc apply;
    gint64 time;
    guint32 index;
    gint32 pid; /* that the event is stamped with */
    guint16 cpu;
    guint8 scheduler; /* TsScheduler */
    guint8 manner;    /* TsLeaveState or TsWakeSteps */
    Thread thread;
    union {
        Thread other;
        struct {
            gint64 from_cpu;
            gint64 to_cpu;
        };
        struct {
            gint32 tgid;
            gint32 other_tid;
        };
    };
};

G_STATIC_ASSERT(sizeof(Fact) <= 64); /* a cache line */

static void apply_facts(gconstpointer items, guint n, gpointer builder)
{
    for (const Fact *fact = items; fact < (const Fact *)items + n; fact++) {
        __builtin_prefetch(fact + PREFETCH_DISTANCE);
        fact->apply(builder, fact);
    }
}

void ts_builder_open(TsBuilder *builder)
{
    builder->facts = ts_relay_new(sizeof(Fact), apply_facts, builder);
}

void ts_builder_close(TsBuilder *builder)
{
    g_clear_pointer(&builder->facts, ts_relay_free);
}

static inline TsText name_of(const Thread *thread)
{
    return (TsText){thread->name, thread->name_length};
}

static inline void copy_thread(Thread *copy, const TsThread *thread)
{
    copy->name = thread->name.bytes;
    copy->tid = thread->tid;
    copy->prio = thread->prio;
    copy->name_length =
        thread->name.length > 0 && thread->name.bytes[0] ? MIN(thread->name.length, G_MAXUINT16) : 0;
}

static inline void describe(TsLife *life, const Fact *fact, const Thread *thread)
{
    ts_life_describe(life, fact->scheduler, fact->time,
                     &(TsThread){thread->tid, thread->prio, name_of(thread)});
}

static inline Fact *note(TsBuilder *builder, ApplyFunc apply, TsScheduler scheduler, gint64 time,
                         const TsThread *thread)
{
    Fact *fact = ts_relay_add(builder->facts);
    __builtin_prefetch(fact + PREFETCH_DISTANCE, TRUE);
    fact->apply = apply;
    fact->time = time;
    fact->scheduler = scheduler;
    copy_thread(&fact->thread, thread);
    return fact;
}

static inline Fact *note_event(TsBuilder *builder, ApplyFunc apply, TsScheduler scheduler, const TsEvent *event,
                               guint index, const TsThread *thread)
{
    Fact *fact = note(builder, apply, scheduler, event->time, thread);
    fact->index = index;
    fact->pid = ts_event_pid(event);
    fact->cpu = event->cpu;
    return fact;
}

#define ONLY_TID(number) (&(const TsThread){.tid = (number), .prio = TS_NO_PRIO})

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

/* The tid that Linux runs on the CPU, if that is known by now; else TS_NO_PID. */
static inline gint32 running_tid(const TsBuilder *builder, guint cpu, gint64 time)
{
    const TsReplay *replay = &builder->replays[TS_SCHEDULER_LINUX];
    if (cpu >= replay->n_cpus || !replay->cpus[cpu].has_switched ||
        !ts_replay_stretch_is_whole(replay, cpu, time))
        return TS_NO_PID;
    return replay->cpus[cpu].current ? replay->cpus[cpu].current->tid : 0;
}

/* By a majority, since an application's clock may put an event just beside its run. */
static void apply_logger(TsBuilder *builder, const Fact *fact)
{
    const gint32 tid = running_tid(builder, fact->cpu, fact->time);
    if (tid != TS_NO_PID && fact->pid >= 0)
        vote_on_logger(builder, fact->pid, tid == fact->pid);
}

void ts_builder_check_logger(TsBuilder *builder, const TsEvent *event)
{
    note_event(builder, apply_logger, TS_SCHEDULER_LINUX, event, 0, ONLY_TID(TS_NO_PID));
}

gint32 ts_builder_logger(TsBuilder *builder, const TsEvent *event)
{
    const gint32 pid = ts_event_pid(event);
    if (ts_is_global_pid(builder->hindsight->local_pids, pid))
        return pid;
    if (builder->facts)
        ts_relay_catch_up(builder->facts);
    return running_tid(builder, event->cpu, event->time);
}

static inline TsLife *meet(TsBuilder *builder, const Fact *fact, const Thread *thread)
{
    TsLife *life = ts_roster_find(&builder->roster, thread->tid, fact->time);
    describe(life, fact, thread);
    return life;
}

static TsLife *newest_life(const TsBuilder *builder, const Fact *fact)
{
    return g_hash_table_lookup(builder->roster.newest, GINT_TO_POINTER(fact->thread.tid));
}

static inline guint checked_cpu(const TsBuilder *builder, gint64 cpu)
{
    return cpu >= 0 && cpu < builder->store->n_cpus ? (guint)cpu : TS_NO_CPU;
}

static void apply_switch(TsBuilder *builder, const Fact *fact)
{
    const Thread *prev = &fact->thread;
    const Thread *next = &fact->other;
    if (G_UNLIKELY(fact->pid != prev->tid) && fact->pid >= 0 && prev->tid > 0 &&
        fact->scheduler == TS_SCHEDULER_LINUX)
        vote_on_logger(builder, fact->pid, FALSE);
    TsSwitch change = {
        .time = fact->time, .cpu = fact->cpu, .event = fact->index, .is_real = TRUE, .state = fact->manner};
    change.prev = meet(builder, fact, prev);
    change.next = meet(builder, fact, next);
    change.knows_prev = change.prev || prev->tid == 0;
    change.knows_next = change.next || next->tid == 0;
    ts_replay_switch(&builder->replays[fact->scheduler], &change);
}

void ts_builder_switch(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                       const TsThread *prev, TsLeaveState state, const TsThread *next)
{
    if (event->cpu >= builder->store->n_cpus)
        return;
    Fact *fact = note_event(builder, apply_switch, scheduler, event, index, prev);
    fact->manner = state;
    copy_thread(&fact->other, next);
}

static void apply_resumption(TsBuilder *builder, const Fact *fact)
{
    TsReplay *replay = &builder->replays[TS_SCHEDULER_LINUX];
    if (!replay->cpus[fact->cpu].has_switched || ts_replay_stretch_is_whole(replay, fact->cpu, fact->time))
        return;
    const TsSwitch change = {.time = fact->time,
                             .cpu = fact->cpu,
                             .event = fact->index,
                             .next = meet(builder, fact, &fact->thread),
                             .knows_next = TRUE};
    ts_replay_switch(replay, &change);
}

void ts_builder_resume(TsBuilder *builder, const TsEvent *event, guint index, const TsThread *thread)
{
    if (event->cpu < builder->store->n_cpus && thread->tid != TS_NO_PID)
        note_event(builder, apply_resumption, TS_SCHEDULER_LINUX, event, index, thread);
}

static inline guint32 find_waker(TsBuilder *builder, const Fact *fact)
{
    const gboolean is_stamped = ts_is_global_pid(builder->hindsight->local_pids, fact->pid);
    /* The usual case is settled here, since asking the finished tracks costs a search for each wake-up. */
    const gint32 tid = is_stamped ? fact->pid
                       : builder->evidence & TS_HAS_FOREIGN_SWITCHES
                           ? TS_NO_PID
                           : running_tid(builder, fact->cpu, fact->time);
    if (tid == TS_NO_PID)
        return TS_WAKER_IS_OWNER;
    const TsLife *waker = ts_roster_find(&builder->roster, tid, fact->time);
    return waker ? waker->task->index : TS_NO_TASK;
}

static void apply_wake(TsBuilder *builder, const Fact *fact)
{
    const TsWakeSteps steps = fact->manner;
    builder->first_wake_event = MIN(builder->first_wake_event, fact->time);
    if (G_UNLIKELY(steps & TS_WAKE_IS_FIRST))
        ts_roster_fork(&builder->roster, fact->thread.tid, fact->time);
    TsLife *life = meet(builder, fact, &fact->thread);
    if (!life)
        return;
    /* A waking names the CPU that the task last ran on, which may have been before the trace. */
    if (G_UNLIKELY(fact->to_cpu >= builder->store->n_cpus) && (steps & TS_WAKE_COMPLETES || life->has_run))
        ts_edges_note_unlisted(builder->edges, fact->to_cpu, fact->time);
    const TsWakeup wakeup = {
        .time = fact->time,
        .waker = steps & TS_WAKE_BEGINS ? find_waker(builder, fact) : TS_NO_TASK,
        .event = fact->index,
        .cpu = checked_cpu(builder, fact->to_cpu),
        .waker_cpu = fact->cpu,
        .prio = fact->thread.prio,
        .flags = (steps & TS_WAKE_IS_FIRST ? TS_WAKEUP_NEW_TASK : 0) |
                 (fact->scheduler == TS_SCHEDULER_FOREIGN ? TS_WAKEUP_FOREIGN : 0),
    };
    ts_replay_wake(&builder->replays[fact->scheduler], life, &wakeup, steps);
}

void ts_builder_wake(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, guint index,
                     const TsThread *thread, TsWakeSteps steps, gint64 cpu)
{
    Fact *fact = note_event(builder, apply_wake, scheduler, event, index, thread);
    fact->manner = steps;
    fact->to_cpu = cpu;
}

static void apply_suspension(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = meet(builder, fact, &fact->thread);
    if (life)
        ts_replay_suspend(&builder->replays[fact->scheduler], life, fact->time);
}

void ts_builder_suspend(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread)
{
    note(builder, apply_suspension, scheduler, time, thread);
}

static void apply_migration(TsBuilder *builder, const Fact *fact)
{
    /* A new task is placed before the trace announces it, so this must not count as a sign of life. */
    TsLife *life = newest_life(builder, fact);
    const TsMigration migration = {
        .time = fact->time,
        .logging_cpu = fact->cpu,
        .from_cpu = checked_cpu(builder, fact->from_cpu),
        .to_cpu = checked_cpu(builder, fact->to_cpu),
    };
    if (G_UNLIKELY(fact->to_cpu >= builder->store->n_cpus))
        ts_edges_note_unlisted(builder->edges, fact->to_cpu, fact->time);
    if (life && !life->is_dead && fact->to_cpu >= 0)
        ts_replay_migrate(&builder->replays[fact->scheduler], life, &migration);
}

void ts_builder_migrate(TsBuilder *builder, TsScheduler scheduler, const TsEvent *event, const TsThread *thread,
                        gint64 from_cpu, gint64 to_cpu)
{
    Fact *fact = note_event(builder, apply_migration, scheduler, event, 0, thread);
    fact->from_cpu = from_cpu;
    fact->to_cpu = to_cpu;
}

static void apply_fork(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = ts_roster_fork(&builder->roster, fact->thread.tid, fact->time);
    const TsLife *parent = ts_roster_mention(&builder->roster, fact->other_tid);
    describe(life, fact, &fact->thread);
    if (life && fact->tgid > 0)
        life->task->tgid = fact->tgid;
    else if (life && parent)
        life->creator = parent;
}

void ts_builder_fork(TsBuilder *builder, gint64 time, const TsThread *child, gint32 tgid, gint32 parent_tid)
{
    Fact *fact = note(builder, apply_fork, TS_SCHEDULER_LINUX, time, child);
    fact->tgid = tgid;
    fact->other_tid = parent_tid;
}

static void apply_process(TsBuilder *builder, const Fact *fact)
{
    const TsLife *life = newest_life(builder, fact);
    if (life)
        life->task->tgid = fact->tgid;
}

void ts_builder_set_process(TsBuilder *builder, gint32 tid, gint64 tgid)
{
    if (tgid > 0 && tgid <= G_MAXINT32)
        note(builder, apply_process, TS_SCHEDULER_LINUX, TS_NO_TIME, ONLY_TID(tid))->tgid = (gint32)tgid;
}

static void apply_zombie(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = newest_life(builder, fact);
    if (life)
        life->is_zombie = TRUE;
}

void ts_builder_found_zombie(TsBuilder *builder, gint32 tid)
{
    note(builder, apply_zombie, TS_SCHEDULER_LINUX, TS_NO_TIME, ONLY_TID(tid));
}

static void apply_exit(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = meet(builder, fact, &fact->thread);
    if (life)
        life->is_exiting = TRUE;
}

void ts_builder_exit(TsBuilder *builder, gint64 time, const TsThread *thread)
{
    note(builder, apply_exit, TS_SCHEDULER_LINUX, time, thread);
}

static void apply_exec(TsBuilder *builder, const Fact *fact)
{
    TsReplay *replay = &builder->replays[TS_SCHEDULER_LINUX];
    TsLife *thread = replay->cpus[fact->cpu].current;
    if (!thread || thread->tid != fact->other_tid)
        return;
    TsLife *leader = ts_roster_fork(&builder->roster, fact->thread.tid, fact->time);
    if (!leader)
        return;
    const TsSwitch change = {
        .time = fact->time,
        .cpu = fact->cpu,
        .event = fact->index,
        .prev = thread,
        .next = leader,
        .knows_prev = TRUE,
        .knows_next = TRUE,
        .state = TS_LEFT_DEAD,
    };
    ts_replay_switch(replay, &change);
}

void ts_builder_exec(TsBuilder *builder, const TsEvent *event, guint index, gint32 old_tid, gint32 tid)
{
    if (old_tid != tid && event->cpu < builder->store->n_cpus)
        note_event(builder, apply_exec, TS_SCHEDULER_LINUX, event, index, ONLY_TID(tid))->other_tid = old_tid;
}

static void apply_description(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = ts_roster_mention(&builder->roster, fact->thread.tid);
    if (!life || life->is_dead)
        return;
    describe(life, fact, &fact->thread);
    if (fact->tgid > 0)
        life->task->tgid = fact->tgid;
}

void ts_builder_describe(TsBuilder *builder, TsScheduler scheduler, gint64 time, const TsThread *thread,
                         gint32 tgid)
{
    note(builder, apply_description, scheduler, time, thread)->tgid = tgid;
}

static void apply_found_running(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = meet(builder, fact, &fact->thread);
    if (fact->cpu < builder->store->n_cpus && (builder->evidence & TS_HAS_SWITCHES))
        builder->replays[TS_SCHEDULER_LINUX].cpus[fact->cpu].found_running = life;
}

void ts_builder_found_running(TsBuilder *builder, const TsEvent *event, const TsThread *thread)
{
    note_event(builder, apply_found_running, TS_SCHEDULER_LINUX, event, 0, thread);
}

static void apply_found_asleep(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = ts_roster_mention(&builder->roster, fact->thread.tid);
    if (life && (builder->evidence & TS_HAS_SWITCHES))
        ts_replay_found_asleep(&builder->replays[TS_SCHEDULER_LINUX], life, fact->time);
}

void ts_builder_found_asleep(TsBuilder *builder, gint64 time, gint32 tid)
{
    note(builder, apply_found_asleep, TS_SCHEDULER_LINUX, time, ONLY_TID(tid));
}

static gboolean names_equal(TsText a, TsText b)
{
    const gsize length = strnlen(a.bytes, a.length);
    return length == strnlen(b.bytes, b.length) && memcmp(a.bytes, b.bytes, length) == 0;
}

static void apply_rename(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = ts_roster_mention(&builder->roster, fact->thread.tid);
    if (!life)
        return;
    const TsText old_name = name_of(&fact->other);
    const TsText own = life->name_given.length ? life->name_given : life->name;
    if (own.length == 0 || old_name.length == 0 || names_equal(own, old_name))
        life->name_given = name_of(&fact->thread);
}

void ts_builder_rename_some_thread(TsBuilder *builder, const TsEvent *event, TsText old_name, TsText new_name)
{
    const TsThread logger = {.tid = ts_builder_logger(builder, event), .name = new_name};
    Fact *fact = note(builder, apply_rename, TS_SCHEDULER_LINUX, event->time, &logger);
    copy_thread(&fact->other, &(TsThread){.name = old_name});
}

static void apply_rename_confirmed(TsBuilder *builder, const Fact *fact)
{
    TsLife *life = newest_life(builder, fact);
    if (life && life->name_given.length > 0) {
        life->name = life->name_given;
        life->name_given.length = 0;
    }
}

void ts_builder_confirm_rename(TsBuilder *builder, const TsEvent *event)
{
    note(builder, apply_rename_confirmed, TS_SCHEDULER_LINUX, event->time,
         ONLY_TID(ts_builder_logger(builder, event)));
}
