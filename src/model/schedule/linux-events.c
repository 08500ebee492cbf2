/* Linux's scheduling events, as ftrace, perf and LTTng spell them. */
#include "model/schedule/task-states.h"

enum {
    LTTNG_PRIO_SHIFT = 100,
    MAX_PRIO = 1000,
    LTTNG_STATUS_WAIT = 5,
    CLONE_THREAD_FLAG = 0x10000,
};

typedef struct {
    TsBuilder *builder;
    TsWakeSteps wakeup_steps;
    int prio_shift;
    TsStateDialect dialect;
} Decoder;

/* Every rule starts with a thread's fields; a switch has two threads. */
enum {
    TID,
    NAME,
    PRIO,
    N_THREAD_FIELDS,
};

static inline TsThread read_thread(const Decoder *decoder, const TsEvent *event, const TsField *const *fields)
{
    const gint64 tid = ts_event_int(event, fields[TID], TS_NO_PID);
    const gint64 prio = ts_event_int(event, fields[PRIO], TS_NO_PRIO);
    const gboolean has_name = fields[NAME] && fields[NAME]->type == TS_FIELD_TEXT;
    return (TsThread){
        .tid = tid >= 0 && tid <= G_MAXINT32 ? tid : TS_NO_PID,
        .prio = prio > -MAX_PRIO && prio < MAX_PRIO ? prio + decoder->prio_shift : TS_NO_PRIO,
        .name = has_name ? ts_event_bytes(event, fields[NAME]) : (TsText){0},
    };
}

static void on_switch(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    TsThread prev = read_thread(decoder, event, fields);
    const TsThread next = read_thread(decoder, event, fields + N_THREAD_FIELDS);
    const TsLeaveState left =
        ts_read_leave_state(&decoder->dialect, event, fields[2 * N_THREAD_FIELDS], prev.name);
    if (event->klass->flags & TS_CLASS_REPEATS_PREV)
        prev = (TsThread){.tid = prev.tid, .prio = TS_NO_PRIO};
    ts_builder_switch(decoder->builder, TS_SCHEDULER_LINUX, event, index, &prev, left, &next);
    const TsField *process = fields[2 * N_THREAD_FIELDS + 1];
    if (G_UNLIKELY(process) && ts_event_pid(event) == prev.tid)
        ts_builder_set_process(decoder->builder, prev.tid, ts_event_int(event, process, TS_NO_PID));
    if (G_UNLIKELY(left == TS_LEFT_DEAD) &&
        ts_left_as_zombie(&decoder->dialect, event, fields[2 * N_THREAD_FIELDS]))
        ts_builder_found_zombie(decoder->builder, prev.tid);
}

static inline void wake(const Decoder *decoder, const TsEvent *event, guint index, const TsField *const *fields,
                        TsWakeSteps steps)
{
    const TsThread thread = read_thread(decoder, event, fields);
    ts_builder_wake(decoder->builder, TS_SCHEDULER_LINUX, event, index, &thread, steps,
                    ts_event_int(event, fields[N_THREAD_FIELDS], -1));
}

static void on_waking(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    wake(state, event, index, fields, TS_WAKE_BEGINS);
}

static void on_wakeup(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    /* Old kernels also log attempts on a task that was awake. */
    if (ts_event_int(event, fields[N_THREAD_FIELDS + 1], TRUE))
        wake(state, event, index, fields, ((const Decoder *)state)->wakeup_steps);
}

static void on_wakeup_new(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    wake(state, event, index, fields, TS_WAKE_BEGINS | TS_WAKE_COMPLETES | TS_WAKE_IS_FIRST);
}

static void on_migrate(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread thread = read_thread(decoder, event, fields);
    ts_builder_migrate(decoder->builder, TS_SCHEDULER_LINUX, event, &thread,
                       ts_event_int(event, fields[N_THREAD_FIELDS], -1),
                       ts_event_int(event, fields[N_THREAD_FIELDS + 1], -1));
}

static void on_fork(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread child = read_thread(decoder, event, fields);
    /* Only where there is a child_tid is child_pid the process. */
    const TsField *process = fields[N_THREAD_FIELDS] != fields[TID] ? fields[N_THREAD_FIELDS] : NULL;
    ts_builder_fork(decoder->builder, event->time, &child, ts_event_int(event, process, TS_NO_PID), TS_NO_PID);
    if (process)
        ts_builder_set_process(decoder->builder, ts_event_int(event, fields[N_THREAD_FIELDS + 1], TS_NO_PID),
                               ts_event_int(event, fields[N_THREAD_FIELDS + 2], TS_NO_PID));
}

static void on_new_task(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread child = read_thread(decoder, event, fields);
    const gint64 flags = ts_event_int(event, fields[N_THREAD_FIELDS], -1);
    const gboolean is_thread = flags & CLONE_THREAD_FLAG;
    ts_builder_fork(decoder->builder, event->time, &child, is_thread ? TS_NO_PID : child.tid,
                    is_thread && flags != -1 ? ts_builder_logger(decoder->builder, event) : TS_NO_PID);
}

static void on_exit_begun(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread thread = read_thread(decoder, event, fields);
    ts_builder_exit(decoder->builder, event->time, &thread);
}

static void on_exec(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const gint32 tid = ts_event_int(event, fields[TID], TS_NO_PID);
    ts_builder_confirm_rename(decoder->builder, event);
    ts_builder_exec(decoder->builder, event, index, ts_event_int(event, fields[N_THREAD_FIELDS], tid), tid);
    /* Whichever thread starts a program, it goes on as the leader. */
    ts_builder_set_process(decoder->builder, tid, tid);
}

static void on_description(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread thread = read_thread(decoder, event, fields);
    ts_builder_describe(decoder->builder, TS_SCHEDULER_LINUX, event->time, &thread,
                        ts_event_int(event, fields[N_THREAD_FIELDS], TS_NO_PID));
    if (ts_event_int(event, fields[N_THREAD_FIELDS + 1], 0) == LTTNG_STATUS_WAIT)
        ts_builder_found_asleep(decoder->builder, event->time, thread.tid);
}

static void on_owner(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread thread = read_thread(decoder, event, fields);
    ts_builder_found_running(decoder->builder, event, &thread);
    ts_builder_set_process(decoder->builder, thread.tid,
                           ts_event_int(event, fields[N_THREAD_FIELDS], TS_NO_PID));
}

static void on_rename(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread thread = read_thread(decoder, event, fields);
    /* For a time, the event had no pid. */
    if (thread.tid > 0)
        ts_builder_describe(decoder->builder, TS_SCHEDULER_LINUX, event->time, &thread, TS_NO_PID);
    else
        ts_builder_rename_some_thread(decoder->builder, event, ts_event_text(event, fields[N_THREAD_FIELDS]),
                                      thread.name);
}

static void on_virtual_id(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    ts_builder_check_logger(((const Decoder *)state)->builder, event);
}

#define THREAD "tid|pid", "comm", "prio"

static const TsEventRule rules[] = {
    {"sched_switch",
     on_switch,
     {"prev_tid|prev_pid", "prev_comm", "prev_prio", "next_tid|next_pid", "next_comm", "next_prio",
      "prev_state", "pid|perf_pid"}},
    /* Its target_cpu is only the task's previous one. */
    {"sched_waking", on_waking, {THREAD, "target_cpu"}},
    {"sched_wakeup", on_wakeup, {THREAD, "target_cpu", "success"}},
    {"sched_wakeup_new", on_wakeup_new, {THREAD, "target_cpu"}},
    {"sched_migrate_task", on_migrate, {THREAD, "orig_cpu", "dest_cpu"}},
    {"sched_process_fork",
     on_fork,
     {"child_tid|child_pid", "child_comm", NULL, "child_pid", "parent_tid", "parent_pid"}},
    {"task_newtask", on_new_task, {"pid", "comm", NULL, "clone_flags"}},
    {"sched_process_exit", on_exit_begun, {THREAD}},
    {"sched_process_exec", on_exec, {"tid|pid", NULL, NULL, "old_tid|old_pid"}},
    {"task_rename", on_rename, {"pid", "newcomm", NULL, "oldcomm"}},
    {"lttng_statedump_process_state", on_description, {"tid", "name", NULL, "pid", "status"}},
    {"sched_task_affinity|sched_task_cgroup", on_description, {"pid", "comm", NULL, "tgid"}},
    {"sched_cpu_owner", on_owner, {THREAD, "tgid"}},
};

static gboolean is_from_lttng(const TsStore *store)
{
    return g_strcmp0(ts_store_property(store, TS_PROPERTY_TRACER), "lttng") == 0;
}

static gpointer attach(TsBuilder *builder, TsScan *scan, const TsStore *store)
{
    const gboolean has_waking = ts_builder_expect(builder, "sched_waking", TS_HAS_WAKEUPS);
    ts_builder_expect(builder, "sched_switch", TS_HAS_SWITCHES);
    ts_builder_expect(builder, "sched_wakeup", TS_HAS_WAKEUPS | TS_HAS_WAKEUP_TARGETS);
    ts_builder_expect(builder, "sched_migrate_task", TS_HAS_MIGRATIONS);
    ts_builder_expect(builder, "sched_process_fork|task_newtask|sched_wakeup_new", TS_HAS_FORKS);

    Decoder *decoder = TS_NEW(
        Decoder, .builder = builder,
        .wakeup_steps = TS_WAKE_COMPLETES | (has_waking ? TS_WAKE_MAY_BEGIN : TS_WAKE_BEGINS),
        .prio_shift = is_from_lttng(store) ? LTTNG_PRIO_SHIFT : 0, .dialect = ts_find_state_dialect(store));
    for (guint i = 0; i < store->n_classes; i++)
        if (store->classes[i].count > 0 && store->classes[i].flags & TS_CLASS_VIRTUAL_PID)
            ts_scan_bind(scan, &store->classes[i], &(TsEventRule){.handle = on_virtual_id}, decoder);
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), decoder);
    return decoder;
}

static const TsCoreDecoder linux_decoder = {attach, g_free};
TS_REGISTER(ts_core_decoder_register, linux_decoder)
