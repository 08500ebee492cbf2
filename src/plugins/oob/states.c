/* Follows each thread's mode and why it is not running, and marks both on its lanes. When it ran is for the
 * host's schedule to say. */
#include "analysis.h"

static const char *const wait_names[N_ACTIVITIES] = {
    [ACTIVITY_READY] = N_("Ready"),
    [ACTIVITY_PREEMPTED] = N_("Preempted"),
    [ACTIVITY_THROTTLED] = N_("Throttled"),
    [ACTIVITY_HELD] = N_("Held"),
    [ACTIVITY_SLEEPING] = N_("Sleeping"),
    [ACTIVITY_WAITING] = N_("Waiting"),
    [ACTIVITY_LOCKED_OUT] = N_("Blocked on a lock"),
    [ACTIVITY_SUSPENDED] = N_("Suspended"),
};

static gboolean is_whole(const Analysis *analysis, const Thread *thread, gint64 begin, gint64 end)
{
    return !host->has_loss(analysis->trace, thread->cpu, begin, end == NO_TIME ? analysis->end : end);
}

static void mark(const Analysis *analysis, const Thread *thread, const TsPluginLane *lane, gint64 begin,
                 gint64 end, const char *label)
{
    if (label && is_whole(analysis, thread, begin, end))
        host->add_mark(analysis->trace, lane, (TsPluginPlace){begin, end, thread->tid, NO_ID}, _(label), 0);
}

static void set_mode(Analysis *analysis, Thread *thread, Mode mode, gint64 time)
{
    const char *const names[] = {NULL, dialect.words.out_of_band, dialect.words.in_band};
    if (mode == thread->mode)
        return;
    mark(analysis, thread, &dialect.lanes.mode, thread->mode_since, time, names[thread->mode]);
    if (mode == MODE_PRIMARY)
        relaxes_return(analysis, thread, time);
    thread->mode = mode;
    thread->mode_since = time;
}

static void set_activity(Analysis *analysis, Thread *thread, Activity activity, gint64 time)
{
    if (activity == thread->activity)
        return;
    mark(analysis, thread, &dialect.lanes.waits, thread->since, time, wait_names[thread->activity]);
    throttles_end(analysis, thread, time);
    if (thread->activity == ACTIVITY_LOCKED_OUT && is_whole(analysis, thread, thread->since, time))
        host->add_lock_wait(analysis->trace, (TsPluginPlace){thread->since, time, thread->tid, thread->cpu},
                            thread->lock_holder);
    thread->activity = activity;
    thread->since = time;
}

static Activity activity_of(const Thread *thread)
{
    if (thread->blocked & dialect.states.in_band)
        return ACTIVITY_IN_LINUX;
    if (thread->blocked & dialect.states.pending)
        return thread->wants_lock ? ACTIVITY_LOCKED_OUT : ACTIVITY_WAITING;
    if (thread->blocked & dialect.states.delayed)
        return ACTIVITY_SLEEPING;
    if (thread->blocked & dialect.states.held)
        return ACTIVITY_HELD;
    return thread->blocked ? ACTIVITY_SUSPENDED : ACTIVITY_READY;
}

/* The core never leaves a thread that may run for ROOT. Else only the timer behind the switch tells. */
static gboolean is_throttled(const Cpu *cpu, const Thread *thread, guint bits, gboolean to_root, gint64 time)
{
    const gboolean may_be_any = thread->policy == NO_VALUE && !(bits & dialect.states.weak);
    return to_root ||
           (timers_just_expired(cpu, TIMER_TP, time) && (may_be_any || thread->policy == dialect.tp_policy)) ||
           (timers_just_expired(cpu, TIMER_QUOTA_LIMIT, time) &&
            (may_be_any || thread->policy == dialect.quota_policy));
}

static void switch_out(Analysis *analysis, Thread *thread, const TsPluginEvent *event, gboolean to_root)
{
    const Cpu *cpu = cpu_of(analysis, event);
    const guint bits = integer_of(event, FIELD_PREV_STATE, thread->blocked);
    thread->cpu = event->cpu;
    thread->blocked = bits & blocking_states();
    if (!(bits & dialect.states.boosted))
        thread->prio = integer_of(event, FIELD_PREV_PRIO, thread->prio);

    Activity activity = bits & dialect.states.zombie ? ACTIVITY_UNKNOWN : activity_of(thread);
    if (activity == ACTIVITY_READY)
        activity =
            is_throttled(cpu, thread, bits, to_root, event->time) ? ACTIVITY_THROTTLED : ACTIVITY_PREEMPTED;
    set_activity(analysis, thread, activity, event->time);
    set_mode(analysis, thread, bits & dialect.states.in_band ? MODE_SECONDARY : MODE_PRIMARY, event->time);
    analysis->has_left_for_linux |= (bits & dialect.states.in_band) != 0;
    if (activity == ACTIVITY_THROTTLED || activity == ACTIVITY_HELD)
        throttles_begin(analysis, thread, event, activity == ACTIVITY_HELD);
    if (bits & waiting_states())
        thread->start_up_relaxes = 0;
}

/* A thread that is woken outside its window, or over its quota, shows it only by the timer that lets it in. */
static gboolean was_kept_out(const Cpu *cpu, const Thread *thread, const Thread *prev, gint64 time)
{
    if (thread->activity != ACTIVITY_READY || time - thread->since <= AFTERMATH_NS)
        return FALSE;
    if (thread->policy == dialect.tp_policy)
        return timers_just_expired(cpu, TIMER_TP, time) && (!prev || prev->policy == dialect.tp_policy);
    return thread->policy == dialect.quota_policy && !prev &&
           timers_just_expired(cpu, TIMER_QUOTA_REFILL, time);
}

static void switch_in(Analysis *analysis, Thread *thread, const TsPluginEvent *event, const Thread *prev)
{
    thread->cpu = event->cpu;
    if (!analysis->has_resumes && (thread->activity == ACTIVITY_SLEEPING || !thread->has_run))
        cycles_release(analysis, thread, event->time, NULL);
    thread->has_run = TRUE;
    if (was_kept_out(cpu_of(analysis, event), thread, prev, event->time)) {
        thread->activity = ACTIVITY_THROTTLED;
        throttles_begin(analysis, thread, event, FALSE);
    }
    set_activity(analysis, thread, ACTIVITY_RUNNING, event->time);
    set_mode(analysis, thread, MODE_PRIMARY, event->time);
    thread->blocked = 0;
    thread->wants_lock = FALSE;
    if (thread->prio == NO_VALUE && thread->boost == NO_INDEX)
        thread->prio = integer_of(event, FIELD_NEXT_PRIO, NO_VALUE);
}

static void on_switch(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    Cpu *cpu = cpu_of(analysis, event);
    if (!cpu)
        return;
    const gint32 next_tid = dialect.identify(analysis->identities, event, FIELD_NEXT);
    Thread *prev =
        meet_thread(analysis, dialect.identify(analysis->identities, event, FIELD_PREV), event->time);
    Thread *next = meet_thread(analysis, next_tid, event->time);
    if (prev)
        switch_out(analysis, prev, event, next_tid == 0);
    if (next)
        switch_in(analysis, next, event, prev);
    linux_switch(analysis, event, next_tid == 0);
    timers_switch(cpu);
    cpu->acquirer = NULL;
}

static Thread *subject_of(Analysis *analysis, const TsPluginEvent *event)
{
    return meet_thread(analysis, dialect.identify(analysis->identities, event, FIELD_SUBJECT), event->time);
}

static void on_suspend(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    const guint mask = integer_of(event, FIELD_VALUE, 0);
    Thread *thread = subject_of(analysis, event);
    if (!thread)
        return;
    thread->blocked |= mask & blocking_states();
    const Activity activity = activity_of(thread);
    if (thread->activity == ACTIVITY_RUNNING || thread->activity == activity)
        return;
    set_activity(analysis, thread, activity, event->time);
    if (activity == ACTIVITY_HELD)
        throttles_begin(analysis, thread, event, TRUE);
}

static void wake(Analysis *analysis, Thread *thread, const TsPluginEvent *event, guint mask)
{
    const Expiry *expiry = timers_cause(analysis, event);
    if (expiry)
        host->add_timer(analysis->trace, (TsPluginTimer){expiry->deadline, cpu_of(analysis, event)->interrupt,
                                                         expiry->handler_event, event->index});
    /* A signal ends a sleep too, and only the expiry tells the two apart. */
    if (expiry || (!analysis->has_expiries && (mask & dialect.states.delayed)))
        cycles_release(analysis, thread, event->time, expiry);
}

static void on_resume(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    Thread *thread = subject_of(analysis, event);
    if (!thread)
        return;
    const guint mask = integer_of(event, FIELD_VALUE, 0);
    if (analysis->has_switches && thread->activity != ACTIVITY_UNKNOWN && is_idle_resume(thread->blocked, mask))
        return;
    thread->blocked = blocked_after_resume(thread->blocked, mask);
    if (thread->activity == ACTIVITY_RUNNING && is_whole(analysis, thread, thread->since, event->time))
        return;
    /* A sleep that a signal cuts short is taken up again, and its cycle has still ended at the first try. */
    if (thread->activity == ACTIVITY_SLEEPING && thread->blocked == 0 && thread->awaited == NO_TIME &&
        analysis->has_expiries && !timers_cause(analysis, event))
        thread->awaited = thread->since;
    set_activity(analysis, thread, activity_of(thread), event->time);
    if (thread->blocked == 0 && (mask & waiting_states()))
        wake(analysis, thread, event, mask);
}

static void on_map(void *state, const TsPluginEvent *event)
{
    Thread *thread = subject_of(state, event);
    if (!thread)
        return;
    thread->start_up_relaxes = dialect.start_up_relaxes;
    thread->prio = integer_of(event, FIELD_VALUE, thread->prio);
    thread->blocked |= dialect.states.in_band;
    set_mode(state, thread, MODE_SECONDARY, event->time);
}

static void on_migrate(void *state, const TsPluginEvent *event)
{
    const Analysis *analysis = state;
    Thread *thread = find_thread(analysis, dialect.identify(analysis->identities, event, FIELD_SUBJECT));
    const gint64 cpu = integer_of(event, FIELD_VALUE, NO_ID);
    if (thread && cpu >= 0 && cpu < host->facts(analysis->trace)->n_cpus)
        thread->cpu = (gint32)cpu;
}

static void on_mode(Analysis *analysis, const TsPluginEvent *event, Mode mode)
{
    Thread *thread = meet_thread(analysis, event->tid, event->time);
    if (!thread)
        return;
    thread->cpu = event->cpu;
    set_mode(analysis, thread, mode, event->time);
}

static void on_relaxed(void *state, const TsPluginEvent *event)
{
    on_mode(state, event, MODE_SECONDARY);
}

static void on_hardened(void *state, const TsPluginEvent *event)
{
    on_mode(state, event, MODE_PRIMARY);
}

static void on_unmap(void *state, const TsPluginEvent *event)
{
    Thread *thread = find_thread(state, event->tid);
    if (!thread)
        return;
    set_mode(state, thread, MODE_UNKNOWN, event->time);
    set_activity(state, thread, ACTIVITY_UNKNOWN, event->time);
    thread->gone = event->time;
    runs_detach(thread);
}

const Rule state_rules[] = {
    {ON_SWITCH, on_switch}, {ON_SUSPEND, on_suspend}, {ON_RESUME, on_resume},
    {ON_MAP, on_map},       {ON_RELAXED, on_relaxed}, {ON_HARDENED, on_hardened},
    {ON_UNMAP, on_unmap},   {ON_MIGRATE, on_migrate}, {0},
};

void states_finish(Analysis *analysis)
{
    for (guint i = 0; i < analysis->threads->len; i++) {
        set_mode(analysis, analysis->threads->pdata[i], MODE_UNKNOWN, NO_TIME);
        set_activity(analysis, analysis->threads->pdata[i], ACTIVITY_UNKNOWN, NO_TIME);
    }
}
