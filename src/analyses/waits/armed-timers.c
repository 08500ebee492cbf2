#include "analyses/waits/armed-timers.h"

/* A cancellation does not tell which hidden timer it is of, so the oldest make room. */
#define MAX_HIDDEN_TIMERS 1024
/* Two readings whose clocks are further apart than this are of different clocks. */
#define MAX_CLOCK_DISTANCE_NS 1e9

typedef struct {
    TsArmedTimer timer;
    gint64 due_in; /* the `now` of a batch on its CPU that ran its function after its deadline, or TS_NO_TIME */
} Hidden;

struct TsArmedTimers {
    GHashTable *by_address; /* TsArmedTimer */
    GHashTable *sleepers;   /* hidden, by task: each sleeps on one timer at a time, and starts it itself */
    GArray *others;         /* Hidden: the rest of them, by start */
};

TsArmedTimers *ts_armed_timers_new(void)
{
    return TS_NEW(TsArmedTimers, .by_address = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                  .sleepers = g_hash_table_new_full(NULL, NULL, NULL, g_free), .others = TS_ARRAY_OF(Hidden));
}

void ts_armed_timers_free(TsArmedTimers *armed)
{
    g_hash_table_unref(armed->by_address);
    g_hash_table_unref(armed->sleepers);
    g_array_unref(armed->others);
    g_free(armed);
}

/* The name may have an offset or a compiler's suffix. */
static gboolean is_named(TsText function, const char *name)
{
    return ts_starts_with(function, name);
}

static gboolean is_sleeper(TsText function)
{
    return is_named(function, "hrtimer_wakeup");
}

/* The kernel's own timers are started under whichever task has the CPU. */
static gboolean is_of_program(TsText function)
{
    return is_named(function, "timerfd_tmrproc") || is_named(function, "posix_timer_fn") ||
           is_named(function, "it_real_fn") || is_named(function, "alarmtimer_fired");
}

void ts_armed_timers_start(TsArmedTimers *armed, const TsArmedTimer *timer)
{
    if (timer->address != TS_HIDDEN_ADDRESS) {
        TsArmedTimer *known = g_hash_table_lookup(armed->by_address, timer);
        if (known)
            *known = *timer;
        else
            g_hash_table_add(armed->by_address, g_memdup2(timer, sizeof *timer));
    } else if (is_sleeper(timer->function)) {
        if (timer->task != TS_NO_TASK)
            g_hash_table_insert(armed->sleepers, GUINT_TO_POINTER(timer->task),
                                g_memdup2(timer, sizeof *timer));
    } else if (timer->function.length > 0) {
        if (armed->others->len == MAX_HIDDEN_TIMERS)
            g_array_remove_index(armed->others, 0);
        g_array_append_vals(armed->others, &(Hidden){.timer = *timer, .due_in = TS_NO_TIME}, 1);
    }
}

/* A timer stays in its table once it has fired, since most are started again. */
static gboolean take(TsArmedTimer *known, TsArmedTimer *timer)
{
    if (!known || known->expires == TS_NO_TIME)
        return FALSE;
    *timer = *known;
    known->expires = TS_NO_TIME;
    return TRUE;
}

gboolean ts_armed_timers_take(TsArmedTimers *armed, gint64 address, TsArmedTimer *timer)
{
    return take(g_hash_table_lookup(armed->by_address, &address), timer);
}

gboolean ts_armed_timers_has_hidden(const TsArmedTimers *armed)
{
    return armed->others->len > 0 || g_hash_table_size(armed->sleepers) > 0;
}

/* How far a batch's clock is ahead of the trace's. */
static double offset_of(TsTimerBatch batch)
{
    return (double)batch.now - (double)batch.time;
}

/* On a clock that is far ahead of its own, a timer would seem to have been due long before its start. */
static gboolean is_due(const TsArmedTimer *timer, TsTimerBatch batch)
{
    return timer->started <= batch.time && timer->soft_expires <= batch.now &&
           (double)timer->expires - offset_of(batch) > (double)timer->started - MAX_CLOCK_DISTANCE_NS;
}

gboolean ts_timer_was_passed_over(const TsArmedTimer *timer, const TsFiring *firing)
{
    const TsTimerBatch previous = firing->previous;
    return timer->cpu == firing->cpu && timer->started < previous.time && timer->expires <= previous.now &&
           ABS(offset_of(previous) - offset_of(firing->batch)) < MAX_CLOCK_DISTANCE_NS &&
           is_due(timer, previous);
}

static gboolean has_function(const TsArmedTimer *timer, TsText function)
{
    return timer->function.length == function.length &&
           memcmp(timer->function.bytes, function.bytes, function.length) == 0;
}

typedef struct {
    guint count;
    guint first;
    gboolean do_deadlines_differ;
} Candidates;

static void add_candidate(Candidates *candidates, const GArray *others, guint index)
{
    if (candidates->count++ == 0)
        candidates->first = index;
    candidates->do_deadlines_differ |= g_array_index(others, Hidden, index).timer.expires !=
                                       g_array_index(others, Hidden, candidates->first).timer.expires;
}

/* A timer that an earlier batch should have run was cancelled, or started again. */
static void drop_stale(GArray *others, const TsFiring *firing)
{
    guint n_kept = 0;
    for (guint i = 0; i < others->len; i++) {
        Hidden other = g_array_index(others, Hidden, i);
        if (other.timer.cpu == firing->cpu && has_function(&other.timer, firing->function)) {
            if ((other.due_in != TS_NO_TIME && other.due_in != firing->batch.now) ||
                ts_timer_was_passed_over(&other.timer, firing))
                continue;
            if (other.timer.expires <= firing->batch.now && is_due(&other.timer, firing->batch))
                other.due_in = firing->batch.now;
        }
        g_array_index(others, Hidden, n_kept++) = other;
    }
    g_array_set_size(others, n_kept);
}

static gboolean take_other(GArray *others, const TsFiring *firing, guint woken, TsArmedTimer *timer)
{
    drop_stale(others, firing);
    const gboolean may_be_own = woken != TS_NO_TASK && is_of_program(firing->function);
    Candidates all = {0};
    Candidates own = {0};
    for (guint i = 0; i < others->len; i++) {
        const TsArmedTimer *other = &g_array_index(others, Hidden, i).timer;
        if (!has_function(other, firing->function) || !is_due(other, firing->batch))
            continue;
        add_candidate(&all, others, i);
        if (may_be_own && other->task == woken)
            add_candidate(&own, others, i);
    }
    const Candidates best = own.count > 0 ? own : all;
    if (best.count == 0 || best.do_deadlines_differ)
        return FALSE;
    *timer = g_array_index(others, Hidden, best.first).timer;
    g_array_remove_index(others, best.first);
    return TRUE;
}

gboolean ts_armed_timers_take_hidden(TsArmedTimers *armed, const TsFiring *firing, guint woken,
                                     TsArmedTimer *timer)
{
    if (!is_sleeper(firing->function))
        return take_other(armed->others, firing, woken, timer);
    return take(g_hash_table_lookup(armed->sleepers, GUINT_TO_POINTER(woken)), timer) &&
           is_due(timer, firing->batch);
}
