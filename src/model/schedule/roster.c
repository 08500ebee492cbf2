#include "model/schedule/roster.h"

#include "base/units.h"

void ts_roster_start(TsRoster *roster)
{
    roster->lives = g_ptr_array_new_with_free_func(g_free);
    roster->newest = g_hash_table_new(NULL, NULL);
}

static TsLife *add_life(TsRoster *roster, gint32 tid, gint64 birth, TsLife *earlier)
{
    /* A span has no room for a higher index. */
    if (roster->lives->len == TS_NO_TASK)
        return NULL;
    TsLife *life =
        TS_NEW(TsLife, .tid = tid,
               .is_followed = roster->followed && g_hash_table_contains(roster->followed, GINT_TO_POINTER(tid)),
               .task = g_new(TsTask, 1));
    *life->task = (TsTask){
        .index = roster->lives->len,
        .tid = tid,
        .tgid = TS_NO_PID,
        .birth = birth,
        .death = roster->store->last_time,
        .earlier_life = earlier ? earlier->task->index : TS_NO_TASK,
        .waited_from = TS_NO_TIME,
    };
    for (guint i = 0; i < TS_N_SCHEDULERS; i++)
        life->under[i] = (TsProgress){
            .ran_until = TS_NO_TIME,
            .wakeup = TS_NO_WAKEUP,
            .prio = TS_NO_PRIO,
            .running_on = TS_NO_CPU,
            .last_cpu = TS_NO_CPU,
            .place = TS_NO_CPU,
            .kind_if_not_woken = TS_SPAN_UNKNOWN,
        };
    if (earlier) {
        earlier->is_replaced = TRUE;
        if (!earlier->is_dead)
            earlier->task->death = birth;
    }
    g_ptr_array_add(roster->lives, life);
    g_hash_table_insert(roster->newest, GINT_TO_POINTER(tid), life);
    return roster->recent[tid % TS_ROSTER_RECENT] = life;
}

TsLife *ts_roster_mention(TsRoster *roster, gint32 tid)
{
    if (tid <= 0)
        return NULL;
    TsLife *life = g_hash_table_lookup(roster->newest, GINT_TO_POINTER(tid));
    return life ? life : add_life(roster, tid, roster->store->first_time, NULL);
}

TsLife *ts_roster_find_slowly(TsRoster *roster, gint32 tid, gint64 time)
{
    TsLife *life = ts_roster_mention(roster, tid);
    if (life && life->is_dead) {
        /* An exiting task already reads as a zombie when it waits for a last lock. Only a fork that may have
         * gone unseen makes this a new one. */
        if (!roster->sees_forks ||
            ts_coverage_first_unseen(roster->coverage, TS_NO_CPU, life->task->death, time) != TS_NO_TIME)
            return add_life(roster, tid, time, life);
        life->is_dead = FALSE;
        life->task->death = roster->store->last_time;
    }
    return roster->recent[tid % TS_ROSTER_RECENT] = life;
}

TsLife *ts_roster_fork(TsRoster *roster, gint32 tid, gint64 time)
{
    if (tid <= 0)
        return NULL;
    TsLife *life = g_hash_table_lookup(roster->newest, GINT_TO_POINTER(tid));
    if (life && !life->has_run)
        return life;
    life = add_life(roster, tid, time, life);
    if (life)
        life->is_forked = TRUE;
    return life;
}

void ts_life_change_prio(TsLife *life, TsScheduler scheduler, gint64 time, gint16 prio)
{
    TsProgress *progress = &life->under[scheduler];
    if (progress->prio != TS_NO_PRIO && !progress->prios) {
        progress->prios = ts_counter_new();
        ts_counter_append(progress->prios, life->task->birth, progress->prio);
    }
    if (progress->prios)
        ts_counter_append(progress->prios, time, prio);
    progress->prio = prio;
    life->is_foreign_real_time |= scheduler == TS_SCHEDULER_FOREIGN && ts_is_real_time(prio);
}

/* A note tells of a tid's last life, and yields to what events say. */
static void apply_notes(TsRoster *roster)
{
    const TsStore *store = roster->store;
    for (guint i = store->n_task_notes; i-- > 0;) {
        const TsTaskNote *note = &store->task_notes[i];
        TsLife *life = ts_is_global_pid(roster->local_pids, note->tid)
                           ? g_hash_table_lookup(roster->newest, GINT_TO_POINTER(note->tid))
                           : NULL;
        if (life && life->task->tgid == TS_NO_PID)
            life->task->tgid = note->tgid;
        if (life && life->name.length == 0)
            life->name = ts_text_of(note->name);
    }
}

static void give_process(TsTask *task, gint32 tgid)
{
    if (task->tgid == TS_NO_PID)
        task->tgid = tgid;
}

/* What is known of one thread holds for the thread that made it, and for those that it made. */
static void share_processes(const TsRoster *roster)
{
    for (guint i = roster->lives->len; i-- > 0;) {
        const TsLife *life = roster->lives->pdata[i];
        if (life->creator)
            give_process(life->creator->task, life->task->tgid);
    }
    TS_FOR_EACH_POINTER (const TsLife, life, roster->lives) {
        if (life->creator)
            give_process(life->task, life->creator->task->tgid);
        else if (life->is_zombie)
            give_process(life->task, life->tid);
    }
}

/* A life skips 1, 3, 7, 15... lives, as the digits of a skew binary number do, so a search takes a logarithmic
 * number of steps. */
static void link_far_lives(const TsSchedule *schedule)
{
    g_autofree guint *skipped = g_new0(guint, schedule->n_tasks);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsTask *task = schedule->tasks[i];
        const guint earlier = task->far_life = task->earlier_life;
        if (earlier == TS_NO_TASK)
            continue;
        const guint far = schedule->tasks[earlier]->far_life;
        skipped[i] = 1;
        if (far != TS_NO_TASK && skipped[earlier] == skipped[far]) {
            task->far_life = schedule->tasks[far]->far_life;
            skipped[i] += 2 * skipped[earlier];
        }
    }
}

static void mark_leaders(const TsSchedule *schedule)
{
    for (guint i = 0; i < schedule->n_tasks; i++) {
        const TsTask *task = schedule->tasks[i];
        const TsTask *leader = task->tgid > 0 ? ts_schedule_find_task(schedule, task->tgid, task->birth) : NULL;
        if (leader && leader->birth <= task->birth && task->birth <= leader->death)
            give_process(schedule->tasks[leader->index], task->tgid);
    }
}

static char *dup_name(TsText name)
{
    return name.length > 0 ? ts_text_dup((TsText){name.bytes, strnlen(name.bytes, name.length)})
                           : g_strdup("<...>");
}

/* A task that gave a name and was not named again gave it to itself, unless another bears it. */
static void apply_given_names(const TsRoster *roster)
{
    g_autoptr(GHashTable) names = NULL;
    g_autoptr(GPtrArray) replaced = g_ptr_array_new_with_free_func(g_free);
    TS_FOR_EACH_POINTER (const TsLife, life, roster->lives) {
        if (life->name_given.length == 0)
            continue;
        if (!names) {
            names = g_hash_table_new(g_str_hash, g_str_equal);
            for (guint k = 0; k < roster->lives->len; k++)
                g_hash_table_add(names, (char *)((const TsLife *)roster->lives->pdata[k])->task->name);
        }
        g_autofree char *name = dup_name(life->name_given);
        if (!g_hash_table_contains(names, name)) {
            g_ptr_array_add(replaced, (char *)life->task->name);
            life->task->name = g_steal_pointer(&name);
        }
    }
}

/* A thread without a priority of the other scheduler's is mostly Linux's, so Linux's says more about it. */
static void hand_over_tracks(TsLife *life)
{
    TsTask *task = life->task;
    const TsProgress *of_linux = &life->under[TS_SCHEDULER_LINUX];
    const TsProgress *foreign = &life->under[TS_SCHEDULER_FOREIGN];
    for (guint i = 0; i < TS_N_SCHEDULERS; i++)
        if (life->under[i].prios)
            ts_counter_close(life->under[i].prios, task->death);
    task->states = of_linux->states;
    task->prio = of_linux->prio;
    task->prios = of_linux->prios;
    if (foreign->states.n > 0 || life->is_foreign_real_time)
        task->foreign = TS_NEW(TsForeignLife, .states = foreign->states);
    if (!life->is_foreign_real_time) {
        ts_counter_free(foreign->prios);
        return;
    }
    task->foreign->linux_prios = (TsPriorities){of_linux->prio, of_linux->prios};
    task->prio = foreign->prio;
    task->prios = foreign->prios;
}

void ts_roster_finish(TsRoster *roster, TsSchedule *schedule)
{
    apply_notes(roster);
    share_processes(roster);
    schedule->n_tasks = roster->lives->len;
    schedule->tasks = g_new(TsTask *, schedule->n_tasks);
    schedule->newest_lives = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsLife *life = roster->lives->pdata[i];
        TsTask *task = schedule->tasks[i] = life->task;
        task->name = dup_name(life->name);
        hand_over_tracks(life);
        g_hash_table_insert(schedule->newest_lives, GINT_TO_POINTER(task->tid), task);
    }
    link_far_lives(schedule);
    mark_leaders(schedule);
    apply_given_names(roster);
    g_hash_table_unref(roster->newest);
    g_ptr_array_unref(roster->lives);
}
