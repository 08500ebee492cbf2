#include "model/schedule/task-states.h"

#include "model/schedule/kernel-age.h"

/* Only the bits up to STATE_ZOMBIE mean the same in every kernel. */
enum {
    STATE_INTERRUPTIBLE = 0x1,
    STATE_UNINTERRUPTIBLE = 0x2,
    STATE_STOPPED = 0x4,
    STATE_TRACED = 0x8,
    STATE_DEAD = 0x10,
    STATE_ZOMBIE = 0x20,
    STATE_PARKED = 0x40, /* dead before 4.14 */
    STATE_IDLE = 0x80,   /* dead to an LTTng that logs the task's own state */
    STATE_NOT_RUNNABLE = 0xff,
    STATE_PREEMPTED = 0x100,
    STATE_PARKED_BEFORE_4_14 = 0x200, /* preempted before 3.9 */
    STATE_NO_LOAD = 0x400,
    NO_STATE = -1,
};

/* 4.14.0 to 4.14.63 log the state's index. These four are no state in any other kernel, and the rest read the
 * same either way. */
enum {
    INDEX_STOPPED = 3,
    INDEX_DEAD = 5,
    INDEX_ZOMBIE = 6,
    INDEX_PARKED = 7,
};

/* "S", "D|K" or "R+" as the number that it was printed from. */
static gint64 parse_letters(TsText letters)
{
    static const gint16 bits[128] = {
        ['S'] = STATE_INTERRUPTIBLE,
        ['D'] = STATE_UNINTERRUPTIBLE,
        ['T'] = STATE_STOPPED,
        ['t'] = STATE_TRACED,
        ['X'] = STATE_DEAD,
        ['Z'] = STATE_ZOMBIE,
        ['P'] = STATE_PARKED,
        ['x'] = STATE_PARKED, /* as trace-cmd and kernels before 4.14 print that bit */
        ['I'] = STATE_IDLE,
        ['W'] = STATE_IDLE, /* as trace-cmd prints it */
        ['K'] = STATE_IDLE,
        ['N'] = STATE_NO_LOAD,
    };
    if (letters.length == 0 || letters.bytes[0] == '?')
        return NO_STATE;
    if (letters.bytes[0] == 'R')
        return letters.length > 1 ? STATE_PREEMPTED : 0;
    gint64 state = 0;
    for (gsize i = 0; i < letters.length; i++)
        state |= bits[letters.bytes[i] & 0x7f];
    return state & STATE_NOT_RUNNABLE ? state : STATE_INTERRUPTIBLE;
}

static inline gint64 read_number(const TsEvent *event, const TsField *field)
{
    const gint64 state = ts_event_int(event, field, NO_STATE);
    return state < 0 ? parse_letters(ts_event_text(event, field)) : state;
}

static TsLeaveState read_shifted(const TsStateDialect *dialect, gint64 state, gboolean is_printed, TsText name)
{
    /* Idle has moved onto the bit for preemption, which trace-cmd does not print. */
    if (!(state & STATE_NOT_RUNNABLE))
        return ts_starts_with(name, "kworker/") || ts_starts_with(name, "rcu") ? TS_LEFT_LIKELY_SLEEPING
                                                                               : TS_LEFT_LIKELY_RUNNABLE;
    switch (state >> 1) {
    case 0:
        return TS_LEFT_RUNNABLE;
    case STATE_UNINTERRUPTIBLE:
        return TS_LEFT_BLOCKED;
    case STATE_TRACED:
    case STATE_DEAD:
        /* trace-cmd swaps the two letters. */
        if (is_printed)
            return dialect->sees_exits ? TS_LEFT_SLEEPING_OR_DEAD : TS_LEFT_DEAD;
        return state >> 1 == STATE_DEAD ? TS_LEFT_DEAD : TS_LEFT_SLEEPING;
    case STATE_ZOMBIE:
        return TS_LEFT_DEAD;
    default:
        return TS_LEFT_SLEEPING;
    }
}

TsLeaveState ts_read_leave_state(const TsStateDialect *dialect, const TsEvent *event, const TsField *field,
                                 TsText name)
{
    const gint64 state = read_number(event, field);
    if (state == NO_STATE)
        return TS_LEFT_UNKNOWN;
    if (G_UNLIKELY(dialect->is_shifted))
        return read_shifted(dialect, state, !ts_field_is_integer(field), name);
    switch (state) {
    case INDEX_DEAD:
    case INDEX_ZOMBIE:
        return TS_LEFT_DEAD;
    case INDEX_STOPPED:
    case INDEX_PARKED:
        return TS_LEFT_SLEEPING;
    case STATE_PARKED_BEFORE_4_14:
        return dialect->is_before_3_9 ? TS_LEFT_RUNNABLE : TS_LEFT_SLEEPING;
    default:
        break;
    }
    if (!(state & STATE_NOT_RUNNABLE))
        return TS_LEFT_RUNNABLE;
    if (state & STATE_INTERRUPTIBLE)
        return TS_LEFT_SLEEPING;
    if (state & STATE_UNINTERRUPTIBLE)
        return state & STATE_NO_LOAD ? TS_LEFT_SLEEPING : TS_LEFT_BLOCKED;
    if (state & (STATE_DEAD | STATE_ZOMBIE))
        return TS_LEFT_DEAD;
    /* Such a kernel's own letter for a parked task is no sign of death. */
    if (state & STATE_PARKED && dialect->is_before_4_14 && !ts_text_equals(ts_event_text(event, field), "P"))
        return TS_LEFT_DEAD;
    return state & (STATE_PARKED | STATE_IDLE) ? TS_LEFT_SLEEPING_OR_DEAD : TS_LEFT_SLEEPING;
}

gboolean ts_left_as_zombie(const TsStateDialect *dialect, const TsEvent *event, const TsField *field)
{
    /* trace-cmd prints the letters of a zombie and of a dead task swapped, so only a number tells. */
    const gint64 state = ts_event_int(event, field, NO_STATE);
    return !dialect->is_shifted && !dialect->is_before_4_14 && (state == STATE_ZOMBIE || state == INDEX_ZOMBIE);
}

gboolean ts_left_by_preemption(const TsEvent *event, const TsField *field)
{
    const gint64 state = read_number(event, field);
    return state > 0 && !(state & STATE_NOT_RUNNABLE);
}

static gboolean is_before(const TsStore *store, const char *version)
{
    return ts_kernel_age(store, version) == TS_KERNEL_BEFORE;
}

/* Distributions and LTTng took the fault and its mending at their own times, so the states themselves decide.
 * Idle is always runnable, and a shifted kernel has no state 0. */
static gboolean is_shifted(const TsStore *store)
{
    g_autofree const TsField **fields = g_new0(const TsField *, 2 * (gsize)store->n_classes);
    for (guint i = 0; i < store->n_classes; i++)
        if (g_str_equal(ts_class_short_name(&store->classes[i]), "sched_switch")) {
            fields[2 * i] = ts_class_find_field(&store->classes[i], "prev_state");
            fields[2 * i + 1] = ts_class_find_field(&store->classes[i], "prev_tid|prev_pid");
        }
    for (guint index = 0; index < store->n_events; index++) {
        const TsField *const *own = &fields[2 * store->class_ids[index]];
        if (!own[0])
            continue;
        const TsEvent event = ts_store_event(store, index);
        const gint64 state = read_number(&event, own[0]);
        const gboolean is_idle = ts_event_int(&event, own[1], TS_NO_PID) == 0;
        if (is_idle && state == STATE_INTERRUPTIBLE)
            return TRUE;
        if (state == 0 && (is_idle || ts_field_is_integer(own[0])))
            return FALSE;
    }
    return (is_before(store, "4.14.102") && !is_before(store, "4.14.64")) ||
           (is_before(store, "4.19.9") && !is_before(store, "4.15"));
}

TsStateDialect ts_find_state_dialect(const TsStore *store)
{
    const gboolean is_before_4_14 = is_before(store, "4.14");
    return (TsStateDialect){
        .is_before_3_9 = is_before(store, "3.9"),
        .is_before_4_14 = is_before_4_14,
        .is_shifted = !is_before_4_14 && ts_store_has_event(store, "sched_switch") && is_shifted(store),
        .sees_exits = ts_store_has_event(store, "sched_process_exit"),
    };
}
