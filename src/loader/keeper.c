#include "loader/keeper.h"

#include "base/containers.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    TsCacheEntry *entry;
    int store_fd;
    TsTrace *trace;
    gint64 start_time;
} Keeping;

static GMutex lock;
static GCond changed;
static guint n_pending;
static guint n_waiting; /* threads in ts_keeper_finish() */

static void wait_until(gint64 time)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    while (n_waiting == 0 && g_cond_wait_until(&changed, &lock, time))
        continue;
}

static void end_keeping(Keeping *keeping)
{
    if (keeping->store_fd >= 0)
        close(keeping->store_fd);
    ts_cache_entry_free(keeping->entry);
    g_object_unref(keeping->trace);
    g_free(keeping);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    n_pending--;
    g_cond_broadcast(&changed);
}

/* A write past `ulimit -f` then only fails. */
static void block_size_signal(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

static gpointer keep(gpointer data)
{
    Keeping *keeping = data;
    block_size_signal();
    wait_until(keeping->start_time);
    if (keeping->store_fd < 0 || ts_cache_keep_store(keeping->entry, keeping->store_fd))
        ts_cache_keep_model(keeping->entry, keeping->trace);
    end_keeping(keeping);
    return NULL;
}

static void count_keeping(void)
{
    static gboolean finishes_at_exit;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!finishes_at_exit)
        finishes_at_exit = atexit(ts_keeper_finish) == 0;
    n_pending++;
}

void ts_keeper_start(TsCacheEntry *entry, int store_fd, TsTrace *trace, gint64 delay_us)
{
    Keeping *keeping = TS_NEW(Keeping, .entry = entry, .store_fd = store_fd, .trace = g_object_ref(trace),
                              .start_time = g_get_monotonic_time() + delay_us);
    count_keeping();
    g_autoptr(GThread) thread = g_thread_try_new("ts-keeper", keep, keeping, NULL);
    if (!thread)
        end_keeping(keeping);
}

void ts_keeper_finish(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    n_waiting++;
    g_cond_broadcast(&changed);
    while (n_pending > 0)
        g_cond_wait(&changed, &lock);
    n_waiting--;
}
