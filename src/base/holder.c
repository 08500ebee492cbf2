#include "base/holder.h"

#include "base/containers.h"

typedef struct {
    gpointer thing;
    GDestroyNotify release;
} Held;

struct TsHolder {
    GMutex lock;
    GArray *held; /* a few dozen at most */
};

static GPrivate current;

TsHolder *ts_holder_new(void)
{
    TsHolder *holder = g_atomic_rc_box_new0(TsHolder);
    g_mutex_init(&holder->lock);
    holder->held = TS_ARRAY_OF(Held);
    return holder;
}

TsHolder *ts_holder_ref(TsHolder *holder)
{
    return holder ? g_atomic_rc_box_acquire(holder) : NULL;
}

static void clear_holder(gpointer data)
{
    TsHolder *holder = data;
    TS_FOR_EACH (const Held, held, holder->held)
        held->release(held->thing);
    g_array_unref(holder->held);
    g_mutex_clear(&holder->lock);
}

void ts_holder_unref(TsHolder *holder)
{
    if (holder)
        g_atomic_rc_box_release_full(holder, clear_holder);
}

gboolean ts_holder_add(TsHolder *holder, gpointer thing, GDestroyNotify release)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&holder->lock);
    TS_FOR_EACH (const Held, held, holder->held)
        if (held->thing == thing)
            return FALSE;
    g_array_append_vals(holder->held, &(Held){thing, release}, 1);
    return TRUE;
}

TsHolder *ts_holder_current(void)
{
    return g_private_get(&current);
}

TsHolder *ts_holder_swap(TsHolder *holder)
{
    TsHolder *before = ts_holder_current();
    g_private_set(&current, holder);
    return before;
}
