#include "model/building/roster.h"

void ts_roster_init(TsRoster *roster, const TsGaps *gaps, gboolean sees_forks)
{
    roster->gaps = gaps;
    roster->sees_forks = sees_forks;
    roster->lives = g_ptr_array_new_with_free_func(g_free);
    roster->newest = g_hash_table_new(NULL, NULL);
}

static TsLife *add_life(TsRoster *roster, gint32 tid, gint64 birth, TsLife *earlier)
{
    /* A span has no room for a higher index. */
    if (roster->lives->len == TS_NO_TASK)
        return NULL;
    TsLife *life = g_new0(TsLife, 1);
    life->tid = tid;
    life->prio = TS_NO_PRIO;
    life->task = g_new(TsTask, 1);
    *life->task = (TsTask){
        .index = roster->lives->len,
        .tid = tid,
        .tgid = TS_NO_PID,
        .birth = birth,
        .death = roster->gaps->store->last_time,
        .earlier_life = earlier ? earlier->task->index : TS_NO_TASK,
    };
    for (guint i = 0; i < TS_N_SCHEDULERS; i++)
        life->under[i] = (TsProgress){{0}, TS_NO_TIME, TS_NO_WAKEUP, TS_NO_CPU, TS_NO_CPU};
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
    return life ? life : add_life(roster, tid, roster->gaps->store->first_time, NULL);
}

TsLife *ts_roster_find_slowly(TsRoster *roster, gint32 tid, gint64 time)
{
    TsLife *life = ts_roster_mention(roster, tid);
    if (life && life->is_dead) {
        /* An exiting task already reads as a zombie when it waits for a last lock. Only a fork that may have
         * gone unseen makes this a new one. */
        if (!roster->sees_forks || life->task->death < roster->gaps->lost_until)
            return add_life(roster, tid, time, life);
        life->is_dead = FALSE;
        life->task->death = roster->gaps->store->last_time;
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

void ts_life_change_prio(TsLife *life, gint64 time, gint16 prio)
{
    TsTask *task = life->task;
    if (life->prio != TS_NO_PRIO && !task->prios) {
        task->prios = ts_counter_new();
        ts_counter_append(task->prios, task->birth, life->prio);
    }
    if (task->prios)
        ts_counter_append(task->prios, time, prio);
    life->prio = prio;
}

/* A note tells of a tid's last life, and yields to what events say. */
static void apply_notes(TsRoster *roster)
{
    const TsStore *store = roster->gaps->store;
    for (guint i = store->n_task_notes; i-- > 0;) {
        const TsTaskNote *note = &store->task_notes[i];
        TsLife *life = g_hash_table_lookup(roster->newest, GINT_TO_POINTER(note->tid));
        if (life && life->task->tgid == TS_NO_PID)
            life->task->tgid = note->tgid;
        if (life && life->name.length == 0)
            life->name = ts_text_of(note->name);
    }
}

static char *last_name(const TsLife *life)
{
    const TsText name = life->name;
    return name.length > 0 ? ts_text_dup((TsText){name.bytes, strnlen(name.bytes, name.length)})
                           : g_strdup("<...>");
}

void ts_roster_finish(TsRoster *roster, TsSchedule *schedule)
{
    apply_notes(roster);
    schedule->n_tasks = roster->lives->len;
    schedule->tasks = g_new(TsTask *, schedule->n_tasks);
    schedule->newest_lives = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsLife *life = roster->lives->pdata[i];
        TsTask *task = schedule->tasks[i] = life->task;
        task->name = last_name(life);
        task->prio = life->prio;
        task->states = life->under[TS_SCHEDULER_LINUX].states;
        ts_spans_clear(&life->under[TS_SCHEDULER_FOREIGN].states);
        if (task->prios)
            ts_counter_close(task->prios, task->death);
        g_hash_table_insert(schedule->newest_lives, GINT_TO_POINTER(task->tid), task);
    }
    g_hash_table_unref(roster->newest);
    g_ptr_array_unref(roster->lives);
}
