/* Linux's scheduling events, as ftrace, perf and LTTng spell them. */
#include "model/builder.h"

enum {
    LTTNG_PRIO_SHIFT = 100,
    MAX_PRIO = 1000,
    LTTNG_STATUS_WAIT = 5,
    CLONE_THREAD_FLAG = 0x10000,
};

/* prev_state. Only the bits up to STATE_EXITED mean the same in every kernel. */
enum {
    STATE_INTERRUPTIBLE = 0x1,
    STATE_UNINTERRUPTIBLE = 0x2,
    STATE_EXITED = 0x30,
    STATE_DEAD_BEFORE_4_14 = 0x40,
    STATE_PARKED_OR_DEAD = 0xc0,
    STATE_NOT_RUNNABLE = 0xff,
    STATE_NO_LOAD = 0x400,
};

typedef struct {
    TsBuilder *builder;
    TsWakeSteps wakeup_steps;
    int prio_shift;
    gboolean is_before_4_14;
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

static TsLeaveState state_from_letters(const Decoder *decoder, TsText letters)
{
    switch (letters.length ? letters.bytes[0] : '?') {
    case 'R':
        return TS_LEFT_RUNNABLE;
    case 'D':
        return memchr(letters.bytes, 'N', letters.length) ? TS_LEFT_SLEEPING : TS_LEFT_BLOCKED;
    case 'X':
    case 'Z':
        return TS_LEFT_DEAD;
    case 'x': /* trace-cmd prints a parked thread so, too */
        return decoder->is_before_4_14 ? TS_LEFT_DEAD : TS_LEFT_SLEEPING_OR_DEAD;
    case 'P':
        return TS_LEFT_SLEEPING_OR_DEAD;
    case '?':
        return TS_LEFT_UNKNOWN;
    default:
        return TS_LEFT_SLEEPING;
    }
}

static inline TsLeaveState read_state(const Decoder *decoder, const TsEvent *event, const TsField *field)
{
    const gint64 state = ts_event_int(event, field, -1);
    if (state < 0)
        return state_from_letters(decoder, ts_event_text(event, field));
    if (!(state & STATE_NOT_RUNNABLE))
        return TS_LEFT_RUNNABLE;
    if (state & STATE_INTERRUPTIBLE)
        return TS_LEFT_SLEEPING;
    if (state & STATE_UNINTERRUPTIBLE)
        return state & STATE_NO_LOAD ? TS_LEFT_SLEEPING : TS_LEFT_BLOCKED;
    if (state & STATE_EXITED || (state & STATE_DEAD_BEFORE_4_14 && decoder->is_before_4_14))
        return TS_LEFT_DEAD;
    return state & STATE_PARKED_OR_DEAD ? TS_LEFT_SLEEPING_OR_DEAD : TS_LEFT_SLEEPING;
}

static void on_switch(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread prev = read_thread(decoder, event, fields);
    const TsThread next = read_thread(decoder, event, fields + N_THREAD_FIELDS);
    ts_builder_switch(decoder->builder, TS_SCHEDULER_LINUX, event, index, &prev,
                      read_state(decoder, event, fields[2 * N_THREAD_FIELDS]), &next);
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
    ts_builder_migrate(decoder->builder, TS_SCHEDULER_LINUX, event->time, &thread,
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
}

static void on_new_task(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread child = read_thread(decoder, event, fields);
    const gint64 flags = ts_event_int(event, fields[N_THREAD_FIELDS], -1);
    const gboolean is_thread = flags & CLONE_THREAD_FLAG;
    ts_builder_fork(decoder->builder, event->time, &child, is_thread ? TS_NO_PID : child.tid,
                    is_thread && flags != -1 ? ts_event_pid(event) : TS_NO_PID);
}

static void on_exit_begun(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsThread thread = read_thread(decoder, event, fields);
    ts_builder_exit(decoder->builder, event->time, &thread);
}

static void on_exec(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const gint32 tid = ts_event_int(event, fields[TID], TS_NO_PID);
    ts_builder_exec(((const Decoder *)state)->builder, event, index,
                    ts_event_int(event, fields[N_THREAD_FIELDS], tid), tid);
}

static void on_description(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    TsThread thread = read_thread(decoder, event, fields);
    /* For a time, task_rename had no pid. */
    if (!fields[TID])
        thread.tid = ts_event_pid(event);
    ts_builder_describe(decoder->builder, TS_SCHEDULER_LINUX, event->time, &thread,
                        ts_event_int(event, fields[N_THREAD_FIELDS], TS_NO_PID));
    if (ts_event_int(event, fields[N_THREAD_FIELDS + 1], 0) == LTTNG_STATUS_WAIT)
        ts_builder_found_asleep(decoder->builder, event->time, thread.tid);
}

static void on_hotplug_step(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    ts_builder_hotplug(((const Decoder *)state)->builder, ts_event_int(event, fields[0], -1),
                       ts_event_int(event, fields[1], 0) > 0);
}

#define THREAD "tid|pid", "comm", "prio"

static const TsEventRule rules[] = {
    {"sched_switch",
     on_switch,
     {"prev_tid|prev_pid", "prev_comm", "prev_prio", "next_tid|next_pid", "next_comm", "next_prio",
      "prev_state"}},
    /* Its target_cpu is only the task's previous one. */
    {"sched_waking", on_waking, {THREAD}},
    {"sched_wakeup", on_wakeup, {THREAD, "target_cpu", "success"}},
    {"sched_wakeup_new", on_wakeup_new, {THREAD, "target_cpu"}},
    {"sched_migrate_task", on_migrate, {THREAD, "orig_cpu", "dest_cpu"}},
    {"sched_process_fork", on_fork, {"child_tid|child_pid", "child_comm", NULL, "child_pid"}},
    {"task_newtask", on_new_task, {"pid", "comm", NULL, "clone_flags"}},
    {"sched_process_exit", on_exit_begun, {THREAD}},
    {"sched_process_exec", on_exec, {"tid|pid", NULL, NULL, "old_tid|old_pid"}},
    {"task_rename", on_description, {"pid", "newcomm"}},
    {"lttng_statedump_process_state", on_description, {"tid", "name", NULL, "pid", "status"}},
    {"sched_task_affinity", on_description, {"pid", "comm", NULL, "tgid"}},
    {"cpuhp_enter", on_hotplug_step, {"cpu", "target"}},
};

static gboolean is_from_lttng(const TsStore *store)
{
    return g_strcmp0(ts_store_property(store, TS_PROPERTY_TRACER), "lttng") == 0;
}

/* FALSE also if the trace does not tell. */
static gboolean is_before_4_14(const TsStore *store)
{
    for (guint i = 0; i < store->n_classes; i++)
        if (g_str_equal(store->classes[i].name, "sched_switch") &&
            strstr(store->classes[i].print_format, "{ 64, \"x\" }"))
            return TRUE;
    const char *release = ts_store_property(store, TS_PROPERTY_KERNEL);
    return release && g_ascii_isdigit(*release) && strverscmp(release, "4.14") < 0;
}

static gpointer attach(TsBuilder *builder, TsScan *scan, const TsStore *store)
{
    const gboolean has_waking = ts_builder_expect(builder, "sched_waking", TS_HAS_WAKEUPS);
    ts_builder_expect(builder, "sched_switch", TS_HAS_SWITCHES);
    ts_builder_expect(builder, "sched_wakeup", TS_HAS_WAKEUPS | TS_HAS_WAKEUP_TARGETS);
    ts_builder_expect(builder, "sched_migrate_task", TS_HAS_MIGRATIONS);
    ts_builder_expect(builder, "sched_process_fork|task_newtask|sched_wakeup_new", TS_HAS_FORKS);

    Decoder *decoder = g_new(Decoder, 1);
    *decoder = (Decoder){builder, TS_WAKE_COMPLETES | (has_waking ? 0 : TS_WAKE_BEGINS),
                         is_from_lttng(store) ? LTTNG_PRIO_SHIFT : 0, is_before_4_14(store)};
    ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), decoder);
    return decoder;
}

static const TsCoreDecoder linux_decoder = {attach, g_free};
TS_REGISTER(ts_core_decoder_register, linux_decoder)
